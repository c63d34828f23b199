"""Reads a question in plain language: whom it is about, and the words to look for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, pairwise

from kith.ledger.directory import PersonEntry
from kith.recall import search
from kith.store.search_index import Phrase
from kith.text import tokens, wordlists

_LISTS = wordlists.beside(__file__)
_ENGLISH = frozenset(_LISTS["english"])
_WEAK = frozenset(_LISTS["weak"])
_CHINESE = re.compile("|".join(sorted(_LISTS["chinese"], key=len, reverse=True)))


@dataclass(frozen=True, slots=True)
class Question:
    about: frozenset[PersonEntry]
    #: The names by which it calls them.
    names: tuple[Phrase, ...]
    #: Words, and for Chinese single characters and pairs of them.
    phrases: tuple[Phrase, ...]


def read(text: str, people: Iterable[PersonEntry]) -> Question:
    line = f" {' '.join(tokens.tokens(text))} "
    bearers: dict[str, set[PersonEntry]] = {}
    for person in people:
        for spelling in _spellings(person):
            if spelling in line:
                bearers.setdefault(spelling, set()).add(person)
    about: set[PersonEntry] = set()
    names = []
    # Longest first, so that "Sam Okoro" does not also name every other Sam.
    for spelling in sorted(bearers, key=len, reverse=True):
        if spelling in line:
            line = line.replace(spelling, f" {tokens.BREAK} ")
            about |= bearers[spelling]
            names.append(tuple(spelling.split()))
    phrases = _phrases(line.split())
    if not phrases and not names:
        phrases = [(token,) for token in line.split() if token != tokens.BREAK]
    return Question(frozenset(about), tuple(names), tuple(dict.fromkeys(phrases)))


def _spellings(person: PersonEntry) -> Iterable[str]:
    for name in person.names:
        parts = tokens.tokens(name)
        # A first name will do; a single character or a word such as "will" names nobody.
        for spelling in (parts, parts[:1]):
            if len("".join(spelling)) >= 2 and " ".join(spelling) not in _ENGLISH:
                yield f" {' '.join(spelling)} "


def _phrases(all_tokens: list[str]) -> list[Phrase]:
    phrases: list[Phrase] = []
    for unspaced, group in groupby(all_tokens, tokens.stands_alone):
        if not unspaced:
            telling = (word for word in group if word not in _ENGLISH and word != tokens.BREAK)
            phrases += (spelling for word in telling for spelling in search.term(word))
            continue
        for stretch in _CHINESE.split("".join(group)):
            phrases += pairwise(stretch)
            phrases += ((character,) for character in stretch if character not in _WEAK)
    return phrases
