"""Measures the sentiment of `kith insights`, and its speed beside an import.

    uv run --no-sync --with snownlp python benchmarks/insights.py sentiment cped-valid.jsonl
    python benchmarks/insights.py speed FOLDER

The sentiment file has one object a line, with `text` and `sentiment`. Its first half is for
development, and its second for the figure. SnowNLP gives a probability, so it gets the two
thresholds that suit it best on the very half that is scored. FOLDER is from make_corpus.py.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from importlib.util import find_spec
from itertools import combinations_with_replacement
from pathlib import Path

from harness import cost_of, print_table

from kith.insights.sentiment import mood_of, score
from kith.text.folding import fold

CLASSES = ("positive", "negative", "neutral")
RUNS = 3


def f1_by_class(truth: list[str], guesses: list[str]) -> list[float]:
    pairs, totals = Counter(zip(truth, guesses, strict=True)), Counter(truth + guesses)
    return [2 * pairs[one, one] / max(1, totals[one]) for one in CLASSES]


def snownlp_readings(texts: list[str], truth: list[str]) -> dict[str, list[str]]:
    from snownlp import SnowNLP

    chances = [SnowNLP(text).sentiments if text else 0.5 for text in texts]

    def cut(low: float, high: float) -> list[str]:
        return ["negative" if p < low else "positive" if p > high else "neutral" for p in chances]

    steps = [step / 50 for step in range(1, 50)]
    low, high = max(
        combinations_with_replacement(steps, 2), key=lambda two: sum(f1_by_class(truth, cut(*two)))
    )
    return {
        "SnowNLP, 0.4 and 0.6": cut(0.4, 0.6),
        f"SnowNLP, its best: {low} and {high}": cut(low, high),
    }


def sentiment(path: Path, half: str) -> None:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    middle = len(rows) // 2
    rows = {"first": rows[:middle], "second": rows[middle:], "both": rows}[half]
    texts, truth = [row["text"] for row in rows], [row["sentiment"] for row in rows]
    readings: dict[str, list[str]] = {"Kith": [mood_of(score(fold(text))) for text in texts]}
    if find_spec("snownlp"):
        readings |= snownlp_readings(texts, truth)
    else:
        print("SnowNLP is not installed, and is left out.", file=sys.stderr)
    readings["Majority class"] = [Counter(truth).most_common(1)[0][0]] * len(rows)
    scores = {name: f1_by_class(truth, guesses) for name, guesses in readings.items()}
    print_table(
        [f"{len(rows):,} lines", "Macro-F1", *CLASSES],
        [[name, *(f"{one:.3f}" for one in (sum(f1) / 3, *f1))] for name, f1 in scores.items()],
    )


def speed(folder: Path) -> None:
    costs: dict[str, list[tuple[float, float]]] = {}
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as home:
            kith = (sys.executable, "-m", "kith", "--home", home)
            files = (folder / "corpus", "--me", "Owner")
            for name, command in {
                "Import": ("import", *files),
                "Analyse the stored messages": ("insights", "--json"),
                "Analyse the files": ("insights", *files, "--json"),
            }.items():
                cost = cost_of(*kith, *command)
                costs.setdefault(name, []).append((cost.cpu_seconds, cost.megabytes))
    medians = {name: sorted(runs)[RUNS // 2] for name, runs in costs.items()}
    print_table(
        ["", "CPU seconds", "Imports", "MB"],
        [
            [name, f"{seconds:.2f}", f"{seconds / medians['Import'][0]:.2f}", f"{megabytes:.0f}"]
            for name, (seconds, megabytes) in medians.items()
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["sentiment", "speed"])
    parser.add_argument("path", type=Path)
    parser.add_argument("--half", choices=["first", "second", "both"], default="second")
    arguments = parser.parse_args()
    if arguments.what == "sentiment":
        sentiment(arguments.path, arguments.half)
    else:
        speed(arguments.path)


if __name__ == "__main__":
    main()
