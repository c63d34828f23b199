"""The seats of a server, in a file of its own beside the store. It holds nothing of any chat."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import apsw
from apsw import Connection

from kith import config
from kith.errors import BusyError, StoreError
from kith.store.database import WRITE_WAIT_SECONDS
from kith.types import TokenKind

OWNER = 1

_FORMAT = 1
_SCHEMA = f"""
CREATE TABLE seats (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, folder TEXT,
    is_manager INTEGER NOT NULL, is_removed INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO seats VALUES ({OWNER}, 'owner', NULL, 1, 0);
CREATE TABLE tokens (
    id INTEGER PRIMARY KEY AUTOINCREMENT, seat_id INTEGER NOT NULL REFERENCES seats,
    kind TEXT NOT NULL, label TEXT NOT NULL, created_at INTEGER NOT NULL,
    digest BLOB NOT NULL UNIQUE
) STRICT;
CREATE TABLE sign_ins (
    digest BLOB PRIMARY KEY, token_id INTEGER NOT NULL REFERENCES tokens ON DELETE CASCADE,
    ends_at INTEGER NOT NULL
) STRICT;
CREATE TABLE handovers (
    id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL,
    by_id INTEGER NOT NULL REFERENCES seats, giver_id INTEGER NOT NULL REFERENCES seats,
    receiver_id INTEGER NOT NULL REFERENCES seats, giver_person TEXT NOT NULL, receiver_person TEXT
) STRICT;
PRAGMA user_version = {_FORMAT};
"""
_TOKENS = "SELECT tokens.id, seat_id, kind, label, created_at FROM tokens"


class SeatRow(NamedTuple):
    id: int
    name: str
    folder: str | None
    is_manager: int
    is_removed: int


class TokenRow(NamedTuple):
    id: int
    seat_id: int
    kind: TokenKind
    label: str
    created_at: int


class HandoverRow(NamedTuple):
    id: int
    at: int
    by_id: int
    giver_id: int
    receiver_id: int
    giver_person: str
    receiver_person: str | None


@contextmanager
def opened(home: Path, *, write: bool = False) -> Iterator[Connection]:
    """One transaction. A home with no such file reads as the owner alone."""
    path = home / config.TEAM
    try:
        if write and not path.exists():
            config.make_home(home)
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        is_stored = write or (path.exists() and path.stat().st_size > 0)
        with closing(Connection(str(path) if is_stored else ":memory:")) as db:
            db.set_busy_timeout(WRITE_WAIT_SECONDS * 1000)
            db.pragma("foreign_keys", True)
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if (found := db.pragma("user_version")) > _FORMAT:
                raise StoreError(f"{path} was written by a newer Kith; upgrade Kith")
            if not found:
                db.execute(_SCHEMA)
            yield db
            db.execute("COMMIT")
    except apsw.BusyError:
        raise BusyError(f"another Kith process is writing to {path}; try again") from None
    except (apsw.Error, PermissionError) as error:
        raise StoreError(f"cannot use {path} ({error}); check it and its permissions") from None


def seats(db: Connection) -> dict[int, SeatRow]:
    """The removed ones too, since the log names them."""
    return {row[0]: SeatRow._make(row) for row in db.execute("SELECT * FROM seats ORDER BY id")}


def add_seat(db: Connection, name: str, folder: str, is_manager: bool) -> int:
    db.execute("INSERT INTO seats VALUES (NULL, ?, ?, ?, 0)", (name, folder, is_manager))
    return db.last_insert_rowid()


def set_manager(db: Connection, seat_id: int, is_manager: bool) -> None:
    db.execute("UPDATE seats SET is_manager = ? WHERE id = ?", (is_manager, seat_id))


def remove_seat(db: Connection, seat_id: int) -> None:
    db.execute("UPDATE seats SET is_removed = 1 WHERE id = ?", (seat_id,))
    db.execute("DELETE FROM tokens WHERE seat_id = ?", (seat_id,))


def tokens(db: Connection) -> list[TokenRow]:
    return list(map(TokenRow._make, db.execute(f"{_TOKENS} ORDER BY id")))


def token_with(db: Connection, digest: bytes) -> TokenRow | None:
    row = db.execute(f"{_TOKENS} WHERE digest = ?", (digest,)).fetchone()
    return TokenRow._make(row) if row else None


def add_token(
    db: Connection, seat_id: int, kind: TokenKind, label: str, at: int, digest: bytes
) -> TokenRow:
    db.execute(
        "INSERT INTO tokens VALUES (NULL, ?, ?, ?, ?, ?)", (seat_id, kind, label, at, digest)
    )
    return TokenRow(db.last_insert_rowid(), seat_id, kind, label, at)


def remove_token(db: Connection, token_id: int) -> None:
    db.execute("DELETE FROM tokens WHERE id = ?", (token_id,))


def add_sign_in(db: Connection, digest: bytes, token_id: int, now: int, ends_at: int) -> None:
    db.execute("DELETE FROM sign_ins WHERE ends_at <= ?", (now,))
    db.execute("INSERT INTO sign_ins VALUES (?, ?, ?)", (digest, token_id, ends_at))


def token_of_sign_in(db: Connection, digest: bytes, now: int) -> TokenRow | None:
    row = db.execute(
        f"{_TOKENS} JOIN sign_ins ON token_id = tokens.id"
        " WHERE sign_ins.digest = ? AND ends_at > ?",
        (digest, now),
    ).fetchone()
    return TokenRow._make(row) if row else None


def remove_sign_in(db: Connection, digest: bytes) -> None:
    db.execute("DELETE FROM sign_ins WHERE digest = ?", (digest,))


def begin_handover(db: Connection, at: int, by: int, giver: int, receiver: int, person: str) -> int:
    query = "INSERT INTO handovers VALUES (NULL, ?, ?, ?, ?, ?, NULL)"
    db.execute(query, (at, by, giver, receiver, person))
    return db.last_insert_rowid()


def finish_handover(db: Connection, handover_id: int, person: str) -> None:
    db.execute("UPDATE handovers SET receiver_person = ? WHERE id = ?", (person, handover_id))


def cancel_handover(db: Connection, handover_id: int) -> None:
    db.execute("DELETE FROM handovers WHERE id = ?", (handover_id,))


def is_in_log(db: Connection, seat_id: int) -> bool:
    query = "SELECT 1 FROM handovers WHERE ? IN (by_id, giver_id, receiver_id) LIMIT 1"
    return bool(db.execute(query, (seat_id,)).get)


def handovers(db: Connection, limit: int = -1) -> list[HandoverRow]:
    rows = db.execute("SELECT * FROM handovers ORDER BY id DESC LIMIT ?", (limit,))
    return list(map(HandoverRow._make, rows))
