"""A contact's card: what is believed, what was decided, and the words behind each value."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from kith.claims.claim import Claim
from kith.contacts import packs, reliability, states, values
from kith.contacts.decisions import FactDecision
from kith.contacts.desk import Desk
from kith.contacts.merging import Belief, Former
from kith.contacts.schema import Field
from kith.ledger import ids, views
from kith.ledger.directory import PersonEntry
from kith.store import messages
from kith.text import zones
from kith.text.stamps import DAY
from kith.types import BriefFact, Card, Citation, Evidence, Fact, OtherValue, Verdict, Withdrawn

QUOTE_CHARS = 300
_MOST_EVIDENCE = 8
_MOST_HISTORY = 20


class _Fields(NamedTuple):
    facts: dict[str, Fact]
    withdrawn: dict[str, Withdrawn]
    #: The instants during which no fact grows a day older.
    valid: range


def card(desk: Desk, person: PersonEntry) -> Card:
    facts, withdrawn, _ = desk.derived.kept.about(
        desk.db,
        person,
        desk.task,
        desk.basis(person),
        lambda: _fields(desk, person),
        lambda kept: desk.now in kept.valid,
    )
    return Card(
        person=desk.views.veil(person.name),
        person_id=ids.public("person", person.id),
        schema_name=desk.schema.name,
        state=states.of(desk, person, has_facts=bool(facts)),
        facts=dict(facts),
        withdrawn=dict(withdrawn),
        unknown=tuple(name for name in desk.schema.fields if name not in facts),
        verdict=next(reversed(verdicts(desk, person)), None),
        their_messages=views.message_count(person.senders),
        last_message_at=views.timestamp(views.written_span(person.senders)[1]),
    )


def _fields(desk: Desk, person: PersonEntry) -> _Fields:
    beliefs = desk.beliefs(person)
    cited = _Cited(desk, beliefs.values())
    facts: dict[str, Fact] = {}
    withdrawn: dict[str, Withdrawn] = {}
    for name, field in desk.schema.fields.items():
        decided = desk.decisions.on_field(person, desk.schema.name, name)
        if (
            decided
            and decided[1].action == "set"
            and values.proper(field, decided[1].value) is None
        ):
            decided = None  # The schema no longer has such a value.
        found: Fact | Withdrawn | None = None
        if decided:
            found = cited.decided(field, beliefs.get(name, Belief()), *decided)
        elif name in beliefs:
            found = cited.believed(field, beliefs[name])
        if isinstance(found, Fact):
            facts[name] = found
        elif found:
            withdrawn[name] = found
    times = [one.support[-1].at for one in beliefs.values() if one.support]
    times += (at for at, _ in desk.decisions.on_fields(person))
    left = min((DAY - (desk.now - at) % DAY for at in times), default=2**62)
    return _Fields(facts, withdrawn, range(desk.now, desk.now + left))


def in_brief(fact: Fact) -> BriefFact:
    return BriefFact(
        value=fact.value,
        display=fact.display,
        origin=fact.origin,
        reliability=f"{fact.reliability.level}: {fact.reliability.why}",
        evidence=fact.evidence[:1],
    )


def verdicts(desk: Desk, person: PersonEntry) -> list[Verdict]:
    """Oldest first, beginning with those that came in a hand-over pack."""
    veil = desk.views.veil
    found = [
        replace(one, evidence=(), reasons=tuple(map(veil, one.reasons)), author=veil(one.author))
        for pack in packs.received(desk.db, person)
        for one in pack.verdicts
    ]
    for at, decision in desk.decisions.verdicts(person):
        rows = messages.by_id(desk.db, decision.message_ids)
        shown = [row for row in rows if row.sender_id in desk.directory.senders]
        found.append(
            Verdict(
                verdict=decision.verdict,
                reasons=tuple(map(veil, decision.reasons)) if len(shown) == len(rows) else (),
                evidence=tuple(desk.views.evidence(row, QUOTE_CHARS) for row in shown),
                author=veil(decision.author),
                decided_at=zones.iso(at),
            )
        )
    # A pack may come back to the home that made it.
    distinct = {(one.decided_at, one.author, one.verdict, one.reasons): one for one in found}
    return sorted(distinct.values(), key=lambda one: one.decided_at)


class _Cited:
    """Shows beliefs with the messages that they cite."""

    def __init__(self, desk: Desk, beliefs: Iterable[Belief]) -> None:
        self._desk = desk
        claims: list[Claim] = []
        for one in beliefs:
            claims += (*one.support, *one.contrary, *filter(None, [one.retraction]))
            claims += (claim for former in one.history for claim in former.support)
        keys = {key for c in claims for key in (c.message_id, c.question_id, c.document_id) if key}
        self._rows = {row.id: row for row in messages.by_id(desk.db, keys)} if keys else {}

    def believed(self, field: Field, belief: Belief) -> Fact | Withdrawn:
        history = tuple(self._other(field, one) for one in belief.history[-_MOST_HISTORY:])
        if belief.value is None:
            ended = self._evidence([belief.retraction] if belief.retraction else [])
            return Withdrawn(
                label=field.label,
                by="them" if belief.retraction else "time",
                at=ended[0].timestamp if ended else None,
                evidence=ended,
                history=history,
                contrary=(),
            )
        support = belief.support
        shown = support if field.is_list else support[-_MOST_EVIDENCE:]
        questions = (self._rows.get(one.question_id or 0) for one in reversed(shown))
        changed = bool(belief.history) and not (field.type == "text" and field.is_list)
        return Fact(
            value=self._veiled(belief.value),
            display=values.display(field, self._veiled(belief.value)),
            label=field.label,
            origin=min((one.origin for one in support), key=lambda origin: origin != "rule"),
            reliability=reliability.of_claims(
                field,
                support,
                self._rows,
                self._desk.now,
                changed=changed,
                disputed=bool(belief.contrary),
            ),
            evidence=self._evidence(shown),
            in_answer_to=tuple(
                self._desk.views.evidence(row, QUOTE_CHARS)
                for row in {row.id: row for row in questions if row}.values()
            ),
            documents=self._documents(shown),
            history=history,
            contrary=tuple(
                self._other(field, Former(one.value, [one], "overruled"))
                for one in belief.contrary[-_MOST_HISTORY:]
            ),
            omitted=len(support) - len(shown) + len(belief.history) - len(history),
        )

    def decided(
        self, field: Field, belief: Belief, at: int, decision: FactDecision
    ) -> Fact | Withdrawn:
        """A decision holds. What they said before it is history, and after it, shown beside it."""
        said = [*belief.history]
        if belief.value is not None and not values.same(belief.value, decision.value):
            said.append(Former(belief.value, belief.support, "overruled"))
        history: list[OtherValue] = []
        contrary: list[OtherValue] = []
        for one in said[-_MOST_HISTORY:]:
            is_later = any(self._is_after(claim, at, decision) for claim in one.support)
            is_contrary = is_later and one.ending == "overruled"
            (contrary if is_contrary else history).append(self._other(field, one))
        if decision.action == "clear":
            return Withdrawn(
                label=field.label,
                by=decision.origin,
                at=zones.iso(at),
                evidence=(),
                history=tuple(history),
                contrary=tuple(contrary),
            )
        agreeing = (
            belief.support[-_MOST_EVIDENCE:] if values.same(belief.value, decision.value) else []
        )
        return Fact(
            value=self._veiled(decision.value),
            display=values.display(field, self._veiled(decision.value)),
            label=field.label,
            origin=decision.origin,
            reliability=reliability.of_decision(
                field,
                decision.origin,
                at,
                self._desk.now,
                changed=bool(history),
                disputed=bool(contrary),
            ),
            evidence=self._evidence(agreeing),
            in_answer_to=(),
            documents=self._documents(agreeing),
            history=tuple(history),
            contrary=tuple(contrary),
            omitted=max(0, len(said) - _MOST_HISTORY),
        )

    @staticmethod
    def _is_after(claim: Claim, at: int, decision: FactDecision) -> bool:
        """Said after the decision, or at least not known when it was made."""
        return (
            claim.at > at or (claim.message_id or claim.document_id or 0) > decision.last_message_id
        )

    def _other(self, field: Field, former: Former) -> OtherValue:
        support, value = former.support[-_MOST_EVIDENCE:], self._veiled(former.value)
        return OtherValue(
            value=value,
            display=values.display(field, value),
            origin=support[-1].origin,
            evidence=self._evidence(support),
            documents=self._documents(support),
            status=former.ending,
        )

    def _evidence(self, claims: list[Claim]) -> tuple[Evidence, ...]:
        quotes = {one.message_id: one.quote for one in reversed(claims) if one.message_id}
        return tuple(
            self._desk.views.evidence(self._rows[key], QUOTE_CHARS, [quote])
            for key, quote in quotes.items()
        )

    def _documents(self, claims: list[Claim]) -> tuple[Citation, ...]:
        veil = self._desk.views.veil
        return tuple(
            Citation(
                document=veil(packs.title(pack)), timestamp=zones.iso(one.at), quote=veil(one.quote)
            )
            for one in reversed(claims)
            if one.document_id and (pack := packs.in_row(self._rows[one.document_id]))
        )

    def _veiled(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self._veiled, value))
        return self._desk.views.veil(value) if isinstance(value, str) else value
