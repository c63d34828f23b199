"""WeChat's time labels, read against the time at which the screen was taken."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import NamedTuple

from kith.sources.reading import Time
from kith.text import stamps, wordlists

_LISTS = wordlists.beside(__file__)
_DAYS_AGO = {"": 0} | {
    word: ago
    for ago, name in enumerate(("today", "yesterday", "day_before"))
    for word in _LISTS[name]
}
_WEEKDAYS = {word: day for day, words in enumerate(_LISTS["weekdays"]) for word in words.split()}
_WEEKDAY = "|".join(sorted(_WEEKDAYS, key=len, reverse=True))
_BESIDE_A_DATE = re.compile(rf"^(?:{_WEEKDAY}),?|(?:{_WEEKDAY})$")
_WITH_CLOCK = re.compile(rf"(?P<day>.*?),?\s*(?:\bat\s)?{stamps.CLOCK}")
_FIGURES = re.compile(r"(?:(\d{1,4})[/.\-年])?(\d{1,2})[/.\-月](\d{1,4})[日号]?")
_MONTH_FIRST = re.compile(r"(?P<month>[a-z]+)\.?(?P<day>\d{1,2})(?:,?(?P<year>\d{4}))?")
_DAY_FIRST = re.compile(r"(?P<day>\d{1,2})(?P<month>[a-z]+)\.?(?:,?(?P<year>\d{4}))?")
_FIRST_YEAR_OF_WECHAT = 2011
_LONGEST = 48
# Later than any chat, and in a leap year, so that every label resolves.
_SOME_DAY = datetime(2048, 12, 31)


class Label(NamedTuple):
    text: str
    taken: datetime | None


def is_label(text: str) -> bool:
    return resolve(Label(text, _SOME_DAY)) is not None


def clock_of(text: str) -> int | None:
    """The time of day, which stays the same when 14:30 has become 昨天 14:30."""
    time = resolve(Label(text, _SOME_DAY))
    return time.ms % stamps.DAY if time and time.precision == "minute" else None


def resolve(label: Label) -> Time | None:
    today = label.taken.date() if label.taken else None
    for words, clock in _splits(label.text):
        if days := _days(words, today):
            return Time(
                stamps.start_of_day(days[0]) + (clock or 0),
                "wall_clock" if len({*days}) == 1 else "approximate",
                "day" if clock is None else "minute",
            )
    return None


def rank(label: Label, fallback: datetime | None) -> int | None:
    """Orders labels even where their dates are unknown: 昨天 is before 14:30 on any day."""
    taken = label.taken or fallback
    if taken is None and any(words in _WEEKDAYS for words, _ in _splits(label.text)):
        return None
    time = resolve(Label(label.text, taken or _SOME_DAY))
    return time.ms if time else None


def times_under(labels: Sequence[Label | None]) -> list[Time | None]:
    """The time of each message of a stretch, from the label above each, if it has one."""
    resolved = {at: time for at, label in enumerate(labels) if label and (time := resolve(label))}
    trusted = _longest_in_order(resolved)
    times: list[Time | None] = []
    for at, label in enumerate(labels):
        if label:
            times.append(resolved[at] if at in trusted else None)
        else:
            last = times[-1] if times else None
            times.append(Time(last.ms, "approximate", last.precision) if last else None)
    return times


def _longest_in_order(times: dict[int, Time]) -> set[int]:
    """The order on the screen is certain, so a label that goes against it was misread."""
    ends: list[int] = []
    before: dict[int, int | None] = {}
    for at, time in times.items():
        length = bisect_right(ends, time.ms, key=lambda end: times[end].ms)
        before[at] = ends[length - 1] if length else None
        ends[length : length + 1] = [at]
    kept: set[int] = set()
    last = ends[-1] if ends else None
    while last is not None:
        kept.add(last)
        last = before[last]
    return kept


def _splits(text: str) -> Iterator[tuple[str, int | None]]:
    """The ways to part a label into a day and a clock: 2024.3.15 only seems to end in one."""
    text = unicodedata.normalize("NFKC", text).strip().casefold()
    if not text or len(text) > _LONGEST:
        return
    if match := _WITH_CLOCK.fullmatch(re.sub(r"\s*:\s*", ":", text)):
        with suppress(ValueError):
            yield "".join(match["day"].split()), stamps.time_of_day(match)
    yield "".join(text.split()), None


def _days(words: str, today: date | None) -> list[date]:
    """The days that the words may mean, the likeliest first."""
    if words in _DAYS_AGO:
        return [today - timedelta(_DAYS_AGO[words])] if today else []
    if words in _WEEKDAYS:
        return [today - timedelta((today.weekday() - _WEEKDAYS[words]) % 7 or 7)] if today else []
    days = (_date(*fields, today) for fields in _fields(_BESIDE_A_DATE.sub("", words)))
    return [day for day in days if day]


def _fields(words: str) -> Iterator[tuple[str | None, int, int]]:
    """Year, month and day."""
    if match := _FIGURES.fullmatch(words):
        first, second, third = match.groups()
        if first is None:
            yield None, int(second), int(third)
        elif len(first) == 4 or "年" in words:
            yield first, int(second), int(third)
        else:
            yield third, int(first), int(second)
            yield first, int(second), int(third)
            yield third, int(second), int(first)
    elif (match := _MONTH_FIRST.fullmatch(words) or _DAY_FIRST.fullmatch(words)) and (
        month := stamps.month_number(match["month"])
    ):
        yield match["year"], month, int(match["day"])


def _date(year: str | None, month: int, day: int, today: date | None) -> date | None:
    if year:
        years = [int(year) + (2000 if len(year) <= 2 else 0)]
    else:
        years = [today.year, today.year - 1] if today else []
    # A day's grace, since the time of taking may have been noted in another zone.
    latest = (today or _SOME_DAY.date()) + timedelta(1)
    for number in years:
        with suppress(ValueError):
            found = date(number, month, day)
            if number >= _FIRST_YEAR_OF_WECHAT and (found <= latest or len(year or "") == 4):
                return found
    return None
