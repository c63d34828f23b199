"""Finds pictures and stickers, which have no bubble around them."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from kith.screens.pixels.bitmap import (
    Array,
    blobs,
    common,
    crop,
    grown,
    morphed,
    near,
    off_centre,
    relative,
    union,
)
from kith.screens.pixels.places import Form, Place, Stage
from kith.screens.pixels.wallpaper_media import media_on_wallpaper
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
        return list(media_on_wallpaper(stage, lone, taken, avatars))
    drawn = _drawn(stage, [*taken, *avatars])
    places: list[Place] = []
    for avatar in sorted(lone, key=lambda avatar: avatar.top):
        end = stage.next_row(avatar, [*taken, *avatars])
        box = _beside(stage, drawn, avatar, end)
        if box and box.bottom >= end:
            # What seemed the next avatar is a floating ball.
            end = stage.next_row(avatar._replace(top=end - round(em)), [*taken, *avatars])
            box = _beside(stage, drawn, avatar, end)
        if box is None:
            # A white page hardly stands out from the palest ground.
            box = _beside(stage, _drawn(stage, [*taken, *avatars], 3), avatar, end)
        if box and not any(_is_level_or_under(stage, box, p) for p in (*bubbles, *places)):
            places.append(stage.media(box, stage.side_of(avatar), _form(stage, drawn, box)))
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
        and not (0.9 < line.width / line.height < 1.1 and line.width < 4 * em)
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
    # Compression smears a bar into the rows next to it.
    for rows in (drawn[: round(0.4 * stage.em)], drawn[-round(0.4 * stage.em) :]):
        rows[rows.mean(axis=1) > 0.8] = False
    for box in known:
        wider = box._replace(
            left=box.left - round(0.3 * stage.em), right=box.right + round(0.3 * stage.em)
        )
        crop(drawn, relative(grown(wider, max(2, 0.12 * stage.em)), stage.pane))[:] = 0
    return np.asarray(drawn)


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
    if stage.cuts(avatar)[0] and box.top >= avatar.bottom and _is_flat(stage, box):
        # It is the quote under a message that has all but scrolled away.
        return None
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
            yield stage.media(box, side, form)


def _is_level_or_under(stage: Stage, box: Box, place: Place) -> bool:
    """Messages never share a row, and what hangs just under one is its quote."""
    return box.top - 0.5 * stage.em < place.box.bottom and place.box.top < box.bottom


def _is_sliver(stage: Stage, place: Place) -> bool:
    """Whether it is the end of a bubble or a quote that the pane's edge has cut."""
    box = place.box
    fill = stage.columns.mine if place.is_me else stage.columns.theirs
    if place.cut_above and fill and box.height < 5 * stage.em:
        # The end of a bubble and its quote together are not of one colour.
        edge = box._replace(top=box.top + 1, bottom=box.top + 4)
        if stage.bitmap.colour_of(edge).is_near(fill):
            return True
    is_cut = place.cut_above or place.cut_below
    return is_cut and box.height <= 3.6 * stage.em and _is_flat(stage, box)


def _is_flat(stage: Stage, box: Box) -> bool:
    fill = stage.bitmap.colour_of(box)
    flat = near(crop(stage.bitmap.soft, box), fill, 5, 9).mean() > 0.55 * 255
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
