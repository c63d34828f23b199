"""Messages that a device or bot hands in, and what became of them."""

from dataclasses import dataclass
from typing import Literal

PushStatus = Literal["added", "duplicate", "conflict", "withheld", "refused"]


@dataclass(frozen=True, kw_only=True)
class PushedMessage:
    """Name the `person` for a one-to-one chat. For a group, name the `group` and who spoke."""

    #: Unique in its chat, and the same on every retry.
    external_id: str
    text: str
    is_me: bool = False
    #: ISO 8601. Without an offset, it is in the configured time zone. By default, now.
    timestamp: str | None = None
    kind: Literal["text", "media", "forward", "bot"] = "text"
    #: A whole name, or an id such as person_7. An unknown name makes a new contact.
    person: str | None = None
    #: The platform's id for that person, which keeps namesakes apart.
    account_id: str | None = None
    #: A title, or an id such as conv_7. An unknown title makes a new group.
    group: str | None = None
    #: The platform's id for that group.
    group_id: str | None = None
    #: Such as wechat.
    platform: str | None = None


@dataclass(frozen=True, kw_only=True)
class Receipt:
    external_id: str
    #: `conflict`: the chat has that id with another text, which stays. `withheld`: it was
    #: erased, or is past the retention period. `refused`: see `reason`. No retry changes these.
    status: PushStatus
    #: None where nothing is stored and, for a program, where the chat is private.
    message_id: str | None = None
    conversation_id: str | None = None
    #: Whom the chat is with; in a group, who spoke.
    person_id: str | None = None
    reason: str | None = None


@dataclass(frozen=True, kw_only=True)
class Pushed:
    added: int
    duplicates: int
    #: Conflicts, and what was withheld or refused.
    not_stored: int
    #: One for each message, in their order.
    receipts: tuple[Receipt, ...]
