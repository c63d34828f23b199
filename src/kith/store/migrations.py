"""Brings a store up to the current format. Step N makes format N; add steps, never edit them."""

from collections.abc import Callable
from pathlib import Path

from apsw import Connection


def _create(db: Connection) -> None:
    db.execute(Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))


_STEPS: tuple[Callable[[Connection], None], ...] = (_create,)
FORMAT = len(_STEPS)


def format_of(db: Connection) -> int:
    return int(db.pragma("user_version"))


def migrate(db: Connection) -> None:
    """Runs inside a write transaction, so a migration that dies leaves the old format whole."""
    for step in _STEPS[format_of(db) :]:
        step(db)
    db.pragma("user_version", FORMAT)
