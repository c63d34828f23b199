"""Finds the rounded rectangles in a mask, with or without a tail."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from kith.screens.pixels.bitmap import Array, area, crop, longest_run, moved
from kith.screens.screen import Box

_SMALLEST_SIDE = 12


class Shape(NamedTuple):
    box: Box
    #: The x of the tip of whatever points out of its sides.
    tips: list[int]
    is_ragged: bool
    #: Its corners take up most of a side, as those of a floating ball do.
    is_round: bool


def rectangles(mask: Array) -> Iterator[Shape]:
    contours, tree = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for index in np.flatnonzero(tree[0, :, 3] < 0).tolist() if contours else ():
        x, y, width, height = cv2.boundingRect(contours[index])
        if min(width, height) < _SMALLEST_SIDE or width == mask.shape[1]:
            continue
        enclosed = cv2.contourArea(contours[index])
        is_ball = enclosed > 0.92 * np.pi * cv2.minEnclosingCircle(contours[index])[1] ** 2
        if is_ball or enclosed < 0.25 * width * height:
            continue
        shape = np.zeros((height, width), np.uint8)
        cv2.drawContours(shape, [contours[index]], 0, 1, cv2.FILLED, offset=(-x, -y))
        if found := _body(_sealed(shape)):
            box = moved(found.box, x, y)
            # A halo around something else is hollow.
            if cv2.countNonZero(crop(mask, box)) > 0.35 * area(box):
                yield found._replace(box=box, tips=[x + tip for tip in found.tips])


def _sealed(shape: Array) -> Array:
    """Fills the notches that letters leave where an edge of the pane cuts through them."""
    for row in (shape[0], shape[1], shape[-2], shape[-1]):
        filled = np.flatnonzero(row)
        if len(filled) > 0.2 * len(row):
            row[filled[0] : filled[-1]] = 1
    outlines, _ = cv2.findContours(shape, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(shape, outlines, -1, 1, cv2.FILLED)


def _body(shape: Array) -> Shape | None:
    """The rectangle that is left when the tail and any fringe are trimmed off."""
    columns = shape.sum(axis=0, dtype=np.int32)
    left, right = longest_run(columns >= 0.55 * np.percentile(columns, 75))
    rows = shape[:, left:right].sum(axis=1, dtype=np.int32)
    top, bottom = longest_run(rows >= 0.55 * (right - left))
    box = Box(left, top, right, bottom)
    if min(box.width, box.height) < _SMALLEST_SIDE or area(box) < 0.7 * columns.sum():
        return None
    filled = cv2.countNonZero(crop(shape, box)) / area(box)
    depth = round(0.08 * min(box.width, box.height))
    is_round = min(rows[top + depth], rows[bottom - 1 - depth]) < 0.76 * box.width
    # A pill is the same upside down, and what the edge leaves of a sticker is not.
    is_pill = bool(is_round or filled < 0.95) and _is_symmetric(crop(shape, box))
    if filled < (0.85 if is_pill else 0.9) or (is_round and not is_pill):
        return None
    to_left, to_right = _is_tail(columns[:left][::-1], box), _is_tail(columns[right:], box)
    return Shape(box, [0] * to_left + [len(columns)] * to_right, filled < 0.975, is_pill)


def _is_symmetric(shape: Array) -> bool:
    return bool((shape != shape[::-1, ::-1]).mean() < 0.04)


def _is_tail(heights: Array, body: Box) -> bool:
    """Whether the columns beyond the body narrow to a point."""
    if not 2 <= len(heights) <= 0.4 * body.height:
        return False
    base = int(heights[:2].min()) if len(heights) > 3 else int(heights[0])
    narrows = heights[-1] < base and np.diff(heights).max() <= 1
    return bool(narrows and max(4, len(heights)) <= base <= 4.5 * len(heights))
