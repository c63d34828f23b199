"""Numbers in English words: twenty-five, fifteen hundred, a dozen, five grand."""

import re
from collections.abc import Iterator

from kith.text import wordlists
from kith.text.alternatives import longest_of
from kith.text.numerals import Amount

_LISTS = {
    name: {word: int(entry.split("|")[0]) for entry in entries for word in entry.split("|")[1:]}
    for name, entries in wordlists.beside(__file__).items()
}
_COUNTS, _FACTORS = _LISTS["counts"], _LISTS["factors"]
WORDS = frozenset({*_COUNTS, *_FACTORS}) - {"one"}
_COUNT, _FACTOR = longest_of(_COUNTS), longest_of(_FACTORS)
_NUMBER = re.compile(
    rf"(?<![a-z])(?:a {_FACTOR}(?! (?:total|opening))|{_COUNT})"
    rf"(?:[ -]{_FACTOR}|(?:(?<=ty)[ -]|(?<=red|and|ion) (?:and )?){_COUNT}){{0,8}}"
)
_THOUSAND = 1000


def spelled(folded: str) -> Iterator[Amount]:
    for found in _NUMBER.finditer(folded):
        total = section = 0
        for word in re.split("[ -]", found[0]):
            if word in _FACTORS:
                section = (section or 1) * _FACTORS[word]
                if _FACTORS[word] >= _THOUSAND:
                    total, section = total + section, 0
            else:
                section += _COUNTS.get(word, 0)
        value = total + section
        yield Amount(*found.span(), value, value, found[0].endswith("grand"), False)
