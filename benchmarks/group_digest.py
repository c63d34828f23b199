"""The digest of a 5,000-message day without a model, beside an import of 100,000 messages.

    python benchmarks/group_digest.py

Both are whole processes, on invented messages. Each figure is the median of three fresh runs.
"""

import json
import random
import statistics
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from harness import PROJECT, Cost, cost_of, print_table

DAY, IMPORT, MEMBERS, RUNS = 5_000, 100_000, 80, 3
CASES = PROJECT / "tests/groups/threads_cases"


def write_chat(path: Path, count: int, language: str) -> None:
    """The tests' group chats over and over, with other speakers, each line made distinct."""
    rng, start = random.Random(1), datetime(2025, 3, 14, tzinfo=UTC)
    rows = [
        line.split(" ", 2)[2].split("|", 1)
        for case in sorted(CASES.glob(f"{language}_*.txt"))
        for line in case.read_text(encoding="utf-8").splitlines()
    ]
    cast: dict[tuple[int, str], str] = {}
    with path.open("w", encoding="utf-8") as out:
        for number in range(count):
            name, text = rows[number % len(rows)]
            sender = cast.setdefault((number // 40, name), f"member{rng.randrange(MEMBERS)}")
            moment = start + timedelta(seconds=17 * number)
            row = {"conversation_id": "busy", "sender": sender, "timestamp": moment.isoformat()}
            print(json.dumps(row | {"text": f"{text} {number // len(rows)}"}), file=out)


def measure(folder: Path, language: str) -> tuple[Cost, Cost]:
    def kith(home: str, *arguments: str | Path) -> Cost:
        return cost_of(sys.executable, "-m", "kith", "--home", folder / home, *arguments)

    write_chat(folder / "day.jsonl", DAY, language)
    write_chat(folder / "all.jsonl", IMPORT, language)
    kith("day", "config", "set", "timezone", "UTC")
    kith("day", "import", folder / "day.jsonl", "--observer")
    digest = ("group", "digest", "busy", "--date", "2025-03-14", "--out", folder / "out", "--json")
    return kith("day", *digest), kith("all", "import", folder / "all.jsonl", "--observer")


def main() -> None:
    rows = []
    for language in ("zh", "en"):
        runs = []
        for _ in range(RUNS):
            with tempfile.TemporaryDirectory() as folder:
                runs.append(measure(Path(folder), language))
        for what, costs in zip(("Digest", "Import"), zip(*runs, strict=True), strict=True):
            seconds = statistics.median(one.seconds for one in costs)
            cpu = statistics.median(one.cpu_seconds for one in costs)
            rows.append([f"{what}, {language}", f"{seconds:.2f}", f"{cpu:.2f}"])
    print_table(["", "Seconds", "CPU seconds"], rows)


if __name__ == "__main__":
    main()
