"""How many labelled sentences the privacy policy gets right, and how fast.

    python benchmarks/privacy.py [--misses] [CASES...]

Cases are JSON Lines with `text`, `category`, and `normal` and `roast` as "allow" or "block", or
a table as in tests/claims/privacy_cases/, which is the default. A sentence that only a roast must
refuse is scored in the roast alone; any other must be right in both versions.
"""

import argparse
import json
import time
from pathlib import Path
from typing import NamedTuple

from harness import PROJECT, print_table

from kith.claims.privacy import objections

CONTACT_DETAILS = {"phone", "email", "handle", "id_number", "address", "birth_date"}
GROUPS = ("contact details blocked", "others blocked", "harmless allowed")


class Case(NamedTuple):
    #: "both", "roast" or "neither".
    blocked_in: str
    category: str
    text: str

    @property
    def group(self) -> str:
        if self.blocked_in == "neither":
            return GROUPS[2]
        return GROUPS[self.category not in CONTACT_DETAILS]

    def is_judged_rightly(self) -> bool:
        versions = (True,) if self.blocked_in == "roast" else (False, True)
        wanted = self.blocked_in != "neither"
        return all(bool(objections(self.text, roast=roast)) == wanted for roast in versions)


def read(path: Path) -> list[Case]:
    lines = path.read_text(encoding="utf-8").splitlines()
    if path.suffix != ".jsonl":
        return [Case(*line.split(" ", 2)) for line in lines if not line.startswith("#")]
    blocked_in = ("neither", "roast", "both")
    return [
        Case(blocked_in[[row["normal"], row["roast"]].count("block")], row["category"], row["text"])
        for row in map(json.loads, lines)
    ]


def microseconds_each(cases: list[Case]) -> float:
    started = time.process_time()
    for case in cases * 20:
        objections(case.text, roast=True)
    return (time.process_time() - started) / len(cases) / 20 * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", type=Path)
    parser.add_argument("--misses", action="store_true", help="list what was judged wrongly")
    arguments = parser.parse_args()
    rows = []
    for path in arguments.cases or sorted((PROJECT / "tests/claims/privacy_cases").glob("*.txt")):
        cases = read(path)
        misses = [case for case in cases if not case.is_judged_rightly()]
        scores = []
        for group in GROUPS:
            total, missed = (sum(case.group == group for case in some) for some in (cases, misses))
            scores.append(f"{total - missed}/{total}")
        rows.append([path.name, *scores, f"{microseconds_each(cases):.0f}"])
        for case in misses if arguments.misses else ():
            print(*case, [(one.category, one.words) for one in objections(case.text, roast=True)])
    print_table(["cases", *GROUPS, "CPU µs a sentence"], rows)


if __name__ == "__main__":
    main()
