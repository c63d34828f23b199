"""The folders of groups: what was written and counted there, and what is still to be written."""

from collections.abc import Iterable
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

from apsw import Connection


class FolderRow(NamedTuple):
    id: int
    root: str
    name: str
    group_id: str
    conversation_id: int | None
    used_at: int


class Write(NamedTuple):
    file: str
    content: bytes | None
    replaces: int | None


def latest_first(db: Connection) -> list[FolderRow]:
    query = "SELECT * FROM group_folders ORDER BY used_at DESC, id DESC"
    rows = starmap(FolderRow, db.execute(query))
    return [row._replace(root=str(_home(db) / row.root)) for row in rows]


def register(db: Connection, folder: FolderRow) -> FolderRow:
    query = """INSERT INTO group_folders VALUES (NULL, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
        name = excluded.name, used_at = excluded.used_at,
        conversation_id = coalesce(excluded.conversation_id, conversation_id) RETURNING *"""
    root = Path(folder.root)
    # Relative inside the home, so that a copy of a home never changes the original's files.
    stored = root.relative_to(_home(db)).as_posix() if root.is_relative_to(_home(db)) else str(root)
    row = FolderRow._make(db.execute(query, (stored, *folder[2:])).fetchall()[0])
    return row._replace(root=folder.root)


def _home(db: Connection) -> Path:
    return Path(db.filename).parent.resolve()


def delete(db: Connection, folder_id: int) -> None:
    db.execute("DELETE FROM group_folders WHERE id = ?", (folder_id,))


def digests(db: Connection, folder_id: int) -> dict[str, str]:
    query = "SELECT file, record FROM group_digests WHERE folder_id = ?"
    return dict(db.execute(query, (folder_id,)))


def put_digest(db: Connection, folder_id: int, file: str, record: str) -> None:
    db.execute("INSERT OR REPLACE INTO group_digests VALUES (?, ?, ?)", (folder_id, file, record))


def counts(db: Connection, folder_id: int, place: str) -> dict[str, int]:
    query = "SELECT file, messages FROM group_counts WHERE folder_id = ? AND place = ?"
    return dict(db.execute(query, (folder_id, place)))


def put_counts(db: Connection, folder_id: int, place: str, counted: dict[str, int]) -> None:
    rows = ((folder_id, place, *one) for one in counted.items())
    db.executemany("INSERT OR REPLACE INTO group_counts VALUES (?, ?, ?, ?)", rows)


def lines(db: Connection, folder_id: int, place: str) -> dict[int, set[int]]:
    """The messages that each mark rests on."""
    found: dict[int, set[int]] = {}
    query = "SELECT mark, message_id FROM group_lines WHERE folder_id = ? AND place = ?"
    for mark, message_id in db.execute(query, (folder_id, place)):
        found.setdefault(mark, set()).add(message_id)
    return found


def add_line(db: Connection, folder_id: int, place: str, mark: int, sources: Iterable[int]) -> None:
    rows = [(folder_id, place, mark, key) for key in list(sources) or [0]]
    db.executemany("INSERT OR IGNORE INTO group_lines VALUES (?, ?, ?, ?)", rows)


def forget_line(db: Connection, folder_id: int, place: str, mark: int) -> None:
    query = "DELETE FROM group_lines WHERE folder_id = ? AND place = ? AND mark = ?"
    db.execute(query, (folder_id, place, mark))


def forget_place(db: Connection, folder_id: int, place: str) -> None:
    """All that is kept of one profile or one digest."""
    db.execute(
        """DELETE FROM group_lines WHERE folder_id = :folder AND place = :place;
        DELETE FROM group_counts WHERE folder_id = :folder AND place = :place;
        DELETE FROM group_digests WHERE folder_id = :folder AND file = :place""",
        {"folder": folder_id, "place": place},
    )


def queue(db: Connection, folder_id: int, writes: Iterable[Write]) -> None:
    rows = ((folder_id, *one) for one in writes)
    db.executemany("INSERT OR REPLACE INTO group_writes VALUES (?, ?, ?, ?)", rows)


def queued(db: Connection, folder_id: int) -> list[Write]:
    query = "SELECT file, content, replaces FROM group_writes WHERE folder_id = ? ORDER BY rowid"
    return list(starmap(Write, db.execute(query, (folder_id,))))


def clear_queue(db: Connection, folder_id: int) -> None:
    db.execute("DELETE FROM group_writes WHERE folder_id = ?", (folder_id,))
