"""What the user ruled about accounts and conversations."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import msgspec
from apsw import Connection

from kith.store import changes

Kind = Literal["me", "merge", "split", "rename", "private", "context", "erase"]


class Decision(NamedTuple):
    id: int
    at: int
    after_import: int
    kind: Kind
    value: Any
    conversation_id: int | None
    accounts: tuple[int, ...]


def record(
    db: Connection,
    at: int,
    kind: Kind,
    value: str | int | None = None,
    *,
    accounts: Iterable[int] = (),
    conversation_id: int | None = None,
) -> int:
    db.execute(
        """INSERT INTO decisions (at, after_import, kind, value, conversation_id) VALUES (
            ?, coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'imports'), 0), ?, ?, ?
        )""",
        (at, kind, value, conversation_id),
    )
    decision_id = db.last_insert_rowid()
    db.executemany(
        "INSERT OR IGNORE INTO decision_accounts VALUES (?, ?)",
        ((decision_id, account_id) for account_id in accounts),
    )
    changes.record(db, "people")
    return decision_id


def in_order(db: Connection) -> list[Decision]:
    query = """SELECT *, (
        SELECT json_group_array(account_id) FROM decision_accounts WHERE decision_id = id
    ) FROM decisions ORDER BY id"""
    return [
        Decision._make((*row[:-1], tuple(msgspec.json.decode(row[-1]))))
        for row in db.execute(query)
    ]
