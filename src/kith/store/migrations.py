"""Brings a store up to the current format. Step N makes format N; add steps, never edit them."""

from collections.abc import Callable
from pathlib import Path

from apsw import Connection

from kith.store import tombstones


def _create(db: Connection) -> None:
    # The ledger comes first, since the others have triggers on it.
    files = Path(__file__).with_name("schema").glob("*.sql")
    for file in sorted(files, key=lambda file: (file.stem != "ledger", file.stem)):
        db.execute(file.read_text(encoding="utf-8"))
    tombstones.salt(db)  # From the start, so that all backups of a home have the same.


_STEPS: tuple[Callable[[Connection], None], ...] = (_create,)
FORMAT = len(_STEPS)


def format_of(db: Connection) -> int:
    return int(db.pragma("user_version"))


def empty_store() -> Connection:
    """In memory."""
    db = Connection(":memory:")
    migrate(db)
    return db


def migrate(db: Connection) -> None:
    """Runs inside a write transaction, so a migration that dies leaves the old format whole."""
    for step in _STEPS[format_of(db) :]:
        step(db)
    db.pragma("user_version", FORMAT)
