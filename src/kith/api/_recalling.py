"""Recall by words and, with models, by meaning. No model runs while a snapshot is open."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from kith import config
from kith.api import _meaning
from kith.api._arguments import checked_limit, checked_query
from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.errors import ModelError
from kith.recall import coverage, first_person, fusion, ranking, reranking
from kith.recall.ranking import Scored
from kith.store import messages
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.types import IndexCoverage, Neighbour, Recalled, Recollection

# With less than this much of the question in any passage, the answer is probably not there.
_WEAK = 0.3
_NEIGHBOURS = 2
_NEIGHBOUR_CHARS = 300


@dataclass(frozen=True, kw_only=True)
class Request:
    question: str
    person: str | None
    conversation: str | None
    platform: str | None
    since: date | str | None
    until: date | str | None
    limit: int
    explain: bool = False
    for_agent: bool = False

    def scope(self, now: Snapshot) -> Scope:
        return now.scope(
            person=self.person,
            conversation=self.conversation,
            platform=self.platform,
            since=self.since,
            until=self.until,
        )


def recall(home: Home, request: Request) -> Recalled:
    question, limit = checked_query(request.question, "question"), checked_limit(request.limit)
    settings = home.settings()
    model, problem = _meaning.Model(home, settings), None
    reranker = _meaning.reranker(home, settings)
    reranker = reranker if reranker and reranking.can_read(question) else None
    try:
        query = _query(home, model, request) if model.name else None
    except ModelError as error:
        query, problem = None, str(error)

    with home.reading(for_agent=request.for_agent) as now:
        scope, nearness = request.scope(now), None
        try:
            if query:
                nearness = fusion.Nearness(now.db, model.index(now.db, query), query.vector, scope)
        except ModelError as error:
            problem = str(error)
        also = nearness.candidates(limit) if nearness else ()
        zone, at = config.zone(settings.timezone), home.now()
        found = ranking.rank(
            now.db, now.directory, question, scope, limit, zone=zone, now=at, also=also
        )
        ranked = nearness.fused(found.ranked) if nearness else found.ranked
        is_good = found.coverage >= _WEAK or (nearness and nearness.is_sure)
        passages = [
            reranking.passage(now.directory, one.row, found.focus, now.views.veil)
            for one in ranked[: reranking.DEPTH if reranker else 0]
        ]
        best = ranked[: max(limit, len(passages))]
        shown = {one.row.id: _shown(now, one, found.focus) for one in best}
        covered = _coverage(now, model, scope)

    is_reranked = False
    try:
        if reranker and sum(map(bool, passages)) > 1:
            best, is_reranked = reranking.reranked(reranker, question, best, passages), True
    except ModelError as error:
        problem = problem or str(error)
    return Recalled(
        retrieval_mode="semantic" if nearness else "lexical",
        results=tuple(_scored(shown[one.row.id], one, request.explain) for one in best[:limit]),
        more=len(ranked) > limit,
        relevance="none" if not ranked else "good" if is_good else "weak",
        unsaid=tuple(found.unsaid),
        coverage=covered,
        reranked=is_reranked,
        problem=problem,
    )


def _query(home: Home, model: _meaning.Model, request: Request) -> _meaning.Query | None:
    """None where nothing in the scope has a vector, so that the model is not even loaded."""
    with home.reading(for_agent=request.for_agent) as now:
        scope = request.scope(now)
        if not _coverage(now, model, scope).indexed_messages:
            return None
        names = first_person.names_in(now.db, now.directory, request.question, scope)
    return model.query(first_person.reworded(model.veiled(request.question), names))


def _coverage(now: Snapshot, model: _meaning.Model, scope: Scope) -> IndexCoverage:
    return coverage.of(now.directory, scope, coverage.tallies(now.db, model.name))


def _shown(now: Snapshot, one: Scored, focus: list[str]) -> Recollection:
    hit = now.views.hit(one.row, one.score, focus)
    return Recollection(**hit, context=tuple(_context(now, one.row)))


def _scored(shown: Recollection, one: Scored, explain: bool) -> Recollection:
    return replace(shown, score=round(one.score, 5), reasons=_reasons(one) if explain else None)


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
