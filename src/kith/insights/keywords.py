"""The terms that a chat is about: TF-IDF over its messages, with Chinese segmented."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from itertools import chain, islice, pairwise
from types import ModuleType
from typing import TypeVar

from kith.text import wordlists
from kith.text.folding import fold
from kith.text.words import EMOJI_CODE, HAS_HAN, is_stop_word
from kith.types import Keyword

_Term = TypeVar("_Term", str, tuple[str, str])

_SMALL_TALK = frozenset("|".join(wordlists.beside(__file__)["small_talk"]).split("|"))
_WORD_OR_MARK = re.compile(r"\w+(?:['\-]\w+)*|[,.;:!?\n]")
_EMOJI_CODE = re.compile(EMOJI_CODE.pattern, re.IGNORECASE)
_MOST = 20
_MOST_PAIRS = 5
_CANDIDATES = 200
_SPELLINGS_KEPT = 2_000
# By the first letter of jieba's part of speech. A subject is mostly a noun.
_WEIGHTS = {"n": 1.0, "v": 0.8, "a": 0.6, "t": 0.4} | dict.fromkeys("cdefmopqruy", 0.2)


class _Telling(dict[str, str]):
    """A token, or nothing for one that tells nothing."""

    def __missing__(self, token: str) -> str:
        is_word = 1 < len(token) < 30 and token.replace("'", "").replace("-", "").isalpha()
        is_common = token in _SMALL_TALK or is_stop_word(token)
        self[token] = kept = token if is_word and not is_common else ""
        return kept


class Keywords:
    def __init__(self) -> None:
        self._messages = 0
        self._words: Counter[str] = Counter()
        self._pairs: Counter[tuple[str, str]] = Counter()
        self._telling = _Telling()
        self._spellings: list[tuple[str, str]] = []

    def add(self, texts: Sequence[str], folded: Sequence[str]) -> None:
        """A term counts once a message, so that one long or repetitive message decides nothing."""
        tokens = list(map(_tokens, filter(None, folded)))
        telling = self._telling.__getitem__
        messages = list(filter(any, (list(map(telling, one)) for one in tokens)))
        self._messages += len(tokens)
        distinct = list(map(set, messages))
        self._words.update(chain.from_iterable(distinct))
        # A pair takes two telling words, and most messages have fewer.
        wordy = (a for a, b in zip(messages, distinct, strict=True) if len(b) > 1 + ("" in b))
        self._pairs.update(filter(all, chain.from_iterable(map(set, map(pairwise, wordy)))))
        self._spellings += islice(
            zip(folded, texts, strict=True), _SPELLINGS_KEPT - len(self._spellings)
        )

    def best(self, names: Iterable[str]) -> tuple[Keyword, ...]:
        """The `names` of those who talk are not what they talk about."""
        called = {word for name in names for word in (fold(name), *fold(name).split())}
        counts = Counter(
            {word: n for word, n in self._words.items() if word and word not in called}
        )
        for word in list(counts):
            if word.endswith("s") and word[:-1] in counts:
                counts[word[:-1]] += counts.pop(word)
        scores = {word: self._tf_idf(count) * _weight(word) for word, count in _commonest(counts)}
        # Two words are one term if the rarer is mostly found beside the other.
        terms = [
            (("" if HAS_HAN.search(first + second) else " ").join((first, second)), count)
            for (first, second), count in _commonest(self._pairs)
            if count > 1
            and first != second
            and called.isdisjoint((first, second, first + second))
            and 2 * count > min(self._words[first], self._words[second])
        ]
        scores |= {term: 0.9 * self._tf_idf(count) for term, count in terms[:_MOST_PAIRS]}
        ranked = sorted(scores.items(), key=lambda one: (-one[1], -len(one[0]), one[0]))[:_MOST]
        return tuple(
            Keyword(word=self._as_written(word), score=round(score / ranked[0][1], 4))
            for word, score in ranked
        )

    def _tf_idf(self, count: int) -> float:
        return count * (1 + math.log((1 + self._messages) / (1 + count)))

    def _as_written(self, word: str) -> str:
        """In traditional characters, where the chat has them."""
        for folded, text in () if word.isascii() else self._spellings:
            if (start := folded.find(word)) >= 0:
                return text[start : start + len(word)]
        return word


def _tokens(folded: str) -> list[str]:
    """With the punctuation, so that no pair of words spans it."""
    if "[" in folded:
        folded = _EMOJI_CODE.sub(",", folded)
    if folded.isascii() or not HAS_HAN.search(folded):
        return _WORD_OR_MARK.findall(folded)
    tokens: list[str] = _jieba().cut(folded, False)
    return tokens


@cache
def _jieba() -> ModuleType:
    return import_module("rjieba")  # Loads its dictionary, which English does without.


def _commonest(counts: Counter[_Term]) -> list[tuple[_Term, int]]:
    """Unlike `most_common`, it settles ties the same way in every run."""
    return heapq.nsmallest(_CANDIDATES, counts.items(), key=lambda one: (-one[1], one[0]))


def _weight(word: str) -> float:
    if not HAS_HAN.search(word):
        return 0.6 if word.endswith(("ly", "ed")) else 1.0
    tag = _jieba().tag(word)[-1][1]
    return 1.0 if "n" in tag else _WEIGHTS.get(tag[0], 0.8)
