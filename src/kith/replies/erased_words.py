"""Recognises erased words in requests and samples: while they are erased, and in a later import."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from kith.ledger.marks import Marks
from kith.ledger.pairing import is_distinctive
from kith.store import knowledge, tombstones
from kith.store.database import Transaction
from kith.store.knowledge import SampleRow
from kith.store.replies import Addressee, RequestRow
from kith.text import slips
from kith.text.names import name_key

_OPENING_CHARS = 4


def texts_in(value: object) -> Iterator[str]:
    """Every string of a JSON value, since a field that Kith does not know may hold words too."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for one in value.values() if isinstance(value, dict) else value:
            yield from texts_in(one)


class Lines:
    """Lines that are too long to be said twice by chance, each with when it was first said."""

    def __init__(self) -> None:
        self._by_opening: defaultdict[str, dict[str, tuple[str, int]]] = defaultdict(dict)

    def add(self, text: str, at: int) -> None:
        for line in map(str.strip, text.split("\n")):
            if is_distinctive(line) and len(key := slips.key(line)) >= _OPENING_CHARS:
                self._by_opening[key[:_OPENING_CHARS]].setdefault(key, (line, at))

    def within(self, text: str) -> Iterator[tuple[str, int]]:
        key = slips.key(text) if self._by_opening else ""
        for start in range(len(key) - _OPENING_CHARS + 1):
            for line, said in self._by_opening.get(key[start : start + _OPENING_CHARS], {}).items():
                if key.startswith(line, start):
                    yield said


def still_said(db: Transaction) -> Callable[[str], bool]:
    """Words that a remaining message has too are not only the erased person's."""
    return cache(lambda line: knowledge.is_in_a_message(db, line))


class Tombstones:
    """What erasures forbid."""

    def __init__(self, db: Transaction) -> None:
        self._erased = tombstones.all_marks(db)
        self._marks = Marks(tombstones.salt(db) if self._erased else b"")
        self._still_said = still_said(db)

    def of_person(self, to: Addressee | None) -> bool:
        """Someone who is known by that name now is another person."""
        if to is None or to.account_id is not None:
            return False
        return self._marks.person_named(to.name) in self._erased

    def of_words(self, text: str) -> bool:
        is_marked = bool(self._erased) and self._marks.forwards(self._erased, "", text)
        return is_marked and not self._still_said(text.strip())

    def of_sample(self, one: SampleRow) -> bool:
        return bool(self._erased) and (
            self.of_person(one.to)
            or sample_mark(self._marks, one) in self._erased
            or any(map(self.of_words, texts_in(one.document)))
        )

    def of_request(self, one: RequestRow) -> bool:
        return bool(self._erased) and (
            self.of_person(one.to)
            or request_mark(self._marks, one) in self._erased
            or self.of_words(one.input)
        )

    def of_candidate(self, request: RequestRow, text: str) -> bool:
        return candidate_mark(self._marks, request, text) in self._erased or self.of_words(text)


def sample_mark(marks: Marks, one: SampleRow) -> int:
    only_for = name_key(one.to.name) if one.to and not is_distinctive(one.output) else ""
    return marks.quote("\x1f".join(("sample", only_for, one.input, one.output)))


def request_mark(marks: Marks, one: RequestRow) -> int:
    return marks.quote("\x1f".join(("request", one.id, one.input)))


def candidate_mark(marks: Marks, request: RequestRow, text: str) -> int:
    return marks.quote("\x1f".join(("candidate", request.id, text)))
