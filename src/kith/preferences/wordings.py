"""Names a goal or a veto after its words, and finds the wordings that mean one thing."""

import re
from collections import defaultdict
from collections.abc import Iterable

from kith.preferences.reading import lexicon
from kith.text.folding import fold

_WORD = re.compile(r"[\u3400-\u9fff]+|[^\W_\u3400-\u9fff]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
_KEY_WORDS = 6
_KEY_CHARS = 48


def key_for(value: str) -> str:
    """Empty where the value has no word of substance. No long number gets into a key."""
    words = _WORD.findall(lexicon.without("filler", re.sub(r"\d[\d \-]{3,}", " ", fold(value))))
    return "_".join(list(dict.fromkeys(words))[:_KEY_WORDS])[:_KEY_CHARS].rstrip("_")


def families(facets: Iterable[str]) -> dict[str, str]:
    """Maps each class/key to the first one given that shares most of its words."""
    head_of: dict[str, str] = {}
    terms_of: dict[str, frozenset[str]] = {}
    heads_with: defaultdict[str, list[str]] = defaultdict(list)
    for facet in dict.fromkeys(facets):
        terms = _terms(facet)
        near = dict.fromkeys(head for term in sorted(terms) for head in heads_with[term])
        head_of[facet] = next((head for head in near if _are_alike(terms, terms_of[head])), facet)
        if head_of[facet] == facet:
            terms_of[facet] = terms
            for term in terms:
                heads_with[term].append(facet)
    return head_of


def _terms(facet: str) -> frozenset[str]:
    facet_class, _, key = facet.partition("/")
    terms = []
    for word in _WORD.findall(key):
        pairs = [word[n : n + 2] for n in range(len(word) - 1)] if lexicon.has_han(word) else []
        terms += pairs or [_ENDING.sub("", word)]
    return frozenset(f"{facet_class}/{term}" for term in terms)


def _are_alike(some: frozenset[str], others: frozenset[str]) -> bool:
    shared, fewest = len(some & others), min(len(some), len(others))
    return some == others or (shared >= 2 and shared > 2 * fewest / 3)
