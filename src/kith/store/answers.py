"""The answers that models and agents gave to reading jobs, and the claims that came of them."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import msgspec
from apsw import Connection

from kith.store.values import EACH, as_json


class AnswerRow(NamedTuple):
    task: str
    basis: str
    origin: Any
    at: int
    content: str | None = None


class ClaimRow(NamedTuple):
    field: str
    value: Any
    stance: Any
    basis: Any
    message_id: int
    quote: str
    question_id: int | None


_IN_CONVERSATIONS = (
    "answer_sources s JOIN answers a ON a.id = s.answer_id JOIN messages m ON m.id = s.message_id"
    f" WHERE m.conversation_id IN {EACH} AND a.task = ?"
)


def add(
    db: Connection,
    answer: AnswerRow,
    sources: Mapping[int, int | None],
    claims: Iterable[ClaimRow] = (),
) -> None:
    """`sources` maps each message that was shown to its `read_after`."""
    db.execute("INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?)", answer)
    key = db.last_insert_rowid()
    db.executemany(
        "INSERT INTO answer_sources VALUES (?, ?, ?)", ((key, *one) for one in sources.items())
    )
    db.executemany(
        "INSERT INTO claims VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        ((key, *one._replace(value=msgspec.json.encode(one.value).decode())) for one in claims),
    )


def delete(db: Connection, answer_ids: Iterable[int]) -> None:
    db.execute(f"DELETE FROM answers WHERE id IN {EACH}", (as_json(answer_ids),))


def any_for(db: Connection, task: str) -> bool:
    return db.execute("SELECT 1 FROM answers WHERE task = ? LIMIT 1", (task,)).get is not None


def tally(db: Connection, task: str) -> tuple[int, int | None]:
    """How many there are, and the last one's id. One of the two changes whenever they do."""
    count, last = db.execute("SELECT count(*), max(id) FROM answers WHERE task = ?", (task,)).get
    return count, last


def already_read(
    db: Connection, conversations: Iterable[int], task: str, basis: str
) -> set[tuple[int, int]]:
    """Each message that a job has read, with the message that came before it then."""
    query = (
        f"SELECT s.message_id, s.read_after FROM {_IN_CONVERSATIONS}"
        " AND a.basis = ? AND s.read_after IS NOT NULL"
    )
    return set(db.execute(query, (as_json(conversations), task, basis)))


def outdated_by(
    db: Connection, task: str, basis: str, sources: Mapping[int, int | None]
) -> list[int]:
    """The answers under another prompt or schema that read any of these messages."""
    query = (
        "SELECT DISTINCT a.id FROM answer_sources s JOIN answers a ON a.id = s.answer_id"
        f" WHERE s.message_id IN {EACH} AND s.read_after IS NOT NULL"
        " AND a.task = ? AND a.basis != ?"
    )
    read = as_json(key for key, after in sources.items() if after is not None)
    return [key for (key,) in db.execute(query, (read, task, basis))]


def about(db: Connection, conversations: Iterable[int], task: str) -> dict[int, AnswerRow]:
    """By id, oldest first."""
    query = f"SELECT * FROM answers WHERE id IN (SELECT a.id FROM {_IN_CONVERSATIONS}) ORDER BY id"
    return {
        key: AnswerRow(*rest) for key, *rest in db.execute(query, (as_json(conversations), task))
    }


def sources_of(db: Connection, answer_id: int) -> dict[int, int]:
    """Each message with its conversation."""
    query = (
        "SELECT m.id, m.conversation_id FROM answer_sources s"
        " JOIN messages m ON m.id = s.message_id WHERE s.answer_id = ?"
    )
    return dict(db.execute(query, (answer_id,)))


def claims_in(
    db: Connection, conversations: Iterable[int], task: str
) -> list[tuple[Any, ClaimRow]]:
    """Each with its origin, oldest first."""
    query = (
        "SELECT a.origin, c.* FROM claims c JOIN answers a ON a.id = c.answer_id"
        f" WHERE c.answer_id IN (SELECT a.id FROM {_IN_CONVERSATIONS}) ORDER BY c.rowid"
    )
    return [
        (origin, ClaimRow(field, msgspec.json.decode(value), *rest))
        for origin, _, field, value, *rest in db.execute(query, (as_json(conversations), task))
    ]
