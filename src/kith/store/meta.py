"""Single values about the store itself."""

from typing import Any

from apsw import Connection


def get(db: Connection, key: str) -> Any:
    return db.execute("SELECT value FROM meta WHERE key = ?", (key,)).get


def put(db: Connection, key: str, value: str | int | bytes | None) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))
