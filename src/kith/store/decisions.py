"""What the user decided, in order. The features give the values their meaning."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import msgspec
from apsw import Connection

from kith.store import changes
from kith.store.values import EACH, as_json

Kind = Literal[
    "me",
    "merge",
    "split",
    "rename",
    "private",
    "context",
    "erase",
    "fact",
    "verdict",
    "exclude",
    "preference",
]


class Decision(NamedTuple):
    id: int
    at: int
    after_import: int
    kind: Kind
    value: Any
    conversation_id: int | None
    conversation_key: str | None
    accounts: tuple[int, ...]


def record(
    db: Connection,
    at: int,
    kind: Kind,
    value: str | int | None = None,
    *,
    accounts: Iterable[int] = (),
    conversation: tuple[int, str] | None = None,
) -> int:
    """`conversation` is its id and its key."""
    db.execute(
        """INSERT INTO decisions VALUES (
            NULL, ?, coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'imports'), 0),
            ?, ?, ?, ?
        )""",
        (at, kind, value, *(conversation or (None, None))),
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


def last(db: Connection, kind: Kind) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) FROM decisions WHERE kind = ?", (kind,)).get)


def reword(db: Connection, decision_id: int, value: str) -> None:
    db.execute("UPDATE decisions SET value = ? WHERE id = ?", (value, decision_id))


def delete(db: Connection, ids: Iterable[int]) -> None:
    db.execute(f"DELETE FROM decisions WHERE id IN {EACH}", (as_json(ids),))
    changes.record(db, "people")


def last_account_id(db: Connection) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) FROM accounts").get)
