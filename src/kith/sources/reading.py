"""What a source reads out of a file, before the ledger decides who and what is already known."""

from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from kith.types import Kind, Precision


class Time(Struct, array_like=True, frozen=True, gc=False):
    """A time as the source wrote it."""

    #: Milliseconds since 1970. A wall-clock or approximate time is counted as if it were UTC.
    ms: int
    basis: Literal["instant", "wall_clock", "approximate"]
    precision: Precision = "second"
    #: How far a wall clock was ahead of UTC, in milliseconds, where that is known.
    offset: int | None = None


class Quote(Struct, frozen=True, omit_defaults=True, gc=False):
    """Someone else's words, shown inside a reply."""

    text: str
    sender: str = ""


class Parts(Struct, frozen=True, omit_defaults=True, gc=False):
    """What belongs to a message but is not what its sender typed."""

    subject: str = ""
    signature: str = ""
    quote: Quote | None = None
    #: The source's ids of the people mentioned, or their names where it has no ids.
    mentions: tuple[str, ...] = ()
    attachments: tuple[str, ...] = ()
    #: Who first wrote a forwarded message.
    forwarded_from: str = ""
    #: The words were spoken, and the app wrote them down.
    transcribed: bool = False
    #: Messages may be missing just before it, since the screens did not overlap.
    after_gap: bool = False
    #: Set by a capture whose witnesses disagree on the speaker. The door hands it back unstored.
    in_doubt: int = 0
    #: What a notice stands for, such as a hand-over pack, as JSON.
    document: str = ""


class Reading(Struct, array_like=True, gc=False):
    """One message as one file has it."""

    #: The display name at the time of sending; empty for a notice that nobody sent.
    sender: str
    #: What was typed. For media and notices, the source's own label, which may be empty.
    text: str
    time: Time | None
    kind: Kind = "text"
    #: The source's id for the message. It need only be unique at its time in its chat.
    id: str | None = None
    #: An id that stays the same for this sender across the platform's chats and exports.
    sender_id: str | None = None
    #: True only where the format itself marks the message as the exporter's own.
    is_me: bool = False
    #: The `id` of the message that this one answers.
    reply_to: str | None = None
    #: 0 if never edited, the time of the last edit in milliseconds, or 1 if that is unknown.
    edited: int = 0
    parts: Parts | None = None
    #: Read from pixels, so an export's reading of the same message is shown before it.
    from_screen: bool = False
    #: Cut off by the edge of a screen.
    partial: bool = False


class Decided(Struct, frozen=True, omit_defaults=True):
    #: Equal, within one import, for the accounts of one person.
    person: str
    name: str = ""
    private: bool = False


@dataclass(frozen=True, slots=True)
class Member:
    """Someone whom the file lists as part of a chat, whether or not they spoke."""

    name: str
    id: str | None = None
    #: True only where the format names the exporter.
    is_me: bool = False
    other_names: tuple[str, ...] = ()
    #: Phone numbers, addresses and further ids of the same account.
    other_ids: tuple[str, ...] = ()
    #: What the user decided about them in the home that an export of Kith's came from.
    decided: Decided | None = None


@dataclass(eq=False, slots=True)
class Chat:
    """A conversation as one file has it.

    Yield the same object with each of its readings. Nothing looks at it until the file has been
    read, so what the file tells late can be filled in late (`newest_first` excepted).
    """

    platform: str
    #: An id that is the same in every export of this chat, and in no other chat's.
    id: str | None = None
    title: str = ""
    #: None leaves it to the number of people.
    is_group: bool | None = None
    members: list[Member] = field(default_factory=list)
    #: The names are the user's own for these people, so an equal name is the same person.
    address_book_names: bool = False
    #: The user picked this chat by its title, so the same title continues it.
    known_by_title: bool = False
    #: The readings come newest first. They need not be sorted; this settles ties.
    newest_first: bool = False
    #: Its members are those whom each message was addressed to, as in e-mail. Being one of
    #: them shows that the chat is the user's as well as having written does.
    members_are_addressees: bool = False
    #: The file marks the user's messages but gives no name, so `--me` may supply one.
    owner_is_unnamed: bool = False
    with_assistant: bool = False
    #: The user's label for the kind of talk, such as "business".
    context: str = ""
    #: The user hid it from agents, in the home that an export of Kith's came from.
    private: bool = False
