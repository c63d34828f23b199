"""The messages that are weighed for one question, with what stands around them."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from kith.recall.matching import Match, Matcher
from kith.store import messages
from kith.store.database import Transaction
from kith.store.rows import WORDED, Row
from kith.store.scope import Scope
from kith.text.stamps import HOUR

#: After so long a silence, another sitting begins.
SITTING = 3 * HOUR
_READ_BEFORE, _READ_AFTER = 4, 3
#: How many messages on either side of a match may themselves be the answer.
_REACH = 2


class Pool:
    def __init__(self, db: Transaction, scope: Scope, matcher: Matcher) -> None:
        self._db, self._scope, self._matcher = db, scope, matcher
        self.candidates: dict[int, Row] = {}
        self._matches: dict[int, Match] = {}
        #: The neighbour in the same sitting, or None at its edge. Absent where it was not read.
        self._before: dict[int, Row | None] = {}
        self._after: dict[int, Row | None] = {}
        self._surrounded: set[int] = set()

    def add(self, rows: Iterable[Row]) -> None:
        self.candidates.update((row.id, row) for row in rows if self._may_count(row))

    def add_ids(self, ids: Iterable[int]) -> None:
        self.add(messages.by_id(self._db, (key for key in ids if key not in self.candidates)))

    def surround(self, row: Row) -> None:
        """Reads its neighbours, and makes candidates of the nearest."""
        if row.id in self._surrounded:
            return
        self._surrounded.add(row.id)
        earlier = messages.before(self._db, row, _READ_BEFORE)
        run = [*reversed(earlier), row, *messages.after(self._db, row, _READ_AFTER)]
        if len(earlier) < _READ_BEFORE:
            self._before[run[0].id] = None
        for one, following in pairwise(run):
            together = following.at - one.at <= SITTING
            self._after[one.id] = following if together else None
            self._before[following.id] = one if together else None
        self.add((*self.before(row)[:_REACH], *self.after(row)[:_REACH]))

    def before(self, row: Row) -> list[Row]:
        """Nearest first."""
        return list(self._walk(self._before, row, _READ_BEFORE))

    def after(self, row: Row) -> list[Row]:
        return list(self._walk(self._after, row, _READ_AFTER))

    def opens_a_sitting(self, row: Row) -> bool:
        return any(
            self._before.get(one.id, one) is None for one in (row, *self.before(row)[:_REACH])
        )

    def match(self, row: Row) -> Match:
        """A message that is outside the scope matches nothing, and so moves no other."""
        if row.id not in self._matches:
            matcher = self._matcher
            self._matches[row.id] = matcher.of(row) if self._may_count(row) else matcher.of_text("")
        return self._matches[row.id]

    def _may_count(self, row: Row) -> bool:
        return row.kind in WORDED and self._scope.allows(row.sender_id, row.at)

    @staticmethod
    def _walk(links: dict[int, Row | None], row: Row, steps: int) -> Iterator[Row]:
        for _ in range(steps):
            if (found := links.get(row.id)) is None:
                return
            yield (row := found)
