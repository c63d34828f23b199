"""Why a message may answer a question. Its score is the sum, which is roughly log-odds."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property

from kith.ledger.directory import Directory
from kith.recall import matching, periods
from kith.recall.links import PROPER_NAME
from kith.recall.matching import Matcher
from kith.recall.pool import Pool
from kith.recall.postings import Postings
from kith.recall.question import Question
from kith.recall.sittings import Sittings
from kith.recall.terms import Term
from kith.store.rows import Row
from kith.text import wordlists
from kith.text.stamps import DAY

WEIGHTS = {
    "words": 2.2,
    "any word": 2.2,
    "related words": 3.5,
    "words together": 0.8,
    "answers a question": 1.9,
    "neighbours": 0.8,
    "earlier talk": 0.9,
    "sitting": 0.8,
    "linked": 3.0,
    "speaker": 3.1,
    "not their chat": -2.0,
    "date": 6.0,
    "tells of the date": 2.1,
    "recent": 0.5,
    "kind of answer": 1.7,
    "of themselves": 0.4,
    "opens a sitting": 0.5,
    "says little": -1.5,
}

_LISTS = wordlists.beside(__file__)
_HAS = {name: re.compile("|".join(_LISTS[name])).search for name in ("time", "number")}
_I, _YOU = ([f" {word} " for word in _LISTS[name]] for name in ("i", "you"))
_ASKED = re.compile(rf"[^.!?。！？\n]*(?:{'|'.join(_LISTS['asking'])})")
_READ_CHARS = 1_000
_SHORT_CHARS = 4
_LATER_NAMED, _MYSELF = 0.7, 0.5
# People tell of a day for a while after it, and of their plans for it a little before.
_DAYS_TO_HALVE, _BEFOREHAND, _MOST_DAYS = 6, 3, 21
_AS_SOMEBODY_SAID = 0.6
_LATELY = 30 * DAY
# A message that matches all of one question among several is as good as the best of any.
_SHARE_OF_THE_BEST_SENTENCE = 0.7


def unit_for(best: float) -> float:
    """Of the worth of words. A good best match counts for more, but not in proportion."""
    return 2 * math.pow(max(best, 3), 0.6)


@dataclass
class Judge:
    directory: Directory
    question: Question
    postings: Postings
    zone: tzinfo

    def at_first_sight(self, sender_id: int, at: int) -> float:
        """What can be told without reading it."""
        return WEIGHTS["speaker"] * self.speaker(sender_id) + WEIGHTS["date"] * self.date(at)

    def speaker(self, sender_id: int) -> float:
        person, about = self.directory.senders[sender_id].person, self.question.about
        if person in about:
            return 1 if person in self.question.named_first else _LATER_NAMED
        return _MYSELF * bool(self.question.is_of_me and person and person.is_me)

    def date(self, at: int) -> float:
        times = self.question.times
        if not times.periods:
            return 0
        lag = min(
            max(at + 1 - one.until, _BEFOREHAND * (one.since - at), 0) for one in times.periods
        )
        days = lag / DAY
        # The day after is nearly as good.
        days -= 0.9 * min(days, 1)
        nearness = 1 / (1 + days / _DAYS_TO_HALVE) if days < _MOST_DAYS else 0
        return nearness if times.is_absolute else nearness * _AS_SOMEBODY_SAID


class Reasons:
    """For the candidates of one pool."""

    def __init__(self, judge: Judge, matcher: Matcher, pool: Pool, sittings: Sittings) -> None:
        self._judge, self._matcher, self._pool, self._sittings = judge, matcher, pool, sittings
        self._question = judge.question
        matches = [pool.match(row) for row in pool.candidates.values()]
        self._usual_length = max(sum(one.length for one in matches) / max(len(matches), 1), 1)
        self._best_by_sentence: dict[int, float] = {}
        for one in matches:
            for number, worth in _by_sentence(one.worth).items():
                self._best_by_sentence[number] = max(self._best_by_sentence.get(number, 4), worth)
        self._best = max([3, *(self._bm25(row) for row in pool.candidates.values())])
        self._unit = unit_for(self._best)
        self._newest = max((row.at for row in pool.candidates.values()), default=0)

    def words(self, row: Row) -> float:
        worth = self._bm25(row)
        if len(self._best_by_sentence) > 1:
            parts = _by_sentence(self._pool.match(row).worth).items()
            shares = (
                self._weight_of[n] * one / self._best_by_sentence.get(n, one) for n, one in parts
            )
            best = self._best * max(shares, default=0)
            worth += _SHARE_OF_THE_BEST_SENTENCE * (best - worth)
        return worth / self._unit

    def of(self, row: Row, link: float) -> dict[str, float]:
        match, judge, question = self._pool.match(row), self._judge, self._question
        own, text = sum(match.worth.values()) / self._unit, row.text[:_READ_CHARS].lower()
        related = (worth for term, worth in match.worth.items() if term not in match.counts)
        times = question.times.periods if row.written is not None else ()
        found = {
            "words": self.words(row),
            "any word": math.sqrt(own),
            "related words": sum(related) / self._unit,
            "words together": sum(w for line, w in self._pairs if line in match.line) / self._unit,
            **self._of_its_neighbours(row),
            "sitting": self._sittings.worth_at(row.conversation_id, row.at) / self._unit,
            "linked": link * (1 - 0.7 * min(own, 1)),
            "speaker": judge.speaker(row.sender_id),
            "not their chat": self._is_elsewhere(row, match.line),
            "date": judge.date(row.at) if times else 0,
            "tells of the date": bool(times) and periods.tells_of(row, times, judge.zone),
            "recent": question.is_of_lately / (1 + max(self._newest - row.at, 0) / _LATELY),
            "kind of answer": any(
                _HAS[wanted](text) if wanted in _HAS else self._has_a_name(row)
                for wanted in question.wants
            ),
            "of themselves": _how_often(_I, match.line) - _how_often(_YOU, match.line),
            "opens a sitting": self._pool.opens_a_sitting(row),
            "says little": len(text) <= _SHORT_CHARS and not match.worth,
        }
        return {name: WEIGHTS[name] * value for name, value in found.items() if value}

    def _of_its_neighbours(self, row: Row) -> dict[str, float]:
        """An answer often repeats no word of its question, and a story names its subject once."""
        pool = self._pool
        before, after, own = pool.before(row), pool.after(row), pool.match(row).worth

        def added(others: Iterable[Row]) -> float:
            best: dict[Term, float] = {}
            for other in others:
                for term, worth in pool.match(other).worth.items():
                    best[term] = max(best.get(term, 0), worth - own.get(term, 0))
            return sum(best.values()) / self._unit if best else 0

        # The last and the next message of either side.
        nearest = (
            next((one for one in side[:3] if (one.sender_id == row.sender_id) == is_own), None)
            for side in (before, after)
            for is_own in (True, False)
        )
        asked = 0.0
        if before and before[0].sender_id != row.sender_id and pool.match(before[0]).worth:
            questions = " ".join(_ASKED.findall(before[0].text[-_READ_CHARS:]))
            asked = sum(self._matcher.of_text(questions).worth.values()) if questions else 0
        return {
            "answers a question": asked / self._unit,
            "neighbours": sum(added([one]) for one in nearest if one),
            "earlier talk": added(before),
        }

    def _bm25(self, row: Row) -> float:
        return sum(matching.bm25(self._pool.match(row), self._usual_length).values())

    def _is_elsewhere(self, row: Row, line: str) -> bool:
        """A question about someone is seldom answered in a chat without them or their name."""
        others = [person for person in self._question.about if not person.is_me]
        present = self._judge.directory.senders[row.sender_id].conversation.others
        is_named = any(name in line for name in self._names)
        return bool(others) and not is_named and not any(one in present for one in others)

    def _has_a_name(self, row: Row) -> bool:
        names = PROPER_NAME.findall(row.text[:_READ_CHARS])
        return any(self._matcher.line([one.lower()]) not in self._people for one in names)

    @cached_property
    def _names(self) -> list[str]:
        return list(map(self._matcher.line, self._question.names))

    @cached_property
    def _people(self) -> set[str]:
        """Those who talk are called by name all the time."""
        chats = {row.conversation_id for row in self._pool.candidates.values()}
        senders = (s for key in chats for s in self._judge.directory.conversations[key].senders)
        first_names = {name for one in senders for name in one.row.name.lower().split()[:1]}
        return {*self._names, *(self._matcher.line([name]) for name in first_names)}

    @cached_property
    def _weight_of(self) -> dict[int, float]:
        found: dict[int, float] = {}
        for number, weight in (pair for term in self._question.terms for pair in term.weights):
            found[number] = max(found.get(number, 0), weight)
        return found

    @cached_property
    def _pairs(self) -> list[tuple[str, float]]:
        """Each is worth more the fewer candidates have it."""
        lines = [self._pool.match(row).line for row in self._pool.candidates.values()]
        found = dict.fromkeys(map(self._matcher.line, self._question.pairs))
        counts = ((pair, sum(pair in line for line in lines)) for pair in found)
        shares = ((pair, n, 1 if pair.isascii() else 0.4) for pair, n in counts if n)
        return [(pair, share * self._judge.postings.rarity(n)) for pair, n, share in shares]


def _how_often(words: list[str], line: str) -> float:
    return math.log1p(sum(map(line.count, words)))


def _by_sentence(worth: dict[Term, float]) -> dict[int, float]:
    found: dict[int, float] = {}
    for term, value in worth.items():
        for number, weight in term.weights:
            found[number] = found.get(number, 0) + value * weight / term.weight
    return found
