"""How much a draft sounds like the user, learned from both sides of their chats."""

import math
import zlib
from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean

from kith.style.likeness_features import Message, describe
from kith.style.likeness_models import CharacterJudge, Familiarity, MarginJudge, WordJudge

# Style shows within a few sentences, and a pasted document must not cost time.
_READ_CHARS = 300
# Bounds training time for wordy writers; it holds 1,500 messages of ordinary length.
_CHARS_PER_SIDE = 90_000
# Enough messages of each side to find where its scores centre.
_PROBES = 32
# A side's scores seldom stray further than this from their centre.
_CLEARANCE = 2.5

# The judges' scales differ. These give the margin a little more say than each of the
# others, and make the sum read as log odds on unseen messages.
_MARGIN_WEIGHT = 2.2
_CHARACTER_WEIGHT = 0.27
_WORD_WEIGHT = 0.42

# With this many messages on the smaller side, contrast and typicality are trusted equally.
_EVEN_TRUST = 10
# Typicality always keeps a say: a draft can be unlike the contacts and unlike the user too.
_LEAST_TYPICALITY = 0.15
# Puts about four in five of the user's own messages on the right side of even odds.
_TOLERATED_DEVIATIONS = 0.7
# The odds level off here, at a score of 0.993: style alone never proves who wrote a text.
_SUREST = 5.0


class Likeness:
    def __init__(self, mine: Sequence[str], others: Sequence[str]) -> None:
        own, theirs = _sample(mine), _sample(others)
        self._typicality = _Typicality(own) if own else None
        self._contrast = _Contrast(own, theirs) if own and theirs else None
        fewest = min(len(own), len(theirs))
        self._trust = fewest / (fewest + _EVEN_TRUST)

    def log_odds(self, draft: str) -> float:
        """Finite, and higher when more like the user; its logistic is a score from 0 to 1."""
        message = describe(_read(draft))
        odds = 0.0
        if self._contrast:
            odds += self._trust * self._contrast.log_odds(message)
        if self._typicality:
            odds += max(1 - self._trust, _LEAST_TYPICALITY) * self._typicality.log_odds(message)
        # Gentler than tanh, so that drafts far out still get different scores.
        return odds / math.hypot(1, odds / _SUREST)


class _Contrast:
    """Is it more like the user than like the people they talk to?"""

    def __init__(self, mine: Sequence[Message], others: Sequence[Message]) -> None:
        self._judges: tuple[tuple[float, MarginJudge | CharacterJudge | WordJudge], ...] = (
            (_MARGIN_WEIGHT, MarginJudge(mine, others)),
            (_CHARACTER_WEIGHT, CharacterJudge(mine, others)),
            (_WORD_WEIGHT, WordJudge(mine, others)),
        )
        # Judges favour the side that they have read more of, so even odds are found by trial.
        high, low = self._centre(mine, is_mine=True), self._centre(others, is_mine=False)
        self._even = _dividing_line(high, low)

    def log_odds(self, message: Message) -> float:
        return sum(weight * judge.score(message) for weight, judge in self._judges) - self._even

    def _centre(self, side: Sequence[Message], is_mine: bool) -> float:
        return sum(
            weight * fmean(judge.score_if_unseen(message, is_mine) for message in side[:_PROBES])
            for weight, judge in self._judges
        )


class _Typicality:
    """Is it as familiar as the user's own messages are to each other?"""

    def __init__(self, mine: Sequence[Message]) -> None:
        self._spelling = Familiarity([message.spelling for message in mine], _PROBES)
        self._outline = Familiarity([message.outline for message in mine], _PROBES)
        self._words = Familiarity([message.words for message in mine], _PROBES)
        self._usual_length = fmean(len(message.text) for message in mine)

    def log_odds(self, message: Message) -> float:
        spelling = self._spelling.deviations(message.spelling)
        outline = self._outline.deviations(message.outline)
        words = self._words.deviations(message.words)
        # A share measured on more text is surer, as the mean of a larger sample is.
        sureness = math.sqrt(len(message.text) / self._usual_length)
        return sureness * (spelling + outline + words) / 3 + _TOLERATED_DEVIATIONS


def _dividing_line(high: float, low: float) -> float:
    """Halfway between two centres, or as near zero as stays clear of both.

    Near copies among one side's messages push its centre further out than new ones will reach.
    """
    clearance = min((high - low) / 2, _CLEARANCE)
    return min(max(0.0, low + clearance), high - clearance)


def _read(text: str) -> str:
    return text[:_READ_CHARS].strip()


def _sample(texts: Sequence[str]) -> list[Message]:
    """Distinct texts in an order that only their content decides, so any prefix is a fair one."""
    distinct = sorted(set(map(_read, texts)) - {""}, key=_scrambled)
    chars_so_far = accumulate(map(len, distinct))
    return [
        describe(text)
        for text, chars in zip(distinct, chars_so_far, strict=True)
        if chars <= _CHARS_PER_SIDE
    ]


def _scrambled(text: str) -> tuple[int, str]:
    return zlib.crc32(text.encode(errors="surrogatepass")), text
