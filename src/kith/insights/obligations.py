"""What is still owed in a one-to-one chat: answers, what they asked for, and what I promised."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from typing import Literal

from kith.insights import acts, clock
from kith.insights.acts import Manner, Sentence, cue
from kith.ledger.rows import parts_of
from kith.store.rows import Row
from kith.text.folding import fold
from kith.text.stamps import DAY, HOUR
from kith.text.words import LINK

#: How far back a chat is worth reading for what is still owed.
LATEST_ROWS = 200

_Kind = Literal["question", "request", "promise"]
_FIGURE = re.compile(r"[0-9]|[一二两三四五六七八九十][百千万]")
_MEDIA = acts.things_in("photo video link")
_PRICE = acts.things_in("price")
# A bare "I'll send it" is about what they said within this time.
_SAME_TALK = 2 * DAY


@dataclass(frozen=True, slots=True)
class Item:
    row: Row
    #: The sentence, verbatim.
    quote: str
    #: The last minute of the time that it names, in milliseconds since 1970.
    due_at: int | None


@dataclass(frozen=True, slots=True)
class Obligations:
    """Each list is oldest first. A request in the form of a question is only a request."""

    questions: list[Item]
    requests: list[Item]
    promises: list[Item]


@dataclass(eq=False, slots=True)
class _Open:
    kind: _Kind
    item: Item
    manner: Manner
    topic: frozenset[str]
    things: frozenset[str]
    #: The question or request that a promise takes up. The two are settled together.
    answers: "_Open | None" = None
    #: They have asked something else since I put this off, so my next words may be about that.
    is_overtaken: bool = False
    is_put_off: bool = False
    is_tellable: bool = False
    wants_a_date: bool = False


def open_in(rows: Sequence[Row], ours: Collection[int], zone: tzinfo) -> Obligations:
    """`rows` are the latest of one chat, oldest first, and `ours` are the user's sender ids."""
    account = _Account(zone)
    for row in rows:
        account.read(row, row.sender_id in ours)
    return Obligations(
        *(
            [one.item for one in account.open if one.kind == kind]
            for kind in ("question", "request", "promise")
        )
    )


class _Account:
    def __init__(self, zone: tzinfo) -> None:
        self.open: list[_Open] = []
        self._zone = zone
        self._just_promised = False

    def read(self, row: Row, is_mine: bool) -> None:
        if row.kind in ("media", "notice") and cue("call").search(fold(row.text[:40])):
            self._settle(lambda one: one.manner == "meet")
        elif row.kind == "text":
            # A visit or a call leaves no trace here, so talk that goes on after it settles it.
            self._settle(lambda one: one.manner == "meet" and _is_over(one, row))
            said = list(acts.sentences(row.text, clock.said_at(row, self._zone)))
            (self._read_mine if is_mine else self._read_theirs)(row, said)
        if is_mine and self.open and row.kind != "notice":
            self._read_enclosure(row)

    def _read_theirs(self, row: Row, said: list[Sentence]) -> None:
        for sentence in said:
            if self.open and not sentence.is_question and not sentence.has("not_received"):
                if sentence.has("withdrawn"):
                    self._settle_about(sentence.topic, sentence.things, self.open)
                # "收到" straight after a promise only takes note of it.
                elif sentence.has("received") and (sentence.things or not self._just_promised):
                    self._settle_about(sentence.topic, sentence.things, self._deliverable())
            if sentence.is_request:
                self._add("request", row, sentence)
            elif sentence.is_question:
                self._add("question", row, sentence)

    def _read_mine(self, row: Row, said: list[Sentence]) -> None:
        waiting = [one for one in self.open if one.kind != "promise"]
        promises = [promise for sentence in said for promise in sentence.promises()]
        if not promises and waiting and waiting[-1].wants_a_date:
            # To "方案什么时候能好？", a bare "周五" is a promise.
            promises = [one for one in said if one.due and not (one.topic or one.is_question)][:1]
        self._just_promised = bool(promises)
        for sentence in said if self.open else ():
            if sentence.is_delivery or (sentence.has("refused") and not self._just_promised):
                owed = [one for one in self.open if one.kind != "question"]
                self._settle_about(sentence.topic, sentence.things, owed)
            elif sentence.things and not sentence.is_promise and _states_a_figure(sentence):
                named = [one for one in self.open if one.things & sentence.things]
                self._settle_about(sentence.topic, sentence.things, named)
        if self.open:
            self._read_answer(row, said)
            self._read_particulars(said)
        for promise in promises:
            self._promise(row, promise, waiting)

    def _read_answer(self, row: Row, said: list[Sentence]) -> None:
        puts_off = any(
            (one.is_promise and one.manner == "tell")
            or (one.has("stalling") and not one.is_promise)
            for one in said
        )
        only_greets = all(one.has("greeting") and not one.topic for one in said)
        topic = frozenset[str]().union(*(one.topic for one in said))

        def is_answered(one: _Open) -> bool:
            if one.kind == "question" and cue("hailing").search(fold(one.item.quote).strip("?!~ ")):
                return True
            if one.manner != "tell" or puts_off or only_greets or row.reply_to not in _ids(one):
                return False
            if not one.is_put_off:
                return True
            says_something = bool(topic or _FIGURE.search(row.text)) and not self._just_promised
            return says_something and (bool(one.topic & topic) or not one.is_overtaken)

        self._settle(is_answered)
        for one in self.open:
            one.is_put_off |= puts_off

    def _read_particulars(self, said: list[Sentence]) -> None:
        """An address or a price needs no "here it is"."""
        plain = [one for one in said if not (one.is_question or one.has("stalling"))]
        if self._just_promised or not any(one.topic or _FIGURE.search(one.quote) for one in plain):
            return
        if any(one.names_a_sum for one in plain):
            priced = [one for one in self.open if one.kind == "request" and not one.is_put_off]
            self._settle([one for one in priced if one.things == _PRICE].__contains__)
        self._settle(lambda one: one.is_tellable and not one.is_overtaken)

    def _read_enclosure(self, row: Row) -> None:
        names = " ".join(parts_of(row.parts).attachments)
        label = fold(f"{row.text[:200]} {names}")
        if row.kind == "text":
            if not (names or "://" in row.text or "www." in row.text) or self._just_promised:
                return
        elif cue("call").search(label):
            return
        elif cue("idle_media").search(label):
            if cue("spoken").search(label):
                self._settle(lambda one: one.kind == "question")
            return
        things = acts.things_in(LINK.sub(" ", label))
        if not any(one.things & things for one in self.open):
            things -= _MEDIA  # [图片] tells the form of what was sent, and not what it shows.
        self._settle_about(things, things, self._deliverable())
        self._settle(lambda one: one.kind == "question" and not one.is_put_off)
        self._just_promised = False

    def _promise(self, row: Row, sentence: Sentence, waiting: list[_Open]) -> None:
        recent = [one for one in waiting if row.at - one.item.row.at <= _SAME_TALK]
        about = [one for one in recent if one.topic & sentence.topic]
        asked = next(reversed(about or ([] if sentence.things else recent)), None)
        earlier = [one for one in self.open if one.kind == "promise"]
        promise = self._add("promise", row, sentence)
        promise.is_put_off = True
        if not asked and not promise.topic and earlier and earlier[-1] in self.open:
            # "抱歉，明天一定发" puts off the promise before it.
            self.open.remove(asked := earlier[-1])
        if asked:
            asked.is_put_off = True
            promise.answers = asked.answers if asked.kind == "promise" else asked
            promise.topic |= frozenset() if promise.things else asked.topic
            promise.things = promise.things or asked.things
            self._drop_repeats(promise)

    def _add(self, kind: _Kind, row: Row, sentence: Sentence) -> _Open:
        due = clock.instant(sentence.due, self._zone) if sentence.due else None
        manner = "tell" if kind == "question" else sentence.manner
        new = _Open(kind, Item(row, sentence.quote, due), manner, sentence.topic, sentence.things)
        new.wants_a_date = bool(new.things) and sentence.has("asks_when")
        new.is_tellable = kind == "request" and sentence.has("tellable")
        if kind != "promise":
            for one in self.open:
                one.is_overtaken |= one.is_put_off and not one.topic & new.topic
        self.open.append(new)
        self._drop_repeats(new)
        return new

    def _drop_repeats(self, new: _Open) -> None:
        """What is asked or promised again is owed once, on the later terms."""
        self.open = [
            one
            for one in self.open
            if one is new
            or (one.kind, one.manner) != (new.kind, new.manner)
            or not (
                one.item.quote == new.item.quote
                or (one.kind != "question" and one.things and one.things <= new.things)
                or (one.answers is not None and one.answers is new.answers and not one.things)
            )
        ]

    def _deliverable(self) -> list[_Open]:
        return [one for one in self.open if one.manner == "hand_over"]

    def _settle_about(
        self, topic: frozenset[str], things: frozenset[str], among: list[_Open]
    ) -> None:
        """Those that it names or, where one side names nothing, the latest."""
        named = [
            one
            for one in among
            if (one.things & things if one.things and things else one.topic & topic)
        ]
        unnamed = [one for one in among if not topic or not one.topic]
        settled = [one for one in named if not things or one.things <= things]
        self._settle((settled if named else unnamed[-1:]).__contains__)
        for one in named:  # Of "报价和合同", the other half is still owed.
            one.things -= things

    def _settle(self, is_settled: Callable[[_Open], bool]) -> None:
        if settled := [one for one in self.open if is_settled(one)]:
            # A request for two things is not met by a promise of one.
            gone = set(settled)
            for one in settled:
                if asked := one.answers:
                    asked.things -= one.things
                    gone |= set() if asked.things else {asked}
            asked_for = {one for one in settled if one.kind == "request"}
            self.open = [o for o in self.open if o not in gone and o.answers not in asked_for]


def _ids(one: _Open) -> tuple[int | None, ...]:
    """What a message that answers it may be marked as a reply to."""
    return None, one.item.row.id, one.answers.item.row.id if one.answers else None


def _is_over(one: _Open, row: Row) -> bool:
    return row.at > (one.item.due_at + HOUR if one.item.due_at else one.item.row.at + DAY)


def _states_a_figure(sentence: Sentence) -> bool:
    """As "报价是12万" does, which is the thing itself."""
    is_plain = not (sentence.is_question or sentence.moments or sentence.has("not_done"))
    return is_plain and _FIGURE.search(sentence.quote) is not None
