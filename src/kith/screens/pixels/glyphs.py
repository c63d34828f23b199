"""Mends two things that the recogniser gets wrong, from the shapes in a line's picture."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from kith.screens.pixels.bitmap import Array, blobs, extent, runs
from kith.screens.pixels.ocr import Words
from kith.screens.pixels.prose import has_chinese

_SPACED_FROM_CHINESE = re.compile(r"[A-Za-z0-9@#/]")
_INK = 150
#: The blank beside a Latin character, in ems, where it is far from the usual.
_BEARINGS = {"1": 0.17, "/": -0.03}


def dots(picture: Array, em: float) -> str:
    """The text of a line of nothing but full stops or 一, which would be read as 0 or a dash."""
    ink = picture < _INK
    marks = blobs(ink)
    if len(marks) == 1 and 0.7 * em < marks[0].width < 1.1 * em and marks[0].height < 0.22 * em:
        return "一"
    if extent(ink).height > 0.45 * em or any(mark.width > 1.5 * mark.height + 1 for mark in marks):
        return ""
    if any(mark.height > 1.3 * mark.width + 1 for mark in marks) or not marks:
        return ""
    if extent(ink).height > 0.22 * em:
        return "。" * len(marks)
    is_raised = extent(ink).bottom < 0.62 * len(ink)
    return "…" * (len(marks) // 3) if is_raised and len(marks) % 3 == 0 else "." * len(marks)


def with_spaces(words: Words, picture: Array, em: float) -> str:
    """The recogniser drops most spaces beside Chinese, where many people use them as commas."""
    letters = "".join(words.text.split())
    if len(letters) < 2 or len(letters) != len(words.centres) or not has_chinese(letters):
        return words.text
    inked = picture.min(axis=0) < _INK
    if not inked.any():
        return words.text
    spans = _spans(inked, words.centres)
    chinese = [has_chinese(letter) for letter in letters]
    steps = [(sum(after) - sum(before)) / 2 for before, after in pairwise(spans)]
    regular = [step for step, pair in zip(steps, pairwise(chinese), strict=True) if all(pair)]
    if len(regular) > 6:
        pitch = min(median(regular), 1.12 * em)
    else:
        # Most of so few steps may hold a space.
        pitch = min(1.03 * em, max(0.96 * em, min(regular, default=em)))

    def bearing(index: int) -> float:
        """The blank that a character brings with it on each side."""
        if chinese[index]:
            return max(0, pitch - (spans[index][1] - spans[index][0])) / 2
        return _BEARINGS.get(letters[index], 0.05) * em

    def is_spaced(index: int) -> bool:
        pair = letters[index : index + 2]
        if not has_chinese(pair) or not all(
            has_chinese(c) or _SPACED_FROM_CHINESE.match(c) for c in pair
        ):
            return False
        gap = spans[index + 1][0] - spans[index][1]
        return gap > 0.23 * em and gap - bearing(index) - bearing(index + 1) > 0.16 * em

    pieces = re.findall(r"\S\s*", words.text)
    return "".join(
        f"{piece} " if len(piece) == 1 and index < len(pieces) - 1 and is_spaced(index) else piece
        for index, piece in enumerate(pieces)
    )


def _spans(inked: Array, centres: Sequence[float]) -> list[tuple[float, float]]:
    """Where each character's ink begins and ends, given roughly where its middle is."""
    strokes = runs(inked)
    gaps = [(before[1], after[0]) for before, after in pairwise(strokes)]
    edges: list[float] = [strokes[0][0]]
    for before, after in pairwise(centres):
        middle = (before + after) / 2
        between = [gap for gap in gaps if before < sum(gap) / 2 < after]
        edges += max(
            between,
            key=lambda gap: gap[1] - gap[0] - 0.5 * abs(sum(gap) / 2 - middle),
            default=(middle, middle),
        )
    edges.append(strokes[-1][1])
    return list(zip(edges[::2], edges[1::2], strict=True))
