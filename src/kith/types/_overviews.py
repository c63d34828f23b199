"""Views of a whole home: where its messages come from, and who talks with whom."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class PlatformUse:
    platform: str
    messages: int
    conversations: int
    #: In the configured zone.
    latest_day: str | None
    last_import_at: str | None


@dataclass(frozen=True, kw_only=True)
class Talker:
    person_id: str
    name: str
    is_me: bool


@dataclass(frozen=True, kw_only=True)
class Tie:
    person_ids: tuple[str, str]
    #: All the messages of their one-to-one chats.
    direct_messages: int
    #: How often one quoted, mentioned or spoke right after the other in recent talk of groups.
    group_exchanges: int


@dataclass(frozen=True, kw_only=True)
class TalkGraph:
    #: Those who talk with each other in groups stand together.
    people: tuple[Talker, ...]
    #: The strongest first.
    ties: tuple[Tie, ...]
    #: The most that were read of each group.
    messages_per_group: int
    #: How many `people`, `ties` among those shown, and `groups` were left out.
    omitted: dict[str, int]
