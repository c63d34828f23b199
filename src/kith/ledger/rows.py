"""Turns readings into rows of the store."""

from collections.abc import Mapping

import msgspec

from kith.ledger.shifts import Shifts
from kith.ledger.spool import Placed, Signature
from kith.sources.reading import Parts
from kith.store.rows import Row

_NO_PARTS = Parts()
_decode_parts = msgspec.json.Decoder(Parts).decode


def rows_of(
    window: list[Placed], conversation_id: int, senders: Mapping[Signature, int], shifts: Shifts
) -> list[Row]:
    rows = [
        Row(
            0,
            conversation_id,
            senders[reading.sender, reading.sender_id],
            at,
            0,
            time.ms if (time := reading.time) else None,
            time.basis if time else "unknown",
            time.precision if time else None,
            reading.kind,
            reading.text,
            reading.id,
            reading.reply_to,
            reading.edited,
            encode_parts(reading.parts) if reading.parts else None,
            reading.from_screen,
            reading.partial,
        )
        for at, reading in window
    ]
    if shifts:
        for row in rows:
            row.at = shifts.apply(row.at)
        rows.sort(key=lambda row: row.at)
    return rows


def encode_parts(parts: Parts) -> str | None:
    return None if parts == _NO_PARTS else msgspec.json.encode(parts).decode()


def parts_of(column: str | None) -> Parts:
    return _decode_parts(column) if column else _NO_PARTS
