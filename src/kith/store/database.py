"""The SQLite file: connections, transactions, and its faults as Kith's own errors."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

import apsw

from kith import config
from kith.errors import BusyError, DamagedStoreError, InvalidArgumentError, StoreError
from kith.store import migrations, scrubbing, search_index

#: What the modules of this package take. Elsewhere it is only passed along.
Transaction: TypeAlias = apsw.Connection

WRITE_WAIT_SECONDS = 10
_SCRUB_WAIT_SECONDS = 2
_CACHE_KB = 32_000
_IDLE_LOG_BYTES = 4 * 2**20
_CANNOT_WRITE = (apsw.ReadOnlyError, apsw.CantOpenError, apsw.IOError, apsw.FullError)
_SIGNS_OF_DAMAGE = ("no such table", "vtable constructor", "file format", "malformed database")


class Database:
    """Safe to share between threads: each transaction has a connection to itself."""

    def __init__(self, home: Path) -> None:
        self.path = home / config.STORE
        self.log = home / f"{config.STORE}-wal"
        #: Each with the file that it has open, since a restore may put another in its place.
        self._idle: list[tuple[apsw.Connection, int | None]] = []

    def exists(self) -> bool:
        return self.path.exists()

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """One snapshot, whoever is writing. A home with no store reads as empty."""
        with self.connection(create=False) as db, _transaction(db, "BEGIN"):
            yield db

    @contextmanager
    def writing(self, *, wait: bool = True) -> Iterator[Transaction]:
        """All or nothing. Creates the home and the store if need be."""
        with (
            self.connection(create=True) as db,
            _waiting(db, WRITE_WAIT_SECONDS if wait else 0),
            _transaction(db, "BEGIN IMMEDIATE"),
        ):
            search_index.ensure_current(db)
            yield db

    @contextmanager
    def mending(self) -> Iterator[Transaction]:
        """As `writing`, for a store whose index may not open."""
        with self.connection(create=False) as db, _transaction(db, "BEGIN IMMEDIATE"):
            yield db

    def scrub(self, *, wait: bool = True) -> bool:
        """Finishes an erasure. False if another process is in the way: the next to open will."""
        with self.connection(create=False) as db, _waiting(db, _SCRUB_WAIT_SECONDS if wait else 0):
            return scrubbing.finish(db)

    @contextmanager
    def only_one(self, task: str, *, wait: bool = False) -> Iterator[bool]:
        """Whether no other process is at that task. The system frees the lock of one that dies."""
        config.make_home(self.path.parent)
        path = self.path.with_name(f"{task}.lock")
        # Closing any handle to a file drops this process's locks on it.
        try:
            with suppress(FileExistsError):
                path.touch(0o600, exist_ok=False)
        except OSError as error:
            raise StoreError(f"cannot write {path}: {error.strerror}") from None
        with self._own_errors(), closing(apsw.Connection(str(path))) as lock:
            lock.set_busy_timeout(WRITE_WAIT_SECONDS * 1000 if wait else 0)
            try:
                lock.execute("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE").fetchall()
            except apsw.BusyError:
                is_alone = False
            else:
                is_alone = True
            yield is_alone

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[0].close()

    @contextmanager
    def connection(self, *, create: bool) -> Iterator[apsw.Connection]:
        """In no transaction. For this package alone."""
        with self._own_errors():
            if create and not self.exists():
                self._create()
            file = self.path.stat().st_ino if self.exists() else None
            db = self._idle_on(file) or self._open(for_writing=create)
            try:
                yield db
            finally:
                if db.filename and not db.in_transaction and not db.readonly("main"):
                    self._idle.append((db, file))
                else:
                    db.close()

    def remove_logs(self) -> None:
        """Before another file takes the store's place: they would be read as part of it."""
        for path in (self.log, self.path.with_name(f"{config.STORE}-shm")):
            path.unlink(missing_ok=True)

    def _idle_on(self, file: int | None) -> apsw.Connection | None:
        with suppress(IndexError):
            while (idle := self._idle.pop())[1] != file:
                idle[0].close()
            return idle[0]
        return None

    def _create(self) -> None:
        """In one step. So no reader waits for it, and a file with no tables is always damage."""
        with self.only_one("creating", wait=True) as is_alone:
            if not is_alone:
                raise apsw.BusyError
            if not self.exists():
                with closing(migrations.empty_store()) as empty:
                    content = bytearray(empty.serialize("main"))
                content[18:20] = b"\2\2"  # The file format's mark for WAL mode.
                self.remove_logs()
                config.write_whole(self.path, bytes(content))

    def _open(self, *, for_writing: bool) -> apsw.Connection:
        if not self.exists():
            return migrations.empty_store()
        try:
            return self._ready(apsw.Connection(str(self.path), apsw.SQLITE_OPEN_READWRITE))
        except _CANNOT_WRITE:
            if for_writing or (self.log.exists() and self.log.stat().st_size):
                raise
        # Even a read makes files beside the store, which a full or read-only disk does not allow.
        flags = apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI
        return self._ready(apsw.Connection(f"{self.path.as_uri()}?immutable=1", flags))

    def _ready(self, db: apsw.Connection) -> apsw.Connection:
        try:
            db.set_busy_timeout(WRITE_WAIT_SECONDS * 1000)
            found = migrations.format_of(db)
            if found < 1:
                raise apsw.NotADBError("it is empty, or no store of Kith's")
            if found > migrations.FORMAT:
                raise StoreError(
                    f"{self.path} has format {found}, and this Kith reads up to "
                    f"{migrations.FORMAT}; upgrade Kith"
                )
            db.pragma("foreign_keys", True)
            db.pragma("cache_size", -_CACHE_KB)
            db.pragma("journal_size_limit", _IDLE_LOG_BYTES)
            if found < migrations.FORMAT:
                with _transaction(db, "BEGIN IMMEDIATE"):
                    migrations.migrate(db)
            with _waiting(db, 0):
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
        except (apsw.CorruptError, apsw.NotADBError, apsw.SQLError, apsw.TooBigError) as error:
            is_sure = isinstance(error, apsw.CorruptError | apsw.NotADBError)
            if not is_sure and not any(sign in str(error) for sign in _SIGNS_OF_DAMAGE):
                raise
            raise DamagedStoreError(
                f"{self.path} is damaged ({error}); try `kith doctor --fix`, or restore a backup"
            ) from None
        except (*_CANNOT_WRITE, PermissionError) as error:
            raise StoreError(
                f"cannot use {self.path} ({error}); check its permissions and the room on its disk"
            ) from None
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
