"""Mean AUC of `style check`, through a real home for each writer.

    python benchmarks/style_check.py SET.json...

A set is an array of writers, each with `mine` and `contacts` to learn from, and `genuine` and
`impostor` to score.
"""

import argparse
import json
import statistics
import tempfile
from pathlib import Path

from harness import print_table

from kith import Kith


def area_under_curve(writer: dict[str, list[str]]) -> float:
    turns = (
        {"sender": sender, "text": text, "timestamp": 1_700_000_000 + 600 * number + offset}
        for sender, key, offset in (("Contact", "contacts", 0), ("Me", "mine", 60))
        for number, text in enumerate(writer[key])
    )
    with tempfile.TemporaryDirectory() as home, Kith(home) as kith:
        kith.imports.add(json.dumps(list(turns)).encode(), me="Me")
        genuine, impostor = (kith.style.check(writer[key]) for key in ("genuine", "impostor"))
    return statistics.mean(
        (own.score > other.score) + (own.score == other.score) / 2
        for own in genuine
        for other in impostor
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    rows = []
    for path in parser.parse_args().sets:
        areas = list(map(area_under_curve, json.loads(path.read_text(encoding="utf-8"))))
        error = statistics.stdev(areas) / len(areas) ** 0.5
        rows.append([path.stem, str(len(areas)), f"{statistics.mean(areas):.3f}", f"{error:.3f}"])
    print_table(["Set", "Writers", "Mean AUC", "Standard error"], rows)


if __name__ == "__main__":
    main()
