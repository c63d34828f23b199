"""What features have worked out from periods of conversations."""

from collections.abc import Iterable
from itertools import starmap
from typing import NamedTuple

from apsw import Connection


class Segment(NamedTuple):
    kind: str
    conversation_id: int
    period: int
    watermark: int
    basis: str
    content: bytes


def of(db: Connection, kind: str, conversation_id: int) -> list[Segment]:
    query = "SELECT * FROM segments WHERE conversation_id = ? AND kind = ?"
    return list(starmap(Segment, db.execute(query, (conversation_id, kind))))


def save(db: Connection, segments: Iterable[Segment]) -> None:
    db.executemany("INSERT OR REPLACE INTO segments VALUES (?, ?, ?, ?, ?, ?)", segments)


def delete(db: Connection, conversation_id: int) -> None:
    db.execute("DELETE FROM segments WHERE conversation_id = ?", (conversation_id,))
