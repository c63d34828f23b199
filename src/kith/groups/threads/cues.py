"""What the wording of one line says of its part in the talk."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from kith.groups.threads.addressing import Roll
from kith.groups.threads.lines import Line
from kith.text import wordlists
from kith.text.folding import fold
from kith.text.phrases import Phrases
from kith.text.tokens import width
from kith.text.words import EMOJI_CODE, HAS_HAN, is_stop_word, words

_LISTS = wordlists.beside(__file__)
_OPENERS = Phrases(_LISTS["openers"])
_ANSWERS = Phrases(_LISTS["answers"])
_QUESTIONS = Phrases(_LISTS["questions"])
_GREETINGS = Phrases(_LISTS["greetings"])
_WORDED = re.compile(r"\w")
_SMALL_TALK = frozenset(_LISTS["small_talk"])
_PARTICLES = frozenset("".join(_LISTS["particles"]))
_LEAD = re.compile(r"\A[^\w+#@?]+")
_ENDING = re.compile("(?<=[a-z]{3})(?:ing|ed|es|e|s)$")

#: The start of a pasted page says enough of its subject.
_LONGEST_READ = 400
#: Widths in letters: a few words, and a full sentence or two.
_SHORT, _LONG = 15, 60


class Cues(NamedTuple):
    addressed: tuple[int, ...] = ()
    named: tuple[int, ...] = ()
    #: The stems of the words that say what it is about.
    subject: tuple[str, ...] = ()
    #: Whether it is worded as a start, as an answer, and as a question.
    opens: bool = False
    answers: bool = False
    asks: bool = False
    is_short: bool = False
    is_long: bool = False
    is_greeting: bool = False

    @property
    def is_reaction(self) -> bool:
        """Such as "+1" or a sticker."""
        return self.is_short and not self.asks and (self.answers or not self.subject)


def read_cues(lines: Sequence[Line], names: Mapping[int, Sequence[str]]) -> list[Cues]:
    texts = [fold(line.text[:_LONGEST_READ]) for line in lines]
    roll = Roll(names, texts)
    read = [_read(line, text, roll) for line, text in zip(lines, texts, strict=True)]
    uses = Counter(pair for _, pairs in read for pair in pairs)
    return [
        cues._replace(subject=(*cues.subject, *coined))
        if (coined := [pair for pair in pairs if uses[pair] > 1])
        else cues
        for cues, pairs in read
    ]


def _pairs(text: str, its_words: list[str]) -> list[str]:
    """A group's jargon is in no dictionary, and so falls into single characters."""
    if text.isascii():
        return []
    single = [one if len(one) == 1 and one not in _PARTICLES else " " for one in its_words]
    pairs = (a + b for a, b in pairwise(single) if " " not in (a, b))
    return [pair for pair in dict.fromkeys(pairs) if pair in text and HAS_HAN.match(pair)]


def _read(line: Line, text: str, roll: Roll) -> tuple[Cues, list[str]]:
    if line.kind == "notice":
        return Cues(), []
    addressed, named, rest = roll.calls(line.speaker, text)
    marked = (who for who in line.mentions if who != line.speaker)
    rest = EMOJI_CODE.sub(" ", rest).strip() if "[" in rest else rest.strip()
    rest = _LEAD.sub("", rest)
    size = width(rest)
    opens = _OPENERS.search(rest) is not None
    greeting = _GREETINGS.match(rest) if size < _LONG else None
    its_words = words(rest)
    cues = Cues(
        addressed=tuple(dict.fromkeys((*marked, *addressed))),
        named=named,
        subject=tuple(dict.fromkeys(filter(None, map(stem_of, its_words)))),
        opens=opens,
        answers=not opens and _ANSWERS.match(rest) is not None,
        asks=_QUESTIONS.search(rest) is not None,
        is_short=size <= _SHORT,
        is_long=size >= _LONG,
        is_greeting=greeting is not None and not _WORDED.search(rest, greeting.end()),
    )
    return cues, _pairs(rest, its_words)


@lru_cache(maxsize=20_000)
def stem_of(word: str) -> str:
    """Empty for a word that says nothing of the subject."""
    if len(word) < 2 or word in _SMALL_TALK or is_stop_word(word):
        return ""
    return _ENDING.sub("", word)
