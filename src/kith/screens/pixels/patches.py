"""Finds the flat rectangles that hold ink. Bubbles are among them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, TypeVar

import cv2
import numpy as np

from kith.errors import InputError
from kith.screens.pixels.bitmap import (
    Array,
    Bitmap,
    Colour,
    area,
    crop,
    extent,
    morphed,
    moved,
    near,
    runs,
    share_inside,
)
from kith.screens.pixels.shapes import Shape, rectangles
from kith.screens.screen import Box

Side = Literal["left", "right"]
WHITE = Colour(255, 128, 128)
#: Bubbles, cards and lettered avatars together. A screen has about twenty.
MAX_PATCHES = 800
_T = TypeVar("_T")

#: How far brightness and hue may stray from a fill. The tight ones part a white bubble from a
#: nearly white ground, and the loose ones hold a bubble together through JPEG's noise.
_TOLERANCES = ((2, 4), (4, 9), (11, 16))
_FILLS_OF_A_KIND = 4
_INK_CONTRAST = 40
#: As a share of the strongest ink.
_SPECK = 0.3


@dataclass(frozen=True, slots=True, eq=False)
class Patch:
    #: Without the tail.
    box: Box
    fill: Colour
    tail: Side | None
    #: How far each pixel's brightness is from the fill's, or 0 where there is no ink.
    ink: Array
    #: Around all the ink, measured from the patch's corner.
    written: Box
    #: The usual height of a band of ink.
    text_height: float
    #: Of the strongest ink.
    contrast: int
    has_dark_ink: bool
    #: Some of the ink is too thick to be writing.
    has_solid: bool
    is_round: bool = False


def find_patches(bitmap: Bitmap) -> list[Patch]:
    """From top to bottom. One may lie inside another of a different fill."""
    shapes = (
        shape
        for fill in _likely_fills(bitmap)
        for tolerance in _TOLERANCES
        for shape in rectangles(near(bitmap.soft, fill, *tolerance))
    )
    return _patches_of(bitmap, _limited(shapes, 20 * MAX_PATCHES))


def patches_within(bitmap: Bitmap, zone: Box, only: Colour | None = None) -> list[Patch]:
    """As if the image ended where the zone does."""
    shapes = (
        shape._replace(box=moved(shape.box, *zone[:2]), tips=[zone.left + x for x in shape.tips])
        for fill in ([only] if only else _likely_fills(bitmap))
        for tolerance in _TOLERANCES[:2]
        for shape in rectangles(near(crop(bitmap.soft, zone), fill, *tolerance))
    )
    return _patches_of(bitmap, _limited(shapes, 20 * MAX_PATCHES))


def _patches_of(bitmap: Bitmap, found: list[Shape]) -> list[Patch]:
    boxes: list[Box] = []
    sides = np.zeros((len(found), 4), np.int64)
    fills: dict[Box, Colour] = {}
    tips: dict[Box, list[list[int]]] = {}
    # A ragged shape has leaked into the wallpaper, or been eaten into by noise.
    ranked = sorted(found, key=lambda shape: (shape.is_round, shape.is_ragged, -area(shape.box)))
    for box, tip, *_ in ranked:
        level = np.flatnonzero((sides[:, 1] < box.bottom) & (sides[:, 3] > box.top)).tolist()
        around = [boxes[index] for index in level if share_inside(box, boxes[index]) > 0.7]
        same = next((other for other in around if share_inside(other, box) > 0.7), box)
        if same not in fills:
            fill = bitmap.colour_of(box)
            if any(fill.is_near(fills[other], 2) for other in around):
                continue
            fills[box], tips[box], sides[len(boxes)] = fill, [], box
            boxes.append(box)
        tips[same].append(tip)
    cornered = {shape.box for shape in found if not shape.is_round}
    patches = (
        replace(patch, is_round=box not in cornered)
        for box, fill in fills.items()
        if (patch := patch_at(bitmap, box, fill, tips[box]))
    )
    return sorted(_limited(patches, MAX_PATCHES), key=lambda patch: patch.box.top)


def _limited(items: Iterable[_T], most: int) -> list[_T]:
    taken = list(islice(items, most + 1))
    if len(taken) > most:
        raise InputError(
            f"the image has more than {MAX_PATCHES} boxes of text. If it is a chat, take shorter "
            "screenshots"
        )
    return taken


def patch_at(bitmap: Bitmap, box: Box, fill: Colour, tips: list[list[int]]) -> Patch | None:
    """`tips` has a list for each time that the box was found. Noise makes a tip only once."""
    luma = crop(bitmap.luma, box)
    ink = cv2.absdiff(luma, np.full_like(luma, fill.luma))
    ink[ink < _INK_CONTRAST] = 0
    _clear_rim(ink)
    # Compression leaves faint specks between close lines, which would make one band of them.
    strongest = ink.max(axis=1)
    bands = [bottom - top for top, bottom in runs(strongest > _SPECK * strongest.max())]
    if not bands:
        return None
    inked, written = ink > 0, extent(ink)
    # The strokes of a large character enclose a little "ink" of the colour behind them.
    if max(written.left, box.width - written.right) <= 4 or (box.width < 48 and inked.mean() > 0.3):
        return None
    height = float(np.median([band for band in bands if band >= 0.4 * max(bands)]))
    reach = max(2, 0.14 * min(height, box.height / 2.4))
    to_left = sum(box.left - tip >= reach for own in tips for tip in own) >= 0.4 * len(tips)
    to_right = sum(tip - box.right >= reach for own in tips for tip in own) >= 0.4 * len(tips)
    thickness = max(13, 0.3 * max(bands))
    return Patch(
        box=box,
        fill=fill,
        tail=None if to_left == to_right else "left" if to_left else "right",
        ink=ink,
        written=written,
        text_height=height,
        contrast=int(np.percentile(ink[inked], 95)),
        has_dark_ink=bool(luma[inked].mean() < fill.luma),
        has_solid=bool(morphed(inked, cv2.MORPH_ERODE, thickness, thickness).any()),
    )


def _likely_fills(bitmap: Bitmap) -> Iterator[Colour]:
    """The commonest flat colours beside ink, of each kind that a bubble or a card can have."""
    step = max(1, min(bitmap.box.width, bitmap.box.height) // 400)
    small = np.ascontiguousarray(bitmap.soft[::step, ::step])
    change = morphed(small[..., 0], cv2.MORPH_GRADIENT, 3, 3)
    beside_ink = morphed(change > 50, cv2.MORPH_DILATE, 15, 15) > 0
    # A thin stroke may be lost at this size, so a sprinkling of green counts wherever it is.
    beside_ink[::5, ::5] |= small[::5, ::5, 1] <= 105
    samples = small[(change <= 3) & beside_ink].astype(np.int32)
    keys, counts = np.unique(samples @ np.array([1 << 16, 1 << 8, 1]), return_counts=True)
    chosen: dict[str, list[Colour]] = {"light": [], "dark": [], "green": [], "orange": []}
    for index in np.argsort(-counts)[:600]:
        colour = Colour(*int(keys[index]).to_bytes(3))
        kind = "green" if colour.is_green else "orange" if colour.is_orange else ""
        if colour.is_grey:
            kind = "light" if colour.luma >= 205 else "dark" if 20 <= colour.luma <= 85 else ""
        if not kind or counts[index] < 6 or len(chosen[kind]) == _FILLS_OF_A_KIND:
            continue
        if not any(colour.is_near(other, 3) for other in chosen[kind]):
            chosen[kind].append(colour)
            yield colour
    # Their bubbles are white on any wallpaper, however many pale tones that has.
    if not any(WHITE.is_near(other, 1) for other in chosen["light"]):
        yield WHITE


def _clear_rim(ink: Array) -> None:
    """Removes what shows at the rounded corners, and whatever overlaps a side."""
    height, width = ink.shape
    count, labels, stats, _ = cv2.connectedComponentsWithStats((ink > 0).astype(np.uint8))
    x, y, wide, tall = stats[:count, :4].T
    is_strong = np.bincount(labels[ink > 1.7 * _INK_CONTRAST], minlength=count) > 0
    along_edge = ((y <= 2) | (y + tall >= height - 2)) & ((tall <= 2) | ~is_strong)
    near_rim = (np.minimum(x, y) <= 7) | (x + wide >= width - 7) | (y + tall >= height - 7)
    speck = near_rim & ~is_strong & (stats[:count, 4] <= 16)
    # A grainy wallpaper shows in crumbs along the rim and in the corners.
    inside_x, inside_y = np.minimum(x, width - x - wide), np.minimum(y, height - y - tall)
    in_corner = inside_x + inside_y <= min(16, 0.2 * min(width, height))
    crumb = (in_corner | (inside_y <= 1)) & (stats[:count, 4] <= 12)
    crumb |= (inside_x <= 2) | (inside_x + inside_y <= 6)
    ink[(along_edge | speck | crumb)[labels]] = 0
