"""How much of a question the whole sitting around a message matches."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable

from kith.recall.pool import SITTING
from kith.recall.postings import Postings
from kith.recall.terms import Term
from kith.store.rows import Row

_EACH_REPEAT = 0.3


class Sittings:
    """`placed` are matches in order, each as its conversation, instant, id and sender."""

    def __init__(self, placed: Iterable[tuple[int, int, int, int]], postings: Postings) -> None:
        self._places: list[tuple[int, int]] = []
        self._numbers: list[int] = []
        found: list[defaultdict[Term, list[float]]] = []
        for conversation, at, key, _ in placed:
            if not (self._places and _are_together(self._places[-1], (conversation, at))):
                found.append(defaultdict(list))
            self._places.append((conversation, at))
            self._numbers.append(len(found) - 1)
            for term, worth in postings.found[key].items():
                found[-1][term].append(worth)
        self._worth = [
            sum(max(each) * (1 + _EACH_REPEAT * math.log(len(each))) for each in one.values())
            for one in found
        ]

    def number(self, conversation: int, at: int) -> int | None:
        place = conversation, at
        index = bisect_left(self._places, place)
        for near in (index, index - 1):
            if 0 <= near < len(self._places) and _are_together(self._places[near], place):
                return self._numbers[near]
        return None

    def worth_at(self, conversation: int, at: int) -> float:
        number = self.number(conversation, at)
        return 0 if number is None else self._worth[number]

    def of(self, row: Row) -> int | None:
        return self.number(row.conversation_id, row.at)


def _are_together(one: tuple[int, int], other: tuple[int, int]) -> bool:
    return one[0] == other[0] and abs(one[1] - other[1]) <= SITTING
