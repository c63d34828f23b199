"""`kith.contacts`: what is known of each contact, and what to do about them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import IO, Literal

import msgspec

from kith.api import _live, _outside
from kith.api._arguments import checked_text
from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.api.jobs import Jobs
from kith.api.messages import find_message
from kith.contacts import (
    cards,
    context,
    decisions,
    filters,
    funnel,
    handover,
    schema_files,
    tables,
    values,
)
from kith.contacts.desk import Desk
from kith.errors import InvalidArgumentError, NotFoundError
from kith.ledger import ids, lookup, scopes
from kith.ledger.directory import PersonEntry
from kith.store import messages
from kith.store.accounts import ME
from kith.text import wordlists
from kith.text.names import has_part, name_key
from kith.types import (
    Card,
    FieldInfo,
    Funnel,
    Handover,
    Judgement,
    LiveMessage,
    ReplyContext,
    SchemaInfo,
    Verdicts,
)

_MOST_SEEN = 200
_MOST_REASONS = 20
_REASON_CHARS = 1_000
_Destination = str | os.PathLike[str]


class Contacts:
    """`schema` is a schema's name or path. Without it, the configured one is used."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def card(self, person: str, *, schema: str | None = None) -> Card:
        with self._reading(schema) as (now, desk):
            return cards.card(desk, _contact(now, person))

    def cards(
        self,
        *,
        schema: str | None = None,
        where: Iterable[str] = (),
        reliability: str | None = None,
        name: str | None = None,
        platform: str | None = None,
        since: date | str | None = None,
        with_groups: bool = False,
        sort: str | None = None,
    ) -> list[Card]:
        """Those that meet every condition of `where`, such as `city=杭州` and `budget>20万`."""
        with self._reading(schema) as (now, desk):
            chosen = _chosen(now, desk, where, reliability, name, platform, since, with_groups)
            return filters.ordered(desk.schema, list(chosen.values()), sort)

    def write_table(
        self,
        cards: Sequence[Card],
        destination: _Destination | IO[bytes],
        *,
        schema: str | None = None,
        format: Literal["csv", "xlsx"] | None = None,
        overwrite: bool = False,
    ) -> str | None:
        """Writes cards as a spreadsheet, by default of the kind that its name ends in."""
        table = tables.rows(self._home.schema(schema), cards)
        kind = _outside.kind_of(destination, format, ("csv", "xlsx"))
        write = tables.write_csv if kind == "csv" else tables.write_xlsx
        return _outside.write(self._home, destination, lambda out: write(table, out), overwrite)

    def set(self, person: str, field: str, value: str, *, schema: str | None = None) -> Card:
        """Sets a field, given as it would be typed. It holds until it is lifted."""
        return self._decide(person, field, "set", value, schema)

    def unset(self, person: str, field: str, *, schema: str | None = None) -> Card:
        """Empties a field, whatever they said or say. It holds until it is lifted."""
        return self._decide(person, field, "clear", "", schema)

    def lift(self, person: str, field: str, *, schema: str | None = None) -> Card:
        """Lets their own words decide the field again."""
        return self._decide(person, field, "lift", "", schema)

    def context(
        self, person: str, *, seen: Sequence[LiveMessage] = (), schema: str | None = None
    ) -> ReplyContext:
        """`seen` is what the caller has just read, oldest first. It is not stored."""
        if len(seen) > _MOST_SEEN:
            raise InvalidArgumentError(f"give at most {_MOST_SEEN} messages that were just read")
        timed = [(one, _live.instant(self._home, one.timestamp)) for one in seen]
        with self._home.reading() as now:
            key = ids.public("person", _contact(now, person).id)
        Jobs(self._home)._try_summary(key)
        with self._reading(schema) as (now, desk):
            return context.assemble(desk, _contact(now, key), timed)

    def verdicts(self, person: str) -> Verdicts:
        with self._reading(None) as (now, desk):
            found = _contact(now, person)
            return Verdicts(
                person=now.views.veil(found.name),
                person_id=ids.public("person", found.id),
                verdicts=tuple(cards.verdicts(desk, found)),
            )

    def judge(
        self,
        person: str,
        verdict: str,
        *,
        reasons: Iterable[str] = (),
        evidence: Iterable[str] = (),
        author: str | None = None,
    ) -> Verdicts:
        """Records a verdict: follow, later or no. `evidence` are the ids of messages."""
        given = tuple(checked_text(one, "reason", _REASON_CHARS) for one in _listed(reasons))
        cited = _listed(evidence)
        if max(len(given), len(cited)) > _MOST_REASONS:
            raise InvalidArgumentError(
                f"give at most {_MOST_REASONS} reasons, and as many messages"
            )
        with self._home.reading() as now:
            found = _contact(now, person)
            theirs = scopes.narrowed(now.directory, person=found)
            rows = [find_message(now, one) for one in cited]
            if stray := next((r for r in rows if not theirs.allows(r.sender_id, r.at)), None):
                raise InvalidArgumentError(
                    f"{ids.public('msg', stray.id)} is not of your talk with {found.name}"
                )
            decision = decisions.VerdictDecision(
                verdict=_judgement(verdict),
                reasons=given,
                message_ids=tuple(sorted({row.id for row in rows})),
                author=self._author(now, author),
            )
        return self.verdicts(self._record(found, decision))

    def funnel(
        self,
        *,
        schema: str | None = None,
        where: Iterable[str] = (),
        platform: str | None = None,
        since: date | str | None = None,
        with_groups: bool = False,
    ) -> Funnel:
        where = _listed(where)
        terms = [
            "contacts and members of groups" if with_groups else "contacts",
            *[f"on {platform}"] * bool(platform),
            *[f"in touch since {since}"] * bool(since),
            *(f"with {condition}" for condition in where),
        ]
        with self._reading(schema) as (now, desk):
            chosen = _chosen(now, desk, where, None, None, platform, since, with_groups)
            return funnel.of(desk, chosen, ", ".join(terms) if terms[1:] else f"all {terms[0]}")

    def handover(
        self, person: str, *, schema: str | None = None, author: str | None = None
    ) -> Handover:
        with self._reading(schema) as (now, desk):
            return handover.pack(
                desk, _contact(now, person), self._author(now, author, of_home=True)
            )

    def received(self, person: str, *, schema: str | None = None) -> Handover:
        """The last hand-over pack about them that was imported here."""
        with self._reading(schema) as (now, desk):
            found = _contact(now, person)
            if now.masked:
                raise InvalidArgumentError("a received pack cannot be masked; ask for the card")
            if pack := handover.received(desk, found):
                return pack
            raise NotFoundError(f"no hand-over pack about {found.name} has been imported")

    def write_handover(
        self, pack: Handover, destination: _Destination, *, overwrite: bool = False
    ) -> str | None:
        """As Markdown or JSON, by the end of its name."""
        as_json = _outside.kind_of(destination, None, ("md", "json")) == "json"
        content = (
            msgspec.json.format(msgspec.json.encode(pack)) if as_json else pack.markdown.encode()
        )
        return _outside.write(self._home, destination, lambda out: out.write(content), overwrite)

    def schemas(self) -> list[SchemaInfo]:
        """The shipped ones, and those in the home's folder `schemas`."""
        paths = schema_files.available(self._home.path).values()
        return [self.describe(str(path)) for path in paths]

    def describe(self, schema: str | None = None) -> SchemaInfo:
        found = self._home.schema(schema)
        fields = (
            FieldInfo(
                name=one.name,
                label=one.label,
                type=one.type,
                description=one.description,
                values=tuple(one.options),
            )
            for one in found.fields.values()
        )
        return SchemaInfo(name=found.name, description=found.description, fields=tuple(fields))

    @contextmanager
    def _reading(self, schema: str | None) -> Iterator[tuple[Snapshot, Desk]]:
        chosen = self._home.schema(schema)
        with self._home.reading() as now:
            yield now, now.desk(chosen, self._home.now())

    def _decide(
        self,
        person: str,
        name: str,
        action: Literal["set", "clear", "lift"],
        text: str,
        schema: str | None,
    ) -> Card:
        with self._reading(schema) as (now, desk):
            found, field = _contact(now, person), desk.schema.field(name)
            standing = desk.decisions.on_field(found, desk.schema.name, field.name)
            if action == "lift" and not standing:
                raise NotFoundError(f"{field.name} of {found.name} is neither set nor cleared")
            if self._home.is_for_agent and standing and standing[1].origin == "user":
                raise InvalidArgumentError(
                    f"the user has decided {field.name}; only they can change it"
                )
            decision = decisions.FactDecision(
                schema=desk.schema.name,
                field=field.name,
                action=action,
                value=values.typed(desk.schema, field, text) if action == "set" else None,
                origin="agent" if self._home.is_for_agent else "user",
                last_message_id=messages.last_id(now.db),
            )
        return self.card(self._record(found, decision), schema=schema)

    def _record(
        self, person: PersonEntry, decision: decisions.FactDecision | decisions.VerdictDecision
    ) -> str:
        key = ids.public("person", person.id)
        with self._home.writing(changes_my_words=False) as now:
            decisions.record(now.db, self._home.now(), lookup.person(now.directory, key), decision)
        return key

    def _author(self, now: Snapshot, given: str | None, *, of_home: bool = False) -> str:
        me = now.directory.people.get(ME)
        name = checked_text(given, "author", 80) if given is not None else None
        if self._home.is_for_agent and not of_home:
            return f"agent ({name})" if name else "agent"
        return name or now.views.veil(now.settings.name or (me.name if me else "me"))


def _contact(now: Snapshot, name: str) -> PersonEntry:
    person = lookup.person(now.directory, name)
    if person.is_me:
        raise InvalidArgumentError(f"{person.name} is you, and no contact")
    return person


def _chosen(
    now: Snapshot,
    desk: Desk,
    where: Iterable[str],
    reliability: str | None,
    name: str | None,
    platform: str | None,
    since: date | str | None,
    with_groups: bool,
) -> dict[PersonEntry, Card]:
    tests = filters.tests(desk.schema, _listed(where), reliability)
    scope = now.scope(platform=platform, since=since)

    def is_in_scope(person: PersonEntry) -> bool:
        senders = [*person.senders, *(sender for chat in person.chats for sender in chat.senders)]
        return any(scope.allows(one.row.id, one.row.last_at or 0) for one in senders)

    everyone = desk.contacts(with_groups=with_groups)
    people = (one for one in everyone if has_part(one.names, name) and is_in_scope(one))
    found = ((person, cards.card(desk, person)) for person in people)
    return {person: card for person, card in found if all(test(card) for test in tests)}


def _listed(texts: Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _judgement(typed: str) -> Judgement:
    spellings = wordlists.beside(__file__)
    verdicts: tuple[Judgement, ...] = ("follow", "later", "no")
    for verdict in verdicts:
        if name_key(typed).replace("_", " ").replace("-", " ") in spellings[verdict]:
            return verdict
    raise InvalidArgumentError(f"the verdict '{typed}' is none of follow, later and no")
