"""One state of the ledger under one schema, and the claims that it holds about each person."""

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import msgspec
from msgspec import Struct

from kith.claims.claim import Claim
from kith.claims.gate import Gate
from kith.contacts import decisions, merging, packs
from kith.contacts.checks import AFFIRMING, ContactChecks
from kith.contacts.merging import Belief
from kith.contacts.prices import Prices
from kith.contacts.reading import dialogue
from kith.contacts.reading.parsing import Parser
from kith.contacts.schema import Schema
from kith.ledger.derived import Derived, Reader
from kith.ledger.directory import NOTES, ConversationEntry, Directory, PersonEntry
from kith.ledger.views import Views
from kith.store import answers, captures, job_log, messages
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.text.stamps import DAY

# How far back a period is read from, for the question that it answers and the price it repeats.
_LEAD_IN = 90 * DAY


class _Read(Struct, array_like=True):
    claims: list[Claim]
    refusals: dict[str, int]


_decode = msgspec.msgpack.Decoder(_Read).decode


def quotes_in(segment: bytes) -> Iterator[tuple[int, str]]:
    """The message and the quote of each claim."""
    return ((one.message_id, one.quote) for one in _decode(segment).claims if one.message_id)


@dataclass(frozen=True)
class Desk:
    db: Transaction
    directory: Directory
    derived: Derived
    views: Views
    schema: Schema
    now: int

    @property
    def task(self) -> str:
        """What answers and segments for this schema are filed under."""
        return f"facts {self.schema.name}"

    @cached_property
    def parser(self) -> Parser:
        return Parser(self.schema)

    @cached_property
    def decisions(self) -> decisions.Decisions:
        return self.derived.remembered(
            "decisions", lambda: decisions.Decisions(self.db, self.directory)
        )

    @cached_property
    def model_failures(self) -> dict[int, str]:
        return job_log.last_failures(self.db, self.task)

    @cached_property
    def capture_outcomes(self) -> dict[int, str]:
        return captures.last_outcomes(self.db)

    def contacts(self, *, with_groups: bool = False) -> list[PersonEntry]:
        """Those with whom the user has a chat of two, or about whom they have written."""
        return [
            one
            for one in self.directory.people.values()
            if not one.is_me
            and (
                any(not chat.with_assistant for chat in one.direct_conversations)
                or self.decisions.concern(one)
                or (with_groups and any(chat.is_group for chat in one.conversations))
            )
        ]

    def basis(self, person: PersonEntry) -> object:
        """What their facts depend on, beside their conversations."""
        return self.schema.version, self._answers, self.decisions.on_fields(person)

    def beliefs(self, person: PersonEntry) -> dict[str, Belief]:
        last_said_at = max((sender.row.last_at or 0 for sender in person.senders), default=0)
        return merging.merge(self.schema, self.claims(person), last_said_at)

    def claims(self, person: PersonEntry) -> list[Claim]:
        found = list(self._admitted(person))
        if any(one.document_id for one in found):
            standing = packs.standing(self.db, person)
            found = [one for one in found if not one.document_id or one.document_id in standing]
        return self._without_our_prices(person, found)

    def _without_our_prices(self, person: PersonEntry, claims: list[Claim]) -> list[Claim]:
        """The gate saw the last months of one chat. We may have named the sum before that."""
        began = min((s.row.first_at or 0 for c in person.chats for s in c.senders), default=0)
        sums = [
            one
            for one in claims
            if one.message_id and one.stance in AFFIRMING
            if self.schema.fields[one.field].type == "money"
            if one.at - began > _LEAD_IN or len(person.chats) > 1
        ]
        if not sums:
            return claims
        talk = (messages.in_order(self.db, [chat.id], Scope()) for chat in person.chats)
        ours = {key for chat in person.chats for key in sides(chat)[1]}
        prices = Prices(self.parser, heapq.merge(*talk, key=lambda row: (row.at, row.seq)), ours)
        rows = {row.id: row for row in messages.by_id(self.db, (c.message_id or 0 for c in sums))}
        echoes = [
            one
            for one in sums
            if prices.is_ours(self.schema.fields[one.field], one.value, rows[one.message_id or 0])
        ]
        return [one for one in claims if one not in echoes]

    def _admitted(self, person: PersonEntry) -> Iterator[Claim]:
        theirs = {sender.row.id for sender in person.senders}
        spoken_in = [one for one in person.conversations if _is_read(one)]
        for conversation in spoken_in:
            found = self._by_sender(conversation)
            for sender_id in sorted(theirs & found.keys()):
                yield from found[sender_id]
            if not conversation.is_group:
                yield from found.get(None, ())
        if self._answers[0]:
            yield from self._answered(spoken_in, theirs)

    def refusals(self, people: list[PersonEntry]) -> Counter[str]:
        """What the gate refused of the rules' proposals, in the chats with them."""
        chats = (one for person in people for one in person.chats if _is_read(one))
        return sum(
            (Counter(read.refusals) for one in chats for read in self._reads(one)), Counter()
        )

    @cached_property
    def _answers(self) -> tuple[int, int | None]:
        return answers.tally(self.db, self.task)

    @cached_property
    def _groups(self) -> dict[int, dict[int | None, list[Claim]]]:
        return {}

    def _by_sender(self, conversation: ConversationEntry) -> dict[int | None, list[Claim]]:
        found = self._groups.get(conversation.id)
        if found is None:
            found = {}
            for read in self._reads(conversation):
                for claim in read.claims:
                    found.setdefault(claim.sender_id, []).append(claim)
            if conversation.is_group:  # Each of its members asks for it.
                self._groups[conversation.id] = found
        return found

    def _reads(self, conversation: ConversationEntry) -> Iterator[_Read]:
        version = f"{dialogue.VERSION} {self.schema.version} {conversation.is_group}"
        read = partial(_read, self.parser, conversation)
        reader = Reader(self.task, version, read, 0 if conversation.is_group else _LEAD_IN)
        return map(_decode, self.derived.segments(self.db, conversation, reader))

    def _answered(self, spoken_in: list[ConversationEntry], theirs: set[int]) -> Iterator[Claim]:
        stored = answers.claims_in(self.db, (one.id for one in spoken_in), self.task)
        rows = {row.id: row for row in messages.by_id(self.db, (c.message_id for _, c in stored))}
        checks = ContactChecks(self.parser, theirs, ())
        seen = set()
        for origin, one in stored:
            row = rows[one.message_id]
            # Windows overlap; and who is me, or the schema, may have changed since.
            key = row.id, one.field, str(one.value)
            if key not in seen and checks.may_speak(row) and checks.fits(one.field, one.value):
                seen.add(key)
                claim = Claim(one.field, one.value, one.stance, one.basis, origin, one.quote)
                yield claim.citing(row, one.question_id)


def sides(conversation: ConversationEntry) -> tuple[set[int], set[int]]:
    """The sender rows that are theirs, and those that are ours."""
    everyone = conversation.senders
    return (
        {one.row.id for one in everyone if one.person and not one.is_me},
        {one.row.id for one in everyone if one.is_me},
    )


def _is_read(conversation: ConversationEntry) -> bool:
    return not conversation.with_assistant and conversation.platform != NOTES


def _read(
    parser: Parser, conversation: ConversationEntry, lead_in: list[Row], rows: list[Row]
) -> bytes:
    schema, (theirs, ours) = parser.schema, sides(conversation)
    talk = lead_in + rows if rows else []
    if conversation.is_group:
        proposals = dialogue.read_in_company(parser, (r for r in rows if r.sender_id in theirs))
    else:
        proposals = dialogue.read(parser, talk, ours)
    earlier = {row.id for row in lead_in}
    gate = Gate(ContactChecks(parser, theirs, ours, talk), {row.id: row for row in talk})
    claims = gate.admit((one for one in proposals if one.message_id not in earlier), "rule")
    for row in rows:
        if row.parts and row.kind == "notice":
            claims += packs.claims_in(row, schema, gate)
    return msgspec.msgpack.encode(_Read(claims, dict(gate.refusals)))
