"""Recall@10 over single messages, with all the conversations of a set in one home.

    python benchmarks/recall.py SET.json...

A set is an array of `{owner, conversation, questions}`; a conversation is generic JSON, and each
question lists the ids of its `evidence`. Each question is asked within its own conversation.
"""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path

from harness import print_table

from kith import Kith


def measure(path: Path) -> list[str]:
    cases = json.loads(path.read_text(encoding="utf-8"))
    shares, seconds = [], []
    with tempfile.TemporaryDirectory() as home, Kith(home) as kith:
        for case in cases:
            kith.imports.add(json.dumps(case["conversation"]).encode(), me=case["owner"])
        for case in cases:
            for question in case["questions"]:
                started = time.perf_counter()
                found = kith.recall(question["question"], conversation=case["conversation"]["id"])
                seconds.append(time.perf_counter() - started)
                evidence = set(question["evidence"])
                hits = evidence & {result.external_id for result in found.results}
                shares.append(len(hits) / len(evidence))
    recall, milliseconds = 100 * statistics.mean(shares), 1000 * statistics.median(seconds)
    return [path.stem, str(len(shares)), f"{recall:.1f}", f"{milliseconds:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    rows = [measure(path) for path in parser.parse_args().sets]
    print_table(["Set", "Questions", "Recall@10", "Median ms"], rows)


if __name__ == "__main__":
    main()
