"""Finds pictures and stickers, which have no bubble around them."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from kith.screens.pixels.avatars import sharp_edges
from kith.screens.pixels.bitmap import (
    Array,
    blobs,
    common,
    crop,
    grown,
    morphed,
    moved,
    near,
    off_centre,
    relative,
    runs,
    union,
)
from kith.screens.pixels.patches import Side
from kith.screens.pixels.places import Form, Place, Stage
from kith.screens.screen import Box


def find_media(stage: Stage, bubbles: Sequence[Place], avatars: Sequence[Box]) -> list[Place]:
    em = stage.em
    taken = [place.box for place in bubbles]
    # Messages never share a row, so an avatar that is level with a bubble is that bubble's.
    lone = [
        avatar
        for avatar in avatars
        if avatar.width < 3.6 * em
        and not any(box.top - 2 * em < avatar.top < box.bottom - 0.2 * em for box in taken)
    ]
    if stage.ground is None:
        return list(_on_wallpaper(stage, lone, taken, avatars))
    drawn = _drawn(stage, [*taken, *avatars])
    places: list[Place] = []
    for avatar in lone:
        end = _next_row(stage, avatar, [*taken, *avatars])
        box = _beside(stage, drawn, avatar, end)
        if box and not any(_is_level_or_under(stage, box, p) for p in (*bubbles, *places)):
            places.append(_place(stage, box, stage.side_of(avatar), _form(stage, drawn, box)))
    for place in places:
        crop(drawn, relative(grown(place.box, 0.3 * em), stage.pane))[:] = 0
    places += _without_avatars(stage, drawn, [*bubbles, *places], avatars)
    return [place for place in places if not _is_sliver(stage, place)]


def stray_lines(stage: Stage, places: Sequence[Place], avatars: Sequence[Box]) -> int:
    """How many lines of writing are where a chat has none: not centred, nor by a message."""
    if stage.ground is None:
        return 0
    em = stage.em
    drawn = _drawn(stage, [*(place.box for place in places), *avatars], 30)
    lines = blobs(morphed(drawn, cv2.MORPH_CLOSE, 1.4 * em, 1), stage.pane)
    return sum(
        line.width > 1.8 * em
        and line.height > 0.4 * em
        and not any(stage.cuts(line))
        and (off_centre(line, stage.pane) > em or line.height > 3.5 * em)
        and not any(_is_by(stage, line, place) for place in places)
        for line in lines
    )


def _is_by(stage: Stage, line: Box, place: Place) -> bool:
    aligned = abs(stage.margin(line, place.side) - stage.margin(place.box, place.side))
    reach = max(place.box.top - line.bottom, line.top - place.box.bottom - 2 * stage.em)
    return aligned < 1.5 * stage.em and reach < stage.em


def _drawn(stage: Stage, known: Sequence[Box], contrast: int = 6) -> Array:
    """What differs from the ground, apart from what is known. It is the size of the pane."""
    assert stage.ground
    drawn = near(crop(stage.bitmap.soft, stage.pane), stage.ground, contrast, 12) == 0
    for box in known:
        wider = box._replace(
            left=box.left - round(0.3 * stage.em), right=box.right + round(0.3 * stage.em)
        )
        crop(drawn, relative(grown(wider, max(2, 0.12 * stage.em)), stage.pane))[:] = 0
    return np.asarray(drawn)


def _next_row(stage: Stage, avatar: Box, others: Sequence[Box]) -> int:
    below = (box.top for box in others if box.top > avatar.top + 2 * stage.em)
    return min(below, default=stage.pane.bottom)


def _beside(stage: Stage, drawn: Array, avatar: Box, end: int) -> Box | None:
    """The thing that starts level with the avatar and reaches down to the next clear rows."""
    pane, em = stage.pane, stage.em
    side = stage.side_of(avatar)
    left, right = (avatar.right, pane.right) if side == "left" else (pane.left, avatar.left)
    zone = common(pane, Box(left, round(avatar.top - 0.2 * em), right, end))
    mask = crop(drawn, relative(zone, pane))
    if min(mask.shape) < em:
        return None
    parts = blobs(morphed(mask, cv2.MORPH_CLOSE, 0.6 * em, 1), zone)
    parts = [
        part
        for part in parts
        if max(part.left - avatar.right, avatar.left - part.right) < 5 * em
        and min(part.width, part.height) > 0.3 * em
    ]
    # Lower parts are the sender's name, or a caption.
    main = [part for part in parts if part.height > 1.45 * em and part.top < avatar.top + 4.5 * em]
    if not main:
        return None
    box = max(main, key=lambda part: part.width * part.height)
    left, right = min(avatar.right, box.right) - 3, max(avatar.left, box.left) + 3
    between = crop(stage.bitmap.soft, avatar._replace(left=left, right=right))
    if stage.ground and near(between, stage.ground, 12, 20).mean(axis=0).max() < 0.5 * 255:
        # It is one shape with the supposed avatar, such as a button.
        return None
    if _form(stage, drawn, box) == "sticker":
        for part in sorted(parts, key=lambda part: part.top):
            if part.bottom > box.top and part.top < box.bottom + 0.6 * em:
                box = union([box, part])
    return box


def _without_avatars(
    stage: Stage, drawn: Array, known: Sequence[Place], avatars: Sequence[Box]
) -> Iterator[Place]:
    """Pictures whose avatar is scrolled away, cropped away, or the colour of the ground."""
    em = stage.em
    solid = morphed(drawn, cv2.MORPH_OPEN, 1.3 * em, 1.3 * em)
    for box in blobs(morphed(solid, cv2.MORPH_CLOSE, em, 0.4 * em), stage.pane):
        if box.width < 3.6 * em or (box.height < 3.4 * em and not stage.cuts(box)[0]):
            continue
        if any(_is_level_or_under(stage, box, place) for place in known):
            continue
        side = stage.side_of(box)
        offset = stage.columns.offset(box, side)
        form = _form(stage, drawn, box)
        if offset is None:
            in_column = stage.margin(box, side) < 7 * em and off_centre(box, stage.pane) > em
        else:
            in_column = -0.5 * em < offset < (0.6 if form == "picture" else 2.5) * em
        has_neighbours = any(stage.side_of(avatar) == side for avatar in avatars)
        if in_column and (stage.cuts(box)[0] or form == "picture" or not has_neighbours):
            yield _place(stage, box, side, form)


def _is_level_or_under(stage: Stage, box: Box, place: Place) -> bool:
    """Messages never share a row, and what hangs just under one is its quote."""
    return box.top - 0.5 * stage.em < place.box.bottom and place.box.top < box.bottom


def _is_sliver(stage: Stage, place: Place) -> bool:
    """Whether it is the end of a bubble or a quote that the pane's edge has cut."""
    if not (place.cut_above or place.cut_below) or place.box.height > 3.6 * stage.em:
        return False
    fill = stage.bitmap.colour_of(place.box)
    flat = near(crop(stage.bitmap.soft, place.box), fill, 5, 9).mean() > 0.55 * 255
    return bool(flat and (fill.is_grey or fill.is_green))


def _form(stage: Stage, drawn: Array, box: Box) -> Form:
    """A picture fills its outline, and most stickers do not."""
    em = stage.em
    mask = crop(drawn, relative(box, stage.pane))
    inset = max(2, round(0.25 * em))
    inner = morphed(mask, cv2.MORPH_CLOSE, 0.6 * em, 0.6 * em)[inset:-inset, inset:-inset]
    if (
        not inner.size
        or np.concatenate([inner[0], inner[-1], inner[:, 0], inner[:, -1]]).mean() < 0.8
    ):
        return "sticker"
    # A phone rounds the corners of pictures. It shows square stickers as they are, at one size.
    above, below = stage.cuts(box)
    is_square = box.height < 1.03 * box.width and (above or below or box.height > 0.97 * box.width)
    reach = max(1, round(0.08 * em))
    edge = mask[-2 * reach : -reach] if above else mask[reach : 2 * reach]
    is_sharp = edge[:, reach:-reach].mean() > 0.98 and mask[-2 if above else 1].mean() > 0.98
    return "sticker" if is_square and is_sharp and 6.5 * em < box.width < 8 * em else "picture"


def _on_wallpaper(
    stage: Stage, lone: Sequence[Box], taken: Sequence[Box], avatars: Sequence[Box]
) -> Iterator[Place]:
    """An avatar with no bubble has a picture, if there is an outline, and otherwise a sticker."""
    pane, em = stage.pane, stage.em
    drops = (box.top - a.top for a in avatars for box in taken if stage.is_beside(a, box))
    name_height = max(drops, default=0)
    for avatar in lone:
        side = stage.side_of(avatar)
        end = _next_row(stage, avatar, [*taken, *avatars])
        top = avatar.top + (name_height if side == "left" else 0)
        reach, gap = round(0.62 * pane.width), round(0.25 * em)
        left = avatar.right + gap if side == "left" else avatar.left - gap - reach
        zone = common(pane, Box(left, top - gap, left + reach, end))
        if end - avatar.top < 3.6 * em or zone.height < 2 * em or zone.width < 3 * em:
            continue
        pixels = crop(stage.bitmap.rgb, zone)
        found = _outlined(pixels if side == "left" else pixels[:, ::-1], em)
        box = found or Box(gap, gap, round(6.5 * em), min(round(6 * em), zone.height - gap))
        if side == "right":
            box = box._replace(left=zone.width - box.right, right=zone.width - box.left)
        box = common(pane, moved(box, zone.left, zone.top))
        yield _place(stage, box, side, "picture" if found else "sticker")


def _outlined(rgb: Array, em: float) -> Box | None:
    """The rectangle whose upright edge runs down the near side of the zone."""
    scale = 16 / em
    small = cv2.resize(
        np.ascontiguousarray(rgb), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
    )
    upright = sharp_edges(small)
    x = int(upright[:, :16].sum(axis=0).argmax())
    along = morphed(upright[:, x : x + 1], cv2.MORPH_CLOSE, 1, 9)[:, 0]
    top, bottom = next((run for run in runs(along) if run[1] - run[0] > 44), (0, 0))
    far = upright[top:bottom, x + 32 :].mean(axis=0) if bottom else np.zeros(0)
    if top > 28 or not far.size or far.max() < 0.6 or upright[top:bottom, x].mean() < 0.7:
        return None
    right = x + 32 + int(np.flatnonzero(far >= 0.85 * far.max())[-1])
    top, bottom = max(0, top - 2), min(len(along), bottom + 2)
    return Box(*(round(side / scale) for side in (x, top, right, bottom)))


def _place(stage: Stage, box: Box, side: Side, form: Form) -> Place:
    above, below = stage.cuts(box)
    return Place(
        box=box, is_me=side == "right", side=side, form=form, cut_above=above, cut_below=below
    )
