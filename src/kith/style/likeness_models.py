"""Small models of text. Each weighs a draft differently, so they err in different places."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from operator import itemgetter, mul
from statistics import fmean, pstdev
from typing import NamedTuple

from kith.style.likeness_features import END, START, Message, distinct

# Three characters of context span most chat words; more did no better.
_ORDER = 4
# Near the top of the usual range, since most sequences in chat are seen only once.
_DISCOUNT = 0.85
# About as many characters as everyday Chinese uses.
_ALPHABET = 3_000

# Added to each word's count, so that a word that one side never used is not proof.
_SMOOTHING = 0.3
# Strangers use words that nobody in the chats has used more often than the user does.
_UNSEEN_WORD = -0.5

# Spelling says more than layout does, which has far fewer ways to differ.
_OUTLINE_SHARE = 0.2
# Weak regularisation, which suits sparse text; results hardly move from 0.1 to 0.5.
_SLACK = 0.3
# The ranking of drafts has settled by then; more passes only cost time.
_PASSES = 2
# A feature that both sides use equally still helps to tell which messages are alike.
_LEAST_LEANING = 0.2

# About how much familiarity varies in real chat; few or repetitive messages understate it.
_LEAST_SPREAD = 0.1


class CharacterModel:
    """Predicts each character from those before it, with Kneser-Ney smoothing."""

    def __init__(self, messages: Sequence[Message]) -> None:
        self._counts: defaultdict[str, int] = defaultdict(int)
        self._totals: defaultdict[str, int] = defaultdict(int)
        self._followers: defaultdict[str, int] = defaultdict(int)
        windows = chain.from_iterable(set(_windows(message)) for message in messages)
        for window, times in Counter(windows).items():
            self._count(window, times)

    def log_probability(self, message: Message) -> float:
        return sum(math.log(self._probability(window)) for window in _windows(message))

    def log_probability_if_unseen(self, learned: Message) -> float:
        windows = set(_windows(learned))
        for window in windows:
            self._count(window, -1)
        result = self.log_probability(learned)
        for window in windows:
            self._count(window, 1)
        return result

    def _count(self, gram: str, change: int) -> None:
        while gram:
            before, context = self._counts[gram], gram[:-1]
            self._counts[gram] = before + change
            self._totals[context] += change
            if before and before + change:
                return
            # A shorter gram counts the different ways it is reached, not its occurrences.
            change = 1 if change > 0 else -1
            self._followers[context] += change
            gram = gram[1:]

    def _probability(self, window: str) -> float:
        probability = 1 / _ALPHABET
        for start in range(_ORDER - 1, -1, -1):
            context = window[start:-1]
            total = self._totals.get(context)
            if not total:
                break
            count = self._counts.get(window[start:])
            kept = count - _DISCOUNT if count else 0.0
            probability = (kept + _DISCOUNT * self._followers[context] * probability) / total
        return probability


def _windows(message: Message) -> list[str]:
    marked = START * (_ORDER - 1) + message.text + END
    return [marked[at : at + _ORDER] for at in range(len(marked) - _ORDER + 1)]


class CharacterJudge:
    """Which side's character model finds a message less surprising."""

    def __init__(self, mine: Sequence[Message], others: Sequence[Message]) -> None:
        self._mine, self._others = CharacterModel(mine), CharacterModel(others)

    def score(self, message: Message) -> float:
        lead = self._mine.log_probability(message) - self._others.log_probability(message)
        return _tempered(lead, len(message.text))

    def score_if_unseen(self, learned: Message, is_mine: bool) -> float:
        own, other = (self._mine, self._others) if is_mine else (self._others, self._mine)
        lead = own.log_probability_if_unseen(learned) - other.log_probability(learned)
        return _tempered(lead if is_mine else -lead, len(learned.text))


class WordJudge:
    """Naive Bayes over words and pairs of words."""

    def __init__(self, mine: Sequence[Message], others: Sequence[Message]) -> None:
        self._mine = Counter(chain.from_iterable(message.words for message in mine))
        self._others = Counter(chain.from_iterable(message.words for message in others))
        self._balance = math.sqrt(self._others.total() / self._mine.total())

    def score(self, message: Message) -> float:
        return self._score(message, 0, 0)

    def score_if_unseen(self, learned: Message, is_mine: bool) -> float:
        return self._score(learned, int(is_mine), int(not is_mine))

    def _score(self, message: Message, less_mine: int, less_others: int) -> float:
        evidence = sum(
            self._evidence(self._mine[word] - less_mine, self._others[word] - less_others)
            for word in message.words
        )
        return _tempered(evidence, len(message.words))

    def _evidence(self, mine: int, others: int) -> float:
        if not mine and not others:
            return _UNSEEN_WORD
        return math.log((mine * self._balance + _SMOOTHING) / (others / self._balance + _SMOOTHING))


def _tempered(evidence: float, clues: int) -> float:
    """Clues within one message are far from independent, so they must not simply add up."""
    return evidence / math.sqrt(clues + 1)


class _Vector(NamedTuple):
    columns: list[int]
    values: list[float]


class _FeatureSpace:
    """Numbers one kind of feature, and stresses those that are rare or lean to one side."""

    def __init__(
        self, mine: list[tuple[str, ...]], others: list[tuple[str, ...]], first_column: int
    ) -> None:
        in_mine, in_others = Counter(chain(*mine)), Counter(chain(*others))
        features = distinct(in_mine, in_others)
        counts = [(in_mine.get(one, 0), in_others.get(one, 0)) for one in features]
        stress = {pair: _stress(*pair, len(mine), len(others)) for pair in {(0, 0), *counts}}
        self.end_column = first_column + len(features)
        self._columns = dict(zip(features, range(first_column, self.end_column), strict=True))
        self._stress = [0.0] * first_column + [stress[pair] for pair in counts]
        self._unseen_stress = stress[0, 0]

    def vector(self, features: tuple[str, ...], share: float) -> _Vector:
        """Its squared length is `share`, of which unseen features use up their part."""
        columns = [column for column in map(self._columns.get, features) if column is not None]
        values = [self._stress[column] for column in columns]
        unseen = (len(features) - len(columns)) * self._unseen_stress**2
        scale = math.sqrt(share / (sum(map(mul, values, values)) + unseen))
        return _Vector(columns, [value * scale for value in values])


def _stress(in_mine: int, in_others: int, mine: int, others: int) -> float:
    rarity = 1 + math.log((mine + others + 1) / (in_mine + in_others + 1))
    balance = math.sqrt(others / mine)
    leaning = abs(math.log((in_mine * balance + 1) / (in_others / balance + 1)))
    return rarity * math.sqrt(leaning + _LEAST_LEANING)


class MarginJudge:
    """A least-squares linear classifier over spelling and outline, by dual coordinate descent."""

    def __init__(self, mine: Sequence[Message], others: Sequence[Message]) -> None:
        self._spelling = _FeatureSpace(
            [one.spelling for one in mine], [one.spelling for one in others], 0
        )
        self._outline = _FeatureSpace(
            [one.outline for one in mine],
            [one.outline for one in others],
            self._spelling.end_column,
        )
        self._weights = [0.0] * self._outline.end_column
        #: How much of each learned message's vector has gone into the weights.
        self._pull: defaultdict[tuple[str, bool], float] = defaultdict(float)
        self._fit(mine, others)

    def score(self, message: Message) -> float:
        return self._margin(self._vector(message))

    def score_if_unseen(self, learned: Message, is_mine: bool) -> float:
        """An estimate: its own pull is taken out, but the rest is not fitted again."""
        return self.score(learned) - self._pull[learned.text, is_mine]

    def _fit(self, mine: Sequence[Message], others: Sequence[Message]) -> None:
        even_share = (len(mine) + len(others)) / 2
        # Less slack for the smaller side makes both sides count equally.
        examples = [
            (message.text, is_mine, self._vector(message), _SLACK * len(side) / even_share)
            for side, is_mine in ((mine, True), (others, False))
            for message in side
        ]
        # Descent crawls when one side comes after the other; the seed keeps it repeatable.
        shuffler = random.Random(0)
        for _ in range(_PASSES):
            shuffler.shuffle(examples)
            for text, is_mine, vector, slack in examples:
                error = (1 if is_mine else -1) - self._margin(vector)
                step = (error - slack * self._pull[text, is_mine]) / (1 + slack)
                self._pull[text, is_mine] += step
                self._move(vector, step)

    def _vector(self, message: Message) -> _Vector:
        spelling = self._spelling.vector(message.spelling, 1 - _OUTLINE_SHARE)
        outline = self._outline.vector(message.outline, _OUTLINE_SHARE)
        return _Vector(spelling.columns + outline.columns, spelling.values + outline.values)

    def _margin(self, vector: _Vector) -> float:
        # Every message has both end marks, so the getter always gives a tuple.
        return float(sum(map(mul, itemgetter(*vector.columns)(self._weights), vector.values)))

    def _move(self, vector: _Vector, step: float) -> None:
        weights = self._weights
        for column, value in zip(vector.columns, vector.values, strict=True):
            weights[column] += step * value


class Familiarity:
    """How much of one kind of feature the user has used before. Needs nobody else's writing."""

    def __init__(self, mine: Sequence[tuple[str, ...]], probes: int) -> None:
        self._counts = Counter(chain(*mine))
        # Each message is measured against the rest, as a new one would be.
        shares = [self._known_share(features, less=1) for features in mine[:probes]]
        self._usual = fmean(shares)
        self._spread = max(pstdev(shares), _LEAST_SPREAD)

    def deviations(self, features: tuple[str, ...]) -> float:
        """Standard deviations above the user's average message; negative when stranger."""
        return (self._known_share(features, less=0) - self._usual) / self._spread

    def _known_share(self, features: tuple[str, ...], less: int) -> float:
        # Seen once counts as half known, and seen often as fully known.
        return fmean([1 - 1 / (self._counts.get(one, 0) - less + 1) for one in features])
