"""Exact search: every word or quoted phrase must be in the message."""

import re
from dataclasses import dataclass
from itertools import islice

from kith.store import messages, search_index
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.store.search_index import Term
from kith.text import tokens

_PART = re.compile(r'"([^"]*)"|“([^”]*)”|「([^」]*)」|([^\s"“”「」]+)')
_PLAIN_NUMBER = re.compile(r"[1-9][0-9]{3,14}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4}")


@dataclass(frozen=True, slots=True)
class Found:
    total: int
    ranked: list[tuple[Row, float]]
    #: The query's words and phrases, as typed.
    parts: list[str]


def search(db: Transaction, query: str, scope: Scope, limit: int) -> Found:
    parts = [part for match in _PART.finditer(query) if (part := match[match.lastindex or 0])]
    terms = list(dict.fromkeys(filter(None, map(term, parts))))
    if not terms:
        # Only punctuation, such as :) or ???, which the index has no tokens for.
        parts = query.split()
        matches = messages.containing(db, parts, scope)
        newest = list(islice(matches, limit))
        return Found(len(newest) + sum(1 for _ in matches), [(row, 0.0) for row in newest], parts)
    scores = search_index.best(db, terms, scope, limit, need_all=True)
    rows = {row.id: row for row in messages.by_id(db, scores)}
    total = len(scores) if len(scores) < limit else search_index.count(db, terms, scope)
    return Found(total, [(rows[key], score) for key, score in scores.items()], parts)


def term(part: str) -> Term:
    """The phrases that spell one word of a query."""
    spellings = [part]
    if _PLAIN_NUMBER.fullmatch(part):
        number = int(part.replace(",", ""))
        spellings = [str(number), f"{number:,}"]
    return tuple(phrase for one in spellings if (phrase := tuple(tokens.tokens(one))))
