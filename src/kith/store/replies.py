"""Requests for replies, their candidates, and the trail of what was decided and sent."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
from apsw import Connection

from kith.store import meta
from kith.store.values import EACH, as_json
from kith.types import ReplyAction, ReplyPurpose

_ERASING = "erasing replies"
_LAST_ID = "last request"


class Addressee(NamedTuple):
    """Whom words were for. Someone whom Kith did not know has no account."""

    name: str
    account_id: int | None = None


class CandidateRow(NamedTuple):
    #: As in reply_history.json.
    document: dict[str, Any]
    sample_id: int | None = None
    message_ids: tuple[int, ...] = ()
    said_at: int | None = None

    @property
    def text(self) -> str:
        return str(self.document["text"])

    @property
    def confidence(self) -> float:
        return float(self.document.get("confidence") or 0)


class Step(NamedTuple):
    at: int
    action: ReplyAction
    author: str = "user"
    text: str | None = None
    detail: str | None = None
    until: int | None = None


@dataclass(slots=True)
class RequestRow:
    id: str
    at: int
    said_at: int
    to: Addressee
    input: str
    purpose: ReplyPurpose = "answer"
    message_ids: tuple[int, ...] = ()
    imported: dict[str, Any] | None = None
    #: By number, from 1. An erasure may leave gaps.
    candidates: dict[int, CandidateRow] = field(default_factory=dict)
    trail: list[Step] = field(default_factory=list)


def add(db: Connection, one: RequestRow) -> None:
    imported = None if one.imported is None else msgspec.json.encode(one.imported).decode()
    db.execute(
        "INSERT INTO requests VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            *(one.id, one.at, one.said_at, *one.to),
            *(one.input, one.purpose, as_json(one.message_ids), imported),
        ),
    )
    for number, (document, sample_id, message_ids, said_at) in one.candidates.items():
        content = msgspec.json.encode(document).decode()
        db.execute(
            "INSERT INTO candidates VALUES (?, ?, ?, ?, ?, ?)",
            (one.id, number, content, sample_id, as_json(message_ids), said_at),
        )
    for step in one.trail:
        append(db, one.id, step)


def append(db: Connection, request_id: str, step: Step) -> None:
    db.execute("INSERT INTO trail VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", (request_id, *step))


def exists(db: Connection, request_id: str) -> bool:
    return db.execute("SELECT 1 FROM requests WHERE id = ?", (request_id,)).get is not None


def with_id(db: Connection, request_id: str) -> RequestRow | None:
    return next(iter(_select(db, "{} = ?", (request_id,))), None)


def oldest_first(db: Connection) -> list[RequestRow]:
    return _select(db, "1", ())


def _select(db: Connection, condition: str, parameters: tuple[str, ...]) -> list[RequestRow]:
    decode = msgspec.json.decode
    found: dict[str, RequestRow] = {}
    query = f"SELECT * FROM requests WHERE {condition.format('id')} ORDER BY at, rowid"
    for key, at, said_at, name, account, text, purpose, ids, kept in db.execute(query, parameters):
        to, imported = Addressee(name, account), kept and decode(kept)
        found[key] = RequestRow(key, at, said_at, to, text, purpose, tuple(decode(ids)), imported)
    of_them = condition.format("request_id")
    query = f"SELECT * FROM candidates WHERE {of_them} ORDER BY request_id, number"
    for key, number, document, sample_id, ids, said_at in db.execute(query, parameters):
        row = CandidateRow(decode(document), sample_id, tuple(decode(ids)), said_at)
        found[key].candidates[number] = row
    for _, key, *step in db.execute(f"SELECT * FROM trail WHERE {of_them} ORDER BY id", parameters):
        found[key].trail.append(Step._make(step))
    return list(found.values())


def last_id(db: Connection) -> str | None:
    """The last that was given out here. It outlives an erasure, so that none is used twice."""
    found: str | None = meta.get(db, _LAST_ID)
    return found


def note_last_id(db: Connection, request_id: str) -> None:
    meta.put(db, _LAST_ID, request_id)


def erase(db: Connection, request_ids: Iterable[str], candidates: list[tuple[str, int]]) -> None:
    with _erasing(db):
        db.executemany("DELETE FROM candidates WHERE request_id = ? AND number = ?", candidates)
        db.execute(f"DELETE FROM requests WHERE id IN {EACH}", (as_json(request_ids),))


def any_before(db: Connection, cutoff: int) -> bool:
    query = """SELECT EXISTS (SELECT 1 FROM requests WHERE said_at < ?1)
        OR EXISTS (SELECT 1 FROM candidates WHERE said_at < ?1)"""
    return bool(db.execute(query, (cutoff,)).get)


def count(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM requests").get)


def erase_before(db: Connection, cutoff: int) -> None:
    with _erasing(db):
        db.execute("DELETE FROM candidates WHERE said_at < ?", (cutoff,))
        db.execute("DELETE FROM requests WHERE said_at < ?", (cutoff,))


@contextmanager
def _erasing(db: Connection) -> Iterator[None]:
    meta.put(db, _ERASING, 1)
    yield
    meta.put(db, _ERASING, 0)
