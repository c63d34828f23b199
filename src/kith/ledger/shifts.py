"""Notices that a chat's clock differs from an earlier export's by a time zone's offset.

A phone writes a whole export in the zone where it is that day, and the zone that Kith is told
can be wrong. The difference changes with summer time, so it is a step function.
"""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field

from kith.ledger.pairing import is_distinctive
from kith.ledger.spool import Piece
from kith.store import messages
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.text.stamps import DAY, MINUTE


@dataclass(frozen=True, slots=True)
class Shifts:
    """What to add to the piece's instants to put them on the conversation's clock."""

    starts: tuple[int, ...] = ()
    amounts: tuple[int, ...] = (0,)
    #: The times are written alike, and only the zones that they were read in differ.
    written_alike: bool = True

    def __bool__(self) -> bool:
        return any(self.amounts)

    def apply(self, at: int) -> int:
        return at + self.amounts[bisect_right(self.starts, at)]


@dataclass(slots=True)
class _Stretch:
    amount: int
    last_at: int
    written_alike: bool
    witnesses: set[str] = field(default_factory=set)


def find(db: Transaction, piece: Piece, conversation_id: int) -> Shifts:
    stretches: list[_Stretch] = []
    for window in piece.windows():
        nearby = Scope(since=window[0][0] - DAY, until=window[-1][0] + DAY)
        # Zones differ by quarters of an hour, so the minute within the quarter is the same.
        stored: defaultdict[tuple[str, int], list[Row]] = defaultdict(list)
        for row in messages.in_order(db, [conversation_id], nearby):
            stored[row.text, row.at // MINUTE % 15].append(row)
        for at, reading in window if stored else ():
            if reading.time is None or reading.kind == "notice":
                continue
            options = {
                amount: row.time_basis == reading.time.basis
                and (row.written or 0) // MINUTE == reading.time.ms // MINUTE
                for row in stored.get((reading.text, at // MINUTE % 15), ())
                if abs(amount := (row.at // MINUTE - at // MINUTE) * MINUTE) < DAY
                and (not amount or "wall_clock" in (row.time_basis, reading.time.basis))
            }
            _follow(stretches, options, at, reading.text if reading.kind == "text" else "")
    sure = [s for s in stretches if s.written_alike or not s.amount or len(s.witnesses) >= 2]
    return Shifts(
        tuple((stretch.last_at // MINUTE + 1) * MINUTE for stretch in sure[:-1]),
        tuple(stretch.amount for stretch in sure) or (0,),
        all(stretch.written_alike for stretch in sure if stretch.amount),
    )


def _follow(stretches: list[_Stretch], options: dict[int, bool], at: int, text: str) -> None:
    """`options` are the shifts that would match this message, and whether it is written alike."""
    if not stretches or stretches[-1].amount not in options:
        alike = [amount for amount, is_alike in options.items() if is_alike]
        if not alike and not (len(options) == 1 and is_distinctive(text)):
            return
        stretches.append(_Stretch((alike or list(options))[0], at, bool(alike)))
    stretch = stretches[-1]
    stretch.last_at = at
    if len(stretch.witnesses) < 2 and is_distinctive(text):
        stretch.witnesses.add(text)
