"""The digests of what was erased."""

import secrets
from collections.abc import Iterable

from apsw import Connection

from kith.store import meta


def salt(db: Connection) -> bytes:
    """The home's own, made on first use. Needs a write transaction."""
    if meta.get(db, "salt") is None:
        meta.put(db, "salt", secrets.token_bytes(16))
    return bytes(meta.get(db, "salt"))


def add(db: Connection, decision_id: int, marks: Iterable[int]) -> None:
    query = "INSERT OR IGNORE INTO tombstones VALUES (?, ?)"
    db.executemany(query, ((decision_id, mark) for mark in sorted(marks)))


def all_marks(db: Connection) -> set[int]:
    return {mark for (mark,) in db.execute("SELECT mark FROM tombstones")}


def erasures_with(db: Connection, mark: int) -> list[int]:
    query = (
        "SELECT id FROM decisions WHERE kind = 'erase'"
        " AND EXISTS (SELECT 1 FROM tombstones WHERE decision_id = id AND mark = ?)"
    )
    return [decision_id for (decision_id,) in db.execute(query, (mark,))]
