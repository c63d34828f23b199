"""The vectors of messages, as bytes. Triggers keep them in step with the ledger."""

from collections.abc import Iterable
from itertools import starmap
from typing import NamedTuple

from apsw import Connection

from kith.store import meta
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.store.values import EACH, as_json

# As in the triggers.
_SHELF_BITS = 12
_LACKS_ONE = "NOT EXISTS (SELECT 1 FROM vectors WHERE message_id = m.id)"


class Space(NamedTuple):
    """What the stored vectors were made by. It holds nothing of any message."""

    name: str
    #: The model's vector for a fixed question, by which a change of model shows.
    probe: bytes
    #: Its vectors for fixed, unrelated sentences.
    background: bytes


class Shelf(NamedTuple):
    """Parallel arrays, with an item for each vector."""

    senders: bytes
    ids: bytes
    instants: bytes
    signs: bytes


def space_name(db: Connection) -> str | None:
    name: str | None = meta.get(db, "vector name")
    return name


def space(db: Connection) -> Space | None:
    found = Space._make(meta.get(db, f"vector {field}") for field in Space._fields)
    return found if found.name else None


def start_over(db: Connection, new: Space) -> None:
    db.execute("DELETE FROM vectors; DELETE FROM vector_shelves; DELETE FROM vector_tallies")
    for field, value in new._asdict().items():
        meta.put(db, f"vector {field}", value)


def add(db: Connection, made: Iterable[tuple[Row, bytes]]) -> int:
    """Returns how many had words. A row that was erased or reworded meanwhile is passed over."""
    query = (
        "INSERT INTO vectors SELECT id, sender_id, ? FROM messages m"
        f" WHERE id = ? AND text = ? AND kind = ? AND {_LACKS_ONE} RETURNING content != x''"
    )
    values = ((content, row.id, row.text, row.kind) for row, content in made)
    return sum(has_words for (has_words,) in db.executemany(query, values))


def of(db: Connection, ids: Iterable[int]) -> dict[int, bytes]:
    query = f"SELECT message_id, content FROM vectors WHERE message_id IN {EACH} AND content != x''"
    return dict(db.execute(query, (as_json(ids),)))


def tallies(db: Connection) -> dict[int, tuple[int, int]]:
    """By sender: the messages that have a vector, and those that are known to need none."""
    query = "SELECT sender_id, indexed, wordless FROM vector_tallies"
    return {sender: (indexed, wordless) for sender, indexed, wordless in db.execute(query)}


def due(db: Connection, scope: Scope, after_id: int, limit: int) -> list[Row]:
    """The next messages that have not been indexed, by id."""
    condition, parameters = scope.condition()
    query = (
        f"SELECT m.* FROM messages m WHERE m.id > ? AND {condition} AND {_LACKS_ONE}"
        " ORDER BY m.id LIMIT ?"
    )
    return list(starmap(Row, db.execute(query, (after_id, *parameters, limit))))


def due_in(db: Connection, conversation_id: int) -> dict[int, int]:
    """The instant of each message of a conversation that has not been indexed, by its id."""
    query = f"SELECT m.id, m.at FROM messages m WHERE m.conversation_id = ? AND {_LACKS_ONE}"
    return dict(db.execute(query, (conversation_id,)))


def shelves(db: Connection) -> list[tuple[int, bytes | None]]:
    """Each shelf's number, with its senders unless it is empty."""
    return list(db.execute("SELECT number, senders FROM vector_shelves ORDER BY number"))


def shelves_needed(db: Connection) -> list[int]:
    query = f"SELECT DISTINCT message_id >> {_SHELF_BITS} FROM vectors"
    return [number for (number,) in db.execute(query)]


def empty_shelves(db: Connection) -> list[int]:
    query = "SELECT number FROM vector_shelves WHERE senders IS NULL"
    return [number for (number,) in db.execute(query)]


def shelf(db: Connection, number: int) -> Shelf:
    query = "SELECT senders, ids, instants, signs FROM vector_shelves WHERE number = ?"
    return Shelf._make(db.execute(query, (number,)).get)


def belonging_on(db: Connection, number: int) -> list[tuple[int, int, int, bytes]]:
    """The sender, id, instant and content of each message's vectors."""
    query = (
        "SELECT m.sender_id, m.id, m.at, v.content FROM vectors v CROSS JOIN messages m"
        " ON m.id = v.message_id WHERE v.message_id >= ? AND v.message_id < ? AND v.content != x''"
    )
    return list(db.execute(query, (number << _SHELF_BITS, (number + 1) << _SHELF_BITS)))


def stock(db: Connection, number: int, content: Shelf) -> None:
    db.execute("INSERT OR REPLACE INTO vector_shelves VALUES (?, ?, ?, ?, ?)", (number, *content))
