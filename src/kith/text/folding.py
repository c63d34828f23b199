"""One spelling for matching: lower case, half width and simplified characters."""

import unicodedata
from collections.abc import Callable
from functools import cache

_PUNCTUATION = {"’": "'", "‘": "'", "—": "-", "–": "-", "〜": "~", "。": "。", "…": "。"}


class _Folded(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        plain = _PUNCTUATION.get(character) or unicodedata.normalize("NFKC", character).lower()
        if "\u3400" <= plain <= "\u9fff":
            plain = _converter("t2s")(plain)
        self[code] = folded = plain if len(plain) == 1 else character
        return folded


_FOLDED = _Folded()


def fold(text: str) -> str:
    """Character for character, so that a place in the result is the same place in `text`."""
    return text.lower() if text.isascii() else text.translate(_FOLDED)


def traditional(simplified: str) -> set[str]:
    """As it is written in Taiwan and in Hong Kong, where that differs."""
    return {_converter(way)(simplified) for way in ("s2tw", "s2hk")} - {simplified}


@cache
def _converter(way: str) -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC(way).convert
    return convert
