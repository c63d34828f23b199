"""What the models of likeness see of a text: its spelling, its outline and its words."""

import math
import re
from collections.abc import Iterable
from itertools import chain, pairwise
from operator import add
from typing import NamedTuple

# How a message opens and closes is a habit of its own, so both ends are marked.
START, END = "\x02", "\x03"
_HAN = "\u3400-\u9fff"
# Each Chinese character counts as a word; pairs of them then cover most real words.
_WORD = re.compile(rf"[{_HAN}]|(?:[^\W\d{_HAN}]|')+|\d+|[^\w\s]+")
_OUTLINE_STEPS = (
    (re.compile(r"[a-zß-öø-ÿ]+"), "a"),
    (re.compile(r"[A-ZÀ-ÖØ-Þ]+"), "A"),
    (re.compile(r"\d+"), "0"),
    (re.compile(rf"[{_HAN}]+"), "字"),
    (re.compile(r"a(?: a)+"), "a"),
)


class Message(NamedTuple):
    """A text and its distinct features, in an order that owes nothing to string hashing."""

    text: str
    spelling: tuple[str, ...]
    outline: tuple[str, ...]
    words: tuple[str, ...]


def describe(text: str) -> Message:
    words = _WORD.findall(text.lower())
    pairs = map(" ".join, pairwise([START, *words, END]))
    return Message(
        text,
        spelling=distinct(_grams(text, longest=3)),
        # An outline has few symbols, so longer stretches of it still recur.
        outline=distinct(_grams(_outline(text), longest=4), _length_bands(text)),
        words=distinct(words, pairs),
    )


def distinct(*features: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(chain(*features)))


def _grams(text: str, longest: int) -> list[str]:
    marked = START + text + END
    grams = list(marked)
    shorter = grams
    for skipped in range(1, longest):
        # Growing each gram by a character is faster than slicing them all out.
        shorter = list(map(add, shorter, marked[skipped:]))
        grams += shorter
    return grams


def _outline(text: str) -> str:
    """Casing, punctuation and spacing alone: "Ok see you at 10!!" becomes "Aa 0!!"."""
    for pattern, symbol in _OUTLINE_STEPS:
        text = pattern.sub(symbol, text)
    return text


def _length_bands(text: str) -> tuple[str, ...]:
    """Overlapping bands, so that similar lengths share at least one."""
    doublings = math.log2(len(text) + 1)
    return f"floor {int(doublings)}", f"round {round(doublings)}", f"halves {int(2 * doublings)}"
