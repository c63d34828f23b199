"""Search and recall, from the filters to the public results."""

from collections.abc import Iterator

from kith import config
from kith.api._arguments import checked_limit, checked_query
from kith.api._snapshot import Snapshot
from kith.recall import ranking
from kith.recall import search as exact
from kith.store import messages
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.types import Hit, Neighbour, RecallResult, Recollection, SearchResult

# With less than this much of the question in any passage, the answer is probably not there.
_WEAK = 0.3
_NEIGHBOURS = 2
_NEIGHBOUR_CHARS = 300


def search(now: Snapshot, query: str, scope: Scope, limit: int) -> SearchResult:
    found = exact.search(now.db, checked_query(query, "query"), scope, checked_limit(limit))
    hits = (Hit(**now.views.hit(row, score, found.parts)) for row, score in found.ranked)
    return SearchResult(total=found.total, results=tuple(hits))


def ranked(now: Snapshot, question: str, scope: Scope, limit: int, at: int) -> ranking.Ranking:
    zone = config.zone(now.settings.timezone)
    return ranking.rank(now.db, now.directory, question, scope, limit, zone=zone, now=at)


def recall(
    now: Snapshot, question: str, scope: Scope, limit: int, at: int, *, explain: bool = False
) -> RecallResult:
    question, limit = checked_query(question, "question"), checked_limit(limit)
    found = ranked(now, question, scope, limit, at)
    results = tuple(
        Recollection(
            **now.views.hit(one.row, one.score, found.focus),
            context=tuple(_context(now, one.row)),
            reasons=_reasons(one) if explain else None,
        )
        for one in found.ranked[:limit]
    )
    return RecallResult(
        retrieval_mode="lexical",
        results=results,
        more=len(found.ranked) > limit,
        relevance="none" if not results else "weak" if found.coverage < _WEAK else "good",
        unsaid=tuple(found.unsaid),
    )


def _reasons(one: ranking.Scored) -> dict[str, float]:
    weightiest = sorted(one.reasons.items(), key=lambda reason: -abs(reason[1]))
    return {name: round(value, 2) for name, value in weightiest if abs(value) >= 0.005}


def _context(now: Snapshot, row: Row) -> Iterator[Neighbour]:
    earlier = reversed(messages.before(now.db, row, _NEIGHBOURS))
    for other in (*earlier, *messages.after(now.db, row, _NEIGHBOURS)):
        if other.kind != "notice" and other.sender_id in now.directory.senders:
            yield Neighbour(
                **now.views.excerpt(other, limit=_NEIGHBOUR_CHARS),
                position="before" if (other.at, other.seq) < (row.at, row.seq) else "after",
            )
