"""A knowledge base in memory, whether it is the store's or a file's."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import cached_property
from typing import Any, get_args

from kith.replies import similarity, times
from kith.store.knowledge import SampleRow
from kith.store.replies import Addressee
from kith.text.folding import fold
from kith.text.names import name_key
from kith.types import SampleOrigin

GENERAL = "general"
#: Where a file keeps what its format has no field for.
OURS = "kith"
# A longer pattern may be the stem of a word, as "price" is of "prices".
_SHORT_WORD = 3


@dataclass
class Book:
    #: kb_data.json without its samples.
    head: dict[str, Any] = field(default_factory=dict)
    samples: list[SampleRow] = field(default_factory=list)

    @property
    def intents(self) -> dict[str, dict[str, Any]]:
        return self.head.get("intents") or {}

    @property
    def templates(self) -> dict[str, list[dict[str, Any]]]:
        return self.head.get("templates") or {}

    def responses(self, intent: str) -> list[str]:
        return _worded(self.intents.get(intent, {}).get("responses") or ())

    def contents(self, template_type: str) -> list[str]:
        return _worded(one.get("content") for one in self.templates.get(template_type, ()))

    def stock(self) -> Iterator[str]:
        """Every reply that it holds."""
        yield from (one.output for one in self.samples)
        yield from (text for name in self.intents for text in self.responses(name))
        yield from (text for name in self.templates for text in self.contents(name))

    def intent_of(self, message: str) -> str:
        """The first with a pattern that is in the message."""
        folded = fold(message)
        for name, intent in self.intents.items():
            if any(_holds(folded, fold(one)) for one in _worded(intent.get("patterns") or ())):
                return name
        return GENERAL

    def similar(self, message: str) -> list[tuple[SampleRow, float]]:
        """Best first, and of equals the later."""
        scores = similarity.scores(message, [(one.input, one.output) for one in self.samples])
        found = [pair for pair in zip(self.samples, scores, strict=True) if pair[1]]
        return sorted(found, key=lambda pair: pair[1])[::-1]

    def has(self, sample: SampleRow) -> bool:
        key = _key(sample)
        return key in self._keys or (*key[:2], None) in self._keys

    def add(self, sample: SampleRow) -> None:
        self._keys.add(_key(sample))
        self.samples.append(sample)

    @cached_property
    def _keys(self) -> set[tuple[str, str, str | None]]:
        return set(map(_key, self.samples))

    def set_intent(self, name: str, intent: dict[str, Any]) -> None:
        self.head["intents"] = self.intents | {name: self.intents.get(name, {}) | intent}

    def add_template(self, template_type: str, template: dict[str, Any]) -> bool:
        if template.get("content") in self.contents(template_type):
            return False
        others = self.templates.get(template_type, [])
        self.head["templates"] = self.templates | {template_type: [*others, template]}
        return True

    def take_head(self, other: "Book") -> None:
        """Its intents replace those of the same name, and its templates join these."""
        own = {k: self.head[k] for k in ("intents", "templates", "created_at") if k in self.head}
        self.head = self.head | other.head | {"intents": {}, "templates": {}} | own
        self.head["intents"] = self.intents | other.intents
        for name, templates in other.templates.items():
            self.head["templates"] = self.templates | {name: self.templates.get(name, [])}
            for one in templates:
                self.add_template(name, one)

    def touch(self, timestamp: str) -> None:
        self.head["created_at"] = self.head.get("created_at") or timestamp
        self.head["updated_at"] = timestamp

    def document(self, name_of: Callable[[Addressee], str], zone: tzinfo) -> dict[str, Any]:
        samples = [_entry(one, name_of, zone) for one in self.samples]
        return {"samples": samples, "intents": {}, "templates": {}} | self.head


def from_document(
    document: dict[str, Any], addressee: Callable[[str], Addressee], zone: tzinfo, now: int
) -> Book:
    """`document` is a valid kb_data.json."""
    head = {key: value for key, value in document.items() if key != "samples"}
    return Book(head, [_sample(one, addressee, zone, now) for one in document.get("samples") or ()])


def _sample(
    entry: dict[str, Any], addressee: Callable[[str], Addressee], zone: tzinfo, now: int
) -> SampleRow:
    ours = entry[OURS] if isinstance(entry.get(OURS), dict) else {}
    # Another tool's sample that names a contact is that contact's too.
    name = ours.get("contact") or entry.get("contact")
    to = addressee(name) if isinstance(name, str) and name.strip() else None
    origin: SampleOrigin = "added"
    if ours.get("origin") in get_args(SampleOrigin):
        origin = ours["origin"]
    at = times.instant(ours.get("said_at") or entry.get("added_at"), zone) or now
    document = {key: value for key, value in entry.items() if key != OURS or not ours}
    return SampleRow(document, origin, to is None or ours.get("shared") is True, at, to)


def _entry(sample: SampleRow, name_of: Callable[[Addressee], str], zone: tzinfo) -> dict[str, Any]:
    if sample.to is None:
        return sample.document
    ours = {"contact": name_of(sample.to), "shared": sample.shared, "origin": sample.origin}
    return sample.document | {OURS: ours | {"said_at": times.written(sample.at, zone)}}


def _key(sample: SampleRow) -> tuple[str, str, str | None]:
    only_for = name_key(sample.to.name) if sample.to and not sample.shared else None
    return sample.input, sample.output, only_for


def _worded(values: Iterable[object]) -> list[str]:
    return [one for one in values if isinstance(one, str) and one.strip()]


def _holds(folded: str, pattern: str) -> bool:
    """`hi` is not in "this" or "high"."""
    if pattern not in folded:
        return False
    before = "(?<![a-z])" if "a" <= pattern[0] <= "z" else ""
    after = "(?![a-z])" if "a" <= pattern[-1] <= "z" and len(pattern) <= _SHORT_WORD else ""
    return re.search(before + re.escape(pattern) + after, folded) is not None
