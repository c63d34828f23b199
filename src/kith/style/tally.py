"""Counts what is in a set of texts. Tallies add up, so a period is read only once."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, combinations, pairwise
from typing import TypeVar

from msgspec import Struct, field

from kith.style import habits
from kith.text import wordlists, words

K = TypeVar("K")

#: Raise it when a count changes its meaning, so that stored tallies are made again.
VERSION = 1

#: A longer "word" is a pasted blob, and is never listed.
LONGEST_ENTRY = 40
ASCII_MARKS = ".,?!:;"
CHINESE_MARKS = "，。？！～、：；…"

_LISTS = wordlists.beside(__file__)
_ROMANIAN, _ENGLISH = frozenset(_LISTS["romanian_markers"]), frozenset(_LISTS["english_markers"])
_GREETINGS, _SIGNOFFS = frozenset(_LISTS["greetings"]), frozenset(_LISTS["signoffs"])
# A short name may come first, as in 王姐您好.
_CHINESE_GREETING = re.compile(
    r"\W{0,4}(?:\w{2,3}[，, ]?(?=[你您]好(?!\w)|[早晚]上好|[上中下]午好))?"
    f"({'|'.join(_LISTS['chinese_greetings'])})"
)
_CHINESE_SIGNOFF = re.compile(rf"({'|'.join(_LISTS['chinese_signoffs'])})[啦啊哦吧哈咯喽]?\W*$")
# Laughter is no particle.
_PARTICLE = re.compile(rf"(?<=[{words.HAN}])(?!(?<=哈)哈)([{''.join(_LISTS['particles'])}])(?!\w)")
_SENTENCE_END = re.compile(r"[.!?。！？]+")
_LETTER = re.compile(r"[^\W\d_]")
_REPEATED = re.compile(r"(.)\1{2,}")
_OLD_EMOJI = re.compile("[\U0001f300-\U0001faff\u2600-\u27bf]")
_ROMANIAN_LETTER = re.compile("[ăâîșțşţ]", re.IGNORECASE)
_SHORT_WORDS = 5
_ENDING_CHARS = 24


class Tally(Struct):
    #: Sums by name, habits among them.
    counts: dict[str, int] = field(default_factory=dict)
    #: How many messages have each length, in characters and in words.
    characters: dict[int, int] = field(default_factory=dict)
    word_counts: dict[int, int] = field(default_factory=dict)
    #: How many messages have each word.
    words_in: dict[str, int] = field(default_factory=dict)
    words: dict[str, int] = field(default_factory=dict)
    phrases: dict[str, int] = field(default_factory=dict)
    emoji: dict[str, int] = field(default_factory=dict)
    codes: dict[str, int] = field(default_factory=dict)
    particles: dict[str, int] = field(default_factory=dict)
    repeated: dict[str, int] = field(default_factory=dict)
    greetings: dict[str, int] = field(default_factory=dict)
    signoffs: dict[str, int] = field(default_factory=dict)
    scripts: dict[str, int] = field(default_factory=dict)
    script_pairs: dict[str, int] = field(default_factory=dict)

    def __getitem__(self, name: str) -> int:
        return self.counts.get(name, 0)

    @property
    def messages(self) -> int:
        return self["all"]

    def add(self, other: "Tally", sign: int = 1) -> None:
        for name in self.__struct_fields__:
            own = getattr(self, name)
            for key, count in getattr(other, name).items():
                own[key] = own[key] + sign * count if key in own else sign * count

    def without(self, part: "Tally") -> "Tally":
        rest = Tally(*(dict(getattr(self, name)) for name in self.__struct_fields__))
        rest.add(part, -1)
        return rest


def commonest(counts: dict[K, int], most: int | None) -> dict[K, int]:
    # For hundreds out of thousands, one sort in C beats the heap of `Counter.most_common`.
    return {key: counts[key] for key in sorted(counts, key=counts.__getitem__, reverse=True)[:most]}


def for_comparison(texts: Sequence[str]) -> Tally:
    """Only what a contrast looks at: habits, lengths, and who uses which word."""
    return _shared(texts, list(map(words.words, texts)))


def in_full(texts: Sequence[str], most_phrases: int | None = None) -> Tally:
    worded = list(map(words.words, texts))
    tally = _shared(texts, worded)
    everything = "\n".join(texts)
    by_character = Counter(everything)
    counts = Counter(tally.counts)
    for mark in ASCII_MARKS + CHINESE_MARKS:
        counts[mark] = by_character[mark]
    for character, count in by_character.items():
        counts["lowercase letters"] += count * (character.isalpha() and character.islower())
        counts["cased letters"] += count * (
            character.isalpha() and character.lower() != character.upper()
        )
        counts["emoji codepoints"] += count * bool(_OLD_EMOJI.match(character))
    for its_words in worded:
        romanian, english = not _ROMANIAN.isdisjoint(its_words), not _ENGLISH.isdisjoint(its_words)
        if romanian or english:
            counts["romanian"] += romanian
            counts["english"] += english
            counts["romanian and english"] += romanian and english
    starts = (found[0] for found in map(_LETTER.search, texts) if found)
    counts["uppercase starts"] = sum(map(str.isupper, starts))
    counts["all caps"] = sum(not words.HAS_HAN.search(text) for text in filter(str.isupper, texts))
    counts["diacritics"] = sum(1 for _ in filter(_ROMANIAN_LETTER.search, texts))
    sentences = _SENTENCE_END.split(words.EMOJI_CODE.sub(" ", ".".join(texts)))
    counts["sentences"] = sum(1 for _ in filter(_LETTER.search, sentences))
    tally.counts = counts
    tally.words = Counter(chain.from_iterable(worded))
    tally.phrases = _phrases(worded, tally.words, most_phrases)
    tally.particles = Counter(_PARTICLE.findall(everything))
    tally.repeated = Counter(_REPEATED.findall(everything))
    return tally


def _shared(texts: Sequence[str], worded: list[list[str]]) -> Tally:
    counts = habits.count(texts)
    beyond_ascii = [text for text in texts if not text.isascii()]
    emoji = list(filter(None, map(words.EMOJI.findall, beyond_ascii)))
    codes = list(filter(None, (words.EMOJI_CODE.findall(text) for text in texts if "[" in text)))
    greetings, signoffs = _greetings_and_signoffs(texts, worded)
    scripts: Counter[str] = Counter()
    pairs: Counter[str] = Counter()
    for used, count in Counter(map(words.scripts, texts)).items():
        scripts.update(dict.fromkeys(used, count))
        pairs.update(dict.fromkeys(map("+".join, combinations(sorted(used), 2)), count))
        counts[habits.MIXES_SCRIPTS.phrase] += count * (len(used) > 1)
    word_counts = Counter(map(len, worded))
    counts[habits.HAS_EMOJI.phrase] = len(emoji)
    counts[habits.HAS_CODE.phrase] = len(codes)
    counts[habits.GREETS.phrase] = greetings.total()
    counts[habits.SIGNS_OFF.phrase] = signoffs.total()
    counts[habits.IS_SHORT.phrase] = sum(word_counts[n] for n in range(_SHORT_WORDS + 1))
    return Tally(
        counts=counts,
        characters=Counter(map(len, texts)),
        word_counts=word_counts,
        words_in=Counter(chain.from_iterable(map(_own_words, texts, worded))),
        emoji=Counter(chain.from_iterable(emoji)),
        codes=Counter(chain.from_iterable(codes)),
        greetings=greetings,
        signoffs=signoffs,
        scripts=scripts,
        script_pairs=pairs,
    )


def _own_words(text: str, its_words: list[str]) -> set[str]:
    """The parts of a link are nobody's choice of words."""
    return set(words.words(words.LINK.sub(" ", text)) if "://" in text else its_words)


def _greetings_and_signoffs(
    texts: Sequence[str], worded: list[list[str]]
) -> tuple[Counter[str], Counter[str]]:
    greetings: Counter[str] = Counter()
    signoffs: Counter[str] = Counter()
    for text, its_words in zip(texts, worded, strict=True):
        if not its_words:
            continue
        if its_words[0] in _GREETINGS:
            greetings[its_words[0]] += 1
        elif not text.isascii() and (found := _CHINESE_GREETING.match(text)):
            greetings[found[1]] += 1
        if its_words[-1] in _SIGNOFFS:
            signoffs[its_words[-1]] += 1
        elif not text.isascii():
            ending = text[-_ENDING_CHARS:]
            if found := _CHINESE_SIGNOFF.search(words.EMOJI_CODE.sub("", ending)):
                signoffs[found[1]] += 1
    return greetings, signoffs


def _phrases(
    worded: Iterable[list[str]], word_counts: dict[str, int], most: int | None
) -> dict[str, int]:
    # An empty word parts the messages, so that one pass over them all will do.
    flat = [word for its_words in worded for word in (*its_words, "")]
    if most is not None:
        # The commonest phrases are made of common words, and most pairs need no counting then.
        common = {word: word for word, n in commonest(word_counts, 2 * most).items() if n > 1}
        flat = [common.get(word, "") for word in flat]
    grams: Counter[tuple[str, ...]] = Counter(filter(all, pairwise(flat)))
    grams.update(filter(all, zip(flat, flat[1:], flat[2:], strict=False)))
    phrases: Counter[str] = Counter()
    for gram, count in commonest(grams, most).items():
        if most is None or count > 1:
            phrases[("" if all(map(words.HAS_HAN.match, gram)) else " ").join(gram)] += count
    return phrases
