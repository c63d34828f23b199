"""What goes into a capture, and what comes of it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Literal, TypeAlias

from kith.screens.screen import Box, Discard, Screen
from kith.sources.reading import Reading

if TYPE_CHECKING:
    from PIL.Image import Image

    from kith.screens.shading import Shading

Reader: TypeAlias = Callable[["Image"], Screen]

#: `complete` reached the top of the chat, `limit` a limit, and `stopped` the end of what the user
#: showed. `failed` keeps what was read before; `wrong_contact` keeps nothing.
Outcome = Literal["complete", "limit", "stopped", "failed", "wrong_contact", "empty"]

#: `typing` is the notice that takes the title's place while the other person types.
Verdict = Literal["same", "another", "unreadable", "blank", "absent", "typing"]


@dataclass(frozen=True, slots=True)
class Shot:
    screen: Screen
    #: By the clock of the device that showed it. A zone is ignored.
    taken: datetime | None = None
    #: For messages to the user, such as the file's name.
    name: str = ""
    title_png: bytes = b""
    #: The app itself gave the words, so they are whole even where a bubble is cut.
    exact: bool = False
    #: How far down the chat it lies from the shot before, in pixels, where that was measured.
    moved: int | None = None
    shading: "Shading | None" = None


@dataclass(frozen=True, slots=True, kw_only=True)
class TitleCheck:
    verdict: Verdict
    #: The title as it was read.
    seen: str
    #: Counted from 0, in the order in which the screens were given.
    screen: int
    #: The cropped title, or nothing where there was none to crop.
    png: bytes


@dataclass(frozen=True, slots=True, kw_only=True)
class Captured:
    reading: Reading
    #: Why a person must say whose it is before it is stored. Usually empty.
    doubt: str
    #: The screen that showed it best, counted from 0, and its place there.
    screen: int
    box: Box


@dataclass(frozen=True, slots=True)
class Stretch:
    """Messages with none missing between them, oldest first."""

    messages: tuple[Captured, ...]
    screens: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Discarded:
    #: The first screen that showed it.
    screen: int
    discard: Discard


@dataclass(frozen=True, slots=True, kw_only=True)
class Capture:
    outcome: Outcome
    #: Which limit, what failed or whose title it was, in words.
    cause: str = ""
    #: Oldest first, with a gap between each and the next.
    stretches: tuple[Stretch, ...] = ()
    discards: tuple[Discarded, ...] = ()
    screens: int = 0
    #: As it was read, less a member count. Empty if no screen showed one.
    title: str = ""
    is_group: bool = False
    #: The title for which messages were refused.
    title_check: TitleCheck | None = None
    #: When following: the capture before had this title too, and the two do not overlap. It is
    #: either another chat of that name or a leap within the same one.
    repeats_title: bool = False
    #: Some of its text was too small to be read surely.
    has_small_text: bool = False

    @property
    def messages(self) -> tuple[Captured, ...]:
        return tuple(message for stretch in self.stretches for message in stretch.messages)

    @property
    def gaps(self) -> int:
        return max(len(self.stretches) - 1, 0)
