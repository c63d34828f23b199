"""Judges how much a draft sounds like the user, and says what to change."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from kith.style import habits, profile, tally
from kith.style.corpus import Sides
from kith.style.likeness import Likeness
from kith.style.tally import Tally
from kith.style.wording import Wording
from kith.text import words
from kith.types import DraftCheck

# A habit is judged only where it had this many chances to show.
_FEWEST_CHANCES = 8
_FEWEST_FOR_A_VOCABULARY = 100
_RARE = 0.1
_MOST_REASONS = 8
# How far a broken habit moves the score, beside what the model already makes of it.
_HABIT_WEIGHT = 0.15
_JUDGED_CHARS = 5_000


class _Finding(NamedTuple):
    #: Minus the logarithm of how often the user does this.
    surprise: float
    reason: str


def check(
    draft: str, likeness: Likeness, usual: Tally, everyone: Sides, to: str, say: Wording
) -> DraftCheck:
    """`usual` is how the user writes to this audience, which `to` names, as in " to Alex"."""
    if not draft.strip():
        return DraftCheck(score=0.0, reasons=(say("empty"),))
    seen = tally.for_comparison([draft[:_JUDGED_CHARS]])
    findings = sorted(
        [
            *_length(seen, usual, to, say),
            *_habits(seen, usual, to, say),
            *_strangeness(seen, everyone.mine, say),
        ],
        reverse=True,
    )
    log_odds = likeness.log_odds(draft) - _HABIT_WEIGHT * sum(one.surprise for one in findings)
    reasons = [one.reason for one in findings[:_MOST_REASONS]]
    reasons += _foreign_words(seen, everyone, say)
    if not reasons:
        reasons.append(say("as_usual", to=to))
        if log_odds < 0:
            reasons.append(say("like_others"))
    score = 1 / (1 + math.exp(-max(-30.0, log_odds)))
    return DraftCheck(score=round(score, 4), reasons=tuple(reasons))


def _length(seen: Tally, usual: Tally, to: str, say: Wording) -> Iterator[_Finding]:
    (count,) = seen.word_counts
    median = max(profile.median(usual.word_counts), 1)
    longer = sum(n for length, n in usual.word_counts.items() if length >= count)
    shorter = sum(n for length, n in usual.word_counts.items() if length <= count)
    sizes = say("one_word" if count == 1 else "words", count=count, median=median)
    if count >= 2 * median and longer < _RARE * usual.messages:
        # Far past anything that the user has written, longer is still worse.
        surprise = _surprise(longer, usual.messages) + math.log(count / median)
        yield _Finding(surprise, say("longer", times=count / median, to=to, sizes=sizes))
    elif count * 3 <= median and shorter < _RARE * usual.messages:
        yield _Finding(_surprise(shorter, usual.messages), say("shorter", to=to, sizes=sizes))


def _habits(seen: Tally, usual: Tally, to: str, say: Wording) -> Iterator[_Finding]:
    for habit in habits.ALL:
        count, chances = usual[habit.phrase], usual[habit.among]
        if habit == habits.IS_SHORT or not seen[habit.among] or chances < _FEWEST_CHANCES:
            continue
        alike = count if seen[habit.phrase] else chances - count
        if alike < _RARE * chances:
            key, name = "shows" if seen[habit.phrase] else "lacks", say.habit(habit.phrase)
            reason = say(key, share=count / chances, to=to, habit=name, count=count, of=chances)
            yield _Finding(_surprise(alike, chances), reason)
    for script in seen.scripts if usual.messages >= _FEWEST_CHANCES else ():
        count = usual.scripts.get(script, 0)
        if len(seen.scripts) == 1 and count < _RARE * usual.messages:
            of = usual.messages
            reason = say("script", share=count / of, to=to, script=script, count=count, of=of)
            yield _Finding(_surprise(count, of), reason)


def _strangeness(seen: Tally, mine: Tally, say: Wording) -> Iterator[_Finding]:
    """The model only asks whose a text is, and may well take nonsense for the user's."""
    is_testable = len(seen.words_in) >= 3 and mine.messages >= _FEWEST_FOR_A_VOCABULARY
    if is_testable and not any(map(mine.words_in.get, seen.words_in)):
        surprise = len(seen.words_in) * _surprise(0, mine.messages)
        yield _Finding(surprise, say("strange"))


def _foreign_words(seen: Tally, everyone: Sides, say: Wording) -> Iterator[str]:
    """A new subject brings new words, so only those that others use and the user does not count."""
    mine, theirs = everyone.mine, everyone.theirs
    expected = {
        word: theirs.words_in.get(word, 0) * mine.messages / max(theirs.messages, 1)
        for word in seen.words_in
        if not mine.words_in.get(word) and theirs.words_in.get(word, 0) >= 3
    }
    unused = sorted(
        (word for word in expected if expected[word] >= 3), key=lambda w: (-expected[w], w)
    )
    unused += sorted(
        one for one in (*seen.emoji, *seen.codes) if one not in mine.emoji | mine.codes
    )
    if unused and mine.messages >= 2 * _FEWEST_CHANCES:
        listed = ", ".join(w if words.EMOJI.match(w) else f'"{w}"' for w in unused[:4])
        yield say("foreign", of=mine.messages, listed=listed)


def _surprise(count: int, chances: int) -> float:
    return -math.log((count + 0.5) / (chances + 1))
