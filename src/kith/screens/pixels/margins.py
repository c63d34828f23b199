"""Which margin a patch stands at."""

from collections.abc import Sequence

from kith.screens.pixels.anchors import LOWEST_BUBBLE, side_by_margins
from kith.screens.pixels.bitmap import crop, near, share_inside
from kith.screens.pixels.patches import Patch, Side
from kith.screens.pixels.places import Stage
from kith.screens.screen import Box


def side_of(stage: Stage, patch: Patch, avatars: Sequence[Box]) -> Side | None:
    """The margin that it stands at, or None if it is in neither column."""
    box, em = patch.box, stage.em
    if share_inside(box, stage.pane) < 0.9 or any(share_inside(box, a) > 0.6 for a in avatars):
        return None
    if box.width > 0.95 * stage.pane.width and not (patch.tail or patch.fill.is_green):
        return None
    if box.height < LOWEST_BUBBLE * em and not any(stage.cuts(box)):
        return None
    beside = {stage.side_of(avatar) for avatar in avatars if stage.is_beside(avatar, box)}
    witnessed = by_shape = side_by_margins(box, stage.pane, em) or patch.tail
    if witnessed is None and len(beside) == 1 and not stage.cuts(box)[0]:
        witnessed = next(iter(beside))
    sides: list[Side] = ["right", "left"] if patch.fill.is_green else ["left", "right"]
    sides.sort(key=lambda side: side != witnessed)
    offsets = {side: stage.columns.offset(box, side) for side in sides}
    if by_shape is None and not patch.fill.is_green:
        # The longest transcripts all but reach both columns, and a ball may pass for an avatar.
        misses = {side: abs(offset) for side, offset in offsets.items() if offset is not None}
        if len(misses) == 2 and abs(misses["left"] - misses["right"]) > 0.25 * em:
            offsets = {side: offsets[side] for side in sorted(sides, key=misses.__getitem__)}
    for side, offset in offsets.items():
        if offset is not None and abs(offset) <= 0.45 * em:
            return side
        if offset is None and side == witnessed and side in beside:
            return side
    for side, offset in offsets.items():
        # A crop may have taken the avatars and the tails.
        margin = stage.margin(box, side)
        if offset is None and (side in beside or 3 * em < margin < 5.8 * em or margin <= 1):
            return side
    if has_covered_end(stage, patch, sides[0]):
        return sides[0]
    return patch.tail if patch.tail in beside or patch.fill.is_green else None


def has_covered_end(stage: Stage, patch: Patch, side: Side) -> bool:
    """Whether a floating ball hides its end, so that only a rim of it reaches the column."""
    box, offset = patch.box, stage.columns.offset(patch.box, side)
    fill = stage.columns.mine if side == "right" else stage.columns.theirs
    if not (fill and offset and stage.ground and 0.45 * stage.em < offset < 3.5 * stage.em):
        return False
    left = box.right if side == "right" else box.left - offset
    end = crop(stage.bitmap.soft, box._replace(left=left, right=left + offset))
    return patch.fill.is_near(fill) and bool(near(end, fill, 4, 9).any(axis=0).mean() > 0.8)
