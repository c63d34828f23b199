"""Finds the words and habits in which two sets of messages surely differ."""

import math
from collections.abc import Container, Iterable

from kith.style import habits
from kith.style.tally import LONGEST_ENTRY, Tally
from kith.types import Contrast, Trait

# Fewer could be one slip, or one subject on one day.
_FEWEST_MESSAGES = 3
_MOST_WORDS = 8
_MOST_HABITS = 6
# The 5% point of chi-squared with one degree of freedom.
_SIGNIFICANT = 3.84


def between(these: Tally, those: Tally, compared_with: str, names: Container[str]) -> Contrast:
    """`names` are words to pass over: calling Alex by name is no matter of style."""
    words = [
        Trait(
            text=word,
            count=count,
            of=these.messages,
            other_count=those.words_in.get(word, 0),
            other_of=those.messages,
        )
        for word, count in these.words_in.items()
        if count >= _FEWEST_MESSAGES
        and those.messages
        and len(word) <= LONGEST_ENTRY
        and count * those.messages >= 2 * those.words_in.get(word, 0) * these.messages
        and word not in names
        and word != "您"  # It is among the habits.
    ]
    traits = [
        Trait(
            text=habit.phrase,
            count=these[habit.phrase],
            of=these[habit.among],
            other_count=those[habit.phrase],
            other_of=those[habit.among],
        )
        for habit in habits.ALL
    ]
    # Of many words some differ by chance, so the bar rises with their number.
    bar = max(_SIGNIFICANT, 2 * math.log(len(these.words_in) / 10 + 1))
    return Contrast(
        compared_with=compared_with,
        words=_surest(words, bar)[:_MOST_WORDS],
        habits=_surest(filter(_is_marked, traits), _SIGNIFICANT)[:_MOST_HABITS],
    )


def _is_marked(trait: Trait) -> bool:
    """Among a million messages, any difference is sure; it must be large, too."""
    if not (trait.of and trait.other_of) or max(trait.count, trait.other_count) < _FEWEST_MESSAGES:
        return False
    low, high = sorted((trait.count / trait.of, trait.other_count / trait.other_of))
    return high - low >= 0.25 or (high >= 2 * low and high - low >= 0.03)


def _surest(traits: Iterable[Trait], bar: float) -> tuple[Trait, ...]:
    ranked = sorted(((_g_statistic(t), t) for t in traits), key=lambda one: (-one[0], one[1].text))
    return tuple(trait for strength, trait in ranked if strength >= bar)


def _g_statistic(trait: Trait) -> float:
    """The likelihood-ratio test of two proportions."""
    rate = (trait.count + trait.other_count) / (trait.of + trait.other_of)
    cells = (
        (trait.count, trait.of * rate),
        (trait.of - trait.count, trait.of * (1 - rate)),
        (trait.other_count, trait.other_of * rate),
        (trait.other_of - trait.other_count, trait.other_of * (1 - rate)),
    )
    return 2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen > 0)
