"""Reads a question in plain language: whom and when it is about, and the words to look for."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from kith.ledger.directory import PersonEntry
from kith.recall import periods, terms
from kith.recall.terms import Term
from kith.store.search_index import Phrase
from kith.text import tokens, wordlists, words
from kith.text.folding import fold

Wanted = Literal["time", "number", "name"]

_LISTS = wordlists.beside(__file__)
_ENGLISH = frozenset(_LISTS["english"])
_WEAK = frozenset(_LISTS["weak"])
_CHINESE = re.compile("|".join(sorted(_LISTS["chinese"], key=len, reverse=True)))
_WANTS: dict[Wanted, re.Pattern[str]] = {
    "time": re.compile("|".join(_LISTS["wants_time"])),
    "number": re.compile("|".join(_LISTS["wants_number"])),
    "name": re.compile("|".join(_LISTS["wants_name"])),
}
_OF_ME = re.compile(r"\b(?:i|my)\b|(?<![诉给跟和对问帮])我(?!们)")
_SENTENCE = re.compile(r"(?:[^。!?\n.]|\.(?! [a-z]{3})|(?<=\b[a-z][a-z])\.)+[。!?.]?")
_MOST_TERMS = 40
_MOST_SENTENCES = 12
# What a word counts for, by where it stands.
_IN_AN_EARLIER_QUESTION = 0.8
_IN_AN_ASIDE = 0.3
_IN_A_DATE = 0.3
_ONE_CHARACTER = 0.6
_PART_OF_A_WORD = 0.5


@dataclass(frozen=True, slots=True)
class Question:
    about: frozenset[PersonEntry]
    #: Those who bear the first name in it.
    named_first: frozenset[PersonEntry]
    #: The names by which it calls them.
    names: tuple[Phrase, ...]
    is_of_me: bool
    terms: tuple[Term, ...]
    #: Words that stand together in it.
    pairs: tuple[Phrase, ...]
    times: periods.Named
    is_of_lately: bool
    wants: frozenset[Wanted]


def read(
    text: str,
    people: Iterable[PersonEntry],
    times: periods.Named,
    nicknames: dict[str, PersonEntry],
) -> Question:
    folded = fold(text)
    bearers = _bearers(folded, people, nicknames)
    weights: dict[str, dict[int, float]] = {}
    pairs: list[Phrase] = []
    for number, (sentence, weight) in enumerate(_sentences(folded, times)):
        line = _line(sentence)
        for spelling in bearers:
            line = line.replace(spelling, f" {tokens.BREAK} ")
        pairs += _pairs(line.split()) if weight > _IN_AN_ASIDE else ()
        for word, share in _words(line.split()):
            found = weights.setdefault(word, {})
            found[number] = max(found.get(number, 0), weight * share)
    if not (weights or bearers or times.periods):
        weights = {token: {0: 1.0} for token in tokens.tokens(folded) if token != tokens.BREAK}
    heaviest = sorted(weights, key=lambda word: -max(weights[word].values()))[:_MOST_TERMS]
    in_order = sorted(bearers, key=_line(folded).find)
    return Question(
        about=frozenset(person for name in in_order for person in bearers[name]),
        named_first=frozenset(person for name in in_order[:1] for person in bearers[name]),
        names=tuple(tuple(name.split()) for name in in_order),
        is_of_me=bool(_OF_ME.search(folded)),
        terms=tuple(
            Term(word, terms.spellings(word), terms.related(word), tuple(weights[word].items()))
            for word in heaviest
        ),
        pairs=tuple(dict.fromkeys(pairs))[:_MOST_TERMS],
        times=times,
        is_of_lately=periods.asks_of_lately(folded),
        wants=frozenset(name for name, asking in _WANTS.items() if asking.search(folded)),
    )


def telling_words(text: str) -> list[str]:
    """Those of any text that a question would be searched by."""
    return [word for word, share in _words(tokens.tokens(fold(text))) if share == 1]


def _line(folded: str) -> str:
    return f" {' '.join(tokens.tokens(folded))} "


def _bearers(
    folded: str, people: Iterable[PersonEntry], nicknames: dict[str, PersonEntry]
) -> dict[str, list[PersonEntry]]:
    line = _line(folded)
    candidates = {_line(name): [person] for name, person in nicknames.items()}
    for person in people:
        for spelling in _spellings(person):
            if spelling in line:
                candidates.setdefault(spelling, []).append(person)
    found = {}
    # Longest first, so that "Sam Okoro" does not also name every other Sam.
    for spelling in sorted(candidates, key=len, reverse=True):
        if spelling in line:
            line = line.replace(spelling, f" {tokens.BREAK} ")
            found[spelling] = candidates[spelling]
    return found


def _spellings(person: PersonEntry) -> Iterator[str]:
    for name in person.names:
        parts = tokens.tokens(fold(name))
        # A first name will do; a single character or a word such as "will" names nobody.
        for spelling in (parts, parts[:1]):
            if len("".join(spelling)) >= 2 and " ".join(spelling) not in _ENGLISH:
                yield f" {' '.join(spelling)} "


def _sentences(folded: str, times: periods.Named) -> Iterator[tuple[str, float]]:
    """Each with what its words count for. People ramble, and then ask."""
    dates = []
    for start, end in times.spans if times.is_absolute else ():
        dates.append(folded[start:end])
        folded = folded[:start] + "," * (end - start) + folded[end:]
    sentences = [one for one in _SENTENCE.findall(folded) if one.strip()][-_MOST_SENTENCES:]
    asking = [n for n, one in enumerate(sentences) if one.endswith("?")] or range(len(sentences))
    for number, sentence in enumerate(sentences):
        is_asked = number in asking
        earlier = _IN_AN_EARLIER_QUESTION if is_asked else _IN_AN_ASIDE
        yield sentence, 1.0 if number == asking[-1] else earlier
    # A message may give the date in the same words.
    yield re.sub("[0-9]+(?:st|nd|rd|th)?", ",", ",".join(dates)), _IN_A_DATE


def _words(all_tokens: list[str]) -> Iterator[tuple[str, float]]:
    for unspaced, group in groupby(all_tokens, tokens.stands_alone):
        if not unspaced:
            yield from ((one, 1.0) for one in group if one not in _ENGLISH and one != tokens.BREAK)
            continue
        for stretch in _CHINESE.split("".join(group)):
            yield from _unspaced_words(stretch)


def _unspaced_words(stretch: str) -> Iterator[tuple[str, float]]:
    cut = words.segmented(stretch) if words.HAS_HAN.search(stretch) else list(stretch)
    for word in cut:
        if word not in _WEAK:
            yield word, 1.0 if len(word) > 1 else _ONE_CHARACTER
        if len(word) > 2:
            yield from ((a + b, _PART_OF_A_WORD) for a, b in pairwise(word))
    # A name that the dictionary lacks falls apart into characters.
    loose = (a + b for a, b in pairwise(cut) if len(a + b) == 2 and _WEAK.isdisjoint((a, b)))
    yield from ((pair, 1.0) for pair in loose)


def _pairs(all_tokens: list[str]) -> Iterator[Phrase]:
    for pair in pairwise(all_tokens):
        is_telling = not _ENGLISH.issuperset(pair) and not _CHINESE.search("".join(pair))
        if is_telling and tokens.BREAK not in pair:
            yield pair
