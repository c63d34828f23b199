"""The files that Kith wrote outside the home."""

from collections.abc import Iterable

from apsw import Connection


def register(db: Connection, paths: Iterable[str], kind: str, at: int) -> None:
    db.executemany("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", ((p, kind, at) for p in paths))


def paths(db: Connection) -> list[str]:
    return [path for (path,) in db.execute("SELECT path FROM files ORDER BY at, path")]


def forget(db: Connection, paths: Iterable[str]) -> None:
    db.executemany("DELETE FROM files WHERE path = ?", ((path,) for path in paths))
