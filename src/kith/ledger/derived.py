"""Keeps what features work out from messages, and redoes only the periods that have changed.

A read works out what is missing in memory, so it never waits for the write lock. Saving it
afterwards only spares the next read the work.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar, cast

from msgspec import structs

from kith.ledger.directory import ConversationEntry
from kith.ledger.kept import Kept
from kith.store import changes, messages, segments
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.store.segments import Segment
from kith.text.stamps import DAY, HOUR

T = TypeVar("T")


class Reader(NamedTuple):
    kind: str
    #: What the content depends on beside the rows. What is stored under another is made again.
    version: str
    #: Takes the rows that lead up to a period, and those of the period.
    read: Callable[[list[Row], list[Row]], bytes]
    #: How far back those first rows go.
    lead_in: int = 2 * HOUR


# Short enough to redo in a moment, and long enough that all of them merge in a moment.
_PERIOD = 365 * DAY
_MOST_REMEMBERED = 64


class Derived:
    """For one state of the ledger, which its watermark names."""

    def __init__(self, db: Transaction, earlier: "Derived | None" = None) -> None:
        self.watermark = changes.watermark(db)
        self.kept: Kept = Kept(db, earlier.kept if earlier else None)
        self.unsaved: dict[tuple[str, int, int], Segment] = {}
        self._remembered: dict[Hashable, Any] = {}

    def remembered(self, key: Hashable, work_out: Callable[[], T]) -> T:
        """The result of `work_out`, kept in memory while it is among the most recently used."""
        value = self._remembered.pop(key, self)
        self._remembered[key] = value = work_out() if value is self else value
        for oldest in list(self._remembered)[:-_MOST_REMEMBERED]:
            self._remembered.pop(oldest, None)
        return cast(T, value)

    def segments(
        self, db: Transaction, conversation: ConversationEntry, reader: Reader, *along: Reader
    ) -> Iterator[bytes]:
        """`along` are cheap readers that get the rows too, to spare loading them twice."""
        key = conversation.id
        span = messages.span(db, key)
        if span is None:
            return
        mine = sorted(sender.row.id for sender in conversation.senders if sender.is_me)
        readers = [reader, *along]
        if conversation.hidden:  # Agents' segments are kept beside the user's own.
            readers = [one._replace(kind=f"{one.kind}, partly hidden") for one in readers]
        reader = readers[0]
        bases = {one: f"{one.version} {mine} {sorted(conversation.hidden)}" for one in readers}
        stored = {
            s.period: s for s in segments.of(db, reader.kind, key) if s.basis == bases[reader]
        }
        oldest = min((one.watermark for one in stored.values()), default=self.watermark)
        changed = changes.since(db, key, oldest)
        for period in range(span[0] // _PERIOD, span[1] // _PERIOD + 1):
            start, end = period * _PERIOD, (period + 1) * _PERIOD
            segment = self.unsaved.get((reader.kind, key, period)) or stored.get(period)
            if segment is None or any(
                change > segment.watermark and first < end and last >= start - reader.lead_in
                for change, first, last in changed
            ):
                lead_in = _visible(db, conversation, start - reader.lead_in, start)
                rows = _visible(db, conversation, start, end)
                made = [
                    Segment(one.kind, key, period, self.watermark, basis, one.read(lead_in, rows))
                    for one, basis in bases.items()
                ]
                self.unsaved.update(((one.kind, key, period), one) for one in made)
                segment = made[0]
            yield segment.content

    def save(self, db: Transaction) -> None:
        # After any other change, this could write back words that have just been erased.
        if changes.watermark(db) == self.watermark:
            segments.save(db, list(self.unsaved.values()))
        self.unsaved = {}


def _visible(db: Transaction, conversation: ConversationEntry, since: int, until: int) -> list[Row]:
    rows = messages.in_order(db, [conversation.id], Scope(None, since, until))
    return list(blanked(rows, conversation))


def blanked(rows: Iterable[Row], conversation: ConversationEntry) -> Iterable[Row]:
    """A hidden message keeps its place, so that a reply to it is not taken for another's."""
    if not conversation.hidden:
        return rows
    return (
        structs.replace(row, kind="media", text="") if row.sender_id in conversation.hidden else row
        for row in rows
    )
