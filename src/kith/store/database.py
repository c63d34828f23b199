"""The SQLite file: connections, transactions, and its faults as Kith's own errors."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

import apsw

from kith import config
from kith.errors import BusyError, InvalidArgumentError, StoreError
from kith.store import migrations, scrubbing, search_index

#: What the modules of this package take. Elsewhere it is only passed along.
Transaction: TypeAlias = apsw.Connection

WRITE_WAIT_SECONDS = 10
_SCRUB_WAIT_SECONDS = 2
_CACHE_KB = 32_000
_IDLE_LOG_BYTES = 4 * 2**20


class Database:
    """Safe to share between threads: each transaction has a connection to itself."""

    def __init__(self, home: Path) -> None:
        self.path = home / config.STORE
        self._idle: list[apsw.Connection] = []

    def exists(self) -> bool:
        return self.path.exists()

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """One snapshot, whoever is writing. A home with no store reads as empty."""
        with self._connection(create=False) as db, _transaction(db, "BEGIN"):
            yield db

    @contextmanager
    def writing(self, *, wait: bool = True) -> Iterator[Transaction]:
        """All or nothing. Creates the home and the store if need be."""
        with (
            self._connection(create=True) as db,
            _waiting(db, WRITE_WAIT_SECONDS if wait else 0),
            _transaction(db, "BEGIN IMMEDIATE"),
        ):
            search_index.ensure_current(db)
            yield db

    def scrub(self, *, wait: bool = True) -> bool:
        """Finishes an erasure. False if another process is in the way: the next to open will."""
        with self._connection(create=False) as db, _waiting(db, _SCRUB_WAIT_SECONDS if wait else 0):
            return scrubbing.finish(db)

    @contextmanager
    def only_one(self, task: str) -> Iterator[bool]:
        """Whether no other process is at that task. The system frees the lock of one that dies."""
        config.make_home(self.path.parent)
        path = self.path.with_name(f"{task}.lock")
        # Closing any handle to a file drops this process's locks on it.
        with self._own_errors(), suppress(FileExistsError):
            path.touch(0o600, exist_ok=False)
        with closing(apsw.Connection(str(path))) as lock:
            try:
                lock.execute("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE").fetchall()
            except apsw.BusyError:
                is_alone = False
            else:
                is_alone = True
            yield is_alone

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def _connection(self, *, create: bool) -> Iterator[apsw.Connection]:
        with self._own_errors():
            try:
                db = self._idle.pop()
            except IndexError:
                db = self._open(create=create)
            try:
                yield db
            finally:
                if db.filename and not db.in_transaction:
                    self._idle.append(db)
                else:
                    db.close()

    def _open(self, *, create: bool) -> apsw.Connection:
        if create:
            config.make_home(self.path.parent)
            # SQLite gives its log files the mode of the store, so that must be right first.
            if not self.exists():
                os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
        db = apsw.Connection(str(self.path) if self.exists() else "")
        try:
            db.set_busy_timeout(WRITE_WAIT_SECONDS * 1000)
            found = migrations.format_of(db)
            if found > migrations.FORMAT:
                raise StoreError(
                    f"{self.path} has format {found}, and this Kith reads up to "
                    f"{migrations.FORMAT}; upgrade Kith"
                )
            db.pragma("foreign_keys", True)
            db.pragma("cache_size", -_CACHE_KB)
            db.pragma("journal_size_limit", _IDLE_LOG_BYTES)
            if found < migrations.FORMAT:
                db.pragma("journal_mode", "wal")
                with _transaction(db, "BEGIN IMMEDIATE"):
                    migrations.migrate(db)
            with _waiting(db, 0), suppress(apsw.ReadOnlyError, apsw.FullError):
                scrubbing.finish(db)
        except BaseException:
            db.close()
            raise
        return db

    @contextmanager
    def _own_errors(self) -> Iterator[None]:
        try:
            yield
        except apsw.BusyError:
            raise BusyError(
                f"another Kith process has been writing to {self.path.parent} for over "
                f"{WRITE_WAIT_SECONDS} seconds; try again when it has finished"
            ) from None
        except apsw.FullError:
            raise StoreError(f"the disk of {self.path} is full; nothing was changed") from None
        except (apsw.CorruptError, apsw.NotADBError) as error:
            raise StoreError(f"{self.path} is damaged ({error}); restore a backup") from None
        except (apsw.ReadOnlyError, apsw.CantOpenError, apsw.IOError, PermissionError) as error:
            raise StoreError(f"cannot use {self.path} ({error}); check its permissions") from None
        except UnicodeEncodeError:
            raise InvalidArgumentError("an argument is not valid Unicode text") from None


@contextmanager
def _waiting(db: apsw.Connection, seconds: int) -> Iterator[None]:
    db.set_busy_timeout(seconds * 1000)
    try:
        yield
    finally:
        db.set_busy_timeout(WRITE_WAIT_SECONDS * 1000)


@contextmanager
def _transaction(db: apsw.Connection, begin: str) -> Iterator[None]:
    db.execute(begin)
    try:
        yield
        db.execute("COMMIT")
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")
