"""Imports, the messages that each holds, and their readings where they differ."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from apsw import Connection

from kith.store.rows import Content
from kith.store.values import EACH, as_json, strings


class ImportRow(NamedTuple):
    id: int
    at: int
    format: str
    paths: tuple[str, ...]
    zone: str
    me: tuple[str, ...]
    added: int
    duplicates: int


class ReadingRow(NamedTuple):
    import_id: int
    captured_at: int
    content: Content


def begin(
    db: Connection, at: int, format_name: str, paths: Iterable[str], zone: str, me: Iterable[str]
) -> int:
    db.execute(
        "INSERT INTO imports (at, format, paths, zone, me) VALUES (?, ?, ?, ?, ?)",
        (at, format_name, as_json(paths), zone, as_json(me)),
    )
    return db.last_insert_rowid()


def finish(db: Connection, import_id: int, added: int, duplicates: int) -> None:
    query = "UPDATE imports SET added = added + ?, duplicates = duplicates + ? WHERE id = ?"
    db.execute(query, (added, duplicates, import_id))


def newest_first(db: Connection) -> list[ImportRow]:
    return [
        ImportRow(id_, at, format_name, strings(paths), zone, strings(me), added, duplicates)
        for id_, at, format_name, paths, zone, me, added, duplicates in db.execute(
            "SELECT * FROM imports ORDER BY id DESC"
        )
    ]


def names_given_for_me(db: Connection) -> list[tuple[int, tuple[str, ...]]]:
    """What `--me` has said, each with the last import that it was said for."""
    query = "SELECT max(id), me FROM imports WHERE me != '[]' GROUP BY me"
    return [(import_id, strings(me)) for import_id, me in db.execute(query)]


def delete(db: Connection, import_id: int) -> None:
    """Its chats, appearances, links, holdings and readings go with it."""
    db.execute("DELETE FROM imports WHERE id = ?", (import_id,))


def hold(db: Connection, import_id: int, ranges: Iterable[range]) -> None:
    for ids in ranges:
        db.execute(
            "UPDATE holdings SET last_id = ? WHERE last_id = ? AND +import_id = ?",
            (ids[-1], ids[0] - 1, import_id),
        )
        if not db.changes():
            db.execute("INSERT INTO holdings VALUES (?, ?, ?)", (import_id, ids[0], ids[-1]))


def holdings(db: Connection, within: range | None = None) -> Iterator[tuple[int, range]]:
    """Each import with a range of message ids that it holds. Ranges may overlap."""
    first, last = (within[0], within[-1]) if within else (0, 2**62)
    query = "SELECT * FROM holdings WHERE last_id >= ? AND first_id <= ?"
    for import_id, first_id, last_id in db.execute(query, (first, last)):
        yield import_id, range(first_id, last_id + 1)


def add_readings(db: Connection, readings: Sequence[tuple[int, int, Content]]) -> None:
    """Each is a message id, an import id and the content."""
    db.executemany(
        f"INSERT INTO readings VALUES (?, ?{', ?' * len(Content._fields)})",
        ((message_id, import_id, *content) for message_id, import_id, content in readings),
    )


def readings_of(db: Connection, message_ids: Iterable[int]) -> dict[int, list[ReadingRow]]:
    found: defaultdict[int, list[ReadingRow]] = defaultdict(list)
    query = f"""SELECT (
            SELECT coalesce(max(captured_at), 0) FROM chats
            WHERE conversation_id = m.conversation_id AND import_id = r.import_id
        ), r.* FROM readings r JOIN messages m ON m.id = r.message_id
        WHERE r.message_id IN {EACH}"""
    for captured_at, message_id, import_id, *content in db.execute(query, (as_json(message_ids),)):
        found[message_id].append(ReadingRow(import_id, captured_at, Content._make(content)))
    return dict(found)


def messages_read_by(db: Connection, import_id: int) -> list[int]:
    query = "SELECT DISTINCT message_id FROM readings WHERE import_id = ?"
    return [message_id for (message_id,) in db.execute(query, (import_id,))]


def drop_readings(db: Connection, message_ids: Iterable[int]) -> None:
    db.execute(f"DELETE FROM readings WHERE message_id IN {EACH}", (as_json(message_ids),))


def replace_parts(db: Connection, changed: Iterable[tuple[str | None, int, str]]) -> None:
    """Each is the new parts, a message id and the old parts."""
    db.executemany("UPDATE readings SET parts = ? WHERE message_id = ? AND parts = ?", changed)


def forget_paths(db: Connection, import_ids: Iterable[int]) -> None:
    db.execute(f"UPDATE imports SET paths = '[]' WHERE id IN {EACH}", (as_json(import_ids),))
