"""Ranks the contacts who are due an answer or a chaser."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta
from itertools import islice
from typing import NamedTuple

from kith.api import _reply_forgetting
from kith.api._arguments import as_day
from kith.api._home import Home
from kith.api._reply_views import Desk
from kith.contacts import cards, values
from kith.contacts import desk as contacts
from kith.insights.obligations import Obligations
from kith.insights.open_items import Item
from kith.ledger import ids
from kith.ledger.directory import PersonEntry
from kith.replies import due, owed, times, trail
from kith.replies.due import Assessment, Reason, Situation, Stage
from kith.store import messages
from kith.store.replies import RequestRow
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.text import zones
from kith.text.stamps import DAY
from kith.types import Due, DueContact, DueReason, Evidence, ProposedVerdict

_LATEST = 40
_MOST_REASONS = 8


def of(home: Home, on: date | str | None, schema: str | None, limit: int) -> Due:
    chosen, day = home.schema(schema), as_day(on)
    with _reply_forgetting.reading(home) as now:
        desk = Desk(now, home.now())
        today = day or times.local(desk.at, desk.zone).date()
        end_of_day = zones.start_of_day(today + timedelta(days=1), desk.zone) - 1
        desk.at = end_of_day if day else desk.at
        reader = _Reader(desk, now.desk(chosen, desk.at), end_of_day, is_past=day is not None)
        omitted: Counter[str] = Counter()
        found: list[tuple[PersonEntry, Assessment]] = []
        for person in reader.cards.contacts():
            one = reader.assess(person)
            if isinstance(one, str) or one.action is None:
                omitted[one if isinstance(one, str) else one.omitted_as] += 1
            else:
                found.append((person, one))
        found.sort(key=lambda pair: (-pair[1].score, pair[1].silent_days, pair[0].name))
        return Due(
            as_of=zones.iso(desk.at),
            total=len(found),
            results=tuple(reader.shown(*pair) for pair in found[:limit]),
            omitted=dict(omitted),
        )


class _Talk(NamedTuple):
    """What is known of a contact whatever the time is."""

    latest: list[tuple[Row, bool]]
    open: Obligations
    stage: Stage | None


class _Reader:
    def __init__(self, desk: Desk, cards: contacts.Desk, end_of_day: int, *, is_past: bool) -> None:
        self.cards, self._desk, self._end_of_day = cards, desk, end_of_day
        self._scope = Scope(until=end_of_day + 1 if is_past else None)
        self._stage_field = next((f for f in cards.schema.fields.values() if f.ordered), None)
        self._requests: dict[int, list[RequestRow]] = {}
        for one in desk.requests():
            if one.at <= desk.at and (person := desk.addressees.person(one.to)):
                self._requests.setdefault(person.id, []).append(one)

    def assess(self, person: PersonEntry) -> Assessment | str:
        """Or why they need no look."""
        desk, cards = self._desk, self.cards
        verdicts = [(r.verdict, at) for at, r in cards.decisions.verdicts(person) if at <= desk.at]
        oldest = desk.at - due.DORMANT_DAYS * DAY
        is_followed = bool(verdicts) and verdicts[-1][0] == "follow"
        if not is_followed and 0 < _last_at(person) < oldest:
            return "dormant"
        basis = cards.task, cards.basis(person), desk.zone, self._scope.until
        talk = cards.derived.kept.about(cards.db, person, "due", basis, lambda: self._talk(person))
        if isinstance(talk, str):
            return talk
        sent = (trail.standing(one, desk.at) for one in self._requests.get(person.id, ()))
        case = Situation(
            now=desk.at,
            end_of_day=self._end_of_day,
            talk=talk.latest,
            open=talk.open,
            verdict=verdicts[-1] if verdicts else None,
            answered_at=max(
                (s.sent.at for s in sent if s.sent and s.state != "printed"), default=None
            ),
            stage=talk.stage,
        )
        return due.assess(case)

    def _talk(self, person: PersonEntry) -> _Talk | str:
        cards = self.cards
        rows: list[Row] = []
        ours: set[int] = set()
        for chat in (one for one in person.chats if not one.with_assistant):
            theirs, mine = contacts.sides(chat)
            latest = islice(messages.newest_first(cards.db, chat.id, self._scope), _LATEST)
            rows += (row for row in latest if row.sender_id in theirs or row.sender_id in mine)
            ours |= mine
        rows = sorted(rows, key=lambda row: (row.at, row.seq))[-_LATEST:]
        talk = [(row, row.sender_id in ours) for row in rows if row.kind != "notice"]
        if not talk:
            return "no_messages"
        if all(row.written is None for row in rows):
            return "no_times"
        found = owed.in_talk(cards.db, cards.derived, rows, ours, self._desk.zone)
        return _Talk(talk, found, self._stage(person))

    def _stage(self, person: PersonEntry) -> Stage | None:
        field, desk = self._stage_field, self.cards
        if field is None:
            return None
        decided = desk.decisions.on_field(person, desk.schema.name, field.name)
        belief = None if decided else desk.beliefs(person).get(field.name)
        value = decided[1].value if decided else belief.value if belief else None
        if not isinstance(value, str) or value not in field.options:
            return None
        support = belief.support[-1:] if belief else []
        rows = messages.by_id(desk.db, (one.message_id or 0 for one in support))
        text = f"{field.label}: {values.display(field, value)}"
        cited = [Item(row, support[0].quote, None) for row in rows]
        return Stage(text, list(field.options).index(value), len(field.options), cited)

    def shown(self, person: PersonEntry, one: Assessment) -> DueContact:
        assert one.action is not None
        requests = [r for r in self._requests.get(person.id, ()) if r.at >= _last_at(person)]
        reasons = sorted(one.reasons, key=lambda reason: -reason.points)[:_MOST_REASONS]
        return DueContact(
            person=self._desk.veil(person.name),
            person_id=ids.public("person", person.id),
            action=one.action,
            score=one.score,
            silent_days=one.silent_days,
            reasons=tuple(map(self._reason, reasons)),
            proposed_verdict=ProposedVerdict(
                verdict=one.verdict,
                reasons=tuple(reason.text for reason in one.grounds),
                evidence=self._evidence(item for reason in one.grounds for item in reason.cited),
            ),
            verdict=next(reversed(cards.verdicts(self.cards, person)), None),
            request_id=requests[-1].id if requests else None,
            request_state=trail.standing(requests[-1], self._desk.at).state if requests else None,
        )

    def _reason(self, one: Reason) -> DueReason:
        return DueReason(
            kind=one.kind,
            text=one.text,
            points=round(one.points),
            due_at=zones.iso(one.due_at) if one.due_at else None,
            evidence=self._evidence(one.cited),
        )

    def _evidence(self, items: Iterable[Item]) -> tuple[Evidence, ...]:
        views = self.cards.views
        by_row = {one.row.id: one for one in items}.values()
        return tuple(views.evidence(one.row, cards.QUOTE_CHARS, [one.quote]) for one in by_row)


def _last_at(person: PersonEntry) -> int:
    return max((s.row.last_at or 0 for chat in person.chats for s in chat.senders), default=0)
