"""Finds the edges of the part where messages scroll, by growing outwards from some bubbles."""

from collections.abc import Sequence

import numpy as np

from kith.screens.pixels.bitmap import (
    Array,
    Bitmap,
    Colour,
    common,
    crop,
    longest_run,
    median_colour,
    near,
    relative,
    union,
)
from kith.screens.screen import Box

#: The least change of brightness that is a line or the edge of a panel.
_STEP = 3


def sides_around(bitmap: Bitmap, box: Box, em: float) -> tuple[int, int]:
    """The nearest upright edge on each side that passes the box and runs on far beyond it."""
    whole = bitmap.box
    reach = round(min(14 * em, 0.8 * whole.height))
    middle = (box.top + box.bottom) // 2
    left, right = 0, whole.right
    # The box may be at the top or at the bottom of the pane.
    for start in (box.top, middle - reach // 2, box.bottom - reach):
        top = min(max(0, start), whole.bottom - reach)
        rows = slice(min(top, box.top), max(top + reach, box.bottom), max(1, round(em / 8)))
        edges = _upright_edges(bitmap.luma[rows].astype(np.int16), max(2, round(em / 10)))
        left = max([left, *(edges[edges < box.left - 0.9 * em] + 1)])
        right = min([right, *edges[edges > box.right + 0.9 * em]])
    return int(left), int(right)


def _upright_edges(luma: Array, span: int) -> Array:
    steps = (np.abs(luma[:, span:] - luma[:, :-span]) >= _STEP).mean(axis=0) >= 0.97
    usual = np.median(luma, axis=0)
    # A panel or a line has one colour, which tells it from a lamp post in the wallpaper.
    even = (np.abs(luma - usual) <= 3).mean(axis=0) >= 0.9
    differ = np.abs(usual[span:] - usual[:-span]) >= _STEP
    return np.flatnonzero(steps & differ & (even[span:] | even[:-span])) + span // 2


def ground_around(bitmap: Bitmap, boxes: Sequence[Box], within: Box, em: float) -> Colour | None:
    """The colour behind the messages, or None if that is a wallpaper."""
    rows = []
    for box in boxes:
        beside = common(within, Box(within.left, box.top, within.right, box.bottom))
        strip = crop(bitmap.soft, beside)[:: max(1, round(em / 3))]
        avatar = round(3.6 * em)
        rows.append(strip[:, : max(0, box.left - within.left - avatar)].reshape(-1, 3))
        rows.append(strip[:, box.right - within.left + avatar :].reshape(-1, 3))
        for y in (box.top - round(0.2 * em) - 1, box.bottom + round(0.15 * em) + 1):
            if within.top <= y < within.bottom:
                rows.append(bitmap.soft[y, within.left : within.right])
    return plain_colour(np.concatenate(rows)[None], 0.75)


def shows_through(
    bitmap: Bitmap, pane: Box, ground: Colour, bubbles: Sequence[Box], em: float
) -> bool:
    """Whether the ground runs down both sides. A wallpaper may be flat only in parts."""
    reach = round(1.5 * em)
    for gutter in (pane._replace(right=pane.left + reach), pane._replace(left=pane.right - reach)):
        hidden = near(crop(bitmap.soft, gutter), ground, 6, 9) == 0
        for box in bubbles:
            crop(hidden, relative(box, gutter))[:] = False
        start, end = longest_run(hidden.all(axis=1))
        if end - start > 6 * em:
            return False
    return True


def plain_colour(pixels: Array, share: float) -> Colour | None:
    if not pixels.size:
        return None
    colour = median_colour(pixels)
    return colour if near(pixels, colour, 3, 5).mean() >= 255 * share else None


def ends_around(
    bitmap: Bitmap, boxes: Sequence[Box], within: Box, ground: Colour | None, em: float
) -> Box:
    """`within`, cut at the nearest bar or line above the boxes and below them."""
    inner = union(boxes)
    luma = crop(bitmap.luma, within)[:, :: max(1, within.width // 300)].astype(np.int16)
    span = max(2, round(em / 8))
    # The search starts a little inside, since a cut bubble ends where the bar begins.
    top, bottom = inner.top + span + 1, inner.bottom - span - 1
    above = _distance_to_bar(luma[:top][::-1], span, ground)
    below = _distance_to_bar(luma[bottom:], span, ground)
    return Box(
        within.left, min(inner.top, top - above), within.right, max(inner.bottom, bottom + below)
    )


def _distance_to_bar(luma: Array, span: int, ground: Colour | None) -> int:
    """The rows are in the order that they are met, going away from the messages."""
    outer, inner = luma[span:], luma[:-span]
    if not len(outer):
        return len(luma)
    usual = np.median(outer, axis=1)
    rim = max(2, luma.shape[1] // 25)
    changed = np.abs(outer - inner) >= (_STEP if ground else 2 * _STEP)
    even = (np.abs(outer - usual[:, None]) <= 5).mean(axis=1) >= 0.92
    if ground:
        foreign = (outer - ground.luma) * np.sign(usual - ground.luma)[:, None] >= _STEP - 1
        # JPEG roughens a thin line, which is still known by reaching both sides.
        across = np.minimum(foreign[:, :rim].mean(axis=1), foreign[:, -rim:].mean(axis=1)) > 0.7
        rough = across & ((np.abs(outer - usual[:, None]) <= 12).mean(axis=1) >= 0.85)
        bars = (even | rough) & (foreign.mean(axis=1) >= np.where(rough, 0.85, 0.92))
        bars &= np.abs(usual - ground.luma) >= _STEP
        # In a narrow crop, the first rows may be a bubble that is nearly as wide as the pane.
        bars[: span + 1] &= across[: span + 1]
    else:
        # A bar over a wallpaper may be frosted glass, which is smooth but not of one colour.
        smooth = (np.abs(np.diff(outer, axis=1)) <= 2).mean(axis=1) >= 0.95
        at_rim = np.maximum(changed[:, :rim].mean(axis=1), changed[:, -rim:].mean(axis=1)) > 0.8
        share = changed.mean(axis=1)
        # JPEG roughens the edge of a bar where the wallpaper is in strong contrast to it.
        stark = ((np.abs(outer - inner) >= 25).mean(axis=1) >= 0.3) & ((usual > 225) | (usual < 45))
        stark &= (np.abs(outer - usual[:, None]) <= 14).mean(axis=1) >= 0.95
        bars = at_rim & ((even & (share >= 0.3)) | (smooth & (share >= 0.9)) | stark)
        # The first rows may be only a pale sky above a bubble and its avatar.
        first = changed[: span + 1]
        bars[: span + 1] &= (
            np.minimum(first[:, : rim // 2 + 1].mean(axis=1), first[:, -rim // 2 :].mean(axis=1))
            > 0.5
        )
    return int(bars.argmax()) + span if bars.any() else len(luma)
