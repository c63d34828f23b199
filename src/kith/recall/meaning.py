"""Finds the messages of a scope whose vectors lie nearest to a query's."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kith.models.embedding import Floats
from kith.recall import quantising
from kith.store import vectors
from kith.store.database import Transaction
from kith.store.scope import Scope
from kith.store.vectors import Shelf, Space

# So many vectors, chosen by their signs, are then scored in full.
_SHORTLIST = 2_000
# Two runs of one model differ by rounding, and two models by far more.
_SAME_DIRECTION = 0.99
_INTEGER = np.dtype("<i8")
_SENDER = np.dtype("<u4")

Ids = NDArray[np.int64]


class Index:
    """The vectors of one snapshot."""

    def __init__(self, db: Transaction, space: Space) -> None:
        self._db, self._space = db, space
        self._dimensions = len(space.probe)

    def is_made_by(self, probe: Floats) -> bool:
        """Given the model's present vector for the fixed question."""
        if len(probe) != self._dimensions:
            return False
        return float(self._unpacked([self._space.probe])[0] @ probe) >= _SAME_DIRECTION

    @cached_property
    def background(self) -> Floats:
        return self._unpacked([self._space.background])

    def wholes(self, ids: Iterable[int]) -> dict[int, Floats]:
        """The vector of each message's whole text, if it has one."""
        found = vectors.of(self._db, ids)
        firsts = self._unpacked(content[: self._dimensions] for content in found.values())
        return dict(zip(found, firsts, strict=True))

    def cosines(self, query: Floats, ids: Iterable[int]) -> dict[int, tuple[float, float]]:
        """For each message that has vectors: that of its whole text, and of its best part."""
        found = vectors.of(self._db, ids)
        if not found:
            return {}
        each = self._unpacked(found.values()) @ query
        counts = self._counts(found.values())
        starts = np.cumsum(counts) - counts
        both = zip(each[starts].tolist(), np.maximum.reduceat(each, starts).tolist(), strict=True)
        return dict(zip(found, both, strict=True))

    def shortlist(self, query: Floats, scope: Scope) -> list[int]:
        """Every indexed message of a small scope; of a large one, those that may be nearest."""
        wanted = quantising.signs(query[None], self._centre)
        ids, distances = [np.empty(0, _INTEGER)], [np.empty(0, np.uint16)]
        for shelf, allowed in self._shelves(scope):
            signs = np.frombuffer(shelf.signs, np.uint64).reshape(len(wanted), -1)
            apart = np.bitwise_count(signs ^ wanted).sum(axis=0, dtype=np.uint16)
            ids.append(np.frombuffer(shelf.ids, _INTEGER)[allowed])
            distances.append(apart[allowed])
        everyone, apart = np.concatenate(ids), np.concatenate(distances)
        # Of equals, the later import.
        nearest = np.argsort(apart[::-1], kind="stable")[:_SHORTLIST]
        found: list[int] = np.unique(everyone[::-1][nearest]).tolist()
        return found

    def restock(self, number: int) -> None:
        """In a transaction that writes."""
        vectors.stock(self._db, number, self._stocked(number))

    def _shelves(self, scope: Scope) -> Iterator[tuple[Shelf, NDArray[np.bool_]]]:
        """Each shelf that has anything of the scope, and which of its items those are."""
        # A table by sender. Its last item stands for all the senders beyond it.
        is_chosen = np.full(max(scope.senders or [0]) + 2, scope.senders is None)
        is_chosen[list(scope.senders or ())] = True
        for number, stored in vectors.shelves(self._db):
            shelf = self._stocked(number) if stored is None else None
            senders = np.frombuffer(shelf.senders if shelf else stored or b"", _SENDER)
            allowed = is_chosen.take(senders, mode="clip")
            if not allowed.any():
                continue
            shelf = shelf or vectors.shelf(self._db, number)
            instants = np.frombuffer(shelf.instants, _INTEGER)
            if scope.since is not None:
                allowed &= instants >= scope.since
            if scope.until is not None:
                allowed &= instants < scope.until
            yield shelf, allowed

    def _stocked(self, number: int) -> Shelf:
        rows = vectors.belonging_on(self._db, number)
        if not rows:
            return Shelf(b"", b"", b"", b"")
        senders, ids, instants, contents = zip(*rows, strict=True)
        counts = self._counts(contents)
        return Shelf(
            np.array(senders, _SENDER).repeat(counts).tobytes(),
            np.array(ids, _INTEGER).repeat(counts).tobytes(),
            np.array(instants, _INTEGER).repeat(counts).tobytes(),
            quantising.signs(self._unpacked(contents), self._centre).tobytes(),
        )

    @cached_property
    def _centre(self) -> Floats:
        centre: Floats = self.background.mean(axis=0)
        return centre

    def _counts(self, contents: Iterable[bytes]) -> Ids:
        return np.fromiter(map(len, contents), np.int64) // self._dimensions

    def _unpacked(self, contents: Iterable[bytes]) -> Floats:
        return quantising.unpacked(contents, self._dimensions)
