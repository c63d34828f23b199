"""Finds the flat rectangles that hold ink. Bubbles are among them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import cv2
import numpy as np

from kith.screens.pixels.bitmap import (
    Array,
    Bitmap,
    Colour,
    area,
    crop,
    extent,
    longest_run,
    morphed,
    moved,
    near,
    runs,
    share_inside,
)
from kith.screens.screen import Box

Side = Literal["left", "right"]
WHITE = Colour(255, 128, 128)

#: How far brightness and hue may stray from a fill. The tight ones part a white bubble from a
#: nearly white ground, and the loose ones hold a bubble together through JPEG's noise.
_TOLERANCES = ((2, 4), (4, 9), (11, 16))
_FILLS_OF_A_KIND = 4
_SMALLEST_SIDE = 12
_INK_CONTRAST = 40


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


class _Shape(NamedTuple):
    box: Box
    #: The x of the tip of whatever points out of its sides.
    tips: list[int]
    is_ragged: bool


def find_patches(bitmap: Bitmap) -> list[Patch]:
    """From top to bottom. One may lie inside another of a different fill."""
    found = [
        shape
        for fill in _likely_fills(bitmap)
        for tolerance in _TOLERANCES
        for shape in _rectangles(near(bitmap.soft, fill, *tolerance))
    ]
    fills: dict[Box, Colour] = {}
    tips: dict[Box, list[list[int]]] = {}
    # A ragged shape has leaked into the wallpaper, or been eaten into by noise.
    for box, tip, _ in sorted(found, key=lambda shape: (shape.is_ragged, -area(shape.box))):
        around = [other for other in fills if share_inside(box, other) > 0.7]
        same = next((other for other in around if share_inside(other, box) > 0.7), box)
        if same not in fills:
            fill = bitmap.colour_of(box)
            if any(fill.is_near(fills[other], 2) for other in around):
                continue
            fills[box], tips[box] = fill, []
        tips[same].append(tip)
    patches = (patch_at(bitmap, box, fill, tips[box]) for box, fill in fills.items())
    return sorted(filter(None, patches), key=lambda patch: patch.box.top)


def patch_at(bitmap: Bitmap, box: Box, fill: Colour, tips: list[list[int]]) -> Patch | None:
    """`tips` has a list for each time that the box was found. Noise makes a tip only once."""
    luma = crop(bitmap.luma, box)
    ink = cv2.absdiff(luma, np.full_like(luma, fill.luma))
    ink[ink < _INK_CONTRAST] = 0
    _clear_rim(ink)
    bands = [bottom - top for top, bottom in runs(ink.max(axis=1))]
    if not bands:
        return None
    inked = ink > 0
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
        written=extent(ink),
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


def _rectangles(mask: Array) -> Iterator[_Shape]:
    contours, tree = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for index in np.flatnonzero(tree[0, :, 3] < 0).tolist() if contours else ():
        x, y, width, height = cv2.boundingRect(contours[index])
        if min(width, height) < _SMALLEST_SIDE or width == mask.shape[1]:
            continue
        if cv2.contourArea(contours[index]) < 0.25 * width * height:
            continue
        shape = np.zeros((height, width), np.uint8)
        cv2.drawContours(shape, [contours[index]], 0, 1, cv2.FILLED, offset=(-x, -y))
        if found := _body(_sealed(shape)):
            box = moved(found.box, x, y)
            # A halo around something else is hollow.
            if cv2.countNonZero(crop(mask, box)) > 0.35 * area(box):
                yield _Shape(box, [x + tip for tip in found.tips], found.is_ragged)


def _sealed(shape: Array) -> Array:
    """Fills the notches that letters leave where an edge of the pane cuts through them."""
    for row in (shape[0], shape[1], shape[-2], shape[-1]):
        filled = np.flatnonzero(row)
        if len(filled) > 0.2 * len(row):
            row[filled[0] : filled[-1]] = 1
    outlines, _ = cv2.findContours(shape, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(shape, outlines, -1, 1, cv2.FILLED)


def _body(shape: Array) -> _Shape | None:
    """The rectangle that is left when the tail and any fringe are trimmed off."""
    columns = shape.sum(axis=0, dtype=np.int32)
    left, right = longest_run(columns >= 0.55 * np.percentile(columns, 75))
    rows = shape[:, left:right].sum(axis=1, dtype=np.int32)
    top, bottom = longest_run(rows >= 0.55 * (right - left))
    box = Box(left, top, right, bottom)
    if min(box.width, box.height) < _SMALLEST_SIDE or area(box) < 0.7 * columns.sum():
        return None
    filled = cv2.countNonZero(crop(shape, box)) / area(box)
    if filled < 0.9:
        return None
    to_left, to_right = _is_tail(columns[:left][::-1], box), _is_tail(columns[right:], box)
    return _Shape(box, [0] * to_left + [len(columns)] * to_right, filled < 0.975)


def _is_tail(heights: Array, body: Box) -> bool:
    """Whether the columns beyond the body narrow to a point."""
    if not 2 <= len(heights) <= 0.4 * body.height:
        return False
    base = int(heights[:2].min()) if len(heights) > 3 else int(heights[0])
    narrows = heights[-1] < base and np.diff(heights).max() <= 1
    return bool(narrows and max(4, len(heights)) <= base <= 4.5 * len(heights))


def _clear_rim(ink: Array) -> None:
    """Removes what shows at the rounded corners, and whatever overlaps a side."""
    height, width = ink.shape
    count, labels, stats, _ = cv2.connectedComponentsWithStats((ink > 0).astype(np.uint8))
    x, y, wide, tall = stats[:count, :4].T
    at_side = (x == 0) | (x + wide == width)
    along_edge = ((y == 0) | (y + tall == height)) & (tall <= 2)
    ink[(at_side | along_edge)[labels]] = 0
