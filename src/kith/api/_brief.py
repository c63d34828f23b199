"""Assembles what is known of one person, within a budget."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import msgspec

from kith import config
from kith.api import _insight_talks
from kith.api._arguments import checked_query
from kith.api._snapshot import Snapshot
from kith.contacts import cards, talk
from kith.contacts.desk import Desk
from kith.errors import InvalidArgumentError
from kith.ledger import ids, scopes, views
from kith.ledger.directory import PersonEntry
from kith.recall import latest, ranking
from kith.store import group_folders
from kith.store.rows import Row
from kith.text.stamps import DAY
from kith.types import Acquaintance, Brief, BriefFact, Card, Evidence

_QUOTE_CHARS = 300
_SHORTEST_QUOTE_CHARS = 80
_LAST_WORDS = 3
_ABOUT = 10
_MOST_NAMES = 6
_MOST_NOTES = 1_000


@dataclass(frozen=True, slots=True)
class _Section:
    #: What matters most comes first.
    rows: list[Row]
    chronological: bool = True
    focus: tuple[str, ...] = ()
    #: One for each row, where it is not the start of the message that is quoted.
    quoted: tuple[Evidence, ...] = ()

    def evidence(self, now: Snapshot, turn: int, limit: int) -> Evidence:
        if not self.quoted:
            return now.views.evidence(self.rows[turn], limit, self.focus)
        whole = self.quoted[turn]
        is_cut = len(whole.quote) > limit
        return replace(whole, quote=whole.quote[:limit], truncated=whole.truncated or is_cut)


def assemble(
    now: Snapshot, desk: Desk, person: PersonEntry, about: str | None, budget: int
) -> Brief:
    if budget < 1:
        raise InvalidArgumentError("the budget must be a positive number of characters")
    direct = [sender for chat in person.chats for sender in chat.senders]
    requests, promises = (
        _Section([row for row, _ in owed], quoted=tuple(one for _, one in owed))
        for owed in _insight_talks.owed_to(now, person, desk.now)
    )
    sections = {
        "about": _about(now, person, about, desk.now) if about else _Section([]),
        "awaiting_my_answer": _Section(latest.awaiting_my_answer(now.db, now.directory, person)),
        "my_promises": promises,
        "open_requests": requests,
        "their_last_words": _Section(latest.last_texts(now.db, person.senders, _LAST_WORDS)),
        "notes": _Section(talk.notes(desk, person, _MOST_NOTES)[::-1]),
        "my_last_words": _Section(
            latest.last_texts(now.db, [sender for sender in direct if sender.is_me], _LAST_WORDS)
        ),
        "first_words": _Section(latest.first_text(now.db, person.senders)),
    }
    heading = _heading(now, person)
    if not person.is_me:
        heading = _with_card(heading, cards.card(desk, person), budget)
    return _filled(now, _with_profiles(now, heading, person, budget), sections, budget)


def _with_profiles(now: Snapshot, heading: Brief, person: PersonEntry, budget: int) -> Brief:
    """They take up to half of the room that is left."""
    if not group_folders.latest_first(now.db):
        return heading
    from kith.api import _group_brief  # Slow to load, and many homes have no digests.

    found = _group_brief.profiles_of(now, person)
    sizes = accumulate(map(_size, found))
    room = (budget - _size(heading)) // 2
    kept = tuple(one for one, size in zip(found, sizes, strict=True) if size <= room)
    left_out = {"group_profiles": len(found) - len(kept)} if len(kept) < len(found) else {}
    return replace(heading, group_profiles=kept, omitted=heading.omitted | left_out)


def _with_card(heading: Brief, card: Card, budget: int) -> Brief:
    """Facts take up to two thirds of the room, and give up their quotes before their places."""
    room = (budget - _size(heading)) * 2 // 3
    quoted = {name: cards.in_brief(fact) for name, fact in card.facts.items()}
    facts: dict[str, BriefFact] = {}
    for name, fact in quoted.items():
        if (size := _size({name: replace(fact, evidence=())})) <= room:
            facts[name], room = replace(fact, evidence=()), room - size
    for name in facts:
        if (size := _size(quoted[name].evidence)) <= room:
            facts[name], room = quoted[name], room - size
    verdict = card.verdict if card.verdict and _size(card.verdict) <= room else None
    left_out = Counter(
        facts=len(quoted) - len(facts),
        fact_quotes=sum(facts[name] != quoted[name] for name in facts),
        verdict=verdict != card.verdict,
    )
    omitted = heading.omitted | {name: int(count) for name, count in (+left_out).items()}
    return replace(heading, facts=facts, verdict=verdict, omitted=omitted)


def _about(now: Snapshot, person: PersonEntry, about: str, at: int) -> _Section:
    # My question to them is searched too, since their answer may not repeat its words.
    scope = scopes.narrowed(now.directory, person=person)
    subject, zone = checked_query(about, "subject"), config.zone(now.settings.timezone)
    found = ranking.rank(now.db, now.directory, subject, scope, _ABOUT, zone=zone, now=at)
    theirs = [
        row
        for row, _ in found.ranked
        if row.id in found.on_the_subject
        and row.kind == "text"
        and now.directory.senders[row.sender_id].person is person
    ]
    return _Section(theirs, chronological=False, focus=tuple(found.focus))


def _heading(now: Snapshot, person: PersonEntry) -> Brief:
    direct = [sender for chat in person.chats for sender in chat.senders]
    mine = [sender for sender in direct if sender.is_me]
    in_groups = [sender for sender in person.senders if sender.conversation.is_group]
    first, last = views.written_span([*person.senders, *mine])
    veil = now.views.veil
    accounts = list(
        dict.fromkeys(
            f"{account.platform}:{veil(account.external_id or account.name)}"
            for account in person.accounts.values()
        )
    )
    surplus = {"other_names": len(person.names) - 1, "accounts": len(accounts)}
    return Brief(
        person=veil(person.name),
        person_id=ids.public("person", person.id),
        other_names=tuple(map(veil, person.names[1 : _MOST_NAMES + 1])),
        accounts=tuple(accounts[:_MOST_NAMES]),
        history=Acquaintance(
            first_message_at=views.timestamp(first),
            last_message_at=views.timestamp(last),
            days=0 if first is None or last is None else last // DAY - first // DAY + 1,
            their_messages=views.message_count(person.senders) - views.message_count(in_groups),
            my_messages=views.message_count(mine),
            their_messages_in_groups=views.message_count(in_groups),
            groups=len({sender.conversation for sender in in_groups}),
        ),
        facts={},
        verdict=None,
        group_profiles=(),
        notes=(),
        first_words=(),
        awaiting_my_answer=(),
        open_requests=(),
        my_promises=(),
        their_last_words=(),
        my_last_words=(),
        about=(),
        omitted={name: n - _MOST_NAMES for name, n in surplus.items() if n > _MOST_NAMES},
    )


def _filled(now: Snapshot, heading: Brief, sections: dict[str, _Section], budget: int) -> Brief:
    """Takes a line from each section in turn while there is room, and the first line always."""
    everything = {name: len(section.rows) for name, section in sections.items() if section.rows}
    room = budget - _size(replace(heading, omitted=heading.omitted | everything))
    chosen: dict[str, list[tuple[Row, Evidence]]] = {name: [] for name in sections}
    for turn in range(max(everything.values(), default=0)):
        for name, section in sections.items():
            if len(chosen[name]) != turn or turn >= len(section.rows):
                continue
            if name == "about" and turn >= _ABOUT:
                continue
            row = section.rows[turn]
            evidence = section.evidence(now, turn, _QUOTE_CHARS)
            if _size(evidence) > room:
                evidence = section.evidence(now, turn, _SHORTEST_QUOTE_CHARS)
            if _size(evidence) <= room or not any(chosen.values()):
                chosen[name].append((row, evidence))
                room -= _size(evidence)
    lists: dict[str, Any] = {}
    for name, lines in chosen.items():
        if sections[name].chronological:
            lines.sort(key=lambda line: (line[0].at, line[0].seq))
        lists[name] = tuple(evidence for _, evidence in lines)
    left_out = Counter(everything) - Counter({name: len(lines) for name, lines in chosen.items()})
    return replace(heading, omitted=heading.omitted | left_out, **lists)


def _size(value: object) -> int:
    """In characters of one-line JSON, with the separator that follows it in a list."""
    return len(msgspec.json.format(msgspec.json.encode(value), indent=0).decode()) + 2
