"""What features have worked out from periods of conversations."""

from collections.abc import Iterable, Iterator
from itertools import starmap
from typing import NamedTuple
from zlib import crc32

from apsw import Connection

_CHECKSUM_BYTES = 4


class Segment(NamedTuple):
    kind: str
    conversation_id: int
    period: int
    watermark: int
    basis: str
    content: bytes


def of(db: Connection, kind: str, conversation_id: int) -> list[Segment]:
    """Without those that are damaged, which are then worked out again."""
    query = "SELECT * FROM segments WHERE conversation_id = ? AND kind = ?"
    stored = starmap(Segment, db.execute(query, (conversation_id, kind)))
    return list(filter(None, map(_unsealed, stored)))


def every(db: Connection) -> Iterator[Segment | None]:
    """None stands for one that is damaged."""
    return map(_unsealed, starmap(Segment, db.execute("SELECT * FROM segments")))


def save(db: Connection, segments: Iterable[Segment]) -> None:
    sealed = (one._replace(content=_checksum(one) + one.content) for one in segments)
    db.executemany("INSERT OR REPLACE INTO segments VALUES (?, ?, ?, ?, ?, ?)", sealed)


def _checksum(segment: Segment) -> bytes:
    return crc32(segment.content, crc32(repr(segment[:-1]).encode())).to_bytes(_CHECKSUM_BYTES)


def _unsealed(stored: Segment) -> Segment | None:
    segment = stored._replace(content=stored.content[_CHECKSUM_BYTES:])
    return segment if stored.content[:_CHECKSUM_BYTES] == _checksum(segment) else None


def delete_all(db: Connection) -> None:
    db.execute("DELETE FROM segments")


def delete(db: Connection, conversation_id: int) -> None:
    db.execute("DELETE FROM segments WHERE conversation_id = ?", (conversation_id,))
