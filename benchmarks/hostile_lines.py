"""Builds the lines on which a pattern is likeliest to be slow, from its own literals and classes.

A pattern can be slow only where it repeats, so each line leads up to one repeat, goes round it
many times, and then fails to match.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from re import _compiler, _parser  # The only parser of patterns that Python has.
from typing import Any, NamedTuple

_CHARACTERS = ' \n1a好.,-A\t_@#*:/([<"\\😀\u0301'
_A_LONG_REPEAT = 100
_WAYS = 4
_ONE_CHARACTER = {"LITERAL", "NOT_LITERAL", "IN", "ANY"}
_REPEATS = {"MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT"}


class Line(NamedTuple):
    opening: str
    repeated: str

    def of_length(self, length: int) -> str:
        return self.opening + self.repeated * (length // len(self.repeated)) + "\x01\n\x01"


def lines_for(pattern: str, flags: int) -> list[Line]:
    """Empty for a pattern with no long repeat, whose cost at each place is bounded."""
    try:
        parsed = _parser.parse(pattern, flags)
    except re.error:  # It is in the notation of the `regex` package.
        return [Line("", one + other) for one in _CHARACTERS for other in ("", *"\u200d好a ")]
    lines = []
    for opening, turn in _repeats(parsed, "", parsed.state.flags):
        lines += [Line(opening, turn), Line("", turn), Line("", opening + turn)]
        lines += [Line("a", turn), Line("", f"{opening}{turn} ")]
    return list(dict.fromkeys(lines))


def _repeats(items: Any, opening: str, flags: int) -> Iterator[tuple[str, str]]:
    for item in items:
        if str(item[0]) in _REPEATS and item[1][1] > _A_LONG_REPEAT:
            body = item[1][2]
            turns = _characters(body[0], flags) if _is_one_character(body) else _texts(body, flags)
            yield from ((opening, turn) for turn in turns if turn)
        for inner in _parts(item):
            yield from _repeats(inner, opening, flags)
        opening += _ways(item, flags)[0]


def _parts(item: Any) -> list[Any]:
    kind, value = str(item[0]), item[1]
    if kind in _REPEATS or kind in ("SUBPATTERN", "ASSERT", "ASSERT_NOT"):
        return [value[-1]]
    if kind == "GROUPREF_EXISTS":
        return [part for part in value[1:] if part]
    return value[1] if kind == "BRANCH" else [value] if kind == "ATOMIC_GROUP" else []


def _texts(items: Any, flags: int) -> list[str]:
    """A few texts that a sequence matches, leaving its assertions aside."""
    each = [_ways(item, flags) for item in items]
    return list(dict.fromkeys("".join(one[n % len(one)] for one in each) for n in range(_WAYS)))


def _ways(item: Any, flags: int) -> list[str]:
    kind = str(item[0])
    if kind in _ONE_CHARACTER:
        return _characters(item, flags) or [""]
    if kind.startswith("ASSERT"):
        return [""]
    inner = chain.from_iterable(_texts(part, flags) for part in _parts(item))
    texts = list(islice(inner, _WAYS)) or [""]
    if kind in _REPEATS:
        return [text * item[1][0] for text in texts] if item[1][0] else ["", *texts]
    return texts


def _is_one_character(items: Any) -> bool:
    return len(items) == 1 and str(items[0][0]) in _ONE_CHARACTER


def _characters(item: Any, flags: int) -> list[str]:
    kind, value = item
    if str(kind) == "LITERAL":
        return [chr(value)]
    return _members(kind, tuple(value) if isinstance(value, list) else value, flags)


@cache
def _members(kind: Any, value: Any, flags: int) -> list[str]:
    own = [
        chr(one if isinstance(one, int) else one[0])
        for what, one in (value if isinstance(value, tuple) else ())
        if str(what) in ("LITERAL", "RANGE")
    ]
    alone = _compiler.compile(_parser.SubPattern(_parser.State(), [(kind, value)]), flags)
    return [one for one in dict.fromkeys([*_CHARACTERS, *own[:8]]) if alone.match(one)]
