"""Scores candidate replies against the latest fifth of the user's real ones."""

import random
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from kith.errors import InvalidArgumentError
from kith.ledger.directory import ConversationEntry
from kith.store import messages
from kith.store.scope import Scope
from kith.style import examples, interactions, measures
from kith.style.audience import Audience
from kith.style.corpus import Corpus
from kith.style.interactions import Interaction
from kith.text import zones
from kith.types import BenchmarkCase, Example, StyleBenchmark

_FEWEST_INTERACTIONS = 10
_RANDOM_DRAWS = 10
_REPLY_CHARS = 1200


class _Place(NamedTuple):
    """An interaction, by its first reply."""

    at: int
    conversation_id: int
    seq: int
    message_id: int


class Trial(NamedTuple):
    #: Still without its examples.
    case: BenchmarkCase
    actual: str
    random_replies: list[str]
    #: The conversations that its examples may come from.
    conversation_ids: tuple[int, ...]

    def audience(self, corpus: Corpus) -> Audience:
        known = corpus.directory.conversations
        return Audience(tuple(known[key] for key in self.conversation_ids if key in known), False)


class Holdout(NamedTuple):
    cutoff: str
    cutoff_at: int
    training: int
    trials: list[Trial]


def prepare(corpus: Corpus, limit: int, show: Callable[[Interaction, float], Example]) -> Holdout:
    places = sorted(
        _Place(reply.at, reply.conversation_id, reply.seq, reply.id)
        for one in corpus.everywhere
        for found in interactions.pair(messages.in_order(corpus.db, [one.id], Scope()), one)
        for reply in found.replies[:1]
    )
    if len(places) < _FEWEST_INTERACTIONS:
        raise InvalidArgumentError(
            f"a benchmark needs {_FEWEST_INTERACTIONS} messages that you answered, and there are "
            f"{len(places)}; import more chats"
        )
    cutoff = places[len(places) * 4 // 5].at
    training = [place for place in places if place.at < cutoff]
    if not training:
        raise InvalidArgumentError("your replies all have one time, so none can be held out")
    held_out = [_load(corpus, place) for place in places[len(training) :][:limit]]
    chance = random.Random(0)
    trials = []
    for found in held_out:
        audience = _alike(corpus, examples.conversation_of(corpus, found.replies[0]))
        keys = {one.id for one in audience.conversations}
        pool = [place for place in training if place.conversation_id in keys] or training
        drawn = chance.sample(pool, min(len(pool), _RANDOM_DRAWS))
        shown = show(found, 0.0)
        case = BenchmarkCase(
            incoming=shown.historical_quote.incoming,
            person=shown.person,
            platform=shown.platform,
            context=shown.context,
            examples=(),
        )
        replies = [_load(corpus, place).reply_text[:_REPLY_CHARS] for place in drawn]
        trials.append(Trial(case, found.reply_text, replies, tuple(keys)))
    first = held_out[0].replies[0]
    written = zones.iso(first.at if first.written is None else first.written)
    return Holdout(written, cutoff, len(training), trials)


def score(
    holdout: Holdout, candidates: Sequence[str | None], source: str, modes: Iterable[str]
) -> StyleBenchmark:
    trials = holdout.trials
    hits = [
        measures.compare(candidate, trial.actual)
        for candidate, trial in zip(candidates, trials, strict=True)
        if candidate
    ]
    misses = len(trials) - len(hits)
    with_misses = _means([*hits, *[dict.fromkeys(measures.ALL, 0.0)] * misses])
    baseline = _means(
        [
            _means([measures.compare(r, trial.actual) for r in trial.random_replies])
            for trial in trials
        ]
    )
    return StyleBenchmark(
        method="temporal_80_20_holdout",
        cutoff=holdout.cutoff,
        training_interactions=holdout.training,
        holdout_interactions=len(trials),
        retrieved_cases=len(hits),
        retrieval_coverage=round(len(hits) / len(trials), 4),
        retrieval_modes=tuple(sorted(modes)),
        metrics=_means(hits, measures.CLASSIC) if hits else {},
        misses=misses,
        metrics_with_misses=with_misses,
        random_baseline=baseline,
        gain_over_random={name: round(with_misses[name] - baseline[name], 4) for name in baseline},
        candidate_source=source,
        limitations=(
            "These compare the surface of a candidate with your real reply, not its meaning. "
            "`metrics` leaves misses out and flatters short texts; judge by `gain_over_random`."
        ),
    )


def _load(corpus: Corpus, place: _Place) -> Interaction:
    (row,) = messages.by_id(corpus.db, [place.message_id])
    found = interactions.around(corpus.db, row, examples.conversation_of(corpus, row))
    return found or Interaction([], [row])


def _alike(corpus: Corpus, conversation: ConversationEntry) -> Audience:
    """The same platform and, outside groups, the same person."""
    others = [] if conversation.is_group else conversation.others
    chosen = others[0].chats if others else corpus.everywhere
    return Audience(tuple(one for one in chosen if one.platform == conversation.platform), False)


def _means(scores: list[dict[str, float]], names: Iterable[str] = measures.ALL) -> dict[str, float]:
    return {name: round(fmean(one[name] for one in scores), 4) for name in names}
