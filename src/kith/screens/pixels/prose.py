"""Turns lines as they were read back into text as it was typed."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from kith.screens.screen import Box

_HAN = "\u3400-\u9fff"
_WIDE = str.maketrans(",?!;:()", "，？！；：（）")
_NARROW_AFTER_HAN = re.compile(rf"(?<=[{_HAN}])(?:[?!]+|[,;:](?! |//))|(?<=[^\d ]),(?=[{_HAN}])")
_BRACKETED_HAN = re.compile(
    rf"(?<=[{_HAN}])[(（][^()（）]*[)）]|[(（][^()（）]*[{_HAN}][^()（）]*[)）]"
)
_SPACE_BY_WIDE_MARK = re.compile(r" +(?=[，。？！；：、）])|(?<=[，。？！；：、（）]) +")
_FIRST_PIECE = re.compile(r"[!-~]+[，。？！、]?|[（“《「]?.[，。？！、；：）”》」…]*")
_ADDRESS_AT_END = re.compile(r"(?:https?:|www\.)[!-~]*$")
_LIST_ITEM = re.compile(r"\d{1,2}[.、)）](?!\d)|[-•·*] |//|#|【")


class ReadLine(NamedTuple):
    text: str
    box: Box


def tidied(text: str) -> str:
    """OCR cannot tell ， from a comma. Beside Chinese, the wide form is the one that is typed."""
    text = _BRACKETED_HAN.sub(lambda found: f"（{found[0][1:-1]}）", text)
    text = _NARROW_AFTER_HAN.sub(lambda found: found[0].translate(_WIDE), text)
    return _SPACE_BY_WIDE_MARK.sub("", text)


def closed_up(name: str) -> str:
    """In a name, a gap between Chinese characters is more often the font's than a space."""
    return re.sub(f"(?<=[{_HAN}]) +(?=[{_HAN}])", "", name)


def has_chinese(text: str) -> bool:
    return re.search(f"[{_HAN}]", text) is not None


def width_in_ems(text: str) -> float:
    return sum(1 if _is_wide(char) else 0.3 if char in " iljtfr.,:;'!I" else 0.6 for char in text)


def joined(lines: Sequence[ReadLine], measure: float, em: float) -> str:
    """`measure` is the width at which lines wrap.

    A line was wrapped if the start of the next would not have fitted on it. Any other line was
    ended by the writer.
    """
    if not lines:
        return ""
    left = min(line.box.left for line in lines)
    steps = [below.box.bottom - above.box.bottom for above, below in pairwise(lines)]
    pitch = min([1.6 * em, *(step for step in steps if step > 1.1 * em)])
    text = lines[0].text
    for (above, below), step in zip(pairwise(lines), steps, strict=True):
        breaks = round(step / pitch)
        indent = (below.box.left - left) / em
        if breaks < 2 and indent < 0.9 and _wraps(above, below, left + measure, em):
            text += _joint(text, below.text)
        else:
            text += "\n" * max(1, breaks) + " " * (2 * round(indent / 0.54) if indent >= 0.9 else 0)
        text += below.text
    return tidied(text)


def run_together(lines: Sequence[str]) -> str:
    """For lines that are known to be wrapped."""
    text = ""
    for line in filter(None, lines):
        text += (_joint(text, line) if text else "") + line
    return tidied(text)


def _wraps(above: ReadLine, below: ReadLine, limit: float, em: float) -> bool:
    piece = _FIRST_PIECE.match(below.text)
    if piece is None or _LIST_ITEM.match(below.text):
        return False
    # Wide punctuation leaves most of its square empty, and the widest line may end in some too.
    slack = 1.1 if above.text[-1] in "，。？！；：、,?!" else 0.5
    stretch = max(em, below.box.width / width_in_ems(below.text))
    return above.box.right + width_in_ems(piece[0]) * stretch + slack * em > limit


def _joint(before: str, after: str) -> str:
    if _is_wide(before[-1]) or _is_wide(after[0]) or re.search(r"\w[-/]$", before[-2:]):
        return ""
    if before[-1] in ",?!;:" and has_chinese(before[-2:]):
        return ""
    in_address = _ADDRESS_AT_END.search(before[-300:]) and not after.split()[0].isalpha()
    amid_chinese = before[-1].isdigit() and after[0].isdigit() and has_chinese(before[-12:])
    return "" if in_address or amid_chinese else " "


def _is_wide(char: str) -> bool:
    return unicodedata.east_asian_width(char) in "WF"
