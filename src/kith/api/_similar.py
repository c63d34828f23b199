"""Past interactions like a message: by meaning where there are vectors, else by words."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from msgspec import structs

from kith.api import _meaning
from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.errors import ModelError
from kith.ledger import ids, views
from kith.recall import coverage
from kith.style import examples, indexed
from kith.style.audience import Audience
from kith.style.corpus import Corpus
from kith.style.interactions import Interaction
from kith.types import Example, Exchange, Similar

# Beyond the limit, so many are scored again from their whole text.
_SPARE = 5


@dataclass(frozen=True, kw_only=True)
class Request:
    message: str
    #: Called for each snapshot, since none is held while a model works.
    choose: Callable[[Corpus], Audience]
    limit: int
    #: An instant that the replies must precede.
    before: int | None = None
    for_agent: bool = False


def find(home: Home, request: Request) -> Similar:
    reading = partial(home.reading, for_agent=request.for_agent)
    with reading() as now:
        chosen = request.choose(now.corpus)
        counted = _counted(now, chosen)
        if not counted.indexed_interactions:
            return _by_words(now, chosen, request, counted)
    try:
        return _by_meaning(home, _meaning.Model(home, now.settings), request)
    except ModelError as error:
        with reading() as now:
            counted = replace(counted, problem=str(error))
            return _by_words(now, request.choose(now.corpus), request, counted)


def example(now: Snapshot, found: Interaction, score: float) -> Example:
    first, veil = found.replies[0], now.views.veil
    conversation = examples.conversation_of(now.corpus, first)
    others = [] if conversation.is_group else conversation.others
    # Before the cut, which could leave half a number unrecognised.
    veiled = Interaction(*([structs.replace(r, text=veil(r.text)) for r in rows] for rows in found))
    quote = Exchange(
        incoming=veiled.incoming_text, user_reply=veiled.reply_text[: views.QUOTE_CHARS]
    )
    lengths = (sum(len(row.text) + 1 for row in rows) - 1 for rows in found)
    return Example(
        id=ids.public("msg", first.id),
        conversation_id=ids.public("conv", conversation.id),
        person=veil(others[0].name) if len(others) == 1 else None,
        platform=conversation.platform,
        timestamp=views.timestamp(first.written),
        context=conversation.context,
        historical_quote=quote,
        truncated=max(lengths) > views.QUOTE_CHARS,
        score=round(score, 5),
    )


def _counted(now: Snapshot, chosen: Audience) -> Similar:
    tallies = coverage.tallies(now.db, _meaning.space_name(now.settings))
    eligible = now.corpus.interaction_count(chosen.conversations)
    with_vectors = indexed.count(now.corpus, chosen.conversations, tallies)
    return Similar(
        retrieval_mode="lexical",
        eligible_interactions=eligible,
        indexed_interactions=with_vectors,
        partial_index=0 < with_vectors < eligible,
        results=(),
    )


def _by_words(now: Snapshot, chosen: Audience, request: Request, counted: Similar) -> Similar:
    found = examples.similar(
        now.corpus, chosen, request.message, request.limit, before=request.before
    )
    return replace(counted, results=tuple(example(now, *one) for one in found))


def _by_meaning(home: Home, model: _meaning.Model, request: Request) -> Similar:
    query = model.query(request.message)
    from kith.style import by_meaning  # After the model, which says so if numpy is missing.

    limit, before = request.limit, request.before
    with home.reading(for_agent=request.for_agent) as now:
        chosen, index = request.choose(now.corpus), model.index(now.db, query)
        counted = _counted(now, chosen)
        near = by_meaning.similar(now.corpus, index, chosen, query.vector, limit + _SPARE, before)
        found = [example(now, *one) for one in near]
        worded = []
        if counted.partial_index:
            some = by_meaning.unindexed(now.corpus, index, chosen, request.message, limit, before)
            worded = [example(now, *one) for one in some]
    runs = [place for place, (one, _) in enumerate(near) if len(one.incoming) > 1]
    # An endpoint is not sent messages for a query: they may have been hidden since.
    if runs and not model.is_endpoint:
        vectors = model.embed([found[place].historical_quote.incoming for place in runs])
        for place, cosine in zip(runs, (vectors @ query.vector).tolist(), strict=True):
            found[place] = replace(found[place], score=round(cosine, 5))
    found = [one for one in found if one.score >= by_meaning.LEAST_SIMILAR]
    best = sorted(found + worded, key=lambda one: -one.score)[:limit]
    if worded and limit > 1 and worded[0] not in best:
        best[-1] = worded[0]
    return replace(counted, retrieval_mode="semantic", results=tuple(best))
