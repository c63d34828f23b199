"""Exact search, with its hits as the public types."""

from kith.api._arguments import checked_limit, checked_query
from kith.api._snapshot import Snapshot
from kith.recall import search as exact
from kith.store.scope import Scope
from kith.types import Hit, SearchResult


def search(now: Snapshot, query: str, scope: Scope, limit: int) -> SearchResult:
    found = exact.search(now.db, checked_query(query, "query"), scope, checked_limit(limit))
    hits = (Hit(**now.views.hit(row, score, found.parts)) for row, score in found.ranked)
    return SearchResult(total=found.total, results=tuple(hits))
