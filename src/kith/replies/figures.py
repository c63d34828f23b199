"""Finds the figures, prices and links of a draft that its material does not have."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from kith.text import numerals, wordlists
from kith.text.folding import fold

_LISTS = wordlists.beside(__file__)
_Kind = Literal["money", "share", "measure", "bare"]


def _any_of(name: str) -> str:
    return "|".join(map(re.escape, sorted(_LISTS[name], key=len, reverse=True)))


_CURRENCY_BEFORE = re.compile(rf"(?:{_any_of('currency_before')}) ?$")
_UNITS: tuple[tuple[_Kind, re.Pattern[str]], ...] = (
    ("money", re.compile(rf" ?(?:{_any_of('currency')})(?![a-z])")),
    ("share", re.compile(rf" ?(?:{_any_of('shares')})(?![a-z])")),
    ("measure", re.compile(rf"[ -]?(?:{_any_of('measures')})(?![a-z])")),
)
_IDIOM = re.compile(_any_of("idioms"))
_VALUES = {word: int(value) for word, value in map(str.split, _LISTS["english"])}
_WORD = "|".join(sorted(_VALUES, key=len, reverse=True))
_SPELLED = re.compile(rf"\b(?:{_WORD})(?:(?:[ -]| and )(?:{_WORD}))*\b")
_DIGITS = re.compile(r"[0-9]+(?:\.[0-9]+)?")
# The numbers of a list, and the minutes of a full hour.
_NUMBERING = re.compile(
    r"(?:^|(?<=[\n:;。]))\s?[1-9][.、)](?![0-9])(?= ?\w)|(?<=[0-9]:)00(?![0-9])"
)
_LINK = re.compile(r"(?:https?://|www\.)[!-~]*[\w/]|[\w.+-]{1,64}@[\w-]+\.[\w.]*\w", re.ASCII)
# Below this, a number in words and with no unit is a manner of speaking: "one moment", 两位.
_LEAST_IN_WORDS = 10


class _Figure(NamedTuple):
    words: str
    values: tuple[float, ...]
    kind: _Kind
    is_in_digits: bool


class Known:
    """The figures of some texts. 90平 is no ground for 90元, nor 8点 for 8折."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._kinds: dict[float, set[_Kind]] = {}
        self._links: set[str] = set()
        for folded in map(fold, texts):
            self._links.update(_LINK.findall(folded))
            for figure in _figures(folded):
                for value in figure.values:
                    self._kinds.setdefault(value, set()).add(figure.kind)
            for digits in _DIGITS.findall(folded):
                self._kinds.setdefault(float(digits), set())

    def lacks(self, draft: str) -> list[str]:
        folded = _NUMBERING.sub(" ", fold(draft))
        figures = (one.words for one in _figures(folded) if not self._bears_out(one))
        links = (one for one in _LINK.findall(folded) if one not in self._links)
        return list(dict.fromkeys((*figures, *links)))

    def _bears_out(self, figure: _Figure) -> bool:
        is_loose = figure.kind == "bare" and not figure.is_in_digits
        if is_loose and max(figure.values) < _LEAST_IN_WORDS:
            return True
        needed = {"money": {"money", "bare"}, "share": {"share"}}.get(figure.kind)
        found = map(self._kinds.get, figure.values)
        return all(kinds is not None and (not needed or kinds & needed) for kinds in found)


def _figures(folded: str) -> Iterator[_Figure]:
    text = _IDIOM.sub(lambda idiom: "_" * len(idiom[0]), _LINK.sub(" ", folded))
    taken: set[int] = set()
    for one in numerals.amounts(text):
        taken.update(range(one.start, one.end))
        values = (one.low,) if one.is_rough else (one.low, one.high)
        yield _figure(text, one.start, one.end, values, one.scaled)
    for match in _DIGITS.finditer(text):
        if match.start() not in taken:
            yield _figure(text, *match.span(), (float(match[0]),), False)
    for match in _SPELLED.finditer(text):
        if match.start() not in taken:
            yield _figure(text, *match.span(), (_value(match[0]),), False)


def _figure(text: str, start: int, end: int, values: tuple[float, ...], scaled: bool) -> _Figure:
    words = text[start:end]
    is_in_digits = _DIGITS.search(words) is not None
    if _CURRENCY_BEFORE.search(text, max(0, start - 5), start):
        return _Figure(words, values, "money", is_in_digits)
    for kind, unit in _UNITS:
        if found := unit.match(text, end):
            return _Figure(words + found[0], values, kind, is_in_digits)
    return _Figure(words, values, "money" if scaled else "bare", is_in_digits)


def _value(spelled: str) -> float:
    total = part = 0
    for value in (_VALUES[word] for word in re.findall(_WORD, spelled.replace(" and ", " "))):
        if value > 100:
            total, part = total + max(part, 1) * value, 0
        else:
            part = max(part, 1) * value if value == 100 else part + value
    return total + part
