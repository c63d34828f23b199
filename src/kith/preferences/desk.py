"""One state of the ledger, and the observations of the user that it holds."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial

import msgspec
from msgspec import structs

from kith.claims.claim import Claim, Proposal
from kith.ledger import live
from kith.ledger.derived import Derived, Reader
from kith.ledger.directory import NOTES, ConversationEntry, Directory
from kith.preferences import checks, conduct, decisions, habits, scoring, signatures
from kith.preferences.observation import Observation, observed
from kith.preferences.reading import statements
from kith.store import answers, messages
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.text.stamps import DAY

TASK = "preferences"
#: Raise it with any change to the producers or their word lists, so that chats are read again.
_VERSION = "2"
# How far back a period is read from, for the corrections and turns that lead up to it.
_LEAD_IN = 30 * DAY

_decode = msgspec.msgpack.Decoder(list[Observation]).decode


def quotes_in(segment: bytes) -> Iterator[tuple[int, str]]:
    """The message and the quote of each claim."""
    return ((one.message_id, one.quote) for one in _decode(segment))


class _OutOfTimeError(Exception):
    pass


@dataclass
class Desk:
    db: Transaction
    directory: Directory
    derived: Derived
    #: By `time.monotonic`. A caller who cannot wait leaves the rest of a new import for later.
    deadline: float | None = None
    is_cut_short: bool = field(default=False, init=False)
    _has_read: bool = field(default=False, init=False)

    @cached_property
    def decisions(self) -> decisions.Decisions:
        return decisions.load(self.db)

    @cached_property
    def chats(self) -> list[ConversationEntry]:
        """Those in which the user wrote: with an assistant first, and the latest first."""
        last_at = {
            one: max(times)
            for one in self.directory.conversations.values()
            if one.platform != NOTES
            and (times := [s.row.last_at or 0 for s in one.senders if s.is_me and s.row.texts])
        }
        return sorted(last_at, key=lambda one: (not one.with_assistant, -last_at[one]))

    def beliefs(self, now: int, *, until: int | None = None) -> list[scoring.Belief]:
        return scoring.beliefs(self.observations(until), self.decisions, now)

    def observations(self, until: int | None = None) -> list[Observation]:
        found = [*self._of_messages, *habits.observations(self.db, self.directory, until)]
        return [one for one in found if until is None or one.at <= until]

    @cached_property
    def _of_messages(self) -> list[Observation]:
        found = list(self._answered())
        for chat in self.chats:
            version = f"{_VERSION} {chat.with_assistant} {chat.platform}"
            read = partial(self._read_in_time, chat)
            reader = Reader(TASK, version, read, _LEAD_IN * chat.with_assistant)
            try:
                for content in self.derived.segments(self.db, chat, reader):
                    found += _decode(content)
            except _OutOfTimeError:
                self.is_cut_short = True
                break
        return found

    def _read_in_time(self, chat: ConversationEntry, lead_in: list[Row], rows: list[Row]) -> bytes:
        """Only new reading is put off, and never the first, so each call gets further."""
        if self._has_read and self.deadline is not None and time.monotonic() > self.deadline:
            raise _OutOfTimeError
        self._has_read = True
        return _read(chat, lead_in, rows)

    def _answered(self) -> Iterator[Observation]:
        if not answers.any_for(self.db, TASK):
            return
        chats = {one.id: one for one in self.chats if one.with_assistant}
        stored = answers.claims_in(self.db, chats, TASK)
        rows = {row.id: row for row in messages.by_id(self.db, (c.message_id for _, c in stored))}
        for origin, one in stored:
            row = rows[one.message_id]
            chat = chats[row.conversation_id]
            if row.sender_id in mine(chat):  # Who is me may have changed since.
                claim = Claim(one.field, one.value, one.stance, one.basis, origin, one.quote)
                yield _observed_in(chat, claim.citing(row, None))


def mine(chat: ConversationEntry) -> set[int]:
    return {one.row.id for one in chat.senders if one.is_me}


def _observed_in(chat: ConversationEntry, claim: Claim) -> Observation:
    """Whoever read it, there is only an agent's word for a turn that the agent passed on."""
    is_relayed = chat.platform == live.RELAYED
    return observed(structs.replace(claim, origin="agent") if is_relayed else claim)


def _read(chat: ConversationEntry, lead_in: list[Row], rows: list[Row]) -> bytes:
    me = mine(chat)
    own = [row for row in rows if row.sender_id in me and row.kind == "text"]
    proposals: list[Proposal] = [
        one for row in own for one in statements.read(row, to_assistant=chat.with_assistant)
    ]
    if chat.with_assistant:
        talk, current = lead_in + rows, {row.id for row in own}
        shown = (*conduct.corrections(talk, me), *conduct.length_ratio(talk, me))
        proposals += (one for one in shown if one.message_id in current)
    elif chat.platform == "email":
        own = list(map(signatures.as_sent, own))
        proposals += (one for mail in own for one in signatures.read(mail))
    claims = checks.gate(own, me, with_assistant=chat.with_assistant).admit(proposals, "rule")
    return msgspec.msgpack.encode([_observed_in(chat, claim) for claim in claims])
