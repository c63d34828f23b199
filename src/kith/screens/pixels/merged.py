"""Recovers bubbles that have no outline, because a wallpaper or a bar has their colour."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from kith.screens.pixels.bitmap import (
    Array,
    Colour,
    common,
    crop,
    morphed,
    near,
    runs,
    share_inside,
)
from kith.screens.pixels.patches import WHITE, Patch, patch_at, patches_within
from kith.screens.pixels.places import Stage
from kith.screens.screen import Box

#: Between a bubble's rim and its text, in ems.
_PADDING = 0.7


def patches_at_bars(stage: Stage, patches: Sequence[Patch]) -> list[Patch]:
    """Their bubbles that run into the title bar, the input box or the line that parts those off."""
    pane, whole = stage.pane, stage.bitmap.box
    if (pane.top, pane.bottom) == (whole.top, whole.bottom):
        return []
    return [
        patch
        for patch in patches_within(stage.bitmap, pane, stage.columns.theirs or WHITE)
        if any(stage.cuts(patch.box))
        and not any(
            min(share_inside(patch.box, old.box), share_inside(old.box, patch.box)) > 0.7
            for old in patches
        )
    ]


def merged_patches(
    stage: Stage, patches: Sequence[Patch], avatars: Sequence[Box]
) -> Iterator[Patch]:
    """Looks beside each of their avatars that has no patch, for text set as a bubble's is."""
    em, fill = stage.em, stage.columns.theirs or WHITE
    for avatar in avatars:
        if stage.side_of(avatar) != "left":
            continue
        if any(
            stage.is_beside(avatar, patch.box) and patch.box.height > 1.5 * em for patch in patches
        ):
            continue
        left = stage.columns.left or round(avatar.right + 0.6 * em)
        tops = (other.top for other in avatars if other.top > avatar.top + 2 * em)
        end = min(tops, default=stage.pane.bottom)
        # In a group, the name pushes the bubble down.
        for top in (avatar.top, round(avatar.top + 1.15 * em)):
            zone = common(stage.pane, Box(left, top, stage.pane.right, end))
            box = _around_text(stage, zone, fill) if min(zone.width, zone.height) > 2 * em else None
            patch = box and patch_at(stage.bitmap, box, fill, [[]])
            if patch and not any(share_inside(patch.box, other) > 0.3 for other in avatars):
                yield patch
                break


def _around_text(stage: Stage, zone: Box, fill: Colour) -> Box | None:
    em = stage.em
    rim = round(0.2 * em)
    clear = 2 * rim + 1
    filled = near(crop(stage.bitmap.soft, zone), fill, 7, 10) > 0
    height = _reach(filled[rim:, rim:clear].mean(axis=1) > 0.5) + rim
    width = _reach(filled[rim:clear, rim:].mean(axis=0) > 0.5) + rim
    if height < 1.9 * em or width < 1.6 * em:
        return None
    ink = np.abs(crop(stage.bitmap.luma, zone)[:height, :width].astype(np.int16) - fill.luma) > 90
    ink[:rim], ink[:, :rim] = False, False
    bottom = right = 0
    starts = morphed(ink[:, : round(2 * em)], cv2.MORPH_CLOSE, 1, 0.2 * em).max(axis=1)
    for top, end in runs(starts):
        if top - bottom > (2.2 if bottom else 1.3) * em or end - top > 1.35 * em:
            break
        row = ink[max(0, round((top + end - em) / 2)) : round((top + end + em) / 2)]
        words = runs(morphed(row, cv2.MORPH_CLOSE, 1.3 * em, 1).max(axis=0))
        bottom, right = end, max(right, words[0][1] if words else 0)
    is_card = 11 * em < width < 19 * em and width - right > 2.2 * em and height > bottom + 1.2 * em
    is_cut = zone.top + height >= stage.pane.bottom and height < 4.2 * em
    if bottom < 1.3 * em or not right or is_cut or (is_card and stage.ground):
        return None
    right, bottom = (round(side + _PADDING * em) for side in (right, bottom))
    return Box(zone.left, zone.top, zone.left + min(width, right), zone.top + min(height, bottom))


def _reach(flags: Array) -> int:
    """How many are true before the first that is not."""
    return len(flags) if flags.all() else int(flags.argmin())
