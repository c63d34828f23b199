"""Where things are on a screen, before any of it is read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from kith.screens.pixels.anchors import Columns
from kith.screens.pixels.bitmap import Bitmap, Colour
from kith.screens.pixels.ink import Contents
from kith.screens.pixels.patches import Side
from kith.screens.screen import Box

Form = Literal["words", "transcript", "voice", "card", "payment", "picture", "sticker"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Place:
    """Where one message is, and whose."""

    box: Box
    is_me: bool
    #: The margin that it stands at.
    side: Side
    #: A call has the form of words, since only its wording tells it apart.
    form: Form
    cut_above: bool = False
    cut_below: bool = False
    #: Empty when the witnesses agree.
    doubt: str = ""
    contents: Contents | None = field(default=None, repr=False, compare=False)

    @property
    def kind(self) -> Literal["text", "media"]:
        return "text" if self.form in ("words", "transcript") else "media"


@dataclass(frozen=True, slots=True, kw_only=True)
class Layout:
    pane: Box
    #: Around the title, or the empty part of its bar. None if the bar is cropped away.
    title: Box | None
    title_has_writing: bool
    #: From top to bottom.
    bubbles: tuple[Place, ...]
    avatars: tuple[Box, ...]
    has_wallpaper: bool
    #: The size of the text in bubbles, in pixels.
    em: float


@dataclass(frozen=True, slots=True)
class Stage:
    """What has been measured of the pane."""

    bitmap: Bitmap
    pane: Box
    #: None for a wallpaper.
    ground: Colour | None
    columns: Columns
    em: float

    def cuts(self, box: Box) -> tuple[bool, bool]:
        """Whether the pane's edge cuts the box above, and below."""
        slack = max(2, 0.12 * self.em)
        return box.top - self.pane.top <= slack, self.pane.bottom - box.bottom <= slack

    def margin(self, box: Box, side: Side) -> int:
        return box.left - self.pane.left if side == "left" else self.pane.right - box.right

    def side_of(self, box: Box) -> Side:
        return "left" if self.margin(box, "left") < self.margin(box, "right") else "right"

    def is_beside(self, avatar: Box, box: Box) -> bool:
        """Whether the avatar belongs to the box. In a group, a name pushes the box down."""
        gap = max(box.left - avatar.right, avatar.left - box.right)
        drop = min(2 * self.em, avatar.height - 0.2 * self.em)
        return 0 <= gap < 2.5 * self.em and -0.6 * self.em < box.top - avatar.top < drop

    def next_row(self, avatar: Box, others: Sequence[Box]) -> int:
        """Where the first of the others begins that is not in the avatar's own row."""
        below = (box.top for box in others if box.top > avatar.top + 2 * self.em)
        return min(below, default=self.pane.bottom)

    def media(self, box: Box, side: Side, form: Form) -> Place:
        above, below = self.cuts(box)
        return Place(
            box=box, is_me=side == "right", side=side, form=form, cut_above=above, cut_below=below
        )
