"""Cuts down what is too long to show: to a verbatim quote, or with a mark where it was cut."""

import re
from collections.abc import Sequence

_STEM_CHARS = 5


def shortened(text: str, limit: int, focus: Sequence[str] = ()) -> str:
    """At most `limit` characters in a row: the start, or the part around the first focus word."""
    if len(text) <= limit:
        return text
    for word in focus:
        # The index matches other forms of a word, so its beginning has to do.
        for spelling in (word, word[:_STEM_CHARS]):
            if found := re.search(re.escape(spelling), text, re.IGNORECASE):
                fits = found.end() <= limit * 3 // 4
                start = 0 if fits else min(max(0, found.start() - limit // 3), len(text) - limit)
                return text[start : start + limit]
    return text[:limit]


def clipped(text: str, limit: int) -> str:
    return text[:limit] + "…" * (len(text) > limit)


def as_line(text: str, limit: int) -> str:
    """On one line, so that no message can pass for the next one."""
    return clipped(" ".join(text.split()), limit)


def first_few(items: Sequence[str], limit: int) -> str:
    return ", ".join(items[:limit]) + ", …" * (len(items) > limit)
