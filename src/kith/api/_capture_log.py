"""Shows the capture log, and what is held, as the public types."""

from collections.abc import Iterable

import msgspec
from msgspec import Struct, field

from kith.api._snapshot import Snapshot
from kith.ledger import capture_traces, ids, views
from kith.sources.reading import Parts, Reading
from kith.store import captures
from kith.store.captures import CaptureRow, HeldRow
from kith.text import zones
from kith.types import CaptureOutcome, CaptureReport, Discarded, Held, ScreenMessage, Sides


class Tally(Struct, kw_only=True):
    """A capture's `counts`."""

    screens: int
    read: Sides
    stored: Sides = field(default_factory=Sides)
    duplicates: int = 0
    healed: int = 0
    withheld: int = 0
    gaps: int
    # A chat that is held needs these when it is filed.
    is_group: bool
    taken: int
    read_as: CaptureOutcome
    has_small_text: bool = False

    @classmethod
    def of(cls, row: CaptureRow) -> "Tally":
        return msgspec.json.decode(row.counts, type=cls)

    def encoded(self) -> str:
        return msgspec.json.encode(self).decode()


def reports(now: Snapshot, rows: Iterable[CaptureRow]) -> list[CaptureReport]:
    waiting: dict[int, list[HeldRow]] = {}
    for held in captures.waiting(now.db):
        waiting.setdefault(held.capture_id, []).append(held)
    return [_report(row, waiting.get(row.id, [])) for row in rows]


def _report(row: CaptureRow, waiting: list[HeldRow]) -> CaptureReport:
    tally = Tally.of(row)
    discards = msgspec.json.decode(row.discards, type=list[tuple[str, str]])
    return CaptureReport(
        id=ids.public("capture", row.id) if row.id else None,
        captured_at=zones.iso(row.at),
        source=row.source,
        outcome=row.outcome,
        cause=row.cause or None,
        name=row.name,
        title=row.title or None,
        conversation_id=ids.public("conv", row.conversation_id) if row.conversation_id else None,
        import_id=ids.public("import", row.import_id) if row.import_id else None,
        screens=tally.screens,
        read=tally.read,
        stored=tally.stored,
        added=tally.stored.me + tally.stored.them,
        duplicates=tally.duplicates,
        healed=tally.healed,
        withheld=tally.withheld,
        gaps=tally.gaps,
        discarded=tuple(Discarded(text=text, reason=reason) for text, reason in discards),
        held=tuple(_held(one, row) for one in waiting),
        has_title_image=row.title_png is not None,
    )


def _held(held: HeldRow, capture: CaptureRow) -> Held:
    doubt = held.reason if held.kind == "message" else None
    return Held(
        id=ids.public("held", held.id),
        capture_id=ids.public("capture", capture.id),
        kind=held.kind,
        reason=held.reason,
        name=capture.name,
        messages=tuple(message(one, doubt) for one in capture_traces.readings_in(held)),
        has_image=held.png is not None,
    )


def message(reading: Reading, doubt: str | None) -> ScreenMessage:
    parts, time = reading.parts or Parts(), reading.time
    return ScreenMessage(
        is_me=reading.is_me,
        sender=reading.sender,
        kind=reading.kind,
        text=reading.text,
        partial=reading.partial,
        transcribed=parts.transcribed,
        quoted_text=parts.quote.text if parts.quote else None,
        timestamp=views.timestamp(time.ms if time else None),
        time_basis=time.basis if time else "unknown",
        doubt=doubt or None,
        after_gap=parts.after_gap,
    )
