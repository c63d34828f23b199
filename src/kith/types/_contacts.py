"""What is known of contacts, and how far it can be trusted."""

from dataclasses import dataclass
from typing import Any, Literal

from kith.types._messages import TRUST_NOTICE, Evidence, Kind

Origin = Literal["rule", "model", "agent", "user"]
#: Said in so many words, confirmed by a yes to our question, inferred, or set by a decision.
Basis = Literal["stated", "confirmed", "inferred", "set"]
ContactState = Literal["never_read", "reading_failed", "empty", "no_words", "no_facts", "has_facts"]
Judgement = Literal["follow", "later", "no"]


@dataclass(frozen=True, kw_only=True)
class Reliability:
    """Why to believe a value."""

    level: Literal["high", "medium", "low"]
    basis: Basis
    source: Literal["typed", "screen", "transcribed", "document", "decision"]
    #: When it was last said or set, and how long ago. None where the chat has no times.
    said_at: str | None
    age_days: int | None
    times_said: int
    #: They have also said something else.
    contradicted: bool
    #: All of the above, in a line.
    why: str


@dataclass(frozen=True, kw_only=True)
class Citation:
    """Words of a document, such as a hand-over pack. Kith has not seen the message itself."""

    document: str
    timestamp: str | None
    quote: str


@dataclass(frozen=True, kw_only=True)
class OtherValue:
    """A value that was said, and is not the one that is believed."""

    value: Any
    display: str
    origin: Origin
    evidence: tuple[Evidence, ...]
    documents: tuple[Citation, ...]
    status: Literal["replaced", "retracted", "lapsed", "overruled"]


@dataclass(frozen=True, kw_only=True)
class Fact:
    value: Any
    #: The value as one would write it: 15万–20万.
    display: str
    label: str
    origin: Origin
    reliability: Reliability
    #: Their words, the latest first. Empty for a value that was set, or that was handed over.
    evidence: tuple[Evidence, ...]
    #: Our questions, where their words answer one.
    in_answer_to: tuple[Evidence, ...]
    documents: tuple[Citation, ...]
    #: Earlier values, oldest first.
    history: tuple[OtherValue, ...]
    #: Later statements that did not replace it: after a decision, or only inferred.
    contrary: tuple[OtherValue, ...]
    #: How many pieces of evidence and of history were left out.
    omitted: int


@dataclass(frozen=True, kw_only=True)
class Withdrawn:
    """A field that had a value, and has none now."""

    label: str
    by: Literal["them", "user", "agent", "time"]
    at: str | None
    evidence: tuple[Evidence, ...]
    history: tuple[OtherValue, ...]
    contrary: tuple[OtherValue, ...]


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """Whether someone is worth following up."""

    verdict: Judgement
    reasons: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    author: str
    decided_at: str


@dataclass(frozen=True, kw_only=True)
class Verdicts:
    person: str
    person_id: str
    #: Oldest first. The last one holds.
    verdicts: tuple[Verdict, ...]
    trust_notice: str = TRUST_NOTICE


@dataclass(frozen=True, kw_only=True)
class Card:
    person: str
    person_id: str
    schema_name: str
    state: ContactState
    facts: dict[str, Fact]
    withdrawn: dict[str, Withdrawn]
    #: The fields that have no value.
    unknown: tuple[str, ...]
    verdict: Verdict | None
    their_messages: int
    last_message_at: str | None
    trust_notice: str = TRUST_NOTICE


@dataclass(frozen=True, kw_only=True)
class CardList:
    """The first few of `total`."""

    total: int
    cards: tuple[Card, ...]
    trust_notice: str = TRUST_NOTICE


@dataclass(frozen=True, kw_only=True)
class BriefFact:
    """A fact with its latest quote."""

    value: Any
    display: str
    origin: Origin
    reliability: str
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, kw_only=True)
class FieldInfo:
    name: str
    label: str
    type: str
    description: str
    values: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class SchemaInfo:
    name: str
    description: str
    fields: tuple[FieldInfo, ...]


@dataclass(frozen=True, kw_only=True)
class Funnel:
    """Counts from one state of the store. Each of the four is a part of the one before."""

    taken_at: str
    schema_name: str
    filter: str
    contacts: int
    with_messages: int
    with_own_words: int
    with_a_fact: int
    by_field: dict[str, int]
    by_state: dict[str, int]
    by_verdict: dict[str, int]
    #: Contacts whose only facts were set or handed over, and who are not in `with_a_fact`.
    known_without_words: int
    #: Pairs of contacts who may be one person. `kith people suggest` lists them.
    possible_duplicates: int


@dataclass(frozen=True, kw_only=True)
class LiveMessage:
    """A message that the caller has just read or sent."""

    text: str
    is_me: bool = False
    #: ISO 8601. Without an offset, it is in the configured time zone.
    timestamp: str | None = None
    #: The platform's id for it, by which a second delivery is known.
    external_id: str | None = None
    kind: Kind = "text"


@dataclass(frozen=True, kw_only=True)
class Added:
    #: None if nothing was stored, since it was erased or is past the retention period.
    message_id: str | None
    conversation_id: str | None
    person: str
    person_id: str | None
    #: It was there already.
    duplicate: bool


@dataclass(frozen=True, kw_only=True)
class ContextLine:
    #: None for a message that the caller gave, and that is not stored.
    id: str | None
    is_me: bool
    sender: str
    timestamp: str | None
    text: str
    truncated: bool


@dataclass(frozen=True, kw_only=True)
class Summary:
    #: At most 900 characters.
    text: str
    origin: Origin
    #: The messages that an extractive summary quotes.
    message_ids: tuple[str, ...]
    #: Why it is not the summary that was asked for, or not up to date.
    problem: str | None


@dataclass(frozen=True, kw_only=True)
class Quotable:
    """All that a draft for a silent contact may quote."""

    their_last: Evidence | None
    our_last: Evidence | None


@dataclass(frozen=True, kw_only=True)
class ReplyContext:
    """What to know before replying. Each list is oldest first."""

    person: str
    person_id: str
    #: Messages before `messages`, cut short.
    compressed: tuple[ContextLine, ...]
    messages: tuple[ContextLine, ...]
    summary: Summary
    facts: dict[str, BriefFact]
    notes: tuple[Evidence, ...]
    quotable: Quotable
    #: How many `messages` are too old to be here, and how many of the latest were `media`.
    omitted: dict[str, int]
    #: All of it as text for a prompt.
    prompt: str
    trust_notice: str = TRUST_NOTICE


@dataclass(frozen=True, kw_only=True)
class OpenQuestions:
    #: What they have said since we last wrote.
    theirs: tuple[Evidence, ...]
    #: What we asked since they last wrote.
    ours: tuple[Evidence, ...]
    #: The fields that they have not settled.
    unknown: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Handover:
    """What a colleague needs to take a contact over. `kith import` reads its JSON."""

    kith_handover: int
    made_at: str
    made_by: str
    person: str
    platform: str
    #: Their id on that platform, where it gave one.
    account_id: str | None
    card: Card
    summary: Summary
    verdicts: tuple[Verdict, ...]
    open_questions: OpenQuestions
    notes: tuple[Evidence, ...]
    #: The last of the talk.
    quotes: tuple[Evidence, ...]
    markdown: str
    trust_notice: str = TRUST_NOTICE
