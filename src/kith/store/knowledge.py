"""The knowledge base: samples, and the rest of kb_data.json."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec
from apsw import Connection

from kith.store.replies import Addressee
from kith.store.values import EACH, as_json
from kith.types import SampleOrigin

# What the user wrote as stock for everyone is no part of any chat, and does not age.
_AGED = "at < ? AND (origin != 'added' OR contact IS NOT NULL)"


class SampleRow(NamedTuple):
    #: As in kb_data.json.
    document: dict[str, Any]
    origin: SampleOrigin
    shared: bool
    at: int
    #: Whom it was said to, also once it is shared.
    to: Addressee | None = None
    #: None for one that is not in the store.
    id: int | None = None

    @property
    def input(self) -> str:
        return str(self.document["input"])

    @property
    def output(self) -> str:
        return str(self.document.get("output") or "")


def head(db: Connection) -> dict[str, Any]:
    document = db.execute("SELECT document FROM knowledge").get
    return msgspec.json.decode(document or "{}", type=dict[str, Any])


def put_head(db: Connection, document: dict[str, Any]) -> None:
    content = msgspec.json.encode(document).decode()
    db.execute("INSERT OR REPLACE INTO knowledge VALUES (1, ?)", (content,))


def samples(db: Connection, accounts: Iterable[int] | None = None) -> list[SampleRow]:
    """Oldest first. With `accounts`, without those that are private to any other account."""
    query, parameters = "SELECT * FROM samples", []
    if accounts is not None:
        query += f" WHERE shared OR account_id IS NULL OR account_id IN {EACH}"
        parameters.append(as_json(accounts))
    return [_sample(*row) for row in db.execute(f"{query} ORDER BY id", parameters)]


def with_ids(db: Connection, ids: Iterable[int]) -> list[SampleRow]:
    query = f"SELECT * FROM samples WHERE id IN {EACH} ORDER BY id"
    return [_sample(*row) for row in db.execute(query, (as_json(ids),))]


def _sample(
    key: int, document: str, origin: SampleOrigin, shared: int, at: int, *to: Any
) -> SampleRow:
    addressee = None if to[0] is None else Addressee(*to)
    return SampleRow(msgspec.json.decode(document), origin, bool(shared), at, addressee, key)


def add(db: Connection, one: SampleRow, message_ids: Iterable[int] = ()) -> int:
    content = msgspec.json.encode(one.document).decode()
    db.execute(
        "INSERT INTO samples VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        (content, one.origin, one.shared, one.at, *(one.to or (None, None))),
    )
    key = db.last_insert_rowid()
    db.executemany("INSERT INTO sample_sources VALUES (?, ?)", ((key, m) for m in message_ids))
    return key


def set_shared(db: Connection, ids: Iterable[int], shared: bool) -> None:
    db.execute(f"UPDATE samples SET shared = ? WHERE id IN {EACH}", (shared, as_json(ids)))


def delete(db: Connection, ids: Iterable[int]) -> None:
    db.execute(f"DELETE FROM samples WHERE id IN {EACH}", (as_json(ids),))


def any_before(db: Connection, cutoff: int) -> bool:
    return db.execute(f"SELECT 1 FROM samples WHERE {_AGED} LIMIT 1", (cutoff,)).get is not None


def count(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM samples").get)


def delete_before(db: Connection, cutoff: int) -> None:
    db.execute(f"DELETE FROM samples WHERE {_AGED}", (cutoff,))


def is_in_a_message(db: Connection, text: str) -> bool:
    """By a scan, which ends at the first."""
    query = "SELECT 1 FROM messages WHERE instr(text, ?) LIMIT 1"
    return db.execute(query, (text,)).get is not None
