"""A word of a query, with its other spellings and the words that may stand for it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from kith.recall import search
from kith.store.search_index import Phrase
from kith.text import folding, tokens, wordlists
from kith.text.words import HAS_HAN

# Endings that make one word of another, and that the index's stemmer leaves on.
_ENDINGS = ("er", "or", "ist", "ian", "ship", "hood", "ment", "ion", "al", "ful", "y", "ive")
_SHORTEST_ROOT = 4
_PLAIN_ENDINGS = ("s", "es", "ed", "d", "ing")


@dataclass(frozen=True, slots=True, eq=False)
class Term:
    word: str
    #: Each is the word itself: another form, script or way of writing a number.
    spellings: tuple[Phrase, ...]
    related: tuple[Phrase, ...] = ()
    #: How much it counts in each sentence of the question that has it.
    weights: tuple[tuple[int, float], ...] = ((0, 1.0),)

    @property
    def weight(self) -> float:
        return max(weight for _, weight in self.weights)


@lru_cache(maxsize=4096)
def spellings(word: str) -> tuple[Phrase, ...]:
    """`word` is folded."""
    forms = (form for entry in _entries(word) for form in _lexicon()["forms"].get(entry, ()))
    written = (one for form in (word, *forms) for one in _scripts(form))
    return tuple(dict.fromkeys(phrase for one in written for phrase in search.term(one)))


@lru_cache(maxsize=4096)
def related(word: str) -> tuple[Phrase, ...]:
    lexicon = _lexicon()
    entries = [*_entries(word)]
    entries += [form for entry in entries for form in lexicon["forms"].get(entry, ())]
    near = [one for entry in entries for one in lexicon["related"].get(entry, ())]
    near += [form for one in near for form in lexicon["forms"].get(one, ())]
    written = (one for each in (*near, *_derived(word), *_halves(word)) for one in _scripts(each))
    found = dict.fromkeys(tuple(tokens.tokens(one)) for one in written)
    return tuple(phrase for phrase in found if phrase not in spellings(word))


def _scripts(word: str) -> tuple[str, ...]:
    return (word, *folding.traditional(word)) if HAS_HAN.search(word) else (word,)


def _entries(word: str) -> Iterator[str]:
    """What it may be listed under: hobbies under hobby, planning under plan."""
    yield word
    if word.endswith(("ies", "ied")):
        yield word[:-3] + "y"
    for ending in _PLAIN_ENDINGS:
        if word.endswith(ending) and len(root := word.removesuffix(ending)) > 1:
            yield root
            if ending == "ing":
                yield root + "e"
            if root[-1] == root[-2]:
                yield root[:-1]


def _derived(word: str) -> Iterator[str]:
    """Painter for painting, and intern for internship."""
    for entry in _entries(word) if word.isascii() and word.isalpha() else ():
        roots = [entry.removesuffix(ending) for ending in _ENDINGS if entry.endswith(ending)]
        yield from (root for root in roots if len(root) > _SHORTEST_ROOT)
        if len(entry) >= _SHORTEST_ROOT:
            yield from (entry.removesuffix("e") + ending for ending in _ENDINGS[:5])


def _halves(word: str) -> Iterator[str]:
    """Road trip for roadtrip. Those that are no two words are simply not found."""
    if word.isascii() and word.isalpha() and len(word) in range(7, 13):
        yield from (f"{word[:n]} {word[n:]}" for n in range(3, len(word) - 2))


@cache
def _lexicon() -> dict[str, dict[str, list[str]]]:
    lists = wordlists.beside(__file__)
    forms: defaultdict[str, list[str]] = defaultdict(list)
    near: defaultdict[str, list[str]] = defaultdict(list)
    for table, groups in ((forms, lists["forms"]), (near, lists["alike"])):
        for group in groups:
            for word in (words := group.split("|")):
                table[word] += words
    for group in lists["kinds"]:
        names, members = group.split(":")
        for name in names.split("|"):
            near[name] += members.split("|")
    return {"forms": forms, "related": near}
