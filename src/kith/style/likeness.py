"""How much a draft sounds like the user, learned from both sides of their chats."""

import math
from collections import Counter
from collections.abc import Sequence

# Style shows within a few sentences, and a pasted document must not cost time.
_READ_CHARS = 300


class Likeness:
    def __init__(self, mine: Sequence[str], others: Sequence[str]) -> None:
        self._mine = Counter(gram for text in mine for gram in _grams(text))
        self._others = Counter(gram for text in others for gram in _grams(text))
        self._balance = (self._mine.total() + 1) / (self._others.total() + 1)

    def log_odds(self, draft: str) -> float:
        """Higher is more like the user; its logistic is a score from 0 to 1."""
        grams = _grams(draft)
        evidence = sum(
            math.log((self._mine[gram] + 0.5) / (self._others[gram] * self._balance + 0.6))
            for gram in grams
        )
        return math.asinh(evidence / math.sqrt(len(grams)))


def _grams(text: str) -> list[str]:
    marked = f"\x02{text[:_READ_CHARS]}\x03"
    return [marked[at : at + n] for n in (1, 2, 3) for at in range(len(marked) - n + 1)]
