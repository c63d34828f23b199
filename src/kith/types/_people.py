"""People, conversations, and what is known of them."""

from dataclasses import dataclass
from typing import Literal

from kith.types._contacts import BriefFact, Verdict
from kith.types._groups import MemberProfile
from kith.types._insights import Obligation
from kith.types._messages import TRUST_NOTICE, Evidence


@dataclass(frozen=True, kw_only=True)
class Account:
    """An identity on one platform."""

    id: str
    platform: str
    external_id: str | None
    name: str
    #: The conversation that an account without an id of its own belongs to.
    conversation_id: str | None


@dataclass(frozen=True, kw_only=True)
class NameUse:
    """A name under which someone wrote."""

    name: str
    platform: str
    first_message_at: str | None
    last_message_at: str | None


@dataclass(frozen=True, kw_only=True)
class Person:
    id: str
    name: str
    is_me: bool
    private: bool
    other_names: tuple[str, ...]
    #: Oldest first.
    name_history: tuple[NameUse, ...]
    accounts: tuple[Account, ...]
    messages: int
    conversations: int
    last_message_at: str | None


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    """Two people who may be one. Only the user merges them."""

    person_ids: tuple[str, str]
    names: tuple[str, str]
    reason: Literal["phone", "email", "id", "name"]
    shared: str
    #: The same name, or nearly the same in one group, is only a hint.
    strength: Literal["strong", "hint"]
    #: Where one of them gave the number or address as their own.
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, kw_only=True)
class Conversation:
    id: str
    external_id: str | None
    title: str
    #: What PersonaMCP would call it: for WhatsApp, the name of its first file.
    first_title: str
    platform: str
    context: str
    is_group: bool
    private: bool
    participants: tuple[str, ...]
    messages: int
    first_message_at: str | None
    last_message_at: str | None


@dataclass(frozen=True, kw_only=True)
class PersonList:
    """The first few of `total`."""

    total: int
    people: tuple[Person, ...]
    trust_notice: str = TRUST_NOTICE


@dataclass(frozen=True, kw_only=True)
class ConversationList:
    """The first few of `total`."""

    total: int
    conversations: tuple[Conversation, ...]
    trust_notice: str = TRUST_NOTICE


@dataclass(frozen=True, kw_only=True)
class SemanticIndex:
    indexed: int
    total: int
    ready: bool


@dataclass(frozen=True, kw_only=True)
class Stats:
    messages: int
    conversations: int
    #: Everyone who has sent a message, but the user.
    people: int
    #: Texts that the user typed.
    user_messages: int
    platforms: dict[str, int]
    #: Runs of messages that the user answered, with the answer.
    interactions: int
    embeddings: int
    semantic_index: SemanticIndex
    #: Whether `analyze` has written the profile files.
    style_profile: bool
    first_message_at: str | None
    last_message_at: str | None


@dataclass(frozen=True, kw_only=True)
class Acquaintance:
    """How long and how much two people have talked."""

    first_message_at: str | None
    last_message_at: str | None
    days: int
    #: In one-to-one chats.
    their_messages: int
    my_messages: int
    their_messages_in_groups: int
    groups: int


@dataclass(frozen=True, kw_only=True)
class Brief:
    """What is known of one person. Each list of evidence is oldest first, except `about`."""

    person: str
    person_id: str
    other_names: tuple[str, ...]
    #: As `platform:id`, or `platform:name` where the platform gave no id.
    accounts: tuple[str, ...]
    history: Acquaintance
    facts: dict[str, BriefFact]
    verdict: Verdict | None
    #: What the profiles of their groups say, never the roast's.
    group_profiles: tuple[MemberProfile, ...]
    #: The user's own notes on them.
    notes: tuple[Evidence, ...]
    first_words: tuple[Evidence, ...]
    awaiting_my_answer: tuple[Evidence, ...]
    #: What they asked me to do and what I said I would, until a later message delivers it.
    open_requests: tuple[Obligation, ...]
    my_promises: tuple[Obligation, ...]
    their_last_words: tuple[Evidence, ...]
    my_last_words: tuple[Evidence, ...]
    about: tuple[Evidence, ...]
    #: How many entries of each list were left out for want of room.
    omitted: dict[str, int]
    trust_notice: str = TRUST_NOTICE
