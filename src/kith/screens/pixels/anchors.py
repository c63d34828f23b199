"""The patches that are plainly bubbles, which give the size of the text and the two columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kith.screens.pixels.bitmap import Colour
from kith.screens.pixels.patches import Patch, Side
from kith.screens.screen import Box

#: The writing in a quote is paler than this.
FULL_CONTRAST = 125
#: In ems, with its padding.
LOWEST_BUBBLE = 1.55
#: No avatar column is wider, so a wider margin is the empty side of a row.
WIDEST_INSET = 6.5


@dataclass(frozen=True, slots=True)
class Columns:
    """Where their bubbles begin and mine end, and the two fills. None where no bubble shows it."""

    left: int | None = None
    right: int | None = None
    theirs: Colour | None = None
    mine: Colour | None = None

    def offset(self, box: Box, side: Side) -> int | None:
        """How far the box is from that side's column, towards the middle."""
        if side == "left":
            return None if self.left is None else box.left - self.left
        return None if self.right is None else self.right - box.right


def weight(patch: Patch) -> float:
    """How much a patch looks like a bubble of text: 0 for not at all."""
    box, written, size = patch.box, patch.written, patch.text_height
    if not (patch.fill.is_green or patch.fill.is_grey) or patch.contrast < 70 or size < 6:
        return 0
    left, right = written.left, box.width - written.right
    if min(left, right) < 0.2 * size or min(left, right) > 2.2 * size:
        return 0
    if max(written.top, box.height - written.bottom) > 2.8 * size or box.height < 1.5 * size:
        return 0
    # A picture's contents are one tall band, where text has the proportions of lines.
    is_line = written.width >= 1.6 * size and not patch.has_solid
    # The chosen row of a chat list is green too, with white writing.
    is_line &= patch.has_dark_ink or not patch.fill.is_green
    if min(left, right) < 0.4 * size and not (is_line or patch.tail):
        return 0
    # A bar with a word at one end and an icon at the other.
    if box.width > 12 * size and np.count_nonzero(patch.ink) < 0.02 * patch.ink.size:
        return 0
    if patch.has_solid or (patch.is_round and box.width < 1.4 * box.height):
        return 0.2
    snug = left <= 2.2 * size and right <= 3.5 * size
    cut = min(written.top, box.height - written.bottom) <= 1
    square = 0.85 < box.width / box.height < 1.18 and box.height < 4 * size
    score = 1 + 2 * (patch.fill.is_green and patch.has_dark_ink) + (patch.contrast > 140)
    if patch.tail:
        return score + 3 if snug else 1.5
    if square or not snug:
        return 0.3 if snug or left <= 1.2 * size else 0
    return score * (0.7 if cut else 1)


def without_avatars(patches: Sequence[Patch], whole: Box) -> list[Patch]:
    """A lettered avatar is like a bubble of one character, but has a bubble on its inner side."""

    def is_avatar(own: Patch) -> bool:
        box = own.box
        at_left = box.left - whole.left < whole.right - box.right
        # The pane's edge may cut its height, and its bubble's tail may pass for its own.
        is_small = 0.85 * box.height < box.width < min(6 * own.text_height, 2 * box.height)
        if not is_small or own.tail == ("left" if at_left else "right"):
            return False
        return any(
            0 <= (other.left - box.right if at_left else box.left - other.right) < 0.7 * box.width
            and -0.3 < (other.top - box.top) / box.height < 0.7
            for other in (patch.box for patch in patches)
        )

    return [patch for patch in patches if not is_avatar(patch)]


def facing(columns: Columns, patches: Sequence[Patch], pane: Box, em: float) -> list[Patch]:
    """Doubtful bubbles of a side that has no plain ones, if they mirror the other side's column."""
    if columns.left is not None and columns.right is None:
        right = pane.right - (columns.left - pane.left)
        found = [p for p in patches if p.fill.is_green and abs(p.box.right - right) < 0.3 * em]
    elif columns.right is not None and columns.left is None:
        left = pane.left + (pane.right - columns.right)
        found = [p for p in patches if p.fill.is_grey and abs(p.box.left - left) < 0.3 * em]
    else:
        return []
    return [patch for patch in found if weight(patch) > 0.2 and 0.7 < _em_of(patch) / em < 1.4]


def em_of(anchors: Sequence[Patch]) -> float:
    """Chinese characters, and Latin lines from top to tail, are a little under an em high."""
    sizes = [_em_of(patch) for patch in anchors]
    weights = [weight(patch) * min(8, patch.written.width / patch.text_height) for patch in anchors]
    return float(np.percentile(sizes, 65, weights=weights, method="inverted_cdf"))


def _em_of(patch: Patch) -> float:
    em = patch.text_height / 0.95
    if patch.written.height > 1.5 * patch.text_height:
        return em
    # A word such as "no" is lower than that, and then the bubble's own height says more.
    return max(em, patch.box.height / 2.75)


def side_by_margins(box: Box, pane: Box, em: float) -> Side | None:
    """None for a bubble so long that neither margin is clearly the empty one."""
    left, right = box.left - pane.left, pane.right - box.right
    if max(left, right) < WIDEST_INSET * em or abs(left - right) < 1.2 * em:
        return None
    return "left" if left < right else "right"


def columns_of(anchors: Sequence[Patch], pane: Box, em: float) -> Columns:
    sides: dict[Side, list[Patch]] = {"left": [], "right": []}
    for patch in anchors:
        by_colour: Side = "right" if patch.fill.is_green else "left"
        side = side_by_margins(patch.box, pane, em) or patch.tail or by_colour
        # Without either witness, it may be a button.
        if side in (by_colour, patch.tail) and not _is_a_plate(patch, pane, em):
            sides[side].append(patch)
    sides = {side: _likeliest(found, side, pane, em) for side, found in sides.items()}
    left = _agreed(sides["left"], [patch.box.left for patch in sides["left"]], 0.3 * em)
    right = _agreed(sides["right"], [patch.box.right for patch in sides["right"]], 0.3 * em)
    # A floating ball can shorten a bubble, but never lengthen it.
    beyond = [p for p in sides["right"] if 0.3 * em < p.box.right - right[0].box.right < 3.5 * em]
    if beyond and sum(map(weight, beyond)) >= max(2, sum(map(weight, right)) / 2):
        right = _agreed(beyond, [patch.box.right for patch in beyond], 0.3 * em)
    grey = [patch for patch in left if patch.fill.is_grey and patch.contrast > FULL_CONTRAST]
    green = [patch for patch in right if patch.fill.is_green]
    theirs = _agreed(grey, [patch.fill.luma for patch in grey], 4)
    mine = _agreed(green, [patch.fill.luma for patch in green], 6)
    return Columns(
        left[0].box.left if left else None,
        right[0].box.right if right else None,
        theirs[0].fill if theirs else None,
        mine[0].fill if mine else None,
    )


def _is_a_plate(patch: Patch, pane: Box, em: float) -> bool:
    """Over a wallpaper, time labels and notices are written on one."""
    is_whole = pane.top + 2 < patch.box.top and patch.box.bottom < pane.bottom - 2
    return is_whole and patch.box.height < LOWEST_BUBBLE * em


def _likeliest(patches: list[Patch], side: Side, pane: Box, em: float) -> list[Patch]:
    """Those by the margin and of that side's colour, if there are any."""

    def rank(patch: Patch) -> tuple[bool, bool]:
        margin = patch.box.left - pane.left if side == "left" else pane.right - patch.box.right
        return margin < WIDEST_INSET * em, patch.fill.is_green == (side == "right")

    best = max(map(rank, patches), default=None)
    return [patch for patch in patches if rank(patch) == best]


def _agreed(patches: list[Patch], values: list[int], tolerance: float) -> list[Patch]:
    """The weightiest set of patches with about the same value, the surest first."""
    groups = (
        [patch for patch, own in zip(patches, values, strict=True) if abs(own - value) <= tolerance]
        for value in sorted(set(values))
    )
    best = max(groups, key=lambda group: sum(map(weight, group)), default=[])
    return sorted(best, key=weight, reverse=True)
