"""How alike two messages are: the cosine of their TF-IDF vectors."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from kith.text import words
from kith.text.folding import fold

LEAST = 0.1
# "How are you?" and "Are you there?" share most of their words, and say different things.
_LEAST_OF_STOP_WORDS = 0.75
_LEAST_OF_CHARACTERS = 0.2
_STOP_WORD = 0.25
# So that 报价 is a little like 价格, and a word that was cut otherwise still counts.
_CHARACTER = 0.4
# The dictionary has 开发票 as one word, which must still be like 发票.
_PART = 0.7
_COMPARED_CHARS = 2_000
_NUMBER_OR_EMOJI = re.compile(r"[0-9]+|[\u2600-\u27bf\U0001f300-\U0001faff]")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:'s|ies|ied|y|ing|ed|es|e|(?<!s)s)$")
_DOUBLED = re.compile(r"(?<=[a-z]{2})([a-z])\1$")

_Terms = dict[str, float]


def _terms(text: str) -> _Terms:
    """A character of a longer word is marked with a space, to tell it from a word."""
    folded = fold(text[:_COMPARED_CHARS])
    terms: _Terms = {}
    for word in (*words.words(folded), *_NUMBER_OR_EMOJI.findall(folded)):
        if words.is_stop_word(word):
            terms[word] = _STOP_WORD
        elif word.isascii():
            terms[_DOUBLED.sub(r"\1", _ENDING.sub("", word))] = 1
        else:
            terms[word] = 1
            for part in map("".join, pairwise(word)) if words.HAS_HAN.match(word) else ():
                if not words.is_stop_word(part):
                    terms.setdefault(part, _PART)
            for character in words.HAS_HAN.findall(word):
                if not words.is_stop_word(character):
                    terms[f" {character}"] = _CHARACTER
    return terms


def scores(query: str, pairs: Sequence[tuple[str, str]]) -> list[float]:
    """One for each message and its reply: 0 where they are not alike.

    The query is compared with both joined and with the message alone, and the better counts,
    so that a long reply does not hide that its question is the very same.
    """
    wanted = _terms(query)
    if not wanted:
        return [float(message.strip() == query.strip()) for message, _ in pairs]
    asked = [_terms(message) for message, _ in pairs]
    joined = [one | _terms(reply) for one, (_, reply) in zip(asked, pairs, strict=True)]
    counts = Counter(term for one in joined for term in one)
    # Smoothed more than is usual, since among three samples an unseen word is not rare.
    rarity = {t: math.log((len(pairs) + 4) / (counts[t] + 3)) + 1 for t in (*counts, *wanted)}

    def length(terms: _Terms) -> float:
        return math.hypot(*(weight * rarity[term] for term, weight in terms.items()))

    own_length, is_telling = length(wanted), 1 in wanted.values()

    def score(terms: _Terms) -> float:
        common = wanted.keys() & terms.keys()
        if not common:
            return 0
        product = sum(wanted[term] * terms[term] * rarity[term] ** 2 for term in common)
        cosine, best = product / own_length / length(terms), max(map(wanted.__getitem__, common))
        if best == _STOP_WORD:
            return cosine if cosine > _LEAST_OF_STOP_WORDS and not is_telling else 0
        return cosine if cosine > (LEAST if best == 1 else _LEAST_OF_CHARACTERS) else 0

    return [round(max(map(score, both)), 3) for both in zip(asked, joined, strict=True)]
