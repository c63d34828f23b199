"""Names a goal or a veto after its words, and finds the wordings that mean one thing."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from kith.preferences.reading import lexicon
from kith.text.folding import fold

_WORD = re.compile(r"[\u3400-\u9fff]+|[^\W_\u3400-\u9fff]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
_KEY_WORDS = 6
_KEY_CHARS = 48
_CHINESE_STRETCHES = range(4, 13)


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
        alike = (head for head in near if _are_alike(terms, terms_of[head]))
        head_of[facet] = next((head for head in alike if not _differ(facet, head)), facet)
        if head_of[facet] == facet:
            terms_of[facet] = terms
            for term in terms:
                heads_with[term].append(facet)
    return head_of


def shortenings(facet: str) -> list[str]:
    """The names that a goal or a veto would have had in fewer words, of which two are left."""
    facet_class, _, key = facet.partition("/")
    if facet_class not in ("goal", "veto"):
        return []
    words = key.split("_")[:_KEY_WORDS]
    keys = ["_".join(some) for n in range(2, len(words)) for some in combinations(words, n)]
    for word in filter(lexicon.has_han, words):
        keys += (word[at : at + n] for n in _CHINESE_STRETCHES for at in range(len(word) - n + 1))
    return [f"{facet_class}/{one}" for one in dict.fromkeys(keys) if one != key]


def _terms(facet: str) -> frozenset[str]:
    facet_class, _, key = facet.partition("/")
    terms = []
    for word in _WORD.findall(key):
        pairs = [word[n : n + 2] for n in range(len(word) - 1)] if lexicon.has_han(word) else []
        terms += pairs or [_ENDING.sub("", word)]
    return frozenset(f"{facet_class}/{term}" for term in terms)


def _differ(facet: str, other: str) -> bool:
    """One word in another's place makes another rule: "never push to main", "… merge to main"."""
    if facet.startswith("goal/"):
        return False
    some, others = (
        {part for word in _WORD.findall(name) for part in _parts(word)} for name in (facet, other)
    )
    return bool(some - others and others - some)


def _parts(word: str) -> list[str]:
    return list(word) if lexicon.has_han(word) else [_ENDING.sub("", word)]


def _are_alike(some: frozenset[str], others: frozenset[str]) -> bool:
    shared, fewest = len(some & others), min(len(some), len(others))
    return some == others or (shared >= 2 and shared > 2 * fewest / 3)
