"""Reads conversations once, and gathers everything that an analysis tells."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime, tzinfo
from itertools import compress, islice
from operator import itemgetter
from typing import TypeVar

from kith.insights import findings, intents, obligations, sentiment
from kith.insights.keywords import Keywords
from kith.insights.requirements import Found, may_require, requirements
from kith.insights.rhythm import Rhythm
from kith.insights.talk import QUOTE_CHARS, Talk, obligation
from kith.insights.wording import Wording
from kith.ledger import clock
from kith.store.rows import LOOSE, Row
from kith.text.folding import fold
from kith.text.quotes import shortened
from kith.text.wording import Language
from kith.text.words import HAS_HAN, LINK
from kith.types import (
    ChatAnalysis,
    IntentShares,
    MessageFrequency,
    Obligation,
    Requirement,
    SentimentShares,
)

T = TypeVar("T")

_LATEST_CHATS = 20
_CONCERNS = 3
_BATCH = 5_000
_READ_CHARS = 20_000
_SOURCE_CHARS = 50
_MOODS = ("positive", "negative", "neutral")
_PLAINLY_NEGATIVE = -2


class Analyser:
    def __init__(self, zone: tzinfo, now: int) -> None:
        self._zone, self._now = zone, now
        self._keywords, self._rhythm = Keywords(), Rhythm()
        self._contacts: Counter[str] = Counter()
        self._intents: Counter[str] = Counter()
        self._moods: Counter[str] = Counter()
        self._texts = self._chinese = self._direct_chats = 0
        self._required: list[tuple[int, Talk, Row, Found]] = []
        self._concerns: list[tuple[int, Talk, Row]] = []
        self._ends: list[tuple[int, Talk, deque[Row]]] = []

    def read(self, talk: Talk) -> None:
        """A picture or a forward counts as a general, neutral message. A notice does not count."""
        latest: deque[Row] = deque(maxlen=obligations.LATEST_ROWS)
        stream = iter(talk.rows)
        while batch := list(islice(stream, _BATCH)):
            latest += batch
            self._read_batch(talk, [row for row in batch if row.kind != "notice"])
        if latest and not talk.is_group and any(one.is_me for one in talk.speakers.values()):
            self._ends = _latest([*self._ends, (latest[-1].at, talk, latest)], _LATEST_CHATS)
            self._direct_chats += 1

    def _read_batch(self, talk: Talk, rows: list[Row]) -> None:
        """One reader at a time, which keeps its tables in the processor's cache."""
        texts = [row.text[:_READ_CHARS] if row.kind == "text" else "" for row in rows]
        folded = list(map(_without_links, map(fold, texts)))
        clocks = [clock.said_at(row, self._zone) for row in rows]
        self._texts += sum(map(bool, texts))
        self._chinese += sum(map(bool, map(HAS_HAN.search, folded)))
        for sender, count in Counter([row.sender_id for row in rows]).items():
            self._contacts[talk.speakers[sender].contact] += count
        self._intents.update(map(intents.intent, folded))
        self._keywords.add(texts, folded)
        each = zip(rows, texts, folded, clocks, strict=True)
        for row, text, plain, said in compress(each, map(may_require, folded)):
            for found in requirements(text, plain, said, is_dated=talk.is_dated):
                self._required.append((row.at, talk, row, found))
        scores = list(map(sentiment.score, folded))
        moods = list(map(sentiment.mood_of, scores))
        self._moods.update(moods)
        self._rhythm.add(talk, rows, clocks, moods)
        concerns = [
            (row.at, talk, row)
            for row, score in zip(rows, scores, strict=True)
            if score <= _PLAINLY_NEGATIVE and not talk.speakers[row.sender_id].is_me
        ]
        self._concerns = _latest(self._concerns + concerns, _CONCERNS)

    def result(
        self, subject: str, language: Language | None, limit: int | None, warnings: Iterable[str]
    ) -> ChatAnalysis:
        """`limit` bounds each list that grows with the chat."""
        total = self._contacts.total()
        # Chinese talk is full of English words, so a quarter of the messages is enough.
        is_chinese = 4 * self._chinese > self._texts if self._texts else HAS_HAN.search(subject)
        questions, requests, promises = self._owed()
        participants = tuple(self._rhythm.participants())
        unread = self._direct_chats - len(self._ends)
        distribution = dict(self._intents.most_common())
        moods = {mood: self._moods[mood] for mood in _MOODS}
        whole = ChatAnalysis(
            timestamp=f"{datetime.fromtimestamp(self._now // 1000, self._zone):%Y-%m-%dT%H:%M:%S}",
            total_messages=total,
            keywords=self._keywords.best(one.name for one in participants),
            frequency=MessageFrequency(
                time_distribution=self._rhythm.parts_of_day,
                contact_frequency=dict(self._contacts.most_common()),
                total_messages=total,
            ),
            intents=IntentShares(distribution=distribution, percentages=_percentages(distribution)),
            sentiment=SentimentShares(**moods, percentages=_percentages(moods)),
            requirements=tuple(
                _requirement(*one[1:]) for one in sorted(self._required, key=itemgetter(0))
            ),
            interaction_pattern=self._rhythm.pattern(),
            insights=(),
            subject=subject,
            language=language or ("zh" if is_chinese else "en"),
            findings=(),
            open_questions=questions,
            open_requests=requests,
            my_promises=promises,
            concerns=tuple(
                talk.cite(row, row.text[:QUOTE_CHARS]) for _, talk, row in self._concerns
            ),
            participants=participants,
            timeline=self._rhythm.timeline(),
            omitted={"chats_for_open_items": unread} if unread else {},
            warnings=tuple(warnings),
        )
        if self._texts:
            say = Wording(whole.language)
            told = findings.insights(whole, say), findings.findings(whole, say)
            whole = replace(whole, insights=told[0], findings=told[1])
        return _bounded(whole, limit) if limit else whole

    def _owed(self) -> list[tuple[Obligation, ...]]:
        lists: tuple[list[Obligation], ...] = ([], [], [])
        for _, talk, rows in self._ends:
            ours = {key for key, speaker in talk.speakers.items() if speaker.is_me}
            owed = obligations.open_in(rows, ours, self._zone)
            for found, items in zip(
                lists, (owed.questions, owed.requests, owed.promises), strict=True
            ):
                for item in items:
                    cited = talk.cite(item.row, item.quote[:QUOTE_CHARS])
                    contact = talk.speakers[item.row.sender_id].contact
                    dated = item if talk.is_dated else replace(item, due_at=None)
                    found.append(obligation(dated, cited, contact, self._zone, self._now))
        return list(map(tuple, lists))


def _without_links(folded: str) -> str:
    if "/" in folded or "@" in folded or "www." in folded:
        return LINK.sub(lambda link: " " * len(link[0]), folded)
    return folded


def _latest(entries: list[tuple[int, Talk, T]], count: int) -> list[tuple[int, Talk, T]]:
    return sorted(entries, key=itemgetter(0))[-count:]


def _percentages(counts: Mapping[str, int]) -> dict[str, float]:
    total = sum(counts.values()) or 1
    return {key: round(100 * count / total, 1) for key, count in counts.items()}


def _requirement(talk: Talk, row: Row, found: Found) -> Requirement:
    speaker = talk.speakers[row.sender_id]
    return Requirement(
        **found._asdict(),
        source=row.text[:_SOURCE_CHARS] + ("..." if len(row.text) > _SOURCE_CHARS else ""),
        contact=speaker.contact,
        is_from_me=speaker.is_me,
        approximate=isinstance(found.value, str) and row.time_basis in LOOSE,
        evidence=talk.cite(row, shortened(row.text, QUOTE_CHARS, [found.phrase or found.content])),
    )


def _bounded(whole: ChatAnalysis, limit: int) -> ChatAnalysis:
    """Keeps the latest of what is in order of time, and the first of what is in order of size."""
    contacts = whole.frequency.contact_frequency
    by_time = ("requirements", "open_questions", "open_requests", "my_promises")
    sizes = {name: len(getattr(whole, name)) for name in (*by_time, "participants", "timeline")}
    sizes["contact_frequency"] = len(contacts)
    return replace(
        whole,
        **{name: getattr(whole, name)[-limit:] for name in by_time},
        participants=whole.participants[:limit],
        timeline=dict(list(whole.timeline.items())[-limit:]),
        frequency=replace(whole.frequency, contact_frequency=dict(list(contacts.items())[:limit])),
        omitted=whole.omitted | {name: n - limit for name, n in sizes.items() if n > limit},
    )
