"""Attempts to read chats from a screen, and what they left for the user to settle."""

from collections.abc import Iterable
from itertools import starmap
from typing import Any, Literal, NamedTuple

from apsw import Connection

from kith.store.values import EACH, as_json


class CaptureRow(NamedTuple):
    id: int
    at: int
    source: Any
    conversation_id: int | None
    import_id: int | None
    outcome: Any
    cause: str
    name: str
    title: str
    title_png: bytes | None
    counts: str
    discards: str


class HeldRow(NamedTuple):
    id: int
    capture_id: int
    kind: Literal["message", "chat"]
    reason: str
    content: bytes
    png: bytes | None = None
    after_id: int | None = None
    before_id: int | None = None
    message_id: int | None = None


def record(db: Connection, capture: CaptureRow) -> int:
    """Replaces the one with its id, unless that is 0."""
    if capture.id:
        columns = ", ".join(f"{name} = ?" for name in CaptureRow._fields[1:])
        db.execute(f"UPDATE captures SET {columns} WHERE id = ?", (*capture[1:], capture.id))
        return capture.id
    db.execute(f"INSERT INTO captures VALUES (NULL{', ?' * (len(capture) - 1)})", capture[1:])
    return db.last_insert_rowid()


def newest_first(db: Connection) -> list[CaptureRow]:
    return list(starmap(CaptureRow, db.execute("SELECT * FROM captures ORDER BY id DESC")))


def with_id(db: Connection, capture_id: int) -> CaptureRow | None:
    found = db.execute("SELECT * FROM captures WHERE id = ?", (capture_id,)).fetchall()
    return next(starmap(CaptureRow, found), None)


def last_outcomes(db: Connection) -> dict[int, str]:
    """By conversation."""
    query = "SELECT conversation_id, outcome, max(id) FROM captures GROUP BY conversation_id"
    return {key: outcome for key, outcome, _ in db.execute(query)}


def delete(db: Connection, capture_ids: Iterable[int]) -> None:
    db.execute(f"DELETE FROM captures WHERE id IN {EACH}", (as_json(capture_ids),))


def hold(db: Connection, held: HeldRow) -> int:
    db.execute(f"INSERT INTO held VALUES (NULL{', ?' * (len(held) - 1)})", held[1:])
    return db.last_insert_rowid()


def waiting(db: Connection) -> list[HeldRow]:
    """Oldest first."""
    query = "SELECT * FROM held WHERE message_id IS NULL ORDER BY id"
    return list(starmap(HeldRow, db.execute(query)))


def settle(db: Connection, held: HeldRow, message_id: int) -> None:
    """Those that were held next to it now have it for a neighbour."""
    db.execute(
        """UPDATE held SET after_id = :message WHERE capture_id = :capture AND id > :id
            AND after_id IS :after AND before_id IS :before;
        UPDATE held SET before_id = :message WHERE capture_id = :capture AND id < :id
            AND after_id IS :after AND before_id IS :before;
        UPDATE held SET message_id = :message, content = x'', png = NULL WHERE id = :id""",
        {
            "id": held.id,
            "capture": held.capture_id,
            "message": message_id,
            "after": held.after_id,
            "before": held.before_id,
        },
    )


def settled_messages(db: Connection) -> frozenset[int]:
    """Those whose speaker the user has named."""
    query = "SELECT message_id FROM held WHERE message_id IS NOT NULL"
    return frozenset(key for (key,) in db.execute(query))


def release(db: Connection, held_ids: Iterable[int]) -> None:
    db.execute(f"DELETE FROM held WHERE id IN {EACH}", (as_json(held_ids),))
