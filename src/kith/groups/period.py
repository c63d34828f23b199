"""Which messages a digest covers."""

import re
from datetime import date, tzinfo

from msgspec import Struct

from kith.errors import InvalidArgumentError
from kith.ledger.clock import said_at
from kith.store import messages
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.text import stamps
from kith.text.stamps import DAY, HOUR

#: A message's place in its conversation: its instant, and its rank in that.
Position = tuple[int, int]

MOST_MESSAGES = 50_000
_LENGTH = re.compile(r"([1-9]\d{0,3}) ?(h|d|小时|天)", re.IGNORECASE)


class Period(Struct, frozen=True):
    """Whole days, less what lies at or before `after`."""

    first: date
    last: date
    after: Position | None = None
    is_incremental: bool = False

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1


def length_of(written: str) -> int | None:
    """Of 7d or 24h, in milliseconds."""
    found = _LENGTH.fullmatch(written.strip())
    return int(found[1]) * (HOUR if found[2].lower() in ("h", "小时") else DAY) if found else None


def rows_in(db: Transaction, conversation_id: int, period: Period, zone: tzinfo) -> list[Row]:
    """Without notices."""
    scope = Scope(
        None, stamps.start_of_day(period.first) - DAY, stamps.start_of_day(period.last) + 2 * DAY
    )
    rows = []
    for row in messages.in_order(db, [conversation_id], scope):
        is_new = period.after is None or (row.at, row.seq) > period.after
        if (
            row.kind != "notice"
            and is_new
            and period.first <= said_at(row, zone).date() <= period.last
        ):
            rows.append(row)
        if len(rows) > MOST_MESSAGES:
            raise InvalidArgumentError(
                f"{period.first} to {period.last} has over {MOST_MESSAGES:,} messages, too many "
                "for one digest; choose fewer days with --since and --until"
            )
    return rows


def following(
    db: Transaction, conversation_id: int, after: Position, zone: tzinfo
) -> Period | None:
    """From the first message after a position to the last that there is."""
    later = messages.in_order(db, [conversation_id], Scope(since=after[0]))
    first = next((r for r in later if r.kind != "notice" and (r.at, r.seq) > after), None)
    last = last_day(db, conversation_id, zone)
    if first is None or last is None:
        return None
    day = said_at(first, zone).date()
    return Period(day, max(day, last), after, is_incremental=True)


def last_day(db: Transaction, conversation_id: int, zone: tzinfo) -> date | None:
    spoken = (r for r in messages.newest_first(db, conversation_id, Scope()) if r.kind != "notice")
    return next((said_at(row, zone).date() for row in spoken), None)
