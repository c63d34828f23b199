"""What is still owed in a one-to-one chat: answers, what they asked for, and what I promised."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from itertools import islice, zip_longest

from kith.insights import acts
from kith.insights.acts import Sentence, cue
from kith.insights.open_items import Item, Kind, Open, OpenItems
from kith.ledger import clock
from kith.ledger.rows import parts_of
from kith.store.rows import Row
from kith.text.folding import fold
from kith.text.stamps import DAY, HOUR
from kith.text.words import LINK

#: How far back a chat is worth reading for what is still owed.
LATEST_ROWS = 200

_FIGURE = re.compile(r"[0-9]|[一二两三四五六七八九十][百千万]")
_MEDIA = acts.things_in("photo video link")
_PRICE = acts.things_in("price")
# A bare "I'll send it" is about what they said within this time.
_SAME_TALK = 2 * DAY
_SAME_BREATH = HOUR // 6


@dataclass(frozen=True, slots=True)
class Obligations:
    """Each list is oldest first. A request in the form of a question is only a request."""

    questions: list[Item]
    requests: list[Item]
    promises: list[Item]


def open_in(rows: Sequence[Row], ours: Collection[int], zone: tzinfo) -> Obligations:
    """`rows` are the latest of one chat, oldest first, and `ours` are the user's sender ids."""
    account = _Account(zone)
    for row, following in zip_longest(rows, islice(rows, 1, None)):
        account.read(row, following, is_mine=row.sender_id in ours)
    left = account.open
    promised = {one.answers for one in left}
    return Obligations(
        [one.item for one in left.of("question")],
        [replace(one.item, is_promised=one in promised) for one in left.of("request")],
        [one.item for one in left.of("promise")],
    )


class _Account:
    def __init__(self, zone: tzinfo) -> None:
        self.open = OpenItems()
        self._zone = zone
        self._just_promised = self._just_asked = False
        self._their_last: Row | None = None

    def read(self, row: Row, following: Row | None, *, is_mine: bool) -> None:
        if row.kind in ("media", "notice") and cue("call").search(fold(row.text[:40])):
            self.open.settle(lambda one: one.manner == "meet")
        elif row.kind == "text":
            # A visit or a call leaves no trace here, so talk that goes on after it settles it.
            self.open.settle(lambda one: one.manner == "meet" and _is_over(one, row))
            (self._read_mine if is_mine else self._read_theirs)(row, self._sentences(row))
        if is_mine and self.open and row.kind != "notice":
            self._read_enclosure(row, following)

    def _sentences(self, row: Row) -> list[Sentence]:
        return list(acts.sentences(row.text, clock.said_at(row, self._zone)))

    def _read_theirs(self, row: Row, said: list[Sentence]) -> None:
        for sentence in said:
            if self.open and not sentence.is_question and not sentence.has("not_received"):
                self._read_release(sentence)
            if sentence.has("not_received") and any(o.things & sentence.things for o in self.open):
                continue  # It only reminds me.
            if sentence.is_request:
                self.open.add(self._opened("request", row, sentence))
            elif sentence.is_question:
                self.open.add(self._opened("question", row, sentence))
        self._their_last, self._just_asked = row, False

    def _read_release(self, sentence: Sentence) -> None:
        about = sentence.topic, sentence.things
        if sentence.has("called_off"):
            self.open.settle(lambda one: True)
        elif sentence.has("withdrawn") and not sentence.has("not_withdrawn"):
            # After "要不要寄个样品？", 不用了 only turns down the offer.
            if sentence.things or not self._just_asked:
                self.open.settle_about(
                    *about, list(self.open), is_bare=sentence.is_bare("withdrawn")
                )
        elif (sentence.things and sentence.has("seen")) or (
            # "收到" straight after a promise only takes note of it.
            sentence.has("received") and (sentence.things or not self._just_promised)
        ):
            self.open.settle_about(*about, self.open.deliverable())

    def _read_mine(self, row: Row, said: list[Sentence]) -> None:
        waiting = self.open.of("question", "request")
        promises = [promise for sentence in said for promise in sentence.promises()]
        promises = promises or [one for one in said if self._sets_a_date(one, waiting)][:1]
        self._just_promised = bool(promises)
        self._just_asked = any(one.is_question for one in said[-1:])
        if self.open:
            before = list(self.open)
            for sentence in said:
                if sentence not in promises:
                    self._read_outcome(sentence)
            self._read_answer(row, said, before)
            self._read_particulars(said)
        for promise in promises:
            self._promise(row, promise, waiting)

    def _sets_a_date(self, sentence: Sentence, waiting: list[Open]) -> bool:
        """To "方案什么时候能好？" or "麻烦发下方案", a bare "周五" is a promise."""
        if not (self.open and sentence.due) or sentence.is_question:
            return False
        if sentence.has("postponed") and self.open.of("promise"):
            return not sentence.topic_beside("postponed") or self._is_owed(sentence.topic)
        if not waiting or sentence.has("hedge") or sentence.has("refused") or sentence.is_delivery:
            return False
        last = waiting[-1]
        is_fresh = last.kind == "request" and last.item.row is self._their_last
        is_asked = last.wants_a_date or (is_fresh and not last.is_put_off and last.manner != "tell")
        return is_asked and sentence.topic <= last.topic

    def _is_owed(self, topic: frozenset[str]) -> bool:
        return any(one.topic & topic for one in self.open.of("promise"))

    def _read_outcome(self, sentence: Sentence) -> None:
        about, owed = (sentence.topic, sentence.things), self.open.of("request", "promise")
        if sentence.is_delivery:
            self.open.settle_about(*about, owed, is_bare=sentence.is_bare("handed_over"))
        elif sentence.has("refused") and not self._just_promised:
            if not sentence.has("for_now"):
                self.open.settle_about(*about, owed, is_bare=sentence.is_bare("taken_back"))
        elif sentence.things and not sentence.is_promise and _states_a_figure(sentence):
            named = [one for one in self.open if one.things & sentence.things]
            self.open.settle_about(*about, named)

    def _read_answer(self, row: Row, said: list[Sentence], before: list[Open]) -> None:
        puts_off = any(
            (one.is_promise and one.manner == "tell")
            or (one.has("stalling") and not one.is_promise)
            for one in said
        )
        only_greets = all(one.is_only("greeting") for one in said)
        only_agrees = all(one.is_only("agreeing") for one in said)
        topic = frozenset[str]().union(*(one.topic for one in said))
        clauses = [clause for one in said for clause in one.topics_by_clause]
        owed = frozenset[str]().union(*(one.topic for one in before))
        # "工期两个月" answers one of two questions, and "工期两个月，含的" may answer both.
        is_pointed = bool(clauses) and all(clause & owed for clause in clauses)

        def is_answered(one: Open) -> bool:
            if one.kind == "question" and cue("hailing").search(fold(one.item.quote).strip("?!~ ")):
                return True
            if one.manner != "tell" or puts_off or only_greets or row.reply_to not in _ids(one):
                return False
            if only_agrees and one.kind == "request":
                return False
            if not one.is_put_off:
                return not (is_pointed and one.topic) or bool(one.topic & topic)
            says_something = bool(topic or _FIGURE.search(row.text)) and not self._just_promised
            return says_something and (bool(one.topic & topic) or not one.is_overtaken)

        self.open.settle(is_answered)
        for one in self.open:
            one.is_put_off |= puts_off

    def _read_particulars(self, said: list[Sentence]) -> None:
        """An address or a price needs no "here it is"."""
        plain = [one for one in said if not (one.is_question or one.has("stalling"))]
        if self._just_promised or not any(one.topic or _FIGURE.search(one.quote) for one in plain):
            return
        if any(one.names_a_sum for one in plain):
            priced = [one for one in self.open.of("request") if not one.is_put_off]
            self.open.settle([one for one in priced if one.things == _PRICE].__contains__)
        self.open.settle(lambda one: one.is_tellable and not one.is_overtaken)

    def _read_enclosure(self, row: Row, following: Row | None) -> None:
        names = " ".join(parts_of(row.parts).attachments)
        label = fold(f"{row.text[:200]} {names}")
        if row.kind == "text":
            if not (names or "://" in row.text or "www." in row.text) or self._just_promised:
                return
        elif cue("call").search(label):
            return
        elif cue("idle_media").search(label):
            if cue("spoken").search(label):
                self.open.settle(lambda one: one.kind == "question")
            return
        things = acts.things_in(LINK.sub(" ", label))
        if not any(one.things & things for one in self.open):
            things -= _MEDIA  # [图片] tells the form of what was sent, and not what it shows.
        if things or not self._is_continued(row, following):
            self.open.settle_about(things, things, self.open.deliverable())
        self.open.settle(lambda one: one.kind == "question" and not one.is_put_off)
        self._just_promised = False

    def _is_continued(self, row: Row, following: Row | None) -> bool:
        """Five pictures are one delivery, and so is a picture with the words that name it."""
        if not following or following.sender_id != row.sender_id:
            return False
        if following.at - row.at > _SAME_BREATH:
            return False
        if following.kind != "text":
            return (following.kind, following.text) == (row.kind, row.text)
        return any(one.is_delivery and one.things - _MEDIA for one in self._sentences(following))

    def _promise(self, row: Row, sentence: Sentence, waiting: list[Open]) -> None:
        recent = [one for one in waiting if row.at - one.item.row.at <= _SAME_TALK]
        earlier = self.open.of("promise")
        promise = self._opened("promise", row, sentence)
        promise.is_put_off = True
        about = [one for one in recent if one.topic & sentence.topic]
        asked = next(reversed(about or ([] if sentence.things else recent)), None)
        is_later = sentence.has("postponed")
        again = [one for one in earlier if is_later and one.topic & sentence.topic]
        if not again and (is_later or not (asked or promise.topic)) and not promise.things:
            again = earlier  # "抱歉，明天一定发" puts off the promise before it.
        if again:
            asked = again[-1]
            promise.manner = promise.manner if sentence.is_promise else asked.manner
        if asked:
            asked.is_put_off = True
            promise.answers = asked.answers if asked.kind == "promise" else asked
            promise.topic |= frozenset() if promise.things else asked.topic
            promise.things = promise.things or asked.things
        self.open.add(promise, in_place_of=asked if again else None)

    def _opened(self, kind: Kind, row: Row, sentence: Sentence) -> Open:
        due = clock.instant(sentence.due, self._zone) if sentence.due else None
        manner = "tell" if kind == "question" else sentence.manner
        new = Open(kind, Item(row, sentence.quote, due), manner, sentence.topic, sentence.things)
        new.wants_a_date = bool(new.things) and sentence.has("asks_when")
        new.is_tellable = kind == "request" and sentence.has("tellable")
        if kind != "promise":
            for one in self.open:
                one.is_overtaken |= one.is_put_off and not one.topic & new.topic
        return new


def _ids(one: Open) -> tuple[int | None, ...]:
    """What a message that answers it may be marked as a reply to."""
    return None, one.item.row.id, one.answers.item.row.id if one.answers else None


def _is_over(one: Open, row: Row) -> bool:
    return row.at > (one.item.due_at + HOUR if one.item.due_at else one.item.row.at + DAY)


def _states_a_figure(sentence: Sentence) -> bool:
    """As "报价是12万" does, which is the thing itself."""
    is_plain = not (sentence.is_question or sentence.moments or sentence.has("not_done"))
    return is_plain and _FIGURE.search(sentence.quote) is not None
