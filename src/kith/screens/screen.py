"""What one screen shows, whichever reader read it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from kith.sources.reading import Quote


class Box(NamedTuple):
    """In the pixels of the image as it was given. The right and bottom edges are outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top


@dataclass(frozen=True, slots=True, kw_only=True)
class Bubble:
    """One message on a screen."""

    is_me: bool
    #: The words, or for media a label such as `[语音]`.
    text: str
    box: Box
    kind: Literal["text", "media"] = "text"
    #: In a group, the name above the bubble. Empty where none is shown.
    sender: str = ""
    cut_above: bool = False
    #: Also set where a floating ball hides some of the words, so that a whole reading replaces it.
    cut_below: bool = False
    #: The words are WeChat's transcription of a voice message.
    transcribed: bool = False
    #: The quoted-reply box that belongs to it.
    quote: Quote | None = None
    #: The time label between this message and the one before, as it is written.
    time_label: str = ""
    #: Why a person must say whose it is before it is stored. Empty when the witnesses agree.
    doubt: str = ""

    @property
    def partial(self) -> bool:
        return self.cut_above or self.cut_below


@dataclass(frozen=True, slots=True, kw_only=True)
class Discard:
    """Text on the screen that is not a message."""

    text: str
    reason: str
    box: Box


@dataclass(frozen=True, slots=True, kw_only=True)
class Title:
    #: `blank` is a title bar with no text in it; `absent` is an image cropped below the bar.
    state: Literal["read", "unreadable", "blank", "absent"]
    #: Less a group's member count.
    text: str = ""
    members: int | None = None
    box: Box | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Screen:
    title: Title
    #: From top to bottom.
    bubbles: tuple[Bubble, ...]
    discards: tuple[Discard, ...]
    #: Where the messages scroll.
    pane: Box
    #: It shows the beginning of the chat, such as the notice that the two can now talk.
    shows_beginning: bool = False
    #: The image was shrunk until slips are likely.
    has_small_text: bool = False
