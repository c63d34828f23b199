"""Turns a tally into a profile."""

import heapq
from collections.abc import Mapping

from kith.style import habits
from kith.style.tally import ASCII_MARKS, CHINESE_MARKS, LONGEST_ENTRY, Tally
from kith.text import wordlists
from kith.types import (
    Capitalization,
    CodeSwitching,
    Contrast,
    Counted,
    EmojiUse,
    LanguageSignals,
    Length,
    Profile,
    RepeatedCharacter,
)

_SLANG = frozenset(wordlists.beside(__file__)["slang"])
# What occurs less often is not yet a habit.
_HABIT = 3


def of(tally: Tally, distinctive: Contrast) -> Profile:
    count = tally.messages

    def rate(name: str) -> float:
        return round(tally[name] / count, 4)

    def top(counts: Mapping[str, int], most: int, fewest: int = 1) -> tuple[Counted, ...]:
        best = heapq.nsmallest(
            most,
            (item for item in counts.items() if len(item[0]) <= LONGEST_ENTRY),
            key=lambda item: (-item[1], item[0]),
        )
        return tuple(Counted(text=text, count=n) for text, n in best if n >= fewest)

    frequent_words = top(tally.words, 100)
    uses_chinese = tally["chinese"] > 0
    marks = [
        *ASCII_MARKS,
        *(m for m in CHINESE_MARKS if uses_chinese and (tally[m] or m in "，。？！～")),
    ]
    return Profile(
        message_count=count,
        length=_length(tally),
        capitalization=Capitalization(
            lowercase_letter_fraction=round(
                tally["lowercase letters"] / (tally["cased letters"] or 1), 4
            ),
            uppercase_start_fraction=rate("uppercase starts"),
            all_caps_message_fraction=rate("all caps"),
        ),
        punctuation_per_message={mark: rate(mark) for mark in marks},
        emoji=EmojiUse(
            messages_fraction=rate(habits.HAS_EMOJI.phrase),
            codepoints_per_message=rate("emoji codepoints"),
        ),
        emoji_per_message=round(sum(tally.emoji.values()) / count, 4),
        common_emoji=top(tally.emoji, 8),
        emoji_codes=top(tally.codes, 8),
        language_signals=LanguageSignals(
            romanian_marker_fraction=rate("romanian"),
            english_marker_fraction=rate("english"),
            mixed_marker_fraction=rate("romanian and english"),
            diacritic_messages_fraction=rate("diacritics"),
            note="Counts of a few common words; scripts and code_switching cover any language.",
        ),
        scripts={one.text: round(one.count / count, 4) for one in top(tally.scripts, 6)},
        code_switching=CodeSwitching(
            messages_fraction=rate(habits.MIXES_SCRIPTS.phrase), pairs=top(tally.script_pairs, 3)
        ),
        common_words=frequent_words[:25],
        common_phrases=top(tally.phrases, 15, _HABIT),
        repeated_vocabulary=tuple(
            w for w in frequent_words if w.text in _SLANG and w.count >= _HABIT
        ),
        repeated_character_signals=tuple(
            RepeatedCharacter(character=one.text, count=one.count)
            for one in top(tally.repeated, 8, _HABIT)
        ),
        sentence_final_particles=top(tally.particles, 8),
        greeting_fraction=rate(habits.GREETS.phrase),
        greetings=top(tally.greetings, 4),
        signoff_fraction=rate(habits.SIGNS_OFF.phrase),
        signoffs=top(tally.signoffs, 4),
        distinctive=distinctive,
        tone="Only the surface is measured. Nothing here says what anyone is like.",
        spelling="A form that recurs is a habit. One that occurs once is a slip.",
    )


def _length(tally: Tally) -> Length:
    count = tally.messages
    characters, words = (
        sum(length * n for length, n in lengths.items())
        for lengths in (tally.characters, tally.word_counts)
    )
    return Length(
        mean_characters=round(characters / count, 2),
        median_characters=median(tally.characters),
        mean_words=round(words / count, 2),
        median_words=median(tally.word_counts),
        mean_sentence_words=round(words / (tally["sentences"] or 1), 2),
        short_message_fraction=round(tally[habits.IS_SHORT.phrase] / count, 4),
        consecutive_short_burst_fraction=round(tally["bursts"] / max(count - 1, 1), 4),
    )


def median(histogram: Mapping[int, int]) -> float:
    total = sum(histogram.values())
    low, high = _at_rank(histogram, (total - 1) // 2), _at_rank(histogram, total // 2)
    return low if low == high else (low + high) / 2


def _at_rank(histogram: Mapping[int, int], rank: int) -> int:
    for value in sorted(histogram):
        rank -= histogram[value]
        if rank < 0:
            return value
    return 0
