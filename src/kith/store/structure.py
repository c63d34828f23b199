"""Checks the store's pages, tables and references, and mends those that are derived."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager

import apsw
from apsw import Connection

from kith.errors import DamagedStoreError
from kith.store import migrations

INDEX = "search_index"
#: Tables whose rows can be worked out, or asked of a model, again.
DERIVED = frozenset(
    {
        "segments",
        "vectors",
        "vector_tallies",
        "vector_shelves",
        "answers",
        "answer_sources",
        "claims",
    }
)

_MOST_FAULTS = 20


@contextmanager
def under_suspicion() -> Iterator[None]:
    """Around a transaction that examines or mends: whatever else goes wrong in it is damage."""
    try:
        yield
    except (apsw.Error, UnicodeDecodeError) as error:
        raise DamagedStoreError(f"the store is damaged ({error}); restore a backup") from None


def faults(db: Connection) -> list[str]:
    """What SQLite itself finds wrong."""
    found: list[str] = []
    try:
        for (text,) in db.execute(f"PRAGMA main.integrity_check({_MOST_FAULTS})"):
            found += (line for line in text.split("\n") if not line.startswith("***"))
    except (apsw.CorruptError, apsw.SQLError, apsw.TooBigError, UnicodeDecodeError) as error:
        found.append(str(error))
    return [] if found == ["ok"] else found


def missing(db: Connection) -> dict[str, bool]:
    """The tables, indexes and triggers that are gone, each with whether it can be made again."""
    return {
        name: kind != "table" or name in DERIVED or name.startswith(INDEX)
        for name, (kind, _) in _missing(db).items()
    }


def make_missing(db: Connection) -> None:
    for name, (kind, sql) in _missing(db).items():
        if sql and (kind != "table" or name in DERIVED):
            db.execute(sql)


def _missing(db: Connection) -> dict[str, tuple[str, str | None]]:
    query = "SELECT name, type, sql FROM main.sqlite_schema ORDER BY rowid"
    present = {name for name, _, _ in db.execute(query)}
    with closing(migrations.empty_store()) as empty:
        return {
            name: (kind, sql) for name, kind, sql in empty.execute(query) if name not in present
        }


def remake_indexes(db: Connection) -> None:
    """SQLite's own, and the tables of the search index, which is left empty."""
    try:
        db.execute(f"DROP TABLE IF EXISTS {INDEX}")
    except (apsw.CorruptError, apsw.SQLError):  # FTS5 must open a table in order to drop it.
        db.pragma("writable_schema", True)
        db.execute("DELETE FROM sqlite_schema WHERE name = ?", (INDEX,))
        db.pragma("writable_schema", "reset")
    for part in ("data", "idx", "docsize", "config"):
        db.execute(f"DROP TABLE IF EXISTS {INDEX}_{part}")
    with closing(migrations.empty_store()) as empty:
        db.execute(empty.execute("SELECT sql FROM sqlite_schema WHERE name = ?", (INDEX,)).get)
        options = empty.execute(f"SELECT * FROM {INDEX}_config WHERE k != 'version'")
        db.executemany(f"INSERT INTO {INDEX} ({INDEX}, rank) VALUES (?, ?)", options)
    db.execute("REINDEX")


def orphans(db: Connection) -> Counter[str]:
    """By table: the rows that refer to one that is gone."""
    return Counter(table for table, *_ in db.execute("PRAGMA main.foreign_key_check"))


def delete_derived_orphans(db: Connection) -> None:
    db.execute(
        """DELETE FROM segments WHERE conversation_id NOT IN (SELECT id FROM conversations);
        DELETE FROM vectors WHERE message_id NOT IN (SELECT id FROM messages);
        DELETE FROM vector_tallies WHERE sender_id NOT IN (SELECT id FROM senders);
        DELETE FROM answer_sources WHERE message_id NOT IN (SELECT id FROM messages)
            OR answer_id NOT IN (SELECT id FROM answers);
        DELETE FROM claims WHERE answer_id NOT IN (SELECT id FROM answers)"""
    )
