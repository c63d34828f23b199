"""Finds whom a line calls by name, however the name is shortened or mistyped."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import add
from typing import NamedTuple

from kith.text import wordlists
from kith.text.folding import fold
from kith.text.names import clean_name
from kith.text.words import EMOJI_CODE, HAN, is_stop_word

_LISTS = wordlists.beside(__file__)
_GREETINGS = frozenset(_LISTS["greetings"])
_ORDINARY = _GREETINGS | frozenset(_LISTS["ordinary"])

_LETTER = rf"[^\W_{HAN}]"
_TOKEN = re.compile(rf"{_LETTER}+(?:[_\-|^`'\[\]]+{_LETTER}+)*")
_ASCII_TOKEN = re.compile(_TOKEN.pattern.replace(_LETTER, "[a-z0-9]"))  # The same, but quicker.
_PART = re.compile(rf"[A-Z]?[a-z]+|[^\W\d_{HAN}]+")
_NOT_LETTERS = re.compile(r"[\W_]+")
_HAN_RUN = re.compile(f"[{HAN}]+")
_AT = re.compile(r"(?<![a-z0-9])@")
_MARK = re.compile(r"[_\-|^`\]]*\s?[:,;>]")
_JOINED = re.compile(r"[+./=][a-z0-9]")
_ADDRESSES = re.compile(r"(?:https?://|www\.)[!-~]+|(?<=[a-z0-9])@[a-z0-9-]+\.[!-~]+")

_LONGEST_NAME = 40
_SHORTEST_TYPO = 5
#: Lines after which a speaker is no longer called by a short form or in passing.
_PRESENT = 100
#: Of those who share a form, the latest few to speak are kept.
_NAMESAKES = 4
#: A word inside this many sentences is an ordinary word of the chat.
_COMMON = 3

#: Who, from where to where in the text, and whether they are spoken to.
_Call = tuple[int, int, int, bool]


class Calls(NamedTuple):
    addressed: tuple[int, ...]
    #: Named in passing.
    named: tuple[int, ...]
    #: The text without the names.
    rest: str


class Roll:
    """The names of a group. Is shown the lines in order, since a short name means who is there."""

    def __init__(self, names: Mapping[int, Sequence[str]], texts: Iterable[str]) -> None:
        # Each table gives the bearers of a form of name.
        self._whole: dict[str, list[int]] = {}
        self._plain: dict[str, list[int]] = {}
        self._short: dict[str, list[int]] = {}
        self._slips: dict[str, list[int]] = {}
        self._han: dict[str, list[int]] = {}
        self._han_lengths: dict[str, set[int]] = {}
        self._spoke_at: dict[int, int] = {}
        self._index = 0
        self._inside = Counter(word for text in texts for word in set(text.split()[1:-1]))
        #: How often a name was used with its bearer away, as one that is also a word would be.
        self._used_in_absence: Counter[str] = Counter()
        places = {speaker: self._enrol(speaker, its) for speaker, its in names.items()}
        self._crowded = {
            speaker: [bearers for bearers in its if len(bearers) == _NAMESAKES]
            for speaker, its in places.items()
        }

    def _enrol(self, speaker: int, names: Sequence[str]) -> list[list[int]]:
        forms: list[tuple[dict[str, list[int]], str]] = []
        for name in (clean_name(one)[:_LONGEST_NAME] for one in names):
            whole = fold(name)
            forms.append((self._whole, whole))
            for key in _plain_forms(whole):
                forms.append((self._plain, key))
                forms += ((self._short, key[:n]) for n in range(2, len(key)))
                forms += ((self._slips, slip) for slip in _slips(key))
            forms += ((self._short, part.lower()) for part in _PART.findall(name) if len(part) > 2)
            for form in han_forms(whole):
                forms.append((self._han, form))
                self._han_lengths.setdefault(form[:2], set()).add(len(form))
        places = [table.setdefault(form, []) for table, form in forms if form]
        _put_first(speaker, places)
        return places

    def calls(self, speaker: int, text: str) -> Calls:
        """`text` is folded."""
        self._index += 1
        bare = _ADDRESSES.sub(" ", text) if "/" in text or "@" in text or "www." in text else text
        addressed: list[int] = []
        named: list[int] = []
        finders = [self._by_at, self._by_token] if "@" in bare else [self._by_token]
        for find in finders if bare.isascii() else [*finders, self._by_han]:
            for who, start, end, is_addressed in list(find(bare, speaker)):
                (addressed if is_addressed else named).append(who)
                bare = bare[:start] + " " * (end - start) + bare[end:]
        _put_first(speaker, self._crowded.get(speaker, []))
        self._spoke_at[speaker] = self._index
        return Calls(tuple(dict.fromkeys(addressed)), tuple(dict.fromkeys(named)), bare)

    def _by_at(self, text: str, speaker: int) -> Iterator[_Call]:
        for at in _AT.finditer(text):
            for end in range(min(len(text), at.end() + _LONGEST_NAME), at.end(), -1):
                bearers = self._whole.get(text[at.end() : end])
                if bearers and not _TOKEN.fullmatch(text[end - 1 : end + 1].ljust(2)):
                    if (who := self._latest(bearers, speaker, anyone=True)) is not None:
                        yield who, at.start(), end, True
                    break

    def _by_token(self, text: str, speaker: int) -> Iterator[_Call]:
        is_ascii = text.isascii()
        tokens = (_ASCII_TOKEN if is_ascii else _TOKEN).findall(text)
        is_opening, end = True, 0
        for number, word in enumerate(tokens, 1):
            start = text.find(word, end)
            end = start + len(word)
            key = word if word.isalnum() else _NOT_LETTERS.sub("", word.removesuffix("'s"))
            is_edge = is_opening or number == len(tokens)
            has_at = start > 0 and text[start - 1] == "@"
            if not (is_edge or has_at or key in self._plain) or _JOINED.match(text, end):
                is_opening = False
                continue
            is_edge = is_edge and (is_ascii or _is_at_edge(text, start, end))
            is_marked = has_at or (is_opening and is_edge and bool(_MARK.match(text, end)))
            who = self._bearer(word, key, speaker, is_marked, is_opening and is_edge)
            if who is not None:
                yield who, start, end, is_marked or (is_edge and not word.endswith("'s"))
            is_opening = is_opening and (word in _GREETINGS or (who is not None and is_marked))

    def _bearer(
        self, word: str, key: str, speaker: int, is_marked: bool, is_opening: bool
    ) -> int | None:
        is_ordinary = word in _ORDINARY or is_stop_word(word) or key.isdigit()
        if bearers := self._plain.get(key):
            if is_marked:
                return self._latest(bearers, speaker, anyone=word not in _GREETINGS)
            who = self._latest(bearers, speaker)
            if who is None and speaker not in bearers:
                self._used_in_absence[key] += 1
            return None if is_ordinary or self._used_in_absence[key] >= _COMMON else who
        if is_ordinary or not (2 if is_marked else 3) <= len(key) <= _LONGEST_NAME:
            return None
        if self._inside[word] >= (_COMMON if is_marked else 1):
            return None
        who = self._latest(self._short.get(key, ()), speaker)
        if who is None and is_opening and len(key) >= _SHORTEST_TYPO:
            near = [one for slip in _slips(key) for one in self._slips.get(slip, ())]
            return self._latest(near, speaker)
        return who

    def _by_han(self, text: str, speaker: int) -> Iterator[_Call]:
        end = 0
        for start, pair in enumerate(map(add, text, text[1:])):
            if pair not in self._han_lengths or start < end:
                continue
            for length in sorted(self._han_lengths[pair], reverse=True):
                bearers = self._han.get(text[start : start + length], ())
                is_edge = _is_at_edge(text, start, start + length)
                if (who := self._latest(bearers, speaker, anyone=is_edge)) is not None:
                    end = min(start + length, len(text))
                    yield who, start, end, is_edge
                    break

    def _latest(self, bearers: Iterable[int], speaker: int, anyone: bool = False) -> int | None:
        others = [one for one in bearers if one != speaker]
        if not others:
            return None
        who = max(others, key=lambda one: self._spoke_at.get(one, -_PRESENT))
        is_present = self._index - self._spoke_at.get(who, -_PRESENT) <= _PRESENT
        return who if anyone or is_present else None


def _is_at_edge(text: str, start: int, end: int) -> bool:
    before = text[:start].strip(" ,")
    is_first = not before or before in _GREETINGS or before.endswith("@")
    return is_first or not _HAN_RUN.search(EMOJI_CODE.sub("", text[end:]))


def _put_first(speaker: int, places: list[list[int]]) -> None:
    for bearers in places:
        if not bearers or bearers[0] != speaker:
            bearers[:] = [speaker, *(one for one in bearers if one != speaker)][:_NAMESAKES]


def _plain_forms(name: str) -> set[str]:
    """Its letters and digits, and those of its first word."""
    tokens = [_NOT_LETTERS.sub("", token) for token in _TOKEN.findall(name)]
    return {form for form in ("".join(tokens), *tokens[:1]) if len(form) > 1}


def _slips(key: str) -> list[str]:
    """Two spellings that are one slip of the finger apart share one of these."""
    if len(key) < _SHORTEST_TYPO:
        return []
    return [key, *(key[:n] + key[n + 1 :] for n in range(1, len(key)))]


def han_forms(name: str) -> Iterator[str]:
    for run in _HAN_RUN.findall(name):
        if len(run) < 2:
            continue
        yield run
        if run.endswith(tuple(_LISTS["doubled"])) and len(run) > 2:
            yield run[:-1]
        elif run.endswith(tuple(_LISTS["titles"])):
            yield run[-2:] if run[-1] in _LISTS["titles"] else run[-3:]
        elif len(run) <= 3:
            yield run[-2:]
            for character in {run[0], run[-1]}.difference(_LISTS["familiar"]):
                yield from (character + title for title in _LISTS["titles"])
                yield from (word + character for word in _LISTS["familiar"])
