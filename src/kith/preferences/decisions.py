"""What the user decided about their preferences.

A decision outlives the messages that it is about, so it names their words only by digests. A pin
on such words lapses when they are erased, and a forget holds all the same.
"""

from collections.abc import Iterable
from typing import Literal

import msgspec
from msgspec import Struct

from kith.preferences import wordings
from kith.preferences.observation import Observation, digest
from kith.store import decisions
from kith.store.database import Transaction


class Decision(Struct, frozen=True, kw_only=True, omit_defaults=True):
    action: Literal["pin", "unpin", "forget", "reset"]
    origin: Literal["user", "agent"]
    #: The digests of the facet's names.
    marks: tuple[str, ...] = ()
    #: For a value that the user typed, or one that is nobody's words: it, and its class/key.
    value: str = ""
    name: str = ""
    #: For any other pinned value, its digest.
    value_mark: str = ""
    #: For a reset. A message that is stored by then is earlier, whatever its clock says.
    last_message_id: int = 0

    def value_among(self, observed: Iterable[Observation]) -> str | None:
        values = (one.sign.value for one in observed)
        return self.value or next((one for one in values if digest(one) == self.value_mark), None)


class Decisions:
    def __init__(self, dated: Iterable[tuple[int, Decision]] = ()) -> None:
        self._latest: dict[str, tuple[int, Decision]] = {}
        self._reset: tuple[int, Decision] | None = None
        for rank, (at, decision) in enumerate(dated):
            self._latest |= dict.fromkeys(decision.marks, (rank, decision))
            if decision.action == "reset":
                self._reset = at, decision
        #: Those that hold, oldest first.
        self.standing = [decision for _, decision in sorted(dict(self._latest.values()).items())]
        self.typed = [one for one in self.standing if one.value]
        self._has_forgets = any(one.action == "forget" for one in self.standing)

    def on(self, names: Iterable[str]) -> Decision | None:
        """The latest decision on any of a facet's names."""
        found = [self._latest.get(digest(name)) for name in names] if self._latest else []
        return max(filter(None, found), key=lambda one: one[0], default=(0, None))[1]

    def forget_of_a_wording(self, facet: str) -> Decision | None:
        """Of the same in more words or in fewer, whose messages may be gone."""
        if not self._has_forgets:
            return None
        decision = self.on([as_a_part(facet), *wordings.shortenings(facet)])
        return decision if decision and decision.action == "forget" else None

    def counts(self, observation: Observation) -> bool:
        if self._reset is None:
            return True
        at, reset = self._reset
        return observation.at >= at and observation.message_id > reset.last_message_id


def as_a_part(facet: str) -> str:
    """Apart from whole names, so that two which only share a part do not meet."""
    return f"part of {facet}"


def load(db: Transaction) -> Decisions:
    stored = (one for one in decisions.in_order(db) if one.kind == "preference")
    return Decisions((one.at, msgspec.json.decode(one.value, type=Decision)) for one in stored)


def record(db: Transaction, now: int, decision: Decision) -> None:
    decisions.record(db, now, "preference", msgspec.json.encode(decision).decode())
