"""The full-text index. Queries come as tokens, so no text of a user is ever read as syntax."""

from collections.abc import Iterable, Sequence
from itertools import starmap
from typing import TypeAlias

import msgspec
from apsw import FTS5_TOKENIZE_DOCUMENT, Connection

from kith.store import meta
from kith.store.rows import WORDED, Row
from kith.store.scope import Scope
from kith.text import tokens

#: Tokens that must stand in a row.
Phrase: TypeAlias = tuple[str, ...]
#: Phrases of which one is enough: the spellings of one thing.
Term: TypeAlias = tuple[Phrase, ...]

# Up to here, filtering inside the index beats looking up every match; OR is slow beyond.
_MOST_SCOPE_TOKENS = 24
_MOST_STEMS = 200_000
_STEMS: dict[str, str] = {}
_decode_ids = msgspec.json.Decoder(list[int]).decode


def add(db: Connection, rows: Iterable[Row], table: str = "search_index") -> None:
    db.executemany(f"INSERT INTO {table} (rowid, words, scope) VALUES (?, ?, ?)", _entries(rows))


def remove(db: Connection, rows: Iterable[Row]) -> None:
    db.executemany(
        "INSERT INTO search_index (search_index, rowid, words, scope) VALUES ('delete', ?, ?, ?)",
        _entries(sorted(rows, key=lambda row: row.id)),
    )


def _entries(rows: Iterable[Row]) -> Iterable[tuple[int, str, str]]:
    index_text = tokens.index_text
    return (
        (row.id, index_text(row.text), _scope_token(row.sender_id))
        for row in rows
        if row.kind in WORDED
    )


def _scope_token(sender_id: int) -> str:
    # No text folds to a token that starts like this.
    return f"{tokens.BREAK}{sender_id}"


def ensure_current(db: Connection) -> None:
    """Builds the index anew if it was made by other rules than today's."""
    if meta.get(db, "tokens") != tokens.VERSION:
        rebuild(db)


def rebuild(db: Connection) -> None:
    db.execute("INSERT INTO search_index (search_index) VALUES ('delete-all')")
    fill(db, "search_index")
    meta.put(db, "tokens", tokens.VERSION)


def fill(db: Connection, table: str) -> None:
    add(db, starmap(Row, db.execute("SELECT * FROM messages ORDER BY id")), table)


def count(db: Connection, terms: Sequence[Term], scope: Scope, *, at_most: int = -1) -> int:
    """How many messages have all the terms."""
    source, parameters = _matches(" AND ".join(map(_expression, terms)), scope)
    query = f"SELECT count(*) FROM (SELECT 1 FROM {source} LIMIT ?)"
    return int(db.execute(query, (*parameters, at_most)).get)


def best(
    db: Connection, terms: Sequence[Term], scope: Scope, limit: int, *, need_all: bool
) -> dict[int, float]:
    """The ids of the best matches with their BM25 scores, best first."""
    joiner = " AND " if need_all else " OR "
    source, parameters = _matches(joiner.join(map(_expression, terms)), scope)
    query = (
        f"SELECT search_index.rowid, -bm25(search_index, 1, 0) AS score FROM {source}"
        " ORDER BY score DESC, 1 DESC LIMIT ?"
    )
    return dict(db.execute(query, (*parameters, limit)))


def newest(db: Connection, terms: Sequence[Term], scope: Scope, limit: int) -> list[int]:
    """The highest ids of the messages that have all the terms. It reads no further than that."""
    source, parameters = _matches(" AND ".join(map(_expression, terms)), scope)
    query = f"SELECT search_index.rowid FROM {source} ORDER BY 1 DESC LIMIT ?"
    inner = f"SELECT json_group_array(rowid) FROM ({query})"
    return _decode_ids(db.execute(inner, (*parameters, limit)).get)


def stems(db: Connection, all_tokens: list[str]) -> list[str]:
    """The tokens as the index has them."""
    if unknown := {token for token in all_tokens if token not in _STEMS}:
        if len(_STEMS) > _MOST_STEMS:
            _STEMS.clear()
            unknown = set(all_tokens)
        porter = db.fts5_tokenizer("porter", ["ascii"])
        for token in unknown:
            found = list(porter(token.encode(), FTS5_TOKENIZE_DOCUMENT, None))
            _STEMS[token] = str(found[0][-1]) if found else token
    return [_STEMS.get(token, token) for token in all_tokens]


def with_phrase(db: Connection, phrase: Phrase, limit: int) -> list[int]:
    """The ids of the messages that have the phrase, unranked."""
    query = "SELECT rowid FROM search_index WHERE search_index MATCH ? ORDER BY rowid DESC LIMIT ?"
    return [found for (found,) in db.execute(query, (_expression((phrase,)), limit))]


def _expression(term: Term) -> str:
    return "({})".format(" OR ".join('"{}"'.format(" ".join(phrase)) for phrase in term))


def _matches(expression: str, scope: Scope) -> tuple[str, list[str | int]]:
    if scope.senders and len(scope.senders) <= _MOST_SCOPE_TOKENS:
        senders = _expression(tuple((_scope_token(sender),) for sender in scope.senders))
        expression = f"({expression}) AND {senders}"
        scope = Scope(None, scope.since, scope.until)
    condition, parameters = scope.condition()
    join = " CROSS JOIN messages m ON m.id = search_index.rowid" if parameters else ""
    source = f"search_index{join} WHERE search_index MATCH ? AND {condition}"
    return source, [expression, *parameters]
