"""Holds the search index against the ledger.

The index keeps no text, so a second one is built in SQLite's temporary store, which takes no lock
on the real one. The two are compared word by word, and row by row only where a word differs.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from apsw import Connection

from kith.store import search_index
from kith.store.values import EACH, as_json

_PRIME = 2**31 - 1
# Not linear in the row or the place, so that two words which swap either do not cancel out.
_SPOT = f"((doc % {_PRIME} * 48271 + offset * 69621 + length(col)) % {_PRIME})"
_SUM = f"sum({_SPOT} * {_SPOT} % {_PRIME})"
_MOST_WORDS_FOLLOWED = 200


class Differences(NamedTuple):
    """Ids of messages. Where very many words differ, `changed` is not complete."""

    missing: list[int]
    extra: list[int]
    changed: list[int]


def differences(db: Connection) -> Differences:
    with _expected_index(db):
        missing = _ids(db, _only_in("id", "temp.expected_docsize", "search_index_docsize"))
        extra = _ids(db, _only_in("id", "search_index_docsize", "temp.expected_docsize"))
        differing = _ids(db, _only_in("id, sz", "temp.expected_docsize", "search_index_docsize"))
        for table in ("expected", "stored"):
            db.execute(
                f"CREATE TEMP TABLE {table}_sums AS"
                f" SELECT term, count(*), {_SUM} FROM temp.{table}_words GROUP BY term"
            )
        for one, other in (("expected", "stored"), ("stored", "expected")):
            query = _only_in("*", f"temp.{one}_sums", f"temp.{other}_sums")
            words = as_json(w for w, *_ in db.execute(f"{query} LIMIT {_MOST_WORDS_FOLLOWED}"))
            tables = (f"temp.{name}_words WHERE term IN {EACH}" for name in (one, other))
            query = _only_in("doc, term, col, offset", *tables)
            differing |= _ids(db, query, words, words)
        due = _ids(
            db, f"SELECT id FROM temp.expected_docsize WHERE id IN {EACH}", as_json(differing)
        )
    return Differences(sorted(missing), sorted(extra | (differing - due)), sorted(due - missing))


@contextmanager
def _expected_index(db: Connection) -> Iterator[None]:
    db.execute("SAVEPOINT comparing")
    try:
        sql = db.execute("SELECT sql FROM main.sqlite_schema WHERE name = 'search_index'").get
        db.execute(sql.replace("search_index", "temp.expected", 1))
        db.execute(
            """INSERT INTO temp.expected (expected, rank) VALUES ('hashsize', 16777216);
            CREATE VIRTUAL TABLE temp.expected_words USING fts5vocab(temp, expected, instance);
            CREATE VIRTUAL TABLE temp.stored_words USING fts5vocab(main, search_index, instance)"""
        )
        search_index.fill(db, "temp.expected")
        yield
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK TO comparing; RELEASE comparing")


def _only_in(columns: str, one: str, other: str) -> str:
    return f"SELECT {columns} FROM {one} EXCEPT SELECT {columns} FROM {other}"


def _ids(db: Connection, query: str, *parameters: str) -> set[int]:
    return {row[0] for row in db.execute(query, parameters)}
