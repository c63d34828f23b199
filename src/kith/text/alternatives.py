"""One pattern for many words, whose speed hardly depends on how many there are."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from math import isqrt

# `re` tries alternatives one by one, so more than this are put in runs that are guarded.
_FEW = 30


def longest_of(words: Iterable[str]) -> str:
    """Matches the longest of the words that fits, and never a part of a Latin word."""
    listed = set(words)
    latin = {word for word in listed if "a" <= word[0] <= "z"}
    halves = [f"(?<![a-z]){_tree(latin, '')}"] if latin else []
    if listed - latin:
        halves.insert(0, _tree(listed - latin, ""))
    return f"(?:{'|'.join(halves) or '(?!)'})"


class Finder:
    """Finds the longest words in folded text. Text without Chinese gets a quicker pattern."""

    def __init__(self, words: Collection[str]) -> None:
        self._words = words
        self._patterns: dict[bool, re.Pattern[str]] = {}

    def pattern_for(self, folded: str) -> re.Pattern[str]:
        is_ascii = folded.isascii()
        if is_ascii not in self._patterns:
            words = [word for word in self._words if word.isascii() or not is_ascii]
            guard = _guard(sorted({word[0] for word in words}))
            self._patterns[is_ascii] = re.compile(guard + longest_of(words))
        return self._patterns[is_ascii]


def _guard(initials: list[str]) -> str:
    return f"(?=[{re.escape(''.join(initials))}])" if initials else ""


def _tree(endings: Collection[str], last: str) -> str:
    by_initial: defaultdict[str, list[str]] = defaultdict(list)
    for ending in sorted(filter(None, endings)):
        by_initial[ending[0]].append(ending[1:])
    branches = [re.escape(one) + _tree(rest, one) for one, rest in by_initial.items()]
    if len(branches) > _FEW:
        initials, size = list(by_initial), isqrt(4 * len(branches))
        branches = [
            f"{_guard(initials[n : n + size])}(?:{'|'.join(branches[n : n + size])})"
            for n in range(0, len(branches), size)
        ]
    if "" in endings:
        branches.append("(?![a-z])" if "a" <= last <= "z" else "")
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"
