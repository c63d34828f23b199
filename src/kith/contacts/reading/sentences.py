"""Tries only those sentences of a schema whose key words are in a message.

To compile them all takes longer than to read a chat, and most messages hold no key word at all.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from kith.text.folding import fold
from kith.text.phrases import Phrases

_PIECE = re.compile(r"\{[^{}]*\}|\)\?|[()<>|…#^$*]|[^{()<>|…#^$*]+|.")
_SYMBOLS = frozenset("…#^$*")
# A Chinese character narrows the search as much as a short word does.
_HAN_WEIGHT = 3
_RARE_ENOUGH = 6

Lists = Mapping[str, Iterable[str]]


def captures(phrases: Phrases, text: str) -> Iterator[re.Match[str]]:
    """The same as `phrases.captures(text)`."""
    return _indexed(phrases).captures(text)


class _Index:
    def __init__(self, phrases: list[str], lists: Lists) -> None:
        self._each = [Phrases([one], lists) for one in phrases]
        self._by_key: dict[str, list[int]] = defaultdict(list)
        for number, phrase in enumerate(phrases):
            for key in _keys_of(phrase, lists):
                self._by_key[key].append(number)
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for key in self._by_key:
            self._by_initial[key[:1]].append(key)

    def captures(self, text: str) -> Iterator[re.Match[str]]:
        initials = self._by_initial.keys() & {"", *text}
        keys = (key for one in initials for key in self._by_initial[one] if key in text)
        for number in sorted({number for key in keys for number in self._by_key[key]}):
            yield from self._each[number].captures(text)


@lru_cache(maxsize=128)
def _indexed(phrases: Phrases) -> _Index:
    return _Index(phrases.phrases, phrases.lists)


def _keys_of(phrase: str, lists: Lists) -> set[str]:
    """Every match holds one of these. The empty key is in any text."""
    return _group(iter(_PIECE.findall(phrase)), lists)


def _group(pieces: Iterator[str], lists: Lists) -> set[str]:
    """Reads up to a closing bracket, and takes the rarest part of each alternative."""
    alternatives = [[{""}]]
    for piece in pieces:
        if piece == ")?":
            return {""}
        if piece in (")", ">"):
            break
        if piece == "|":
            alternatives.append([{""}])
        elif piece in ("(", "<"):
            alternatives[-1].append(_group(pieces, lists))
        elif piece[0] == "{" and len(piece) > 1:
            listed = lists[piece[1:-1]]
            alternatives[-1].append({key for one in listed for key in _keys_of(one, lists)})
        elif piece not in _SYMBOLS:
            alternatives[-1].append({fold(piece)})
    return {key for parts in alternatives for key in max(parts, key=_rarity)}


def _rarity(keys: set[str]) -> tuple[int, int]:
    shortest = min(len(key) * (1 if key.isascii() else _HAN_WEIGHT) for key in keys)
    return min(shortest, _RARE_ENOUGH), -len(keys)
