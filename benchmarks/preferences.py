"""How well the rules find stated preferences, and how long the prompt hook takes.

    python benchmarks/preferences.py [--misses] [CASES...]
    python benchmarks/preferences.py --hook HOME

Cases are JSON Lines with `text` and `expect`, or a table as in tests/preferences/cases/, which is
the default. Each is imported as a chat with an assistant, and scored on `prefs evidence`. A style
or a tool must match exactly, and any other value must contain the label. `--hook` adds turns to
the home that it is given, so give it a copy.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import PROJECT, print_table

from kith import Kith

sys.path.insert(0, str(PROJECT))
from tests.preferences import cases

PROMPTS = (
    "Fix the failing test in parser.py",
    "From now on keep your answers short",
    "我一直用pnpm",
)


def hook_seconds(home: Path, prompt: str, runs: int = 9) -> list[float]:
    """The medians of the time that passes, and of the CPU time."""
    times = []
    for run in range(runs):
        given = json.dumps({"session_id": f"benchmark-{prompt}", "prompt": f"{prompt} ({run})"})
        command = [sys.executable, "-m", "kith", "--home", str(home), "hook"]
        before = os.times()
        subprocess.run(command, input=given.encode(), capture_output=True, check=True)
        spent = [b - a for a, b in zip(before, os.times(), strict=True)]
        times.append((spent[4], spent[2] + spent[3]))
    return list(map(statistics.median, zip(*times, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", type=Path)
    parser.add_argument("--misses", action="store_true", help="list what was judged wrongly")
    parser.add_argument("--hook", type=Path, metavar="HOME")
    arguments = parser.parse_args()
    if arguments.hook:
        rows = [
            [prompt, *(f"{s:.2f}" for s in hook_seconds(arguments.hook, prompt))]
            for prompt in PROMPTS
        ]
        print_table(["prompt", "seconds", "CPU seconds"], rows)
        return
    rows = []
    for path in arguments.cases or cases.BATCHES:
        with tempfile.TemporaryDirectory() as home, Kith(home) as kith:
            score = cases.score(kith, cases.read(path))
        figures = (f"{score.precision:.3f}", f"{score.recall:.3f}")
        rows.append([path.name, str(score.cases), str(score.expected), *figures])
        print(*score.misses, sep="\n") if arguments.misses else None
    print_table(["cases", "messages", "labels", "precision", "recall"], rows)


if __name__ == "__main__":
    main()
