"""Cue phrases in a small notation, which word lists and schemas are written in.

    (a|b)   either          (a)?  optional      {list}  any phrase of a named list
    …       a few characters or words           #       a number
    ^ $     the start and the end of a clause
    <a>     the words that are wanted           *       the same, whatever they are

Everything else stands for itself. Phrases are matched against folded text in which each clause
is a line, and never begin or end inside a Latin word.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from kith.text.folding import fold

_TOKEN = re.compile(r"\{[^{}]*\}|\)\?|[^{()<>|…#^$*]+|.", re.DOTALL)
_LATIN = re.compile("[a-z]").search
_DIGITS = "0123456789零一二两三四五六七八九十百几半"
_SYMBOLS = {
    "…": r"(?:[^\n]{0,6}?|(?<=[a-z] )(?:[a-z0-9']++ ){1,3}?)",
    "^": r"(?<![^\n])",
    "$": r"(?![^\n])",
    "*": r"(?P<wanted>[^\n]{1,80}?)",
    "last *": r"(?P<wanted>[^\n]+)",
}
_EDGE = "(?:(?<![a-z])|(?![a-z]))"
_A_RUN = 6
# A phrase that may begin with anything has to be tried at every place.
_OPEN_START = re.compile(r"^\^?(?:\([^()]*\)\?)?[…*]|^\^\(…\)\?")
_DEEPEST = 8
_LONGEST = 20_000


class _Compiled(NamedTuple):
    expression: str
    #: The characters that it can begin with; None for any.
    initials: frozenset[str] | None
    may_be_empty: bool
    has_latin: bool = False


class Phrases:
    """Nothing is compiled until it is needed."""

    def __init__(
        self, phrases: Iterable[str], lists: Mapping[str, Iterable[str]] | None = None
    ) -> None:
        self.phrases = sorted(dict.fromkeys(phrases), key=len, reverse=True)
        self.lists = lists or {}

    @classmethod
    def any_of(cls, kinds: Iterable["Phrases"], lists: Mapping[str, Iterable[str]]) -> "Phrases":
        """Finds at least whatever one of them would, and is quicker for finding a little more."""
        united = cls((_OPEN_START.sub("", one) or one for k in kinds for one in k.phrases), lists)
        united.phrases.sort()  # Alike beginnings make for narrow guards.
        return united

    def check(self) -> None:
        """Raises ValueError for a phrase that is not in the notation."""
        _united(self._parts)

    # These are the pattern's own methods, since a wrapper would cost more than most matches do.
    @cached_property
    def search(self) -> Callable[..., re.Match[str] | None]:
        return self._pattern.search

    @cached_property
    def match(self) -> Callable[..., re.Match[str] | None]:
        return self._pattern.match

    @cached_property
    def fullmatch(self) -> Callable[..., re.Match[str] | None]:
        return self._pattern.fullmatch

    @cached_property
    def finditer(self) -> Callable[..., Iterator[re.Match[str]]]:
        return self._pattern.finditer

    def ending_at(self, text: str, start: int, end: int) -> re.Match[str] | None:
        """A phrase that ends just at `end`, or a space before it."""
        return self._at_end.search(text, max(start, end - 40), end)

    def captures(self, text: str) -> Iterator[re.Match[str]]:
        """The words of a phrase's `*` or `<>` are the group `wanted`."""
        if self.search(text):
            for pattern in self._each:
                yield from pattern.finditer(text)

    @cached_property
    def _parts(self) -> list[_Compiled]:
        return [_Parser(phrase, self.lists, 0).whole() for phrase in self.phrases]

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(_united(self._parts))

    @cached_property
    def _at_end(self) -> re.Pattern[str]:
        return re.compile(rf"{_united(self._parts)} ?\Z")

    @cached_property
    def _each(self) -> list[re.Pattern[str]]:
        return [re.compile(_EDGE + part.expression + _EDGE) for part in self._parts]


def _united(parts: list[_Compiled]) -> str:
    """Runs of phrases are guarded by their first characters, which rules most places out fast."""
    runs = (_either(parts[n : n + _A_RUN]) for n in range(0, len(parts), _A_RUN))
    guarded = [one._replace(expression=_guard(one) + one.expression) for one in runs]
    if not guarded:
        return "(?!)"
    whole = _either(guarded)
    edge = _EDGE if whole.has_latin else ""
    expression = (guarded[0] if len(guarded) == 1 else whole).expression
    return f"{_guard(whole)}{edge}{expression.replace('?P<wanted>', '?:')}{edge}"


def _guard(compiled: _Compiled) -> str:
    initials = "" if compiled.may_be_empty else "".join(sorted(compiled.initials or ""))
    return f"(?=[{re.escape(initials)}])" if initials else ""


def _either(parts: list[_Compiled]) -> _Compiled:
    known = [part.initials for part in parts if part.initials is not None]
    return _Compiled(
        f"(?:{'|'.join(part.expression for part in parts)})",
        frozenset[str]().union(*known) if len(known) == len(parts) else None,
        any(part.may_be_empty for part in parts),
        any(part.has_latin for part in parts),
    )


def _in_turn(parts: list[_Compiled]) -> _Compiled:
    leading = next((n for n, part in enumerate(parts) if not part.may_be_empty), len(parts))
    return _Compiled(
        "".join(part.expression for part in parts),
        _either(parts[: leading + 1]).initials,
        leading == len(parts),
        any(part.has_latin for part in parts),
    )


class _Parser:
    def __init__(self, phrase: str, lists: Mapping[str, Iterable[str]], depth: int) -> None:
        if depth > _DEEPEST:
            raise ValueError(f"the lists in '{phrase}' name each other without end")
        if sum(map(phrase.count, "*<")) > (depth == 0) or phrase.count("…") > 3:
            raise ValueError(f"'{phrase}' has too many *, <> or …")
        self._phrase, self._lists, self._depth = phrase, lists, depth
        tokens = _TOKEN.findall(phrase)
        self._tokens = iter([*tokens[:-1], "last *"] if phrase.endswith("*") else tokens)

    def whole(self) -> _Compiled:
        compiled, closer = self._alternatives()
        if closer:
            raise ValueError(f"'{self._phrase}' closes a bracket that it did not open")
        if compiled.may_be_empty and not self._depth and self._phrase != "$":
            raise ValueError(f"'{self._phrase}' has no word that must be there")
        if len(compiled.expression) > _LONGEST:
            raise ValueError(f"'{self._phrase}' is too long with its lists written out")
        return compiled

    def _alternatives(self) -> tuple[_Compiled, str]:
        """Reads up to a closing bracket, and returns that too."""
        options: list[list[_Compiled]] = [[]]
        closer = ""
        for token in self._tokens:
            if token[0] in ")>":
                closer = token
                break
            if token == "|":
                options.append([])
            else:
                options[-1].append(self._item(token))
        sequences = list(map(_in_turn, options))
        return _either(sequences) if len(sequences) > 1 else sequences[0], closer

    def _item(self, token: str) -> _Compiled:
        if token in ("(", "<"):
            group, closer = self._alternatives()
            if not closer or (closer == ">") != (token == "<"):
                raise ValueError(f"'{self._phrase}' opens a bracket that it does not close")
            if closer == ">":
                return group._replace(expression=f"(?P<wanted>{group.expression})")
            if closer == ")":
                return group
            return _Compiled(f"(?:{group.expression})?", group.initials, True, group.has_latin)
        if token[0] == "{" and len(token) > 1:
            return self._list(token[1:-1])
        if token == "#":
            return _Compiled(f"[{_DIGITS}]{{1,6}}", frozenset(_DIGITS), False)
        if token in _SYMBOLS:
            initials = frozenset[str]() if token in "^$" else None
            return _Compiled(_SYMBOLS[token], initials, token[-1] != "*")
        plain = fold(token)
        return _Compiled(re.escape(plain), frozenset(plain[0]), False, bool(_LATIN(plain)))

    def _list(self, name: str) -> _Compiled:
        if not self._lists.get(name):
            raise ValueError(f"'{self._phrase}' names a list '{name}' that there is not")
        longest_first = sorted(self._lists[name], key=len, reverse=True)
        return _either(
            [_Parser(one, self._lists, self._depth + 1).whole() for one in longest_first]
        )
