"""The periods that a question names, and the dates that a message tells of."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple

from kith.store.rows import Row
from kith.text import wordlists
from kith.text.folding import fold
from kith.text.stamps import DAY

_LISTS = wordlists.beside(__file__)
_MONTHS, _SEASONS, _ORDINALS = (
    {word: int(entry.split("|")[0]) for entry in _LISTS[name] for word in entry.split("|")[1:]}
    for name in ("months", "seasons", "ordinals")
)
_STEPS = {"last": -1, "this": 0, "next": 1, "去年": -1, "今年": 0, "前年": -2, "明年": 1}
_YEAR = "(?P<year>(?:19|20)[0-9]{2})"
_MONTH = f"(?P<month>{'|'.join(_MONTHS)})"
_FIGURES = re.compile(rf"\b([0-3]?[0-9])[./-]([0-3]?[0-9])[./-]{_YEAR}\b")
_WEEK_OF = re.compile(
    rf"\b(?P<which>{'|'.join(_ORDINALS)}) week(?:end)? of (?:{_MONTH}\b,? ?)?{_YEAR}?"
)
_WHOLE_MONTH = re.compile(rf"(?<![0-9] )(?<![0-9].. )(?<![0-9].. of )\b{_MONTH},? (?:of )?{_YEAR}")
_SEASON = re.compile(
    rf"(?:(?P<step>{'|'.join(_STEPS)}|in|during|over) ?(?:the )?|(?P<first>[0-9]{{4}})年)?"
    rf"(?P<season>{'|'.join(_SEASONS)})(?![a-z])(?:(?: of)?,? {_YEAR})?"
)
_BARE_YEAR = re.compile(rf"(?:\b(?:in|of|during|since|by|for) ){_YEAR}\b(?![.,][0-9])")
_LATELY = re.compile("|".join(_LISTS["lately"]))
_HAS_YEAR = re.compile("(?:19|20)[0-9]{2}|年")
_HAS_MONTH = re.compile(rf"\b{_MONTH}\b|[0-9一二三四五六七八九十] ?月")
_WEEK = timedelta(days=7)
_MOST_YEARS = 12
_MOST_CHARS = 2_000


class Period(NamedTuple):
    since: int
    #: Exclusive.
    until: int


class Named(NamedTuple):
    periods: tuple[Period, ...]
    #: Where the question names them.
    spans: list[tuple[int, int]]
    #: By a date, and not as "last week", which may only repeat what somebody said.
    is_absolute: bool


class _Found(NamedTuple):
    span: tuple[int, int]
    first: datetime
    end: datetime
    #: A month or a season with no year is that of any year.
    has_year: bool = True
    is_absolute: bool = True


def named_in(folded: str, now: int, zone: tzinfo, earliest: int) -> Named:
    """`earliest` is when the first of the messages that are searched was said."""
    today = _clock(now, zone)
    found: list[_Found] = []
    for one in _found(folded, today):
        # Both readings of 03.04.2024 count.
        if all(one.span == (a, b) or one.span[1] <= a or b <= one.span[0] for (a, b), *_ in found):
            found.append(one)
    is_absolute = any(one.is_absolute for one in found)
    years = min(today.year - _clock(min(earliest, now), zone).year, _MOST_YEARS)
    periods = [
        Period(_instant(one.first, back, zone), _instant(one.end, back, zone))
        for one in found
        if one.is_absolute == is_absolute
        for back in range(1 if one.has_year else years + 1)
    ]
    return Named(tuple(dict.fromkeys(periods)), [one.span for one in found], is_absolute)


def asks_of_lately(folded: str) -> bool:
    return bool(_LATELY.search(folded))


def tells_of(row: Row, periods: tuple[Period, ...], zone: tzinfo) -> bool:
    """Whether its "yesterday" or "next Friday", counted from its own time, falls into one."""
    from kith.text.moments import moments  # Slow to load, and few questions name a time.

    text, said = fold(row.text[:_MOST_CHARS]), _clock(row.at, zone)
    past = [one for one in moments(text, said, ahead=False) if one.is_dated]
    for one in [*past, *moments(text, said)] if past else ():
        first, last = _instant(one.first, 0, zone), _instant(one.last, 0, zone)
        # "This year" tells nothing of a day.
        fitting = (p for p in periods if last - first <= max(8 * DAY, p.until - p.since))
        if one.is_dated and any(first < p.until and last >= p.since for p in fitting):
            return True
    return False


def _found(folded: str, today: datetime) -> Iterator[_Found]:
    """Where they overlap, the first holds."""
    for match in _FIGURES.finditer(folded):
        for month, day in (match.group(2, 1), match.group(1, 2)):
            with suppress(ValueError):
                first = datetime(int(match["year"]), int(month), int(day))
                yield _Found(match.span(), first, first + timedelta(days=1))
    for match in _WEEK_OF.finditer(folded):
        if match["month"] or match["year"]:
            month, week = _MONTHS.get(match["month"]), _ORDINALS[match["which"]]
            first, end = _months(int(match["year"] or today.year), month or 1, 1 if month else 12)
            first = end - _WEEK if week < 0 else first + week * _WEEK
            yield _Found(match.span(), first, first + _WEEK, bool(match["year"]))
    for match in _WHOLE_MONTH.finditer(folded):
        yield _Found(match.span(), *_months(int(match["year"]), _MONTHS[match["month"]], 1))
    yield from filter(None, (_season(match, today) for match in _SEASON.finditer(folded)))
    if _MAY_BE_SPOKEN(folded):
        yield from _spoken(folded, today)
    for match in _BARE_YEAR.finditer(folded):
        yield _Found(match.span("year"), *_months(int(match["year"]), 1, 12))


_MAY_BE_SPOKEN = re.compile(rf"[0-9]|\b{_MONTH}\b|{'|'.join(_LISTS['spoken'])}").search


def _spoken(folded: str, today: datetime) -> Iterator[_Found]:
    from kith.text.moments import moments

    for one in moments(folded, today, ahead=False):
        words = folded[one.start : one.end]
        has_month, has_year = bool(_HAS_MONTH.search(words)), bool(_HAS_YEAR.search(words))
        if one.is_dated:
            first = one.first.replace(hour=0, minute=0)
            end = one.last.replace(hour=0, minute=0) + timedelta(days=1)
            span = one.start, one.end
            yield _Found(span, first, end, has_year or not has_month, has_month or has_year)


def _season(match: re.Match[str], today: datetime) -> _Found | None:
    month, year, step = _SEASONS[match["season"]], match["year"] or match["first"], match["step"]
    if not (year or step) and match["season"].isascii():
        return None  # A spring and a fall are other things too.
    if year:
        return _Found(match.span(), *_months(int(year), month, 3))
    if step == "last":
        spans = (_months(today.year - back, month, 3) for back in range(3))
        return _Found(match.span(), *next(one for one in spans if one[1] <= today))
    first, end = _months(today.year + _STEPS.get(step, 0), month, 3)
    return _Found(match.span(), first, end, has_year=step in _STEPS)


def _months(year: int, month: int, count: int) -> tuple[datetime, datetime]:
    years, months = divmod(month - 1 + count, 12)
    return datetime(max(year, 1), month, 1), datetime(
        min(max(year, 1) + years, 9999), months + 1, 1
    )


def _clock(at: int, zone: tzinfo) -> datetime:
    return datetime.fromtimestamp(max(at, 2 * DAY) / 1000, zone).replace(tzinfo=None)


def _instant(moment: datetime, years_back: int, zone: tzinfo) -> int:
    year = min(max(moment.year - years_back, 1900), 9000)
    day = 28 if years_back and (moment.month, moment.day) == (2, 29) else moment.day
    return int(moment.replace(year=year, day=day, tzinfo=zone).timestamp() * 1000)
