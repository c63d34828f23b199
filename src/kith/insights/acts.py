"""What each sentence of a message does: ask, request, promise, deliver, put off or withdraw."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import cache, cached_property
from typing import Literal

from kith.insights.quantities import quantities
from kith.text import wordlists
from kith.text.folding import fold
from kith.text.moments import Moment, moments
from kith.text.phrases import Phrases
from kith.text.words import EMOJI_CODE, LINK, is_stop_word, words

#: How it is seen to be done: by a thing, by an answer, or not at all, since it happens elsewhere.
Manner = Literal["hand_over", "tell", "meet"]

_LISTS = wordlists.beside(__file__)
_FILLER = frozenset(_LISTS["filler"])
_THINGS = {name: line.split("|")[0] for line in _LISTS["things"] for name in line.split("|")}
_THING = re.compile(f"(?<![a-z])({'|'.join(sorted(_THINGS, key=len)[::-1])})s?(?![a-z])")
_SENTENCE = re.compile(r"(?:[^\n。!?;.]|\.(?=\S)|(?<=\b[ap]\.m)\.)+[。!?;.]*")
_CLAUSE_END = re.compile(r"[,。!?;~、]|[.:](?!\S)|(?<=[^\x00-\x7f]) (?=[^\x00-\x7f])| - ")
_CLAUSE = re.compile("[^,]+")
_NOT_A_WORD = re.compile(r"^[\W_]+|[^\w\n]+$", re.MULTILINE)
_PICTURES = re.compile("[\U0001f300-\U0001faff\u2600-\u27bf][\ufe0f\u200d]*")
_A_NOT_A = re.compile(r"(?<![不没])([\u4e00-\u9fff])[不没]\1")
_LONGEST = 4_000


@cache
def cue(name: str) -> Phrases:
    return Phrases(_LISTS[name], _LISTS)


def things_in(folded: str) -> frozenset[str]:
    return frozenset(_THINGS[name] for name in _THING.findall(folded))


def _topic_of(text: str) -> frozenset[str]:
    telling = (w for w in words(text) if len(w) > 1 and not (w in _FILLER or is_stop_word(w)))
    return frozenset(word.removesuffix("s") for word in telling)


def _without(name: str, text: str) -> str:
    for found in cue(name).finditer(text):
        text = text.replace(found[0], "_")
    return text


class Sentence:
    def __init__(self, quote: str, folded: str, said: datetime) -> None:
        self.quote = quote
        self._folded = folded
        self._said = said
        self._lines = _NOT_A_WORD.sub("", _CLAUSE_END.sub("\n", folded)).strip()
        for found in cue("no_deed").finditer(self._lines):
            # 算了 withdraws, and the 开发 of 开发票 is no word.
            if found[0] != "算了" and not _THING.match(self._lines, found.end() - 1):
                self._lines = self._lines.replace(found[0], "某" * len(found[0]))

    def has(self, name: str) -> bool:
        return cue(name).search(self._lines) is not None

    def is_only(self, name: str) -> bool:
        return all(map(cue(name).fullmatch, self._lines.split("\n")))

    def is_bare(self, name: str) -> bool:
        """Whether a clause has such a cue, and nothing tells what it is said of."""
        cued = filter(cue(name).search, self._lines.split("\n"))
        return not self.things and any(not _topic_of(_without(name, line)) for line in cued)

    def topic_beside(self, name: str) -> frozenset[str]:
        return self.topic & _topic_of(_without(name, self._lines))

    @cached_property
    def moments(self) -> list[Moment]:
        return moments(self._folded, self._said)

    @cached_property
    def due(self) -> datetime | None:
        ahead = [
            one
            for one in self.moments
            if one.last >= self._said.replace(second=0)
            # The 今天 of "今天看了样板间，麻烦发下报价" is no term.
            and (
                one.first > self._said
                or one.is_deadline
                or any(self._folded[one.start : one.end] in line for line in self._acting)
            )
        ]
        # In "明天去量房，周五前给您报价", it is the deadline that binds.
        best = max(ahead, key=lambda one: (one.is_deadline, one.start), default=None)
        return best.last if best else None

    @cached_property
    def things(self) -> frozenset[str]:
        """Those of the clauses in which something is done, if they name any."""
        return things_in("\n".join(self._acting)) or things_in(self._folded)

    @cached_property
    def _acting(self) -> list[str]:
        return [line for line in self._lines.split("\n") if cue("acts").search(line)]

    @cached_property
    def topic(self) -> frozenset[str]:
        text = self._folded
        for one in reversed(self.moments):
            text = f"{text[: one.start]} {text[one.end :]}"
        return self.things | _topic_of(text)

    @property
    def topics_by_clause(self) -> list[frozenset[str]]:
        return [things_in(line) | _topic_of(line) for line in self._lines.split("\n") if line]

    @property
    def names_a_sum(self) -> bool:
        return any(one.type == "budget" for one in quantities(self._folded))

    @property
    def manner(self) -> Manner:
        if self.has("meets") and not (self.things and self.has("hands_over")):
            return "meet"
        return "tell" if self.has("tells") and not self.has("hands_over") else "hand_over"

    @cached_property
    def is_question(self) -> bool:
        if not self._lines or cue("rhetorical").fullmatch(self._lines):
            return False
        return "?" in self._folded or any(map(_asks, self._lines.split("\n")))

    @property
    def is_request(self) -> bool:
        if self.things and self.has("not_received"):
            return True
        return self.has("request") and any(
            cue("request").search(line)
            and not (cue("not_a_request").search(line) or cue("past").search(line))
            # "能发顺丰吗" and "Can you ship to Canada?" ask what is possible.
            and (self.due or cue("particular").search(line) or not cue("able").search(line))
            for line in self._lines.replace("请问", "").split("\n")
        )

    @cached_property
    def is_promise(self) -> bool:
        if not any(map(self.has, ("does", "promise", "promise_if_timed", "will"))):
            return False
        if self.has("on_condition"):
            return False
        lines = self._lines.split("\n")
        # The mark belongs to the last clause: "明天发您，可以吗？" still promises.
        for line in lines[:-1] if self._folded.endswith("?") else lines:
            if any(cue(name).search(line) for name in ("hedge", "someone_elses", "past")):
                continue
            if cue("promise").search(line):
                return True
            if _asks(line):
                continue
            is_for_them = (
                self.things
                or any(one.is_deadline for one in self.moments)
                or cue("for_them").search(line)
            )
            does = cue("does").search(line) or (
                cue("will").search(line) and not cue("idle_will").search(line)
            )
            is_deed = cue("promise_if_timed").search(line) or (is_for_them and does)
            if is_deed and (cue("soon").search(line) or self._is_timed(line)):
                return True
        return False

    def promises(self) -> "list[Sentence]":
        """One, unless its clauses promise different things, each perhaps for a time of its own."""
        if not self.is_promise:
            return []
        clauses = [
            Sentence(self.quote[found.start() : found.end()].strip(), found[0].strip(), self._said)
            for found in _CLAUSE.finditer(self._folded)
        ]
        each = [one for one in clauses if one.things and one.is_promise] if clauses[1:] else []
        return each if len(each) > 1 else [self]

    @cached_property
    def is_delivery(self) -> bool:
        return not (self.is_promise or self.has("signing_off")) and any(
            cue("done").search(line) and not (cue("not_done").search(line) or _asks(line))
            for line in self._lines.split("\n")
        )

    def _is_timed(self, line: str) -> bool:
        """By a time in this clause, or by one that is a clause of its own."""
        written = [self._folded[one.start : one.end] for one in self.moments]
        alone = self._lines.split("\n")
        return self.due is not None and any(one in line or one in alone for one in written)


def _asks(line: str) -> bool:
    """Without a question mark."""
    if not (cue("asking").search(line) or _A_NOT_A.search(line)):
        return False
    line = _without("not_asking", line)
    return bool(cue("asking").search(line) or _A_NOT_A.search(line))


def sentences(text: str, said: datetime) -> Iterator[Sentence]:
    folded = fold(text[:_LONGEST])
    folded = LINK.sub(lambda found: " " * len(found[0]), folded)
    if not folded.isascii() or "[" in folded:
        # In chat, an emoji ends a sentence as a full stop does.
        folded = EMOJI_CODE.sub(lambda found: "\n" * len(found[0]), folded)
        folded = _PICTURES.sub(lambda found: "\n" * len(found[0]), folded)
    for found in _SENTENCE.finditer(folded):
        if words_alone := found[0].strip():
            start = found.start() + found[0].index(words_alone)
            yield Sentence(text[start : start + len(words_alone)], words_alone, said)
