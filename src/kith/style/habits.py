"""Counts the messages that show each habit, among those in which it could show."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kith.text import wordlists, words

_LISTS = wordlists.beside(__file__)


class Habit(NamedTuple):
    #: Completes "messages that …".
    phrase: str
    #: The key under which the messages that it applies to are counted.
    among: str


def _once_a_line(pattern: str) -> re.Pattern[str]:
    flags = re.MULTILINE | (re.IGNORECASE if pattern.startswith("(?i)") else 0)
    return re.compile(f"(?:{pattern.removeprefix('(?i)')})[^\\n]*+", flags)


_PATTERNS = {
    Habit(phrase, among): _once_a_line(pattern)
    for phrase, among, pattern in (entry.split(" | ") for entry in _LISTS["habits"])
}
_SUBSETS = {name: _once_a_line(_LISTS[name][0]) for name in ("with_i", "with_contraction")}
_LETTER = re.compile(r"[^\W\d_]")
_END_CHARS = 8

# Counted where the words and emoji are.
HAS_EMOJI = Habit("have an emoji", "all")
HAS_CODE = Habit("have a code such as [捂脸]", "all")
MIXES_SCRIPTS = Habit("mix two scripts", "all")
GREETS = Habit("open with a greeting", "all")
SIGNS_OFF = Habit("close with a sign-off", "all")
IS_SHORT = Habit("have five words or fewer", "all")

ALL = (*_PATTERNS, HAS_EMOJI, HAS_CODE, MIXES_SCRIPTS, GREETS, SIGNS_OFF, IS_SHORT)


def count(texts: Sequence[str]) -> Counter[str]:
    """By each habit's phrase, and by its `among`. All texts are searched at once, for speed."""
    chinese: list[str] = []
    others: list[str] = []
    for text in texts:
        line = text.strip().replace("\n", "␤")
        line = words.EMOJI_CODE.sub("☺", line) if "[" in line else line
        (others if line.isascii() or not words.HAS_HAN.search(line) else chinese).append(line)
    lettered = list(filter(_LETTER.search, others))
    groups = {"chinese": chinese, "lettered": lettered, "all": chinese + others}
    whole = {name: "\n".join(lines) for name, lines in groups.items()}
    # A pattern for the end would otherwise be tried at every character.
    ends = {
        name: "\n".join([line[-_END_CHARS:] for line in groups[name]])
        for name in ("chinese", "lettered")
    }
    counts = Counter({name: len(lines) for name, lines in groups.items()})
    for name, pattern in _SUBSETS.items():
        counts[name] = len(pattern.findall(whole["lettered"]))
    for habit, pattern in _PATTERNS.items():
        searched = ends if habit.phrase.startswith("end ") else whole
        counts[habit.phrase] = len(pattern.findall(searched.get(habit.among, whole["lettered"])))
    return counts
