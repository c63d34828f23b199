"""Chats that were read from a screen, and what came of each attempt."""

from dataclasses import dataclass
from typing import Literal

from kith.types._messages import Kind, TimeBasis

CaptureSource = Literal["images", "screen", "android"]
#: `complete` reached the top of the chat, `limit` a limit, and `stopped` the end of what was
#: shown. `held` awaits a word on its title.
CaptureOutcome = Literal["complete", "stopped", "limit", "failed", "wrong_contact", "empty", "held"]


@dataclass(frozen=True, kw_only=True)
class ScreenMessage:
    is_me: bool
    sender: str
    kind: Kind
    text: str
    #: Cut off by the edge of the screen.
    partial: bool
    transcribed: bool
    quoted_text: str | None
    timestamp: str | None
    time_basis: TimeBasis
    #: Why it would be held for review.
    doubt: str | None
    #: Screens that do not overlap meet before it.
    after_gap: bool


@dataclass(frozen=True, kw_only=True)
class Discarded:
    text: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class ScreenReading:
    """What images show. Nothing of it is stored."""

    title: str | None
    is_group: bool
    messages: tuple[ScreenMessage, ...]
    discarded: tuple[Discarded, ...]
    screens: int
    gaps: int
    #: The copies that were drawn on.
    annotated: tuple[str, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Sides:
    me: int = 0
    them: int = 0


@dataclass(frozen=True, kw_only=True)
class Held:
    """A message whose speaker is in doubt, or a whole chat whose title is."""

    id: str
    capture_id: str
    kind: Literal["message", "chat"]
    reason: str
    #: Of the chat.
    name: str
    messages: tuple[ScreenMessage, ...]
    has_image: bool


@dataclass(frozen=True, kw_only=True)
class CaptureReport:
    #: None where nothing may be kept of it, since the chat was erased.
    id: str | None
    captured_at: str
    source: CaptureSource
    outcome: CaptureOutcome
    cause: str | None
    name: str
    #: As it was read.
    title: str | None
    conversation_id: str | None
    import_id: str | None
    screens: int
    read: Sides
    #: Those that were new.
    stored: Sides
    added: int
    duplicates: int
    #: Earlier readings that it mended or took away.
    healed: int
    #: Left out, as erased or past the retention period.
    withheld: int
    gaps: int
    discarded: tuple[Discarded, ...]
    #: What still waits for the user.
    held: tuple[Held, ...]
    has_title_image: bool


@dataclass(frozen=True, kw_only=True)
class ListedChat:
    name: str
    #: Two chats of one name are never enrolled unasked.
    status: Literal["known", "new", "enrolled", "duplicate", "erased"]


@dataclass(frozen=True, kw_only=True)
class ChatListing:
    chats: tuple[ListedChat, ...]
    #: Whether it saw the whole list, and if not, why.
    is_whole: bool
    cause: str | None
    #: The names were read from pixels, so they may have slips.
    from_pixels: bool


@dataclass(frozen=True, kw_only=True)
class Settled:
    held_id: str
    added: int
    conversation_id: str | None
