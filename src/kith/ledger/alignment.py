"""Lines up two sequences of keys. Pure, and knows nothing of messages."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

#: An index into the stored sequence, and one into the incoming.
Pair: TypeAlias = tuple[int, int]

# A key as common as "ok" starts no run, though it can continue one.
_MOST_SEEDS = 64


class Run(NamedTuple):
    stored: int
    incoming: int
    length: int

    def pairs(self) -> list[Pair]:
        return [(self.stored + step, self.incoming + step) for step in range(self.length)]

    def is_flush(self, stored_length: int, incoming_length: int) -> bool:
        """Whether the two agree wherever they overlap, as two cuts of one sequence would."""
        at_start = self.stored == 0 or self.incoming == 0
        return at_start and (
            self.stored + self.length == stored_length
            or self.incoming + self.length == incoming_length
        )


def tail_to_head(first: Sequence[Hashable], second: Sequence[Hashable]) -> int:
    """The length of the longest end of `first` that `second` begins with, in linear time."""
    joined = [*second, object(), *first]
    borders = [0] * len(joined)
    for index in range(1, len(joined)):
        length = borders[index - 1]
        while length and joined[index] != joined[length]:
            length = borders[length - 1]
        borders[index] = length + (joined[index] == joined[length])
    return borders[-1]


def runs(
    stored: Sequence[Hashable],
    incoming: Sequence[Hashable],
    fits: Callable[[int, int], bool] = lambda i, j: True,
) -> Iterator[Run]:
    """Each longest stretch in which the two agree."""
    positions: defaultdict[Hashable, list[int]] = defaultdict(list)
    for index, key in enumerate(stored):
        positions[key].append(index)

    def agree(i: int, j: int) -> bool:
        inside = 0 <= i < len(stored) and 0 <= j < len(incoming)
        return inside and stored[i] == incoming[j] and fits(i, j)

    covered: dict[int, int] = {}
    for j, key in enumerate(incoming):
        seeds = positions.get(key, [])
        for i in seeds if len(seeds) <= _MOST_SEEDS else seeds[: j == 0]:
            if covered.get(i - j, 0) > j or not fits(i, j):
                continue
            back, ahead = 0, 1
            while agree(i - back - 1, j - back - 1):
                back += 1
            while agree(i + ahead, j + ahead):
                ahead += 1
            covered[i - j] = j + ahead
            yield Run(i - back, j - back, back + ahead)


def longest_first(candidates: Iterable[Run]) -> list[Pair]:
    """The pairs of the longest runs that share no element, in incoming order."""
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for run in sorted(candidates, key=lambda run: (-run.length, -run.stored)):
        if not any(i in taken or j in pairs for i, j in run.pairs()):
            pairs.update((j, i) for i, j in run.pairs())
            taken.update(range(run.stored, run.stored + run.length))
    return [(pairs[j], j) for j in sorted(pairs)]


def by_occurrence(
    stored: Iterable[tuple[int, Hashable]], incoming: Iterable[tuple[int, Hashable]]
) -> list[Pair]:
    """Pairs the n-th of each key on one side with its n-th on the other."""
    waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for index, key in stored:
        waiting[key].append(index)
    return [(waiting[key].popleft(), index) for index, key in incoming if waiting.get(key)]


def in_step(pairs: Iterable[Pair]) -> list[Pair]:
    """The pairs that advance on both sides, and so can anchor an order."""
    anchors: list[Pair] = []
    for pair in sorted(pairs, key=lambda pair: pair[1]):
        if not anchors or pair[0] > anchors[-1][0]:
            anchors.append(pair)
    return anchors
