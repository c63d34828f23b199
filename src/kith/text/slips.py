"""Whether two texts are one message, given that a screen's text is read with slips."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

import regex

from kith.text import wordlists

_LISTS = wordlists.beside(__file__)
_EMOJI_CODES = frozenset(code for line in _LISTS["emoji_codes"] for code in line.split())
_BRACKETED = re.compile(r"\[([^\[\]]{1,12})\]")
_EMOJI = r"\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}"
_UNSEEN = regex.compile(r"[\s\p{Cf}\p{Variation_Selector}\u20e3]")
_PICTURES = regex.compile(f"[{_EMOJI}]")
# The point of 1.5, the dash of 3-5 and the colon of 2:30 are part of the figure.
_MARKS = regex.compile(r"(?!(?<=\d)[.:/~\-]\d)[^\p{L}\p{N}\p{M}]")
_NUMERALS = "".join(_LISTS["numerals"])
# A lone 一 is as often a misread dash as a number.
_DECISIVE = re.compile(rf"[\d{_NUMERALS}]{{2,}}|(?!一)[\d{_NUMERALS}{''.join(_LISTS['decisive'])}]")
_NEGATION = re.compile(r"n['’]t\b|\b(?:not|no|never|cannot)\b", re.IGNORECASE)
LOOK_ALIKES = str.maketrans("oli", "011")

_WEIGHT_PER_SLIP = 10
_MOST_SLIPS = 12
# Comparing costs the square of the length. No bubble is longer, so longer texts must be equal.
_LONGEST_COMPARED = 6000


def key(text: str) -> str:
    """The letters and figures. Equal keys are `alike`, but alike texts may have other keys.

    A text with neither is known by its punctuation, and failing that by its emoji.
    """
    plain = _UNSEEN.sub("", unicodedata.normalize("NFKC", text).casefold())
    worded = _PICTURES.sub("", _BRACKETED.sub(_unless_emoji, plain))
    return _MARKS.sub("", worded) or worded.replace("。", ".") or plain


def weight(text: str) -> float:
    """How much a text says, in Chinese characters. A Latin letter is half of one."""
    return sum(1 if character >= "\u2e80" else 0.5 for character in text)


def alike(a: str, b: str) -> bool:
    """Whether they differ only as two readings of one message do, and never in a figure."""
    first, second = key(a), key(b)
    if first == second:
        return True
    return _close(first, second) and len(_NEGATION.findall(a)) == len(_NEGATION.findall(b))


def is_part(part: str, whole: str) -> bool:
    """Whether `part` could be what shows of `whole` in a bubble cut by the screen's edge."""
    piece, full = key(part), key(whole)
    if not piece:
        return False
    if piece in full:
        return True
    if len(full) > _LONGEST_COMPARED or len(piece) > len(full) + _MOST_SLIPS:
        return False
    match = _matcher(piece, full).find_longest_match()
    start, reach = match.b - match.a, min(_slips_allowed(piece), 2)
    nudges = range(-reach, reach + 1)
    return any(
        _close(piece, full[max(0, start + left) : max(0, start + len(piece) + right)])
        for left in nudges
        for right in nudges
    )


def _unless_emoji(match: re.Match[str]) -> str:
    return "" if match[1] in _EMOJI_CODES else match[0]


def _matcher(a: str, b: str) -> SequenceMatcher[str]:
    return SequenceMatcher(None, a.translate(LOOK_ALIKES), b.translate(LOOK_ALIKES), autojunk=False)


def _slips_allowed(text: str) -> int:
    return min(int(weight(text) // _WEIGHT_PER_SLIP), _MOST_SLIPS)


def _close(a: str, b: str) -> bool:
    if abs(len(a) - len(b)) > _MOST_SLIPS or max(len(a), len(b)) > _LONGEST_COMPARED:
        return False
    plain_a, plain_b = a.translate(LOOK_ALIKES), b.translate(LOOK_ALIKES)
    if plain_a == plain_b:
        return True
    allowed = _slips_allowed(min(a, b, key=len))
    if not allowed or abs(len(a) - len(b)) > allowed or len({*plain_a} - {*plain_b}) > allowed:
        return False
    for tag, a_from, a_to, b_from, b_to in _matcher(a, b).get_opcodes():
        if tag == "equal":
            continue
        allowed -= max(a_to - a_from, b_to - b_from)
        if allowed < 0 or _decides(a, a_from, a_to) or _decides(b, b_from, b_to):
            return False
    return True


def _decides(text: str, start: int, end: int) -> bool:
    if start == end:
        return False
    splits_a_figure = not text[start:end].isalnum()
    return splits_a_figure or not _decisive_places(text).isdisjoint(range(start, end))


@lru_cache(maxsize=8)
def _decisive_places(text: str) -> frozenset[int]:
    return frozenset(place for found in _DECISIVE.finditer(text) for place in range(*found.span()))
