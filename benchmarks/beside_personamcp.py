"""Importing, analysing and answering, beside PersonaMCP in the same run.

    python benchmarks/beside_personamcp.py CORPUS

CORPUS is a folder written by `make_corpus.py`.
"""

import argparse
import asyncio
import json
import os
import statistics
import tempfile
import time
from pathlib import Path

from harness import PEER, PROJECT, cost_of, disk_megabytes, install, median_seconds, print_table
from mcp import Client, StdioServerParameters, stdio_client

MESSAGES = (
    "明天一起吃饭吗",
    "can you send the invoice tomorrow",
    "报价单发给客户了吗",
    "ok what time is the meeting",
    "周末有时间看电影吗",
    "is the order running late",
    "这个价格可以优惠吗",
)


async def time_tools(program: Path, home: Path, person: str) -> dict[str, float]:
    """The first call of each in a new server, then the median of calls with new arguments."""
    calls = {
        "get_writing_context": [{"message": text, "person": person} for text in MESSAGES],
        "get_persona_summary": [{} for _ in MESSAGES],
    }
    server = StdioServerParameters(command=str(program), args=["--home", str(home), "serve"])
    figures = {}
    with Path(os.devnull).open("w") as log:
        async with Client(stdio_client(server, log), mode="legacy") as client:
            for tool, all_arguments in calls.items():
                milliseconds = []
                for arguments in all_arguments:
                    started = time.perf_counter()
                    if (await client.call_tool(tool, arguments)).is_error:
                        raise RuntimeError(f"{tool} failed in {program}")
                    milliseconds.append(1000 * (time.perf_counter() - started))
                figures[f"`{tool}`, first call, ms"] = milliseconds[0]
                figures[f"`{tool}`, warm, ms"] = statistics.median(milliseconds[1:])
    return figures


def measure(program: Path, home: Path, corpus: Path) -> dict[str, float]:
    command = (program, "--home", home)
    cost_of(*command, "init")
    cost_of(*command, "config", "set-name", "Owner")
    imported = cost_of(*command, "import", "json", corpus / "corpus")
    disk = disk_megabytes(home)
    more = cost_of(*command, "import", "json", corpus / "incr-top.jsonl")
    analysed = cost_of(*command, "analyze")
    busiest = json.loads((corpus / "meta.json").read_text(encoding="utf-8"))["top_person"]
    tools = asyncio.run(time_tools(program, home, busiest))
    after_analysing = cost_of(*command, "import", "json", corpus / "incr-spread.jsonl")
    return {
        "Import, CPU s": imported.cpu_seconds,
        "Import, peak memory, MB": imported.megabytes,
        "Disk after import, MB": disk,
        "100 more messages, s": more.seconds,
        "100 more after `analyze`, s": after_analysing.seconds,
        "`--help`, s": median_seconds(program, "--help"),
        "Import and `analyze`, CPU s": imported.cpu_seconds + analysed.cpu_seconds,
        "`analyze`, peak memory, MB": analysed.megabytes,
        **tools,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        ours = measure(install(str(PROJECT), scratch / "a") / "kith", scratch / "kith", corpus)
        theirs = measure(install(PEER, scratch / "b") / "persona", scratch / "peer", corpus)
    print_table(
        ["", "Kith", "PersonaMCP", "Ratio"],
        [
            [name, f"{ours[name]:.2f}", f"{theirs[name]:.2f}", f"{theirs[name] / ours[name]:.1f}×"]
            for name in ours
        ],
    )


if __name__ == "__main__":
    main()
