"""The questions, requests and promises that are open in a chat, and how they are settled."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from kith.insights.acts import Manner
from kith.store.rows import Row

Kind = Literal["question", "request", "promise"]


@dataclass(frozen=True, slots=True)
class Item:
    row: Row
    #: The sentence, verbatim.
    quote: str
    #: The last minute of the time that it names, in milliseconds since 1970.
    due_at: int | None
    #: Of a request: an open promise has taken it up.
    is_promised: bool = False


@dataclass(eq=False, slots=True)
class Open:
    kind: Kind
    item: Item
    manner: Manner
    topic: frozenset[str]
    things: frozenset[str]
    #: The question or request that a promise takes up. The two are settled together.
    answers: "Open | None" = None
    #: They have asked something else since I put this off, so my next words may be about that.
    is_overtaken: bool = False
    is_put_off: bool = False
    is_tellable: bool = False
    wants_a_date: bool = False


class OpenItems:
    """Oldest first."""

    def __init__(self) -> None:
        self._all: list[Open] = []

    def __iter__(self) -> Iterator[Open]:
        return iter(self._all)

    def __bool__(self) -> bool:
        return bool(self._all)

    def of(self, *kinds: Kind) -> list[Open]:
        return [one for one in self._all if one.kind in kinds]

    def deliverable(self) -> list[Open]:
        return [one for one in self._all if one.manner == "hand_over"]

    def add(self, new: Open, *, in_place_of: Open | None = None) -> None:
        """What is asked or promised again is owed once, on the later terms."""
        kept = (one for one in self._all if one is not in_place_of and not _repeats(new, one))
        self._all = [*kept, new]

    def settle_about(
        self,
        topic: frozenset[str],
        things: frozenset[str],
        among: list[Open],
        *,
        is_bare: bool = False,
    ) -> None:
        """Those that it names or, where one side names nothing, the latest.

        With `is_bare`, the topic is only that of a remark beside the words that settle it.
        """
        named = [
            one
            for one in among
            if (one.things & things if one.things and things else one.topic & topic)
        ]
        unnamed = [one for one in among if is_bare or not topic or not one.topic]
        settled = [one for one in named if not things or one.things <= things]
        self.settle((settled if named else unnamed[-1:]).__contains__)
        for one in named:  # Of "报价和合同", the other half is still owed.
            one.things -= things

    def settle(self, is_settled: Callable[[Open], bool]) -> None:
        if settled := [one for one in self._all if is_settled(one)]:
            # A request for two things is not met by a promise of one.
            gone = set(settled)
            for one in settled:
                if asked := one.answers:
                    asked.things -= one.things
                    gone |= set() if asked.things else {asked}
            asked_for = {one for one in settled if one.kind == "request"}
            self._all = [o for o in self._all if o not in gone and o.answers not in asked_for]


def _repeats(new: Open, old: Open) -> bool:
    if (old.kind, old.manner) != (new.kind, new.manner):
        return False
    if old.item.quote == new.item.quote or old.kind == "question":
        return old.item.quote == new.item.quote
    if old.things:
        return old.things <= new.things
    is_alike = old.topic and new.topic and (old.topic <= new.topic or new.topic <= old.topic)
    return bool(is_alike) or (old.answers is not None and old.answers is new.answers)
