"""Adds what models make of the messages to the reasons that their words gave.

A message that a model could not read is given the benefit of the doubt, so neither a partial index
nor a reranker for one language pushes it out.
"""

import math
from collections.abc import Mapping, Sequence
from heapq import nlargest
from typing import TYPE_CHECKING

from kith.models.embedding import Floats
from kith.recall.pool import SITTING
from kith.recall.ranking import Scored
from kith.store import messages
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.scope import Scope

if TYPE_CHECKING:
    from kith.recall.meaning import Index

WEIGHTS = {"meaning": 3.5, "follows its meaning": 0.35, "reranker": 0.4}

# Closeness counts standard deviations of the cosine, above that of unrelated sentences.
_UNRELATED, _WORTH_A_LOOK, _SURELY_RELATED = 1.0, 3.0, 6.0
_LEAST_DEVIATION = 0.01
_SHARE_OF_THE_WHOLE = 0.3
_NEAREST, _ANSWERED = 40, 10
_LEADING_UP = 2


class Nearness:
    """How close the messages of one scope are to one question."""

    def __init__(self, db: Transaction, index: "Index", query: Floats, scope: Scope) -> None:
        self._db, self._index, self._query, self._scope = db, index, query, scope
        unrelated = index.background @ query
        self._usual = float(unrelated.mean())
        self._deviation = max(float(unrelated.std()), _LEAST_DEVIATION)
        self._closeness: dict[int, float] = {}
        self._measure(index.shortlist(query, scope))

    @property
    def is_sure(self) -> bool:
        """Whether some message is far too close for chance."""
        return max(self._closeness.values(), default=0) >= _SURELY_RELATED

    def candidates(self, wanted: int) -> list[int]:
        """The closest messages, and what followed the very closest."""
        close = (key for key, value in self._closeness.items() if value >= _WORTH_A_LOOK)
        nearest = nlargest(max(_NEAREST, wanted + 1), close, key=self._closeness.__getitem__)
        following = (
            other.id
            for row in messages.by_id(self._db, nearest[:_ANSWERED])
            for other in self._in_sitting(row, messages.after(self._db, row, 1))
        )
        return [*nearest, *following]

    def fused(self, ranked: Sequence[Scored]) -> list[Scored]:
        earlier = {
            row.id: self._in_sitting(row, messages.before(self._db, row, _LEADING_UP))
            for row, _ in ranked
        }
        self._measure([*earlier, *(row.id for rows in earlier.values() for row in rows)])
        worth = {}
        for place, (row, reasons) in enumerate(ranked):
            if row.id in self._closeness:
                own = max(self._closeness[row.id], _UNRELATED)
                worth[place] = WEIGHTS["meaning"] * math.log((1 + own) / (1 + _UNRELATED))
                # An answer may mean little alone.
                lead = max((self._closeness.get(one.id, 0) for one in earlier[row.id]), default=0)
                if lead > own:
                    reasons["follows its meaning"] = WEIGHTS["follows its meaning"] * (lead - own)
                    worth[place] += reasons["follows its meaning"]
        for place, value in enumerate(for_all(worth, len(ranked))):
            reasons = ranked[place].reasons
            name = "meaning" if place in worth else "not indexed yet"
            reasons[name] = value - reasons.get("follows its meaning", 0)
        return sorted(ranked, key=lambda one: -one.score)

    def _measure(self, ids: list[int]) -> None:
        new = {key for key in ids if key not in self._closeness}
        for key, (whole, best) in self._index.cosines(self._query, new).items():
            cosine = best + _SHARE_OF_THE_WHOLE * (whole - best)
            self._closeness[key] = (cosine - self._usual) / self._deviation

    def _in_sitting(self, row: Row, others: list[Row]) -> list[Row]:
        """What is outside the scope, as a private message is, moves nothing."""
        return [
            one
            for one in others
            if abs(one.at - row.at) <= SITTING and self._scope.allows(one.sender_id, one.at)
        ]


def for_all(worth: Mapping[int, float], count: int) -> list[float]:
    """`worth` is by place in a ranking. The nth, if it is not there, gets the nth greatest."""
    in_order = sorted(worth.values(), reverse=True) or [0.0]
    return [worth.get(place, in_order[min(place, len(in_order) - 1)]) for place in range(count)]
