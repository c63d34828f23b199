"""What charts show of an `analysis_result.json`, whether Kith wrote it or another program."""

from collections import Counter
from datetime import date, timedelta

from msgspec import Struct, field

from kith.text.wording import Language
from kith.types import Keyword

_MOST_POINTS = 92


class _Frequency(Struct):
    time_distribution: dict[str, int] = {}
    contact_frequency: dict[str, int] = {}


class _Intents(Struct):
    distribution: dict[str, int] = {}


class _Sentiment(Struct):
    positive: int = 0
    neutral: int = 0
    negative: int = 0


class _Participant(Struct):
    name: str
    messages: int


class Figures(Struct):
    subject: str = ""
    language: Language = "zh"
    total_messages: int | None = None
    keywords: list[Keyword] = []
    frequency: _Frequency = field(default_factory=_Frequency)
    intents: _Intents = field(default_factory=_Intents)
    sentiment: _Sentiment = field(default_factory=_Sentiment)
    interaction_pattern: dict[str, object] = {}
    participants: list[_Participant] = []
    timeline: dict[date, int] = {}

    def parts_of_day(self) -> dict[str, int]:
        counts = Counter(self.frequency.time_distribution)
        counts["afternoon"] += counts["noon"]
        return {part: counts[part] for part in ("morning", "afternoon", "evening", "night")}

    def over_time(self) -> tuple[str, dict[str, int]]:
        """In the finest step that fits, with its name. Silent stretches count as 0."""
        first, last = min(self.timeline), max(self.timeline)
        days = (last - first).days + 1
        step, length = next(
            (
                one
                for one in (("day", 1), ("week", 7), ("month", 30))
                if days <= one[1] * _MOST_POINTS
            ),
            ("year", 365),
        )

        def name(day: date) -> str:
            start = day - timedelta(days=day.weekday()) if step == "week" else day
            return start.isoformat()[: {"month": 7, "year": 4}.get(step, 10)]

        sampled = range(0, days, max(1, length // 2))
        counts = dict.fromkeys([*(name(first + timedelta(days=n)) for n in sampled), name(last)], 0)
        for day, count in self.timeline.items():
            counts[name(day)] += count
        return step, counts
