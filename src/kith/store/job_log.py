"""What reading jobs cost, and how they ended."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import msgspec
from apsw import Connection


class Entry(NamedTuple):
    at: int
    reader: str
    task: str
    conversation_id: int | None
    failure: str | None
    calls: int
    input_tokens: int
    output_tokens: int
    accepted: int
    refused: Mapping[str, int]


def record(db: Connection, entry: Entry) -> None:
    # The conversation may have been erased while the model was reading.
    db.execute(
        "INSERT INTO job_log VALUES"
        " (?, ?, ?, (SELECT id FROM conversations WHERE id = ?), ?, ?, ?, ?, ?, ?)",
        (*entry[:-1], msgspec.json.encode(dict(entry.refused)).decode()),
    )


def since(db: Connection, at: int) -> Iterator[Entry]:
    for *row, refused in db.execute("SELECT * FROM job_log WHERE at >= ? ORDER BY rowid", (at,)):
        yield Entry._make((*row, msgspec.json.decode(refused)))


def last_failures(db: Connection, task: str) -> dict[int, str]:
    """By conversation, where the latest job of the task failed."""
    query = (
        "SELECT conversation_id, failure, max(rowid) FROM job_log"
        " WHERE task = ? AND conversation_id IS NOT NULL GROUP BY conversation_id"
    )
    return {key: failure for key, failure, _ in db.execute(query, (task,)) if failure}
