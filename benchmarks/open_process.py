"""What cards and `due` cost in a process that stays open, as the workbench does.

    python benchmarks/open_process.py CORPUS [--home FOLDER]

CORPUS is a folder written by `make_corpus.py`. FOLDER, if given, is a home that holds it already,
and is copied. The clock stands a month after its end, so that its contacts are not dormant.
"""

import argparse
import shutil
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

import make_corpus
from harness import print_table

from kith import Kith

TODAY = datetime.fromtimestamp(make_corpus.START + make_corpus.SPAN + 31 * make_corpus.DAY, UTC)


def row(name: str, kith: Kith) -> list[str]:
    seconds = []
    for call in (kith.replies.due, kith.contacts.cards):
        started = time.process_time()
        call()
        seconds.append(f"{time.process_time() - started:.2f}")
    return [name, *seconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--home", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        if given.home:
            shutil.copytree(given.home, home)
        with Kith(home, clock=lambda: TODAY) as kith:
            if not given.home:
                kith.imports.add(given.corpus / "corpus", me=make_corpus.OWNER)
            rows = [row("The first call after the import", kith)]
        with Kith(home, clock=lambda: TODAY) as kith:
            rows += [row("The first after opening the home", kith), row("Again", kith)]
            with (given.corpus / "incr-top.jsonl").open("rb") as lines:
                new = lines.readline()
            kith.imports.add(new, me=make_corpus.OWNER, observer=True)
            rows.append(row("After a new message in the busiest chat", kith))
    print_table(["CPU s", "due", "cards"], rows)


if __name__ == "__main__":
    main()
