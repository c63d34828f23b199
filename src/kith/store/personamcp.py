"""Reads the database of PersonaMCP 0.1, and changes nothing in its folder."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

import apsw

from kith import config, scratch
from kith.errors import StoreError

_FORMAT = 1


class OldConversation(NamedTuple):
    id: str
    platform: str
    external_id: str
    title: str
    context: str


class OldMessage(NamedTuple):
    sender: str
    sender_id: str | None
    text: str
    timestamp: str
    is_user: bool
    kind: str


@contextmanager
def opened(path: Path, new_home: Path) -> Iterator[apsw.Connection]:
    try:
        with ExitStack() as stack:
            flags = apsw.SQLITE_OPEN_READONLY
            readable = path
            journal = path.with_name(f"{path.name}-journal")
            if journal.exists():
                # It died while writing, and rolling that back would change its files.
                config.make_home(new_home)
                folder = stack.enter_context(scratch.folder(new_home))
                readable, flags = Path(shutil.copy(path, folder)), apsw.SQLITE_OPEN_READWRITE
                shutil.copy(journal, folder)
            db = stack.enter_context(closing(apsw.Connection(str(readable), flags)))
            db.set_busy_timeout(10_000)
            if db.pragma("user_version") > _FORMAT:
                raise StoreError(f"{path} is from a newer PersonaMCP than Kith can read")
            yield db
    except (apsw.Error, OSError) as error:
        raise StoreError(f"cannot bring {path} over ({error}); choose another --home") from None


def conversations(db: apsw.Connection) -> list[OldConversation]:
    query = "SELECT id, platform, external_id, title, context FROM conversations ORDER BY rowid"
    return list(starmap(OldConversation, db.execute(query)))


def participants(db: apsw.Connection, conversation_id: str) -> list[str]:
    query = "SELECT name FROM participants WHERE conversation_id = ?"
    return [name for (name,) in db.execute(query, (conversation_id,))]


def messages(db: apsw.Connection, conversation_id: str) -> Iterator[OldMessage]:
    query = (
        "SELECT sender, sender_id, text, timestamp, is_user, kind FROM messages"
        " WHERE conversation_id = ? ORDER BY timestamp, sequence"
    )
    return starmap(OldMessage, db.execute(query, (conversation_id,)))
