"""Finds the avatars in the two outer columns."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from kith.screens.pixels.anchors import WIDEST_INSET, weight
from kith.screens.pixels.bitmap import Array, area, blobs, crop, morphed, near, share_inside
from kith.screens.pixels.patches import Patch, Side
from kith.screens.pixels.places import Stage
from kith.screens.screen import Box

#: Wallpapers are searched at this size of text, in pixels.
_EM = 16
#: The share of a square's outline that must be a sharp edge.
_OUTLINED = 0.62


def find_avatars(stage: Stage, patches: Sequence[Patch]) -> list[Box]:
    find = _on_plain_ground if stage.ground else _on_wallpaper
    sides: tuple[Side, ...] = ("left", "right")
    avatars = []
    for side in sides:
        strip = _strip(stage, side)
        found = find(stage, strip, side) if strip.width > 0.8 * stage.em else []
        if stage.ground:
            found += _lettered(stage, strip, patches, found)
        if stage.ground or _are_borne_out(stage, found, side, patches):
            avatars += found
    return avatars


def _lettered(stage: Stage, strip: Box, patches: Sequence[Patch], found: list[Box]) -> list[Box]:
    """Those that have all but the ground's colour."""
    return [
        box
        for box in (patch.box for patch in patches)
        if share_inside(box, strip) > 0.9
        and abs(box.width - box.height) < 0.2 * stage.em
        and 1.6 * stage.em < box.width < 3.6 * stage.em
        and not any(share_inside(box, other) > 0.2 for other in found)
    ]


def _are_borne_out(stage: Stage, found: list[Box], side: Side, patches: Sequence[Patch]) -> bool:
    """Squares in a wallpaper are beside few of that side's bubbles."""
    bubbles = [
        patch.box
        for patch in patches
        if weight(patch) >= 2
        and not any(stage.cuts(patch.box))
        and (offset := stage.columns.offset(patch.box, side)) is not None
        and abs(offset) < 0.45 * stage.em
        and patch.fill.is_green == (side == "right")
    ]
    served = sum(any(stage.is_beside(avatar, box) for avatar in found) for box in bubbles)
    return len(bubbles) < 2 or served > 0.34 * len(bubbles)


def _strip(stage: Stage, side: Side) -> Box:
    """From the pane's edge to the bubbles' column."""
    pane, columns, em = stage.pane, stage.columns, stage.em
    insets = {
        "left": None if columns.left is None else columns.left - pane.left,
        "right": None if columns.right is None else pane.right - columns.right,
    }
    inset = insets[side]
    if inset is None:
        mirrored = [other for other in insets.values() if other and other > 3 * em]
        inset = round(mirrored[0] if mirrored else (3.9 if pane.width < 30 * em else 5.3) * em)
    inset = min(pane.width // 2, round(inset - 0.3 * em))
    outer = max(0, round(inset - WIDEST_INSET * em))
    if side == "left":
        return pane._replace(left=pane.left + outer, right=pane.left + inset)
    return pane._replace(left=pane.right - inset, right=pane.right - outer)


def _on_plain_ground(stage: Stage, strip: Box, side: Side) -> list[Box]:
    assert stage.ground
    em = stage.em
    drawn = near(crop(stage.bitmap.soft, strip), stage.ground, 5, 9) == 0
    # Opening removes tails and scroll bars, and closing mends a drawing with a clear background.
    drawn = morphed(
        morphed(drawn, cv2.MORPH_CLOSE, 0.45 * em, 0.3 * em), cv2.MORPH_OPEN, 0.7 * em, 3
    )
    found = []
    for box in _parted(blobs(drawn, strip), em):
        is_whole = not any(stage.cuts(box))
        wide_enough = box.width > 1.4 * em or stage.margin(box, side) == 0
        # A floating ball may touch an avatar and make it look taller.
        if (
            wide_enough
            and box.width < 4.5 * em
            and (1.4 if is_whole else 0.3) * em < box.height < 7 * em
        ):
            found.append(box)
    return found


def _parted(boxes: list[Box], em: float) -> Iterator[Box]:
    """A floating ball may join two avatars into one shape."""
    squares = [b for b in boxes if b.width > 1.4 * em and abs(b.width - b.height) < 0.2 * em]
    usual = sorted(squares, key=area)[len(squares) // 2] if squares else None
    for box in boxes:
        if usual and 2.25 < box.height / usual.height < 3.5 and box.width < 4.5 * em:
            yield usual._replace(top=box.top, bottom=box.top + usual.height)
            yield usual._replace(top=box.bottom - usual.height, bottom=box.bottom)
        else:
            yield box


def _on_wallpaper(stage: Stage, strip: Box, side: Side) -> list[Box]:
    """Avatars are squares of one size in one column, so the best such column is searched for."""
    scale = _EM / stage.em
    small = cv2.resize(
        crop(stage.bitmap.rgb, strip), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
    )
    # Grain is full of edges.
    small = cv2.medianBlur(small, 3)
    upright = np.cumsum(sharp_edges(small), axis=0)
    level = np.cumsum(sharp_edges(small.swapaxes(0, 1)).T, axis=1)
    height, width = upright.shape
    best: tuple[float, int, int, Array] = (0, 0, 0, np.zeros(0))
    for size in range(round(1.65 * _EM), min(round(3.1 * _EM), height - 1, width - 1)):
        down = (upright[size:] - upright[:-size]) / size
        across = (level[:, size:] - level[:, :-size]) / size
        edges = np.stack([down[:, :-size], down[:, size:], across[:-size], across[size:]])
        # The weakest side counts twice, so that three sides of something else are not enough.
        outlined = (edges.sum(axis=0) + edges.min(axis=0)) / 5
        merit = (np.clip(outlined - 0.5, 0, 1) ** 2).sum(axis=0)
        x = int(merit.argmax())
        if merit[x] > best[0]:
            best = (float(merit[x]), x, size, outlined[:, x].copy())
    _, x, size, scores = best
    found = []
    while scores.size and scores.max() >= _OUTLINED:
        y = int(scores.argmax())
        scores[max(0, y - size) : y + size] = 0
        left, top = strip.left + round(x / scale), strip.top + round(y / scale)
        found.append(Box(left, top, left + round(size / scale), top + round(size / scale)))
    return found


def sharp_edges(rgb: Array) -> Array:
    """Where the colour changes from left to right, and more than it does on one side nearby."""
    padded = np.pad(rgb.astype(np.int16), ((0, 0), (4, 4), (0, 0)), mode="edge")
    change = np.abs(padded[:, 2:] - padded[:, :-2]).max(axis=2)
    here, beside = change[:, 3:-3], np.minimum(change[:, :-6], change[:, 6:])
    return np.asarray((here >= 10) & (here > 2.5 * beside))
