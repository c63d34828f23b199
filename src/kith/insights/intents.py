"""What a message is for, by wechat-assistant's keywords and their like in English."""

import re
from functools import cache

from kith.sources.assistant_files import BUILT_IN_INTENTS
from kith.text import wordlists
from kith.text.alternatives import Finder

GENERAL = "general"
_ROUGHLY = re.compile("约(?= ?[0-9]+(?![0-9点:月号]))")


class _Table:
    def __init__(self, suffix: str) -> None:
        lists = {
            name: "|".join(ones).split("|") for name, ones in wordlists.beside(__file__).items()
        }
        self._ranks = {
            word: rank
            for rank, intent in enumerate(BUILT_IN_INTENTS)
            for word in lists[intent + suffix]
        }
        # Each keyword scores, even inside another: 为什么 holds 什么.
        self._held: dict[str, list[str]] = {
            word: [word] if word.isascii() else [one for one in self._ranks if one in word]
            for word in self._ranks
        } | {word: [] for word in lists["ignored"]}
        self._finder = Finder(self._held)
        self._of_one = {word: self._best_of([word]) for word in self._held}

    def best(self, folded: str) -> str | None:
        if not (found := self._finder.pattern_for(folded).findall(folded)):
            return None
        if len(found) == 1:
            return self._of_one[found[0]]
        return self._best_of(found)

    def _best_of(self, found: list[str]) -> str | None:
        ranks = [self._ranks[one] for one in {held for word in found for held in self._held[word]}]
        return BUILT_IN_INTENTS[max(sorted(ranks), key=ranks.count)] if ranks else None


@cache
def _tables() -> tuple[_Table, _Table]:
    return _Table(""), _Table("_hints")


def intent(folded: str) -> str:
    keywords, hints = _tables()
    if "约" in folded:
        folded = _ROUGHLY.sub(" ", folded)
    return keywords.best(folded) or hints.best(folded) or GENERAL
