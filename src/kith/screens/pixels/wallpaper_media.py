"""Finds pictures and stickers on a wallpaper, where no plain ground sets them apart."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from kith.screens.pixels.avatars import sharp_edges
from kith.screens.pixels.bitmap import Array, common, crop, morphed, moved, runs
from kith.screens.pixels.patches import Side
from kith.screens.pixels.places import Place, Stage
from kith.screens.screen import Box

#: Outlines are searched for at this size of text, in pixels.
_EM = 16


def media_on_wallpaper(
    stage: Stage, lone: Sequence[Box], taken: Sequence[Box], avatars: Sequence[Box]
) -> Iterator[Place]:
    """An avatar with no bubble has a picture, if there is an outline, and otherwise a sticker."""
    em = stage.em
    drops = (box.top - a.top for a in avatars for box in taken if stage.is_beside(a, box))
    name_height = max(drops, default=0)
    for avatar in lone:
        side = stage.side_of(avatar)
        end = stage.next_row(avatar, [*taken, *avatars])
        top = avatar.top + (name_height if side == "left" else 0)
        zone = _zone(stage, avatar, top - round(0.25 * em), end)
        if end - avatar.top < 3.6 * em or zone.height < 2 * em or zone.width < 3 * em:
            continue
        if picture := _picture_in(stage, zone, side, is_cut=False):
            yield stage.media(picture, side, "picture")
        else:
            gap = round(0.25 * em)
            usual = Box(gap, gap, round(6.5 * em), min(round(6 * em), zone.height - gap))
            yield stage.media(_placed(usual, zone, side), side, "sticker")
    yield from _at_the_top(stage, taken, avatars)


def _at_the_top(stage: Stage, taken: Sequence[Box], avatars: Sequence[Box]) -> Iterator[Place]:
    """A picture whose avatar has scrolled away."""
    end = min((box.top for box in (*taken, *avatars)), default=0)
    for side, avatar in {stage.side_of(avatar): avatar for avatar in avatars}.items():
        zone = _zone(stage, avatar, stage.pane.top, end)
        is_roomy = min(zone.width, zone.height) > 3 * stage.em
        if is_roomy and (picture := _picture_in(stage, zone, side, is_cut=True)):
            yield stage.media(picture, side, "picture")
            return


def _zone(stage: Stage, avatar: Box, top: int, bottom: int) -> Box:
    reach, gap = round(0.62 * stage.pane.width), round(0.25 * stage.em)
    left = avatar.right + gap if stage.side_of(avatar) == "left" else avatar.left - gap - reach
    return common(stage.pane, Box(left, top, left + reach, bottom))


def _placed(box: Box, zone: Box, side: Side) -> Box:
    """`box` is measured from the zone's corner by the avatar."""
    if side == "right":
        box = box._replace(left=zone.width - box.right, right=zone.width - box.left)
    return common(zone, moved(box, zone.left, zone.top))


def _picture_in(stage: Stage, zone: Box, side: Side, *, is_cut: bool) -> Box | None:
    scale = _EM / stage.em
    pixels = crop(stage.bitmap.rgb, zone)
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    # Grain is full of edges.
    small = cv2.medianBlur(small, 3)
    found = _outlined(small if side == "left" else small[:, ::-1], is_cut)
    return found and _placed(Box(*(round(edge / scale) for edge in found)), zone, side)


def _outlined(rgb: Array, is_cut: bool) -> Box | None:
    """The rectangle whose upright edge runs down the near side of the zone."""
    upright = sharp_edges(rgb)
    x = int(upright[:, :_EM].sum(axis=0).argmax())
    along = morphed(upright[:, x : x + 1], cv2.MORPH_CLOSE, 1, 9)[:, 0]
    top, bottom = next((run for run in runs(along) if run[1] - run[0] > 2.75 * _EM), (0, 0))
    far = upright[top:bottom, x + 2 * _EM :].mean(axis=0) if bottom else np.zeros(0)
    if top > 1.75 * _EM or not far.size or far.max() < 0.6 or upright[top:bottom, x].mean() < 0.7:
        return None
    level = sharp_edges(rgb.swapaxes(0, 1))
    # No lid or floor reaches as far as a line in the wallpaper.
    for right in (x + 2 * _EM + np.flatnonzero(far >= 0.85 * far.max()))[::-1].tolist():
        across = np.minimum(level[x:right].mean(axis=0), level[right - _EM : right].mean(axis=0))
        lid, floor = across[: top + 3], across[bottom - 3 : bottom + 7]
        has_lid = not is_cut and lid.max() > 0.5
        if has_lid or floor.max() > 0.5:
            top = 0 if is_cut else int(lid.argmax()) if has_lid else max(0, top - 2)
            return Box(x, top, right, min(len(along), bottom + 2))
    return None
