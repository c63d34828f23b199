"""What is drawn inside a bubble: lines of text, emoji, a thumbnail, the sign of a voice message."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from kith.screens.pixels.bitmap import (
    Array,
    Bitmap,
    area,
    blobs,
    common,
    crop,
    extent,
    grown,
    morphed,
    moved,
    near,
    relative,
    runs,
)
from kith.screens.pixels.patches import Patch
from kith.screens.screen import Box


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    #: Around the ink.
    box: Box
    #: Black on white with a margin, as the recogniser reads best.
    picture: Array
    contrast: int
    #: An edge of the pane passes through it.
    is_cut: bool


@dataclass(frozen=True, slots=True, eq=False)
class Contents:
    lines: tuple[Line, ...]
    emoji: tuple[Box, ...]
    #: Thumbnails and file icons.
    blocks: tuple[Box, ...]
    #: A floating ball lies over some of the writing.
    is_covered: bool
    has_voice_sign: bool
    has_call_sign: bool


def contents_of(bitmap: Bitmap, patch: Patch, em: float, cut: tuple[bool, bool]) -> Contents:
    """`cut` says whether the pane's edge cuts the patch above, and below."""
    ink = patch.ink.copy()
    emoji: list[Box] = []
    blocks: list[Box] = []
    balls: list[Box] = []
    for box, is_round in _solids(bitmap, patch, em):
        crop(ink, grown(relative(box, patch.box), 0.12 * em))[:] = 0
        if min(box.width, box.height) < 1.7 * em and (box.width < 1.7 * em or is_round):
            emoji.append(box)
        else:
            (balls if is_round else blocks).append(box)
    # A floating ball may graze the rim.
    bands = [
        (top, bottom)
        for top, bottom in _bands(ink, em)
        if bottom - top > 0.5 * em or ((top or cut[0]) and (bottom < len(ink) or cut[1]))
    ]
    lines = tuple(
        _line(bitmap, patch, ink, band, middle, em, cut)
        for band, middle in zip(bands, _middles(bands, ink.shape[0], em, any(cut)), strict=True)
    )
    voice = len(bands) == 1 and _has_voice_sign(ink[slice(*bands[0])], em)
    call = len(bands) == 1 and _has_call_sign(ink[slice(*bands[0])], em)
    covered = any(area(common(grown(ball, 0.4 * em), line.box)) for ball in balls for line in lines)
    return Contents(lines, tuple(emoji), tuple(blocks), covered, voice, call)


def _solids(bitmap: Bitmap, patch: Patch, em: float) -> list[tuple[Box, bool]]:
    """The boxes of what is too thick to be writing, and whether each is round."""
    pixels = crop(bitmap.soft, patch.box)
    other = near(pixels, patch.fill, 60 if em < 20 else 30, 22) == 0
    thick = morphed(other, cv2.MORPH_OPEN, max(9, 0.55 * em), max(9, 0.55 * em))
    if not thick.any():
        return []
    found = []
    for box in blobs(morphed(thick, cv2.MORPH_CLOSE, 0.3 * em, 0.3 * em)):
        colours = crop(pixels, box)[..., 1:].astype(np.int16)
        # Writing is grey, or blue for a link, and takes on some of the bubble's green.
        coloured = ((colours[..., 0] > 141) | (colours[..., 1] > 165)).mean() > 0.3
        # Dense small characters blur into grey solids too.
        if coloured or min(box.width, box.height) > 1.5 * em:
            is_round = box.height < 1.7 * em or crop(thick, box).mean() < 0.86
            found.append((moved(box, *patch.box[:2]), bool(is_round)))
    return found


def _bands(ink: Array, em: float) -> list[tuple[int, int]]:
    """The rows of each line. The strokes of 二 are joined, and lines that touch are parted."""
    weight = (ink > 0).sum(axis=1)
    bands: list[tuple[int, int]] = []
    for top, bottom in runs(weight):
        start = top
        while bottom - start > 1.9 * em:
            first = start + round(0.8 * em)
            end = first + int(weight[first : start + round(1.6 * em)].argmin())
            bands.append((start, end))
            start = end
        if bands and bottom - bands[-1][0] <= 1.2 * em:
            start = bands.pop()[0]
        bands.append((start, bottom))
    return [band for band in bands if weight[slice(*band)].sum() >= max(3, em * em / 150)]


def _middles(bands: list[tuple[int, int]], height: int, em: float, is_cut: bool) -> list[float]:
    """Where each line's middle is. That of a lone 。 is not the middle of its ink."""
    middles = [(top + bottom) / 2 for top, bottom in bands]
    full = [sum(band) / 2 for band in bands if band[1] - band[0] >= 0.6 * em]
    pitch = min((below - above for above, below in pairwise(full)), default=1.4 * em)
    for index, (top, bottom) in enumerate(bands):
        if bottom - top >= 0.6 * em:
            continue
        if full:
            nearest = min(full, key=lambda middle: abs(middle - top))
            middles[index] = nearest + pitch * round((middles[index] - nearest) / pitch)
        elif len(bands) == 1 and not is_cut:
            middles[index] = height / 2
    return middles


def _line(
    bitmap: Bitmap,
    patch: Patch,
    ink: Array,
    band: tuple[int, int],
    middle: float,
    em: float,
    cut: tuple[bool, bool],
) -> Line:
    top, bottom = band
    own = ink[top:bottom]
    box = moved(extent(own), 0, top)
    contrast = int(np.percentile(own[own > 0], 95))
    # Whatever else is near, such as the next line or an emoji, is left white.
    mask = np.zeros_like(ink)
    mask[top:bottom] = own > 0
    around = grown(box, 2)
    luma = crop(crop(bitmap.luma, patch.box), around).astype(np.float32)
    strength = np.abs(luma - patch.fill.luma) * morphed(crop(mask, around), cv2.MORPH_DILATE, 5, 5)
    drawn = (255 - np.clip(strength * 240 / contrast, 0, 255)).astype(np.uint8)
    above = max(1, round(max(0, around.top) - middle + 0.68 * em))
    below = max(1, round(middle + 0.68 * em - around.bottom))
    picture = np.pad(
        drawn, ((above, below), (round(0.3 * em), round(0.6 * em))), constant_values=255
    )
    clearance = 2 if box.height >= 0.7 * em else 0.45 * em
    is_cut = (cut[0] and top < clearance) or (cut[1] and ink.shape[0] - bottom < clearance)
    return Line(moved(box, *patch.box[:2]), picture, contrast, is_cut)


def _has_voice_sign(line: Array, em: float) -> bool:
    """Whether the line is a short label beside three arcs that grow towards it."""
    line = crop(line, extent(line)) > 0.45 * line.max()
    if not 1.4 * em < line.shape[1] < 4.2 * em or line.shape[0] < 0.7 * em:
        return False
    for facing in (line, line[:, ::-1]):
        closed = morphed(facing.any(axis=0)[None], cv2.MORPH_CLOSE, 0.22 * em, 1)[0]
        sign = facing[:, : runs(closed)[0][1]]
        sign = crop(sign, extent(sign))
        height, width = sign.shape
        if not 0.4 * em < width < min(1.1 * em, height) or len(runs(sign[height // 2])) != 3:
            continue
        if extent(sign[:, : max(1, width // 4)]).height < 0.45 * height and _is_mirrored(sign):
            return True
    return False


def _has_call_sign(line: Array, em: float) -> bool:
    """Whether a wide, low shape, a handset or a camera, stands apart at one end of the line."""
    ink = line > 0.45 * line.max()
    words = runs(morphed(ink, cv2.MORPH_CLOSE, 0.2 * em, 1).max(axis=0))
    for left, right in (words[0], words[-1]) if len(words) > 1 else ():
        sign = extent(ink[:, left:right])
        is_low = 0.2 * em < sign.height < 0.8 * sign.width
        if 0.85 * em < sign.width < 1.8 * em and is_low and len(blobs(ink[:, left:right])) <= 2:
            return True
    return False


def _is_mirrored(sign: Array) -> bool:
    return bool(morphed(sign, cv2.MORPH_DILATE, 3, 3)[sign[::-1]].mean() > 0.92)
