"""Where the words of a free-text value begin and end: "hiking" in "i love hiking so much"."""

import re
from collections.abc import Iterator

from kith.contacts.reading.lexicon import LEXICON
from kith.contacts.reading.utterance import Utterance
from kith.contacts.schema import Field
from kith.text import places
from kith.text.folding import fold
from kith.text.phrases import Phrases
from kith.text.tokens import width

_WIDEST = 48
_MOST_WORDS = 5
_MOST_PLACE_WORDS = 3
_PLACE_NAME = re.compile(r"[^0-9]{2,}")
_ITEM = "(?!and |or )[a-z]+(?: [a-z]+)?"
_REST_OF_A_LIST = re.compile(rf"(?:, {_ITEM}){{1,5}} (?:and|or) {_ITEM}(?=[.!]|$)")


def within(
    field: Field, utterance: Utterance, start: int, end: int, lead: int | None = None
) -> Iterator[tuple[int, int]]:
    """`lead` is where the phrase that introduces the words begins, unless they are an answer."""
    text, is_plan = utterance.text, bool(field.lasts_days)
    is_named = lead is not None and LEXICON.devoted.search(text, lead, end)
    opening = LEXICON.before_a_place if field.type == "place" else LEXICON.before_a_thing
    start = _past(opening, text, start, end)
    if field.opposite and (rest := _REST_OF_A_LIST.match(utterance.folded, end)):
        end = rest.end()
    # A plan is of little use without its "in May".
    ending = LEXICON.end_of_plan if is_plan else LEXICON.end_of_thing
    if stop := ending.search(text, start + 1, end):
        end = stop.start()
    commas = [(n, n + 1) for n in range(start, end) if utterance.folded[n] == ","]
    cuts = sorted([*commas, *(one.span() for one in LEXICON.and_.finditer(text, start, end))])
    if field.type == "place":
        cuts = [*cuts[:1], *(one.span() for one in LEXICON.end_of_place.finditer(text, start, end))]
        end = min([end, *(first for first, _ in cuts)])
    for cut, following in [*(cuts if field.is_list and not is_plan else ()), (end, end)]:
        words = text[start:cut]
        first, last = start + len(words) - len(words.lstrip()), start + len(words.rstrip())
        if first >= last or width(words) > _WIDEST or LEXICON.not_a_thing.match(text, first, last):
            return
        if not is_plan and _is_a_sentence(text, first, last):
            return
        if field.opposite and not is_named and _is_one_at_hand(utterance, first, last):
            return
        yield first, last
        start = _past(opening, text, following, end)


def value_of(field: Field, words: str) -> str | frozenset[str] | None:
    if field.type != "place":
        return words
    if not words.isascii() and not words[0].isascii():
        return places.city_named(fold(words))
    is_name = len(words.split()) <= _MOST_PLACE_WORDS and _PLACE_NAME.fullmatch(words)
    if not is_name or LEXICON.no_place.match(fold(words)):
        return None
    return words.title() if words.islower() else words


def _past(opening: Phrases, text: str, start: int, end: int) -> int:
    found = opening.match(text, start, end)
    return found.end() if found else start


def _is_a_sentence(text: str, start: int, end: int) -> bool:
    is_long = text.count(" ", start, end) >= _MOST_WORDS
    return is_long or bool(LEXICON.of_a_sentence.search(text, start, end))


def _is_one_at_hand(utterance: Utterance, start: int, end: int) -> bool:
    """As "the design" is, and "the Beatles" and "the beach" are not."""
    article = LEXICON.particular.match(utterance.text, start, end)
    if article is None or LEXICON.generic.match(utterance.text, start, end):
        return False
    return not utterance.message[article.end() : end].istitle()
