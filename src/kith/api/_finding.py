"""Search, and ranking by words alone."""

from kith import config
from kith.api._arguments import checked_limit, checked_query
from kith.api._snapshot import Snapshot
from kith.recall import ranking
from kith.recall import search as exact
from kith.store.scope import Scope
from kith.types import Hit, SearchResult


def search(now: Snapshot, query: str, scope: Scope, limit: int) -> SearchResult:
    found = exact.search(now.db, checked_query(query, "query"), scope, checked_limit(limit))
    hits = (Hit(**now.views.hit(row, score, found.parts)) for row, score in found.ranked)
    return SearchResult(total=found.total, results=tuple(hits))


def ranked(now: Snapshot, question: str, scope: Scope, limit: int, at: int) -> ranking.Ranking:
    zone = config.zone(now.settings.timezone)
    return ranking.rank(now.db, now.directory, question, scope, limit, zone=zone, now=at)
