"""Finds the lines of text that are outside the bubbles.

On a plain ground, thin strokes are enough to go by. The OCR model's finder, which costs ten times
as much, is kept for wallpapers and pictures.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from kith.screens.pixels import ocr
from kith.screens.pixels.bitmap import (
    Bitmap,
    blobs,
    common,
    crop,
    grown,
    morphed,
    moved,
    near,
    relative,
    share_inside,
)
from kith.screens.pixels.places import Layout
from kith.screens.screen import Box

_STROKE_CONTRAST = 30


def lines_outside_bubbles(bitmap: Bitmap, layout: Layout) -> list[Box]:
    """Each box has the margin that the recogniser needs."""
    pane, em = layout.pane, layout.em
    column = bitmap.box._replace(left=pane.left, right=pane.right)
    known = [*(place.box for place in layout.bubbles), *layout.avatars]
    if layout.title and layout.title_has_writing:
        known.append(layout.title)
    found = list(_on_avatars(bitmap, layout))
    if layout.has_wallpaper:
        found += _on_wallpaper(bitmap, layout)
        known.append(pane)
    else:
        for place in layout.bubbles:
            if place.contents is None:
                found += _by_model(bitmap, place.box, em)
    for box in _by_strokes(bitmap, column, known, em):
        is_in_a_bar = box.bottom < pane.top or box.top > pane.bottom
        is_icon = is_in_a_bar and box.width < 1.3 * box.height
        if not is_icon:
            found.append(box)
    return [common(box, bitmap.box) for box in found]


def _by_strokes(bitmap: Bitmap, zone: Box, known: list[Box], em: float) -> Iterator[Box]:
    luma = crop(bitmap.luma, zone)
    width = max(5, 0.35 * em)
    dark = morphed(luma, cv2.MORPH_BLACKHAT, width, width)
    light = morphed(luma, cv2.MORPH_TOPHAT, width, width)
    strokes = np.maximum(dark, light) > _STROKE_CONTRAST
    for box in known:
        crop(strokes, relative(grown(box, max(2, 0.12 * em)), zone))[:] = 0
    rules = morphed(strokes, cv2.MORPH_OPEN, 4 * em, 1) | morphed(
        strokes, cv2.MORPH_OPEN, 1, 1.1 * em
    )
    # The opening finds dense writing too, which unlike a rule is thick.
    strokes &= (rules == 0) | (morphed(strokes, cv2.MORPH_OPEN, 0.3 * em, 0.3 * em) > 0)
    joined = morphed(morphed(strokes, cv2.MORPH_CLOSE, 0.9 * em, 1), cv2.MORPH_CLOSE, 1, 0.12 * em)
    for box in blobs(joined, zone):
        if 0.4 * em < box.height < 1.9 * em and box.width > 0.3 * em:
            yield grown(box, 0.2 * em)


def _by_model(bitmap: Bitmap, zone: Box, em: float) -> Iterator[Box]:
    if min(zone.width, zone.height) > em:
        for box in ocr.find_lines(crop(bitmap.rgb, zone), em):
            yield moved(box, zone.left, zone.top)


def _on_avatars(bitmap: Bitmap, layout: Layout) -> Iterator[Box]:
    """A lettered avatar is flat apart from its letters."""
    for avatar in layout.avatars:
        inner = grown(avatar, -0.15 * min(avatar.width, avatar.height))
        flat = near(crop(bitmap.soft, inner), bitmap.colour_of(inner), 8, 12).mean() / 255
        if 0.5 < flat < 0.99:
            yield inner


def _on_wallpaper(bitmap: Bitmap, layout: Layout) -> list[Box]:
    found = list(_by_model(bitmap, layout.pane, layout.em))
    names = list(_names(layout))
    skipped = [*(place.box for place in layout.bubbles if place.contents), *layout.avatars, *names]
    lines = [box for box in found if all(share_inside(box, other) < 0.5 for other in skipped)]
    for strip in names:
        end = strip.left
        for box in sorted(box for box in found if share_inside(box, strip) > 0.5):
            end = max(end, box.right) if box.left < end + 0.8 * layout.em else end
        lines.append(strip._replace(right=end) if end > strip.left else strip)
    return lines


def _names(layout: Layout) -> Iterator[Box]:
    """Where an avatar stands higher than its bubble there is a name, however faint."""
    em = layout.em
    for place in layout.bubbles:
        box = place.box
        for avatar in layout.avatars:
            if 0.8 * em < box.top - avatar.top < 2 * em and 0 < box.left - avatar.right < 2 * em:
                left, top = round(box.left - 0.2 * em), round(avatar.top - 0.15 * em)
                yield Box(left, top, left + round(9 * em), round(box.top - 0.15 * em))
