"""What a query costs on a large index, apart from the model. It needs only numpy.

    python benchmarks/vectors.py [--messages 1000000]

The model is a stand-in that gives each text a random vector of 384 dimensions near one of 1,000
subjects. `Found` is the share of the ten truly nearest messages that the scan of signs keeps.
"""

import argparse
import json
import statistics
import tempfile
import time
import zlib
from pathlib import Path
from unittest.mock import patch

import numpy as np
from harness import disk_megabytes, print_table

from kith import Kith
from kith.api import _meaning
from kith.recall import quantising
from kith.store import messages
from kith.store.scope import Scope

CHATS, QUERIES = 100, 30
CHANCE = np.random.default_rng(0)
SUBJECTS = CHANCE.normal(size=(1_000, 384)).astype(np.float32)
QUIRKS = CHANCE.normal(size=(2, 2_039, 384)).astype(np.float32)


class StandIn:
    def embed(self, texts, *, as_query=False):
        keys = np.array([zlib.crc32(text.encode()) for text in texts])
        return SUBJECTS[keys % 1_000] + QUIRKS[0, keys % 2_039] + QUIRKS[1, keys % 2_029]


def write_chats(path: Path, count: int) -> None:
    with path.open("w") as out:
        for n in range(count):
            chat = n * CHATS // count
            row = {
                "conversation_id": f"chat{chat}",
                "sender": f"Friend{chat}" if n % 2 else "Me",
                "text": f"message {n}",
                "timestamp": 1_600_000_000 + 60 * n,
            }
            print(json.dumps(row), file=out)


def median_ms(call) -> str:
    seconds = []
    for number in range(QUERIES):
        started = time.process_time()
        assert call(f"subject{'x' * number}").retrieval_mode == "semantic"
        seconds.append(time.process_time() - started)
    return f"{1000 * statistics.median(seconds):.0f}"


def share_found(kith: Kith, count: int) -> str:
    model = _meaning.Model(kith._home, kith.config.get())
    queries = [model.query(f"subject{number}") for number in range(QUERIES)]
    asked = np.array([query.vector for query in queries])
    steps = (range(start, min(start + 50_000, count)) for start in range(0, count, 50_000))
    exact = np.hstack(
        [asked @ quantising.unit(StandIn().embed([f"message {n}" for n in s])).T for s in steps]
    )
    shares = []
    with kith._home.reading() as now:
        for query, cosines in zip(queries, exact, strict=True):
            kept = model.index(now.db, query).shortlist(query.vector, Scope())
            texts = {row.text for row in messages.by_id(now.db, kept)}
            shares += [f"message {n}" in texts for n in np.argpartition(-cosines, 10)[:10]]
    return f"{statistics.mean(shares):.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=1_000_000)
    count = parser.parse_args().messages
    with (
        tempfile.TemporaryDirectory() as folder,
        Kith(Path(folder, "home")) as kith,
        patch.object(_meaning, "_at_endpoint", lambda settings, is_awaited: StandIn()),
    ):
        write_chats(Path(folder, "chats.jsonl"), count)
        kith.imports.add(Path(folder, "chats.jsonl"), me="Me")
        kith.config.set("embedding_url", "http://localhost/never-called")
        megabytes, started = disk_megabytes(kith.home), time.process_time()
        kith.semantic.index()
        rows = [
            ["Storing, CPU s", f"{time.process_time() - started:.0f}"],
            ["Added to the store, MB", f"{disk_megabytes(kith.home) - megabytes:.0f}"],
            ["recall, CPU ms", median_ms(kith.recall)],
            [
                "recall in one chat, CPU ms",
                median_ms(lambda q: kith.recall(q, conversation="chat7")),
            ],
            ["similar, CPU ms", median_ms(kith.style.similar)],
            ["Found", share_found(kith, count)],
        ]
    print_table([f"{count:,} vectors", ""], rows)


if __name__ == "__main__":
    main()
