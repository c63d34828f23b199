"""Contact facts with no model: precision and recall per field value, and the time for many cards.

    python benchmarks/contacts.py CASES.jsonl... [--contacts 1000] [--messages 200]

A case has `turns`, each a side ("me" or "them") and a text, and the `facts` of the `renovation`
schema that are true at its end. With `--contacts 0`, nothing is timed.
"""

import argparse
import json
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import make_corpus
from harness import cost_of, print_table

from kith import Kith
from kith.text import numerals
from kith.text.folding import fold

Turns = list[list[str]]


def records(number: int, turns: Turns) -> list[dict[str, Any]]:
    return [
        {
            "conversation_id": f"chat {number}",
            "sender": "Me" if side == "me" else f"客户{number}",
            "text": text,
            "timestamp": 1_700_000_000 + 7 * number + 3_600 * place,
        }
        for place, (side, text) in enumerate(turns)
    ]


def is_our_price(budget: dict[str, int | None], turns: Turns) -> bool:
    """A wrong budget whose figure we named."""
    ours = (one for side, text in turns if side == "me" for one in numerals.amounts(fold(text)))
    return any(one.high in budget.values() for one in ours)


def accuracy(path: Path) -> list[str]:
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    rows = [row for number, case in enumerate(cases) for row in records(number, case["turns"])]
    with tempfile.TemporaryDirectory() as home, Kith(home) as kith:
        kith.imports.add(json.dumps(rows).encode(), me="Me")
        cards = {card.person: card for card in kith.contacts.cards(schema="renovation")}
    counts: Counter[str] = Counter()
    for number, case in enumerate(cases):
        found = {name: fact.value for name, fact in cards[f"客户{number}"].facts.items()}
        wanted = {k: sorted(v) if isinstance(v, list) else v for k, v in case["facts"].items()}
        counts["right"] += sum(wanted.get(name) == value for name, value in found.items())
        counts.update(found=len(found), wanted=len(wanted))
        if found.get("budget") not in (None, wanted.get("budget")):
            counts["prices"] += is_our_price(found["budget"], case["turns"])
    shares = (f"{counts['right'] / counts[key]:.3f}" for key in ("found", "wanted"))
    return [path.stem, str(len(cases)), str(counts["wanted"]), *shares, str(counts["prices"])]


def chats_of(dialogues: list[Turns], messages: int, *, dense: bool) -> Iterator[Turns]:
    """Two labelled dialogues among small talk, or else nothing but such dialogues."""
    rng = random.Random(0)
    words = make_corpus.CHINESE.split()
    while True:
        turns: Turns = []
        while len(turns) < messages:
            if dense or not turns or len(turns) == messages // 2:
                turns += rng.choice(dialogues)
            else:
                text = "".join(rng.choices(words, k=rng.randint(1, 9)))
                turns.append([rng.choice(["me", "them"]), text])
        yield turns[:messages]


def speed(chats_wanted: Iterable[Turns], name: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        chats, texts = Path(folder, "chats.jsonl"), set()
        with chats.open("w", encoding="utf-8") as out:
            for number, turns in enumerate(chats_wanted):
                out.writelines(f"{json.dumps(row)}\n" for row in records(number, turns))
                texts.update(text for _, text in turns)
        kith = sys.executable, "-m", "kith", "--home", str(Path(folder, "home"))
        listing = "contact", "list", "--schema", "renovation", "--json"
        imported = cost_of(*kith, "import", chats, "--me", "Me").cpu_seconds
        first, again = (cost_of(*kith, *listing).cpu_seconds for _ in range(2))
    seconds = (f"{one:.1f}" for one in (imported, first, again))
    return [name, f"{len(texts):,}", *seconds, f"{first / imported:.1f}×"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, nargs="+")
    parser.add_argument("--contacts", type=int, default=1_000)
    parser.add_argument("--messages", type=int, default=200)
    given = parser.parse_args()
    headings = ["Set", "Dialogues", "Values", "Precision", "Recall", "Our price as a budget"]
    print_table(headings, list(map(accuracy, given.cases)))
    if given.contacts:
        print()
        lines = (line for path in given.cases for line in path.read_text("utf-8").splitlines())
        dialogues = [json.loads(line)["turns"] for line in lines]
        rows = [
            speed(islice(chats_of(dialogues, given.messages, dense=dense), given.contacts), name)
            for name, dense in (("Mostly small talk", False), ("Nothing but facts", True))
        ]
        print_table(
            ["Chats", "Distinct texts", "Import", "Cards", "Again", "Cards to import"], rows
        )


if __name__ == "__main__":
    main()
