"""One message, several readings: keeps each import's own, and shows the best."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from kith.store import imports, message_writes, messages
from kith.store.database import Transaction
from kith.store.imports import ReadingRow
from kith.store.rows import WORDED, Content, Row

_BASES = ("unknown", "approximate", "wall_clock", "instant")
_PRECISIONS = (None, "day", "minute", "second", "millisecond")


def time_rank(content: Content | Row) -> tuple[int, int]:
    return _BASES.index(content.time_basis), _PRECISIONS.index(content.precision)


def _rank(reading: ReadingRow) -> tuple[object, ...]:
    content = reading.content
    return (
        content.kind in WORDED,
        content.edited,
        not content.from_screen,
        not content.partial,
        time_rank(content),
        # A capture has weighed the earlier reading already, so the later import is the better.
        0 if content.from_screen else reading.captured_at,
        # A guessed date is the latest possible one, so the earlier guess is the better.
        -(content.written or 0) if content.time_basis == "approximate" else 0,
        reading.import_id,
    )


def add(db: Transaction, import_id: int, pairs: Sequence[tuple[Row, Row]]) -> list[int]:
    """Records how this import reads stored messages. Returns those that have several readings."""
    known = imports.readings_of(db, (stored.id for stored, _ in pairs))
    new: list[tuple[int, int, Content]] = []
    newly_differing: dict[int, Content] = {}
    for stored, incoming in pairs:
        shown, content = stored.content, incoming.content
        if content.time_basis == shown.time_basis == "approximate":
            content = content._replace(written=min(content.written or 0, shown.written or 0))
        if stored.id not in known and content != shown:
            newly_differing[stored.id] = shown
        elif stored.id not in known or any(
            (reading.import_id, reading.content) == (import_id, content)
            for reading in known[stored.id]
        ):
            continue
        new.append((stored.id, import_id, content))
    imports.add_readings(db, [*_of_earlier_holders(db, newly_differing), *new])
    return [message_id for message_id, _, _ in new]


def _of_earlier_holders(
    db: Transaction, shown: dict[int, Content]
) -> set[tuple[int, int, Content]]:
    ids = sorted(shown)
    return {
        (message_id, import_id, shown[message_id])
        for import_id, held in (imports.holdings(db, range(ids[0], ids[-1] + 1)) if ids else ())
        for message_id in ids[bisect_left(ids, held.start) : bisect_left(ids, held.stop)]
    }


def show_best(db: Transaction, message_ids: Iterable[int]) -> int:
    """Shows each message in its best reading. Returns how many texts changed."""
    readings = imports.readings_of(db, message_ids)
    best = {id_: max(found, key=_rank).content for id_, found in readings.items()}
    changed = [
        (row, best[row.id]) for row in messages.by_id(db, best) if row.content != best[row.id]
    ]
    message_writes.show(db, changed)
    settled = (id_ for id_, found in readings.items() if len({r.content for r in found}) == 1)
    imports.drop_readings(db, settled)
    return sum(row.text != content.text and content.kind in WORDED for row, content in changed)
