"""How well the text of one message matches the terms of a query."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from kith.recall.postings import Postings
from kith.recall.terms import Term
from kith.store import search_index
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.search_index import Phrase
from kith.text import tokens

# Beyond this, a message is known by the index alone.
_MOST_CHARS = 3_000
# BM25's, with less regard for length than is usual: in a chat, the short messages say least.
_SATURATION = 1.2
_LENGTH_SHARE = 0.3


class Match(NamedTuple):
    #: Its stems, parted and enclosed by spaces.
    line: str
    #: How often it has each term itself.
    counts: Counter[Term]
    #: The worth of each term in it, by the word itself or a related one.
    worth: dict[Term, float]

    @property
    def length(self) -> int:
        return self.line.count(" ") - 1


class Matcher:
    def __init__(self, db: Transaction, postings: Postings) -> None:
        self._db, self._postings = db, postings
        #: By their first stem: each phrase, its term, and whether it is the term itself.
        self._phrases: dict[str, list[tuple[str, Term, bool]]] = {}
        for term in postings.terms:
            self._learn(term, term.spellings, is_itself=True)
            if term in postings.related_worth:
                self._learn(term, term.related, is_itself=False)

    def line(self, phrase: Iterable[str]) -> str:
        return f" {' '.join(search_index.stems(self._db, list(phrase)))} "

    def of(self, row: Row) -> Match:
        match = self.of_text(row.text)
        if len(row.text) > _MOST_CHARS:
            match.worth.update(self._postings.found.get(row.id, {}) | match.worth)
            match.counts.update(term for term in match.worth if term not in match.counts)
        return match

    def of_text(self, text: str) -> Match:
        stems = search_index.stems(self._db, tokens.tokens(text[:_MOST_CHARS]))
        line, postings = f" {' '.join(stems)} ", self._postings
        match = Match(line, Counter(), {})
        for first in self._phrases.keys() & stems:
            for phrase, term, is_itself in self._phrases[first]:
                if not (count := line.count(phrase)):
                    continue
                if is_itself:
                    match.counts[term] += count
                    match.worth[term] = postings.worth[term]
                else:
                    match.worth.setdefault(term, postings.related_worth[term])
        return match

    def _learn(self, term: Term, phrases: Iterable[Phrase], *, is_itself: bool) -> None:
        for line in dict.fromkeys(map(self.line, phrases)):
            self._phrases.setdefault(line.split()[0], []).append((line, term, is_itself))


def bm25(match: Match, usual_length: float) -> dict[Term, float]:
    """What each term that it has itself adds."""
    damping = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * match.length / usual_length)
    return {
        term: match.worth[term] * count * (_SATURATION + 1) / (count + damping)
        for term, count in match.counts.items()
    }
