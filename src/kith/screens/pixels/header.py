"""Finds the title bar, and the writing in it."""

from dataclasses import dataclass

import cv2
import numpy as np

from kith.screens.pixels.bitmap import (
    Array,
    Bitmap,
    Colour,
    area,
    blobs,
    common,
    crop,
    grown,
    morphed,
    near,
    off_centre,
    relative,
    runs,
)
from kith.screens.screen import Box


@dataclass(frozen=True, slots=True)
class Header:
    #: Where the pane begins.
    bottom: int
    #: Around the title, or around the place where it would be.
    box: Box
    has_writing: bool
    #: It has the three dots that open a chat's details.
    has_menu: bool


def header_above(bitmap: Bitmap, pane: Box, em: float) -> Header | None:
    """The bar that ends where the pane begins."""
    if pane.top < 1.3 * em:
        return None
    inset = max(2, round(0.15 * em))
    top = max(0, round(pane.top - 4.2 * em))
    zone = Box(pane.left + inset, top, pane.right - inset, pane.top - inset)
    luma = crop(bitmap.luma, zone)
    lowest = np.median(luma[-round(1.5 * em) :])
    # A status bar or a window's frame in another colour is no part of the title.
    foreign = np.flatnonzero((np.abs(luma - lowest) > 25).mean(axis=1) > 0.9)
    foreign = foreign[foreign < zone.height - 1.3 * em]
    zone = zone._replace(top=top + int(foreign.max(initial=-1)) + 1)
    strength = np.abs(crop(bitmap.luma, zone) - lowest)
    marks = [
        mark
        for mark in _marks(strength > max(25, 0.2 * strength.max()), zone, em)
        if pane.top - (mark.top + mark.bottom) / 2 < 3.05 * em
    ]
    has_menu = any(_is_menu(mark, pane, em) for mark in marks)
    title = _title_among(marks, pane, em)
    if title is None:
        empty = zone._replace(top=max(zone.top, round(pane.top - 2.8 * em)))
        return Header(pane.top, empty, False, has_menu)
    return Header(pane.top, title, _is_writing(bitmap, title, em), has_menu)


def header_within(
    bitmap: Bitmap, pane: Box, first_bubble: int, ground: Colour | None, em: float
) -> Header | None:
    """A bar that no line or change of colour sets apart from the pane."""
    zone = pane._replace(bottom=min(first_bubble, round(pane.top + 8.5 * em)))
    if zone.height < 1.8 * em:
        return None
    luma = crop(bitmap.luma, zone)
    behind = ground.luma if ground else cv2.medianBlur(luma, min(255, round(1.5 * em) | 1))
    strength = np.abs(luma.astype(np.int16) - behind)
    marks = _marks(strength > (40 if ground else 70), zone, em)
    menus = [
        mark for mark in marks if _is_menu(mark, pane, em) and _is_dotted(strength, mark, zone)
    ]
    if menus:
        middle = (menus[0].top + menus[0].bottom) // 2
        title = _title_among([mark for mark in marks if mark.top < middle < mark.bottom], pane, em)
    else:
        bold = [mark for mark in marks if ground and _stands_alone(strength, mark, zone, em)]
        at_corner = Box(pane.left, pane.top, round(pane.left + 2.6 * em), round(pane.top + 3 * em))
        placed = [m for m in bold if off_centre(m, pane) < em or area(common(m, at_corner))]
        title = _title_among(placed, pane, em)
        if title is None:
            return None
        middle = (title.top + title.bottom) // 2
    bottom = min(first_bubble, round(middle + 1.5 * em))
    if ground:
        # Something that scrolls under the bar shows exactly where the bar ends.
        below = Box(pane.left, round(middle + 1.1 * em), pane.right, bottom)
        drawn = near(crop(bitmap.soft, below), ground, 6, 10) == 0 if below.height > 0 else None
        if drawn is not None and (rows := runs(drawn.sum(axis=1) > em)):
            bottom = below.top + rows[0][0]
    empty = Box(pane.left, max(0, round(middle - em)), pane.right, bottom)
    return Header(
        bottom, title or empty, title is not None and _is_writing(bitmap, title, em), bool(menus)
    )


def _is_writing(bitmap: Bitmap, mark: Box, em: float) -> bool:
    """As against a solid block that was drawn over the name."""
    inside = crop(bitmap.luma, grown(mark, -max(1, 0.15 * em)))
    return not inside.size or bool((np.abs(inside - np.median(inside)) < 8).mean() < 0.95)


def _marks(ink: Array, zone: Box, em: float) -> list[Box]:
    """Words and icons, each with its parts joined."""
    return blobs(morphed(ink, cv2.MORPH_CLOSE, 0.95 * em, 0.3 * em), zone)


def _is_menu(mark: Box, pane: Box, em: float) -> bool:
    flat = 0.6 * em < mark.width < 1.9 * em and 2 <= mark.height < 0.45 * em
    return flat and pane.right - mark.right < 2.6 * em


def _is_dotted(strength: Array, mark: Box, zone: Box) -> bool:
    columns = crop(strength, relative(mark, zone)).max(axis=0)
    return len(runs(columns > 0.6 * columns.max())) == 3


def _stands_alone(strength: Array, mark: Box, zone: Box, em: float) -> bool:
    """Whether it is larger and darker than a time label, with nothing under or around it."""
    own = relative(mark, zone)
    if (
        not 0.7 * em < mark.height < 1.5 * em
        or min(own.top, zone.height - own.bottom + 0.2 * em) < 0.4 * em
        or crop(strength, own).max() < 170
    ):
        return False
    around = crop(strength, grown(own, 0.6 * em)).copy()
    return bool(
        (around > 40).sum() <= 1.03 * (crop(strength, own) > 40).sum() and np.median(around) < 4
    )


def _title_among(marks: list[Box], pane: Box, em: float) -> Box | None:
    """A phone centres the title. A desktop puts it at the left, where a phone has its arrow."""
    words = [mark for mark in marks if 0.45 * em < mark.height < 2.4 * em]
    centred = [mark for mark in words if off_centre(mark, pane) < 2 * em]
    at_left = [
        mark for mark in words if mark.left - pane.left < 5.5 * em and mark.width > 0.85 * em
    ]
    # Of two lines, the taller is the name and the other the company.
    return max(centred or at_left, key=lambda mark: mark.height * mark.width**0.2, default=None)
