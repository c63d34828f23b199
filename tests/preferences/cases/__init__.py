"""Invented messages to an assistant, model-labelled, and the scoring of what is found in them.

A line is the message, then ` ## ` and a label for each thing that it states: `key=value`.
"""

import json
from pathlib import Path
from typing import NamedTuple

BATCHES = sorted(Path(__file__).parent.glob("*.txt"))

_CLASSES = {
    "style": "verbosity format emoji language",
    "identity": "name role timezone employer location",
    "tooling": "package_manager editor lang os shell",
    "channel": "primary",
}
_CLASS_OF = {key: name for name, keys in _CLASSES.items() for key in keys.split()}


class Score(NamedTuple):
    cases: int
    expected: int
    precision: float
    recall: float
    misses: list[str]


def read(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    if path.suffix == ".jsonl":
        return [(row["text"], row["expect"]) for row in map(json.loads, lines)]
    rows = (line.replace("\\n", "\n").split(" ## ") for line in lines)
    return [(text, [_label(*one.split("=", 1)) for one in labels]) for text, *labels in rows]


def _label(key, value):
    return {
        "class": _CLASS_OF.get(key, key),
        "key": key if key in _CLASS_OF else None,
        "value": value,
    }


def score(kith, cases):
    rows = [
        {
            "id": f"m{n}",
            "conversation_id": n + 1,
            "sender": "Me",
            "text": text,
            "timestamp": 1.7e9 + n,
        }
        for n, (text, _) in enumerate(cases)
    ]
    kith.imports.add(json.dumps(rows).encode(), me="Me", assistant=True)
    found = [[] for _ in cases]
    for one in kith.preferences.evidence():
        found[int(one.evidence[0].external_id[1:])].append(one)
    right, misses = 0, []
    for (text, labels), some in zip(cases, found, strict=True):
        hits = sum(any(_fits(one, label) for one in some) for label in labels)
        right += hits
        if not hits == len(labels) == len(some):
            wanted = [f"{one['key'] or one['class']}={one['value']}" for one in labels]
            misses.append(
                f"{text!r} {wanted} {[f'{o.facet_class}/{o.key}={o.value}' for o in some]}"
            )
    expected = sum(len(labels) for _, labels in cases)
    claimed = sum(map(len, found))
    precision, recall = (right / whole if whole else 1.0 for whole in (claimed, expected))
    return Score(len(cases), expected, precision, recall, misses)


def _fits(observation, label):
    if observation.facet_class != label["class"] or label["key"] not in (None, observation.key):
        return False
    found, wanted = observation.value.lower(), label["value"].lower()
    return found == wanted if label["class"] in ("style", "tooling") else wanted in found
