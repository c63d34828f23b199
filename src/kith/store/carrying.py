"""What a restore takes over from the present store into the restored one."""

from collections.abc import Collection
from typing import Any, NamedTuple

from apsw import Connection

from kith.store import changes, group_folders, meta, replies, tombstones
from kith.store.group_folders import FolderRow

_OF_A_FOLDER = ("group_digests", "group_counts", "group_lines", "group_writes")


class Erasure(NamedTuple):
    id: int
    at: int
    of: str
    marks: frozenset[int]


class Counters(NamedTuple):
    sequences: dict[str, int]
    last_request: str | None


class FolderRecord(NamedTuple):
    row: FolderRow
    tables: dict[str, list[tuple[Any, ...]]]


def salt(db: Connection) -> bytes | None:
    found: bytes | None = meta.get(db, "salt")
    return found


def adopt_salt(db: Connection, new: bytes) -> None:
    meta.put(db, "salt", new)


def erasures(db: Connection) -> list[Erasure]:
    decided = list(db.execute("SELECT id, at, value FROM decisions WHERE kind = 'erase'"))
    query = "SELECT mark FROM tombstones WHERE decision_id = ?"
    return [
        Erasure(key, at, of, frozenset(mark for (mark,) in db.execute(query, (key,))))
        for key, at, of in decided
    ]


def add_erasure(db: Connection, erasure: Erasure) -> None:
    """Under its own id, unless the backup is another home's and has used that."""
    db.execute(
        "INSERT INTO decisions (id, at, after_import, kind, value) VALUES"
        " (iif(?1 IN (SELECT id FROM decisions), NULL, ?1), ?2, 0, 'erase', ?3)",
        erasure[:3],
    )
    tombstones.add(db, db.last_insert_rowid(), erasure.marks)


def counters(db: Connection) -> Counters:
    query = "SELECT name, CAST(seq AS INTEGER) FROM sqlite_sequence WHERE seq IS NOT NULL"
    return Counters(dict(db.execute(query)), replies.last_id(db))


def count_on_from(db: Connection, present: Counters) -> None:
    """So that no id is given out twice, and no process takes what it remembers for current."""
    own = counters(db)
    for table, last in present.sequences.items():
        db.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
        highest = max(last, own.sequences.get(table, 0))
        db.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, highest))
    if present.last_request:
        replies.note_last_id(db, max(present.last_request, own.last_request or ""))
    changes.record(db, "removed")


def registered_files(db: Connection) -> list[tuple[str, str, int]]:
    return list(db.execute("SELECT * FROM files"))


def folder_records(db: Connection, rows: Collection[FolderRow]) -> list[FolderRecord]:
    query = "SELECT * FROM {} WHERE folder_id = ?"
    return [
        FolderRecord(row, {t: list(db.execute(query.format(t), (row.id,))) for t in _OF_A_FOLDER})
        for row in rows
    ]


def add_folder(db: Connection, record: FolderRecord) -> None:
    key = group_folders.register(db, record.row).id
    for table, rows in record.tables.items():
        for _, *values in rows:
            db.execute(f"INSERT INTO {table} VALUES (?{', ?' * len(values)})", (key, *values))


def names_in_folders(db: Connection) -> list[str]:
    """Each is meant as a path within a group's folder, or as that folder's within its root."""
    query = """SELECT file FROM group_digests UNION SELECT file FROM group_writes
        UNION SELECT name FROM group_folders"""
    return [name for (name,) in db.execute(query)]
