"""The change log, by which derived data knows what to catch up on."""

from typing import Literal

from apsw import Connection

Kind = Literal["added", "removed", "replaced", "people"]


def record(
    db: Connection,
    kind: Kind,
    conversation_id: int | None = None,
    first_at: int | None = None,
    last_at: int | None = None,
) -> None:
    db.execute(
        "INSERT INTO changes (kind, conversation_id, first_at, last_at) VALUES (?, ?, ?, ?)",
        (kind, conversation_id, first_at, last_at),
    )


def watermark(db: Connection) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) FROM changes").get)


def last_removal(db: Connection) -> int | None:
    query = "SELECT id FROM changes WHERE kind = 'removed' ORDER BY id DESC LIMIT 1"
    return next((key for (key,) in db.execute(query)), None)


def last_of_each(db: Connection) -> dict[int, int]:
    """By conversation."""
    return dict(db.execute("SELECT conversation_id, max(id) FROM changes GROUP BY 1"))


def since(db: Connection, conversation_id: int, watermark: int) -> list[tuple[int, int, int]]:
    """Each later change of a conversation: its id, and the first and last instant it touched."""
    query = (
        f"SELECT id, coalesce(first_at, {-(2**62)}), coalesce(last_at, {2**62}) FROM changes"
        " WHERE conversation_id = ? AND id > ?"
    )
    return list(db.execute(query, (conversation_id, watermark)))
