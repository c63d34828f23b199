"""Times queries over MCP, beside PersonaMCP in the same run.

    python benchmarks/queries.py CORPUS [--homes FOLDER] [--no-peer]

CORPUS is a folder written by `make_corpus.py`. Each query is one of its messages, 100 a language,
so its words are as common as theirs. Homes in FOLDER are kept, and are imported only once.
"""

import argparse
import asyncio
import json
import os
import random
import statistics
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from harness import PEER, cost_of, install, print_table
from mcp import Client, StdioServerParameters, stdio_client

QUERIES = 100
#: Each tool, with its argument for the words.
SHARED_TOOLS = {"search_messages": "query", "find_similar_interactions": "message"}
OWN_TOOLS = SHARED_TOOLS | {"recall": "question"}


def queries_in(corpus: Path) -> dict[str, list[str]]:
    with min((corpus / "corpus").iterdir()).open(encoding="utf-8") as file:
        texts = sorted({json.loads(line)["text"] for line in islice(file, 0, 200_000, 20)})
    random.Random(0).shuffle(texts)
    english = [text for text in texts if text.isascii() and len(text.split()) >= 3]
    chinese = [text for text in texts if len(text) >= 5 and "\u4e00" <= text[0] <= "\u9fff"]
    return {"English": english[: QUERIES + 1], "Chinese": chinese[: QUERIES + 1]}


async def timed(
    command: list[str], tools: dict[str, str], queries: dict[str, list[str]]
) -> dict[tuple[str, str], list[float]]:
    """Milliseconds of each call. Each tool and language has a new server, so the first is cold."""
    found: dict[tuple[str, str], list[float]] = {}
    server = StdioServerParameters(command=command[0], args=[*command[1:], "serve"])
    with Path(os.devnull).open("w") as log:
        for tool, argument in tools.items():
            for language, texts in queries.items():
                async with Client(stdio_client(server, log), mode="legacy") as client:
                    for text in texts:
                        started = time.perf_counter()
                        if (await client.call_tool(tool, {argument: text})).is_error:
                            raise RuntimeError(f"{tool} failed on {text}")
                        elapsed = 1000 * (time.perf_counter() - started)
                        found.setdefault((tool, language), []).append(elapsed)
    return found


def filled(program: list[str], home: Path, corpus: Path) -> list[str]:
    command = [*program, "--home", str(home)]
    if not home.exists():
        cost_of(*command, "init")
        cost_of(*command, "config", "set-name", "Owner")
        cost = cost_of(*command, "import", "json", corpus / "corpus")
        print(f"{home.name}: imported in {cost.cpu_seconds:.0f} CPU s, {cost.megabytes:.0f} MB")
    return command


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--homes", type=Path)
    parser.add_argument("--no-peer", action="store_true")
    given = parser.parse_args()
    queries, theirs = queries_in(given.corpus), {}
    with tempfile.TemporaryDirectory() as scratch:
        homes = given.homes or Path(scratch)
        kith = filled([sys.executable, "-m", "kith"], homes / "kith", given.corpus)
        if not given.no_peer:
            peer = [str(install(PEER, Path(scratch, "programs")) / "persona")]
            theirs = asyncio.run(
                timed(filled(peer, homes / "peer", given.corpus), SHARED_TOOLS, queries)
            )
        ours = asyncio.run(timed(kith, OWN_TOOLS, queries))
    rows = []
    for key, (first, *warm) in ours.items():
        median, slow = statistics.median(warm), statistics.quantiles(warm, n=20)[-1]
        peer_median = statistics.median(theirs[key][1:]) if key in theirs else None
        beside = [f"{peer_median:.0f}", f"{peer_median / median:.1f}×"] if peer_median else ["", ""]
        rows.append(
            [f"`{key[0]}`", key[1], f"{first:.0f}", f"{median:.0f}", f"{slow:.0f}", *beside]
        )
    print_table(["Tool", "", "First call", "Median", "95th centile", "PersonaMCP", "Ratio"], rows)


if __name__ == "__main__":
    main()
