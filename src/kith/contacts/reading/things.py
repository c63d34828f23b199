"""Where the words of a free-text value begin and end: "hiking" in "i love hiking so much"."""

import re
from collections.abc import Iterator

from kith.contacts.reading.lexicon import LEXICON
from kith.contacts.reading.utterance import Utterance
from kith.contacts.schema import Field
from kith.text import places
from kith.text.folding import fold
from kith.text.tokens import width

_WIDEST = 48
_MOST_PLACE_WORDS = 3
_NO_PLACE = re.compile(r"(?:a|an|my|our|the|some|this|that)\b|.*[0-9]")


def within(field: Field, utterance: Utterance, start: int, end: int) -> Iterator[tuple[int, int]]:
    text = utterance.text
    ending = LEXICON.end_of_thing
    # A plan is of little use without its "in May".
    if stop := (LEXICON.end_of_plan if field.lasts_days else ending).search(text, start + 1, end):
        end = stop.start()
    may_be_several = field.is_list and not field.lasts_days
    cuts = [one.span() for one in LEXICON.and_.finditer(text, start, end)]
    if field.type == "place":
        cuts = [*cuts[:1], *(one.span() for one in LEXICON.end_of_place.finditer(text, start, end))]
        end = min([end, *(first for first, _ in cuts)])
    for cut, following in [*(cuts if may_be_several else ()), (end, end)]:
        words = text[start:cut]
        first, last = start + len(words) - len(words.lstrip()), start + len(words.rstrip())
        if first >= last or width(words) > _WIDEST or LEXICON.not_a_thing.match(text, first, last):
            return
        yield first, last
        start = following


def value_of(field: Field, words: str) -> str | frozenset[str] | None:
    if field.type != "place":
        return words
    if not words.isascii() and not words[0].isascii():
        return places.city_named(fold(words))
    is_name = len(words.split()) <= _MOST_PLACE_WORDS and not _NO_PLACE.match(words.lower())
    return (words.title() if words.islower() else words) if is_name else None
