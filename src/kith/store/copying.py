"""Copies a whole store, page by page, while others use it."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import apsw
from apsw import Connection

from kith.store.database import Database

T = TypeVar("T")

_DAMAGE = (apsw.CorruptError, apsw.NotADBError, apsw.SQLError, apsw.TooBigError)


def copy(db: Connection, path: Path) -> None:
    """The snapshot that `db` is reading."""
    path.touch(0o600)
    with closing(Connection(str(path))) as new:
        new.pragma("synchronous", "off")
        with new.backup("main", db, "main") as backup:
            backup.step()


@contextmanager
def overwriting(present: Database, staged: Database) -> Iterator[Callable[[], None]]:
    """Holds the write lock of `present`, which becomes `staged` at the end, in one transaction.

    Call what it yields once `staged` is ready. That does nearly all the writing, so whatever
    follows the call is hardly ever followed by a full disk.
    """
    with staged.connection(create=False) as source, present.connection(create=True) as target:
        backup = target.backup("main", source, "main")

        def copy_all_but_a_page() -> None:
            backup.step(1)
            backup.step(max(backup.remaining - 1, 0))

        try:
            backup.step(0)
            yield copy_all_but_a_page
            backup.step()
        finally:
            backup.close(force=True)  # It rolls back, unless the last page was copied.


@contextmanager
def salvaging(damaged: Database) -> Iterator[Connection]:
    """For `attempt`. SQLite reads what is left of a file that was cut short only in this mode."""
    with closing(Connection(str(damaged.path), apsw.SQLITE_OPEN_READWRITE)) as db:
        attempt(lambda: db.pragma("writable_schema", True))
        yield db


def attempt(read: Callable[[], T]) -> T | None:
    """None if damage is in the way."""
    # A damaged row may also have a wrong type, or name a row that is not there.
    with suppress(*_DAMAGE, ValueError, LookupError, TypeError):
        return read()
    return None
