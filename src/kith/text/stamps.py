"""Dates and clock times as exports spell them. Times are milliseconds since 1970."""

import re
from collections.abc import Iterable
from datetime import date
from itertools import pairwise
from typing import Literal, NamedTuple

from kith.text import wordlists

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

DateOrder = Literal["dmy", "mdy", "ymd"]
DateFields = tuple[str, str, str]

_EPOCH = date(1970, 1, 1).toordinal()
_BUDDHIST_ERA = 543
_LISTS = wordlists.beside(__file__)


def _period_key(spelling: str) -> str:
    return re.sub(r"[\s.]", "", spelling).casefold()


def _period_pattern(spelling: str) -> str:
    return r"\.?\s?".join(
        r"\s".join(map(re.escape, part.split())) for part in spelling.rstrip(".").split(".")
    ) + (r"\.?" if spelling.endswith(".") else "")


_PERIOD_NAMES = ("am", "pm", "midday", "night")
_PERIODS = {_period_key(word): name for name in _PERIOD_NAMES for word in _LISTS[name]}
_PERIOD = "(?i:{})".format(
    "|".join(
        _period_pattern(word)
        for word in sorted((w for name in _PERIOD_NAMES for w in _LISTS[name]), key=len)[::-1]
    )
)

#: A pattern for a time of day. Pass its match to `time_of_day`.
CLOCK = (
    rf"(?:(?P<period_before>{_PERIOD})\s?)?"
    r"(?P<hour>\d{1,2})(?P<clock_separator>[:.：]|\s?h\s?)(?P<minute>\d{2})"
    r"(?:(?:[:.：]|\s?min\s?)(?P<second>\d{2})(?:\ss\b)?)?"
    rf"(?:\s?(?P<period_after>{_PERIOD})(?![^\W\d_]))?"
)

#: A pattern for a date in figures, in any order. Pass its match to `date_fields`.
DATE = (
    r"(?P<date_a>\d{1,4})\u200f?(?P<date_separator>[/.\-年])\s?"
    r"(?P<date_b>\d{1,2})\u200f?[/.\-月]\s?(?P<date_c>\d{4}|\d{1,2})[.日]?"
)


def date_fields(match: re.Match[str]) -> DateFields:
    return match["date_a"], match["date_b"], match["date_c"]


def time_of_day(match: re.Match[str]) -> int:
    """Milliseconds since midnight. Raises ValueError for a time that does not exist."""
    hour, minute, second = int(match["hour"]), int(match["minute"]), int(match["second"] or 0)
    if hour > 23 or minute > 59 or second > 60:
        raise ValueError("no such time of day")
    spelling = match["period_before"] or match["period_after"]
    if spelling and hour <= 12:
        period = _PERIODS.get(_period_key(spelling))
        hour %= 12
        afternoon = (period == "midday" and hour < 6) or (period == "night" and hour >= 6)
        if period == "pm" or afternoon:
            hour += 12
    return hour * HOUR + minute * MINUTE + second * SECOND


def start_of_day(day: date) -> int:
    return (day.toordinal() - _EPOCH) * DAY


def to_date(fields: DateFields, order: DateOrder) -> date:
    """Reads three figures as a date. Raises ValueError for a date that does not exist."""
    first, second, third = fields
    if len(first) > 2 or (order == "ymd" and len(third) <= 2):
        year, month, day = first, second, third
    elif order == "mdy":
        month, day, year = fields
    else:
        day, month, year = fields
    return date(_full_year(int(year)), int(month), int(day))


def day_typed(text: str) -> date:
    """A date with the year first, however it is punctuated. Raises ValueError for anything else."""
    match = re.fullmatch(DATE, text.strip())
    if match is None or len(match["date_a"]) != 4:
        raise ValueError("not a date with the year first")
    return to_date(date_fields(match), "ymd")


def _full_year(year: int) -> int:
    # No chat dates from 1950-1984 or 2050-2084, but Thai phones write 2025 as 2568 or 68.
    if year < 50:
        return 2000 + year
    if year < 85:
        return 2500 + year - _BUDDHIST_ERA
    if year < 100:
        return 1900 + year
    return year - _BUDDHIST_ERA if 2500 <= year < 2700 else year


def month_number(word: str) -> int | None:
    """The month that a word of three or more letters spells or abbreviates."""
    word = word.casefold().rstrip(".")
    found = [
        number
        for number, spellings in enumerate(_LISTS["months"], 1)
        if any(spelling.startswith(word) for spelling in spellings.split())
    ]
    return found[0] if len(found) == 1 and len(word) >= 3 else None


class SettledOrder(NamedTuple):
    order: DateOrder
    guessed: bool


def settle_order(dates: Iterable[DateFields], *, chronological: bool = True) -> SettledOrder:
    """Chooses one order of day, month and year for all the dates of a file.

    The order with the fewest impossible dates wins, then, in a file that runs forward in time,
    the one with the fewest steps back. What is still open is read day first, as a guess.
    """
    changes: list[DateFields] = []
    for fields in dates if chronological else dict.fromkeys(dates):
        if not changes or changes[-1] != fields:
            changes.append(fields)
    orders: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
    days = {order: _possible_days(changes, order) for order in orders}

    def faults(order: DateOrder) -> tuple[int, int]:
        # Phones with a slow clock step back over midnight, so one day is no fault.
        back = sum(later < earlier - 1 for earlier, later in pairwise(days[order]))
        return len(changes) - len(days[order]), back if chronological else 0

    best = min(orders, key=faults)
    if not days[best]:
        return SettledOrder(best, guessed=False)
    if faults("ymd") == faults(best) and _span(days["ymd"]) + 300 < _span(days[best]):
        # Read the other way, each new day of 25/03/08, 25/03/09 would be a new year.
        return SettledOrder("ymd", guessed=False)
    open_question = best == "dmy" and faults("mdy") == faults(best) and days["mdy"] != days[best]
    return SettledOrder(best, guessed=open_question)


def _possible_days(dates: list[DateFields], order: DateOrder) -> list[int]:
    days = []
    for fields in dates:
        try:
            days.append(to_date(fields, order).toordinal())
        except ValueError:
            continue
    return days


def _span(days: list[int]) -> int:
    return max(days) - min(days)
