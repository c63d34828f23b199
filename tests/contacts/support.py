"""A dialogue is one string: turns parted by ` / `, and ours beginning with `>`."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

START = datetime(2025, 3, 14, 9, tzinfo=UTC)
CASES = Path(__file__).with_name("cases")


def turns(dialogue):
    return [("me", one[1:]) if one[0] == ">" else ("them", one) for one in dialogue.split(" / ")]


def records(dialogue, person="王姐", start=START, step=timedelta(minutes=1)):
    said = turns(dialogue) if isinstance(dialogue, str) else dialogue
    return [
        {
            "sender": "林舟" if side == "me" else person,
            "text": text,
            "timestamp": (start + number * step).isoformat(),
            "conversation_id": f"with {person}",
        }
        for number, (side, text) in enumerate(said)
    ]


def store(kith, rows):
    return kith.imports.add(json.dumps(rows).encode(), me="林舟", observer=True)


def talk(kith, dialogue, person="王姐", **timing):
    return store(kith, records(dialogue, person, **timing))


def values(card):
    return {name: fact.value for name, fact in card.facts.items()}


def cases(name):
    lines = (CASES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return list(map(json.loads, lines))


def yuan(low, high=...):
    return {"min": low, "max": low if high is ... else high}
