"""How stable each facet is: a pure function of observations, decisions and the time."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from kith.preferences import wordings
from kith.preferences.decisions import Decision, Decisions
from kith.preferences.observation import Observation, class_of, digest
from kith.text.names import name_key
from kith.text.stamps import DAY, MINUTE
from kith.types import CueFamily, FacetClass, FacetState, UserState

HALF_LIFE_DAYS: dict[FacetClass, int] = {
    "style": 14,
    "identity": 90,
    "tooling": 30,
    "veto": 60,
    "goal": 30,
    "channel": 7,
}
BUDGET: dict[FacetClass, int] = {
    "style": 4,
    "identity": 4,
    "tooling": 5,
    "veto": 3,
    "goal": 3,
    "channel": 1,
}
WEIGHT: dict[CueFamily, float] = {
    "explicit": 1.0,
    "structural": 0.9,
    "behavioral": 0.7,
    "recurrence": 0.6,
}
THRESHOLD: dict[FacetState, float] = {"active": 1.5, "provisional": 0.7, "candidate": 0.4}
_OVERFLOW_POOL = 5
# An agent that passes on a turn does so before it has finished answering.
_SAME_TURN = 30 * MINUTE


@dataclass(frozen=True, slots=True)
class Score:
    """One value of a facet, on its own evidence."""

    value: str
    #: Oldest first, and one for each message.
    evidence: Sequence[Observation]
    half_life_days: int
    now: int

    @property
    def weight(self) -> float:
        return max((WEIGHT[one.sign.cue] for one in self.evidence), default=0.0)

    @property
    def multiplier(self) -> int:
        return 2 if any(one.sign.cue == "explicit" for one in self.evidence) else 1

    @property
    def newest(self) -> int:
        return self.evidence[-1].at if self.evidence else self.now

    @property
    def age_days(self) -> float:
        return max(self.now - self.newest, 0) / DAY

    @property
    def decay(self) -> float:
        return math.pow(0.5, self.age_days / self.half_life_days)

    @property
    def when_fresh(self) -> float:
        return self.weight * math.log1p(len(self.evidence)) * self.multiplier

    @property
    def stability(self) -> float:
        return self.when_fresh * self.decay

    def falls_below(self, threshold: float) -> int | None:
        """When, if nothing more is said. None if it is below already."""
        if self.stability < threshold:
            return None
        return self.newest + int(self.half_life_days * DAY * math.log2(self.when_fresh / threshold))


@dataclass(slots=True)
class Belief:
    facet: str
    #: Its own name, and those of the other wordings that count towards it.
    names: list[str]
    score: Score
    rivals: list[Score] = field(default_factory=list)
    #: The decision that holds it pinned or forgotten.
    decision: Decision | None = None
    stability: float = 0
    state: FacetState = "dropped"
    is_over_budget: bool = False

    @property
    def facet_class(self) -> FacetClass:
        return class_of(self.facet)

    @property
    def user_state(self) -> UserState:
        if self.decision is None:
            return "auto"
        return "forgotten" if self.decision.action == "forget" else "pinned"

    @property
    def rests_on_agent(self) -> bool:
        """Whether it would not stand where it does but for an agent's word."""
        if self.decision:
            return self.decision.origin == "agent"
        score = self.score
        own = [one for one in score.evidence if one.origin != "agent"]
        alone = Score(score.value, own, score.half_life_days, score.now)
        return bool(score.evidence) and (
            not own or _state(alone.stability) != _state(score.stability)
        )


def beliefs(observations: Iterable[Observation], decisions: Decisions, now: int) -> list[Belief]:
    """By class, then the most stable first."""
    found = [
        belief
        for facet, some in _by_facet(observations, decisions).items()
        if (belief := _belief(facet, some, decisions, now))
    ]
    found.sort(key=lambda one: (-one.stability, one.facet))
    _apply_budgets(found)
    return sorted(found, key=lambda one: one.facet_class)


def _by_facet(
    observations: Iterable[Observation], decisions: Decisions
) -> dict[str, list[Observation]]:
    ordered = sorted(observations, key=lambda one: (one.at, one.quote, one.facet))
    head_of = wordings.families(one.facet for one in ordered if one.sign.is_free)
    grouped: defaultdict[str, list[Observation]] = defaultdict(list)
    for one in ordered:
        grouped[head_of.get(one.facet, one.facet)].append(one)
    seen = {digest(one.facet) for one in ordered} if decisions.typed else set()
    for decision in decisions.typed:
        if seen.isdisjoint(decision.marks):
            grouped.setdefault(decision.name, [])
    return grouped


def _belief(
    facet: str, observed: list[Observation], decisions: Decisions, now: int
) -> Belief | None:
    names = list(dict.fromkeys([facet, *(one.facet for one in observed)]))
    half_life = HALF_LIFE_DAYS[class_of(facet)]
    by_value: defaultdict[str, list[Observation]] = defaultdict(list)
    for one in observed:
        if decisions.counts(one):
            by_value["" if one.sign.is_free else name_key(one.sign.value)].append(one)
    scores = [
        Score(some[-1].sign.value, _distinct(some), half_life, now) for some in by_value.values()
    ]
    scores.sort(key=lambda one: (-one.stability, -one.newest, one.value))
    decision = decisions.on(names) or decisions.forget_of_a_wording(facet)
    if (
        decision
        and decision.action == "pin"
        and (value := decision.value_among(observed)) is not None
    ):
        own = by_value.get("") or by_value.get(name_key(value), [])
        rivals = [one for one in scores if not own or one.value != own[-1].sign.value]
        score = Score(value, _distinct(own), half_life, now)
        return Belief(facet, names, score, rivals, decision, math.inf, "active")
    if decision and decision.action == "forget" and observed:
        score = scores[0] if scores else Score(observed[-1].sign.value, [], half_life, now)
        return Belief(facet, names, score, scores[1:], decision)
    if not scores:
        return None
    stability = scores[0].stability
    return Belief(facet, names, scores[0], scores[1:], None, stability, _state(stability))


def _distinct(observations: list[Observation]) -> list[Observation]:
    """One for each thing said, however many producers, copies of a chat or agents carried it."""
    kept: list[Observation] = []
    messages: set[int] = set()
    times: defaultdict[str, list[Observation]] = defaultdict(list)
    for one in sorted(observations, key=lambda o: (-WEIGHT[o.sign.cue], o.origin == "agent")):
        twins = times[one.quote]
        is_copy = any(
            twin.at == one.at
            or (one.origin == "agent" != twin.origin and abs(twin.at - one.at) < _SAME_TURN)
            for twin in (twins if one.origin == "agent" else twins[-1:])
        )
        if one.message_id not in messages and not is_copy:
            kept.append(one)
            twins.append(one)
        messages.add(one.message_id)
    return sorted(kept, key=lambda one: one.at)


def _state(stability: float) -> FacetState:
    return next((state for state, least in THRESHOLD.items() if stability >= least), "dropped")


def _apply_budgets(most_stable_first: list[Belief]) -> None:
    used: Counter[str] = Counter()
    pool = _OVERFLOW_POOL
    for one in most_stable_first:
        if one.state != "active":
            continue
        used[one.facet_class] += 1
        if used[one.facet_class] > BUDGET[one.facet_class] and one.decision is None:
            one.state, one.is_over_budget = "provisional" if pool > 0 else "candidate", True
            pool -= 1
