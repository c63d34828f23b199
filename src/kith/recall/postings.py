"""Which messages have which terms, at a cost that does not grow with how common a term is."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from kith.recall.terms import Term
from kith.store import search_index
from kith.store.database import Transaction
from kith.store.scope import Scope
from kith.store.search_index import Phrase

#: What a related word counts for, beside the word itself.
RELATED = 0.6
_MOST_RELATED_TERMS = 8
_MOST_CONJOINED = 4
_MOST_OF_A_CONJUNCTION = 100


class Postings:
    """A list that is longer than `most` is cut to its newest, and its length is estimated.

    Once `enough` messages have rare terms, those with only common ones are not looked for.
    """

    def __init__(
        self,
        db: Transaction,
        terms: Sequence[Term],
        scope: Scope,
        total: int,
        most: int,
        enough: int = 0,
    ) -> None:
        self._db, self._total, self._most = db, max(total, 1), most
        self.terms = terms
        #: For each message, the terms that it is known to have, and their worth in it.
        self.found: defaultdict[int, dict[Term, float]] = defaultdict(dict)
        #: A rare term is worth more. One that no message has is worth the most.
        self.worth: dict[Term, float] = {}
        self.related_worth: dict[Term, float] = {}
        self._counts: dict[Term, float] = {}
        #: Those whose lists were cut, the rarest first.
        self._common: list[Term] = []
        for term in terms:
            ids = self._newest([term.spellings], scope, most)
            self._counts[term] = count = self._estimated(ids)
            self.worth[term] = term.weight * self.rarity(count)
            self._note(ids, [term])
            self._common += [term] * (len(ids) == most)
        self._common.sort(key=self._counts.__getitem__)
        if not enough or sum(n for n in self._counts.values() if n < most) < enough:
            self._conjoin(scope)

    def rarity(self, count: float) -> float:
        return math.log(1 + max(self._total - count + 0.5, 0.5) / (count + 0.5))

    def is_anywhere(self, term: Term) -> bool:
        return self._counts[term] > 0

    def add_related(self, scope: Scope) -> None:
        heaviest = sorted((one for one in self.terms if one.related), key=lambda one: -one.weight)
        for term in heaviest[:_MOST_RELATED_TERMS]:
            ids = self._newest([term.related], scope, self._most)
            count = self._estimated(ids) + self._counts[term]
            self.related_worth[term] = worth = RELATED * term.weight * self.rarity(count)
            for key in ids:
                self.found[key].setdefault(term, worth)

    def look_again(self, scope: Scope, most: int) -> None:
        """In a narrower scope, which the lists that were cut may not have reached."""
        for term in self._common[:_MOST_CONJOINED]:
            self._note(self._newest([term.spellings], scope, most), [term])
        self._conjoin(scope)

    def best(self, count: int) -> list[int]:
        """By the worth of their terms; of equals, the newest."""
        scores = {key: sum(terms.values()) for key, terms in self.found.items()}
        return sorted(sorted(scores, reverse=True), key=scores.__getitem__, reverse=True)[:count]

    def _conjoin(self, scope: Scope) -> None:
        """Common words may yet be rare together, and the index finds those places by skipping."""
        common = self._common[:_MOST_CONJOINED]
        sets = [*combinations(common[:3], 2), *(common[:n] for n in range(3, len(common) + 1))]
        for together in sets:
            lists = [term.spellings for term in together]
            self._note(self._newest(lists, scope, _MOST_OF_A_CONJUNCTION), together)

    def _newest(self, lists: list[tuple[Phrase, ...]], scope: Scope, most: int) -> list[int]:
        return search_index.newest(self._db, lists, scope, most) if all(lists) else []

    def _note(self, ids: list[int], terms: Sequence[Term]) -> None:
        for term in terms:
            worth = self.worth[term]
            for key in ids:
                self.found[key][term] = worth

    def _estimated(self, ids: list[int]) -> float:
        if len(ids) < self._most:
            return len(ids)
        return max(len(ids), self._total * len(ids) / (max(ids) - min(ids) + 1))
