"""Shows observations and beliefs as the public types."""

import math
from collections.abc import Sequence
from dataclasses import replace

from kith import types
from kith.ledger.views import Views
from kith.preferences.observation import Observation, class_of
from kith.preferences.scoring import THRESHOLD, Belief
from kith.store import messages
from kith.store.database import Transaction
from kith.text import zones

_EVIDENCE_SHOWN = 3
_QUOTE_CHARS = 400


def observations(
    db: Transaction, views: Views, some: Sequence[Observation]
) -> list[types.Observation]:
    rows = {row.id: row for row in messages.by_id(db, {one.message_id for one in some})}
    shown = []
    for one in some:
        row = rows[one.message_id]
        # Masked as a whole, since a part of a number would no longer look like one.
        whole = views.veil(row.text) if one.quote in row.text else one.quote
        quote = views.veil(one.quote)
        quote = (quote if quote in whole else whole)[:_QUOTE_CHARS]
        is_part = quote != views.veil(row.text)
        shown.append(
            types.Observation(
                facet_class=class_of(one.facet),
                key=one.facet.partition("/")[2],
                value=views.veil(one.sign.value),
                cue_family=one.sign.cue,
                initial_confidence=one.sign.confidence,
                producer=one.sign.producer,
                origin=one.origin,
                observed_at=zones.iso(one.at),
                evidence=(replace(views.evidence(row, 1), quote=quote, truncated=is_part),),
            )
        )
    return shown


def facet(db: Transaction, views: Views, belief: Belief) -> types.Facet:
    evidence = belief.score.evidence
    newest = observations(db, views, evidence[::-1][:_EVIDENCE_SHOWN])
    is_pinned = math.isinf(belief.stability)
    return types.Facet(
        key=belief.facet,
        facet_class=belief.facet_class,
        value=views.veil(belief.score.value),
        state=belief.state,
        user_state=belief.user_state,
        stability=None if is_pinned else round(belief.stability, 4),
        confidence=1.0 if is_pinned else max((o.sign.confidence for o in evidence), default=0.0),
        evidence_count=len(evidence),
        first_seen_at=zones.iso(evidence[0].at) if evidence else None,
        last_seen_at=zones.iso(evidence[-1].at) if evidence else None,
        reported_by_agent=belief.rests_on_agent,
        evidence=tuple(one.evidence[0] for one in newest),
    )


def reasons(
    db: Transaction, views: Views, belief: Belief, most_observations: int | None = None
) -> types.FacetReasons:
    score = belief.score
    ends = {state: score.falls_below(least) for state, least in THRESHOLD.items()}
    return types.FacetReasons(
        facet=facet(db, views, belief),
        at=zones.iso(score.now),
        weight=score.weight,
        age_days=round(score.age_days, 2),
        half_life_days=score.half_life_days,
        decay=round(score.decay, 4),
        multiplier=score.multiplier,
        score=round(score.stability, 4),
        over_budget=belief.is_over_budget,
        fades_at={} if belief.decision else {s: zones.iso(at) for s, at in ends.items() if at},
        observations=tuple(observations(db, views, score.evidence[::-1][:most_observations])),
        rivals=tuple(
            types.RivalValue(
                value=views.veil(one.value),
                stability=round(one.stability, 4),
                evidence_count=len(one.evidence),
            )
            for one in belief.rivals
        ),
    )
