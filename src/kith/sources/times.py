"""Reads the times of one file, with one order of day and month for all of them."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

from kith.errors import InputError
from kith.sources.files import InputFile
from kith.sources.reading import Time
from kith.sources.source import ReadOptions
from kith.text import stamps
from kith.text.names import clean_name
from kith.text.stamps import DateFields, DateOrder
from kith.types import Precision

_EARLIEST = stamps.start_of_day(date(1900, 1, 1))
_LATEST = stamps.start_of_day(date(2200, 1, 1))
_NAIVE_EPOCH = datetime(1970, 1, 1)
_EPOCH = _NAIVE_EPOCH.replace(tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_LONGEST_TIME = 80

_NUMBER = re.compile(r"-?\d{9,19}(?:\.\d+)?")
_BASIC_ISO = re.compile(r"\d{8}[T_]\d{6}")
_FIGURES = re.compile(rf"(?<![\d:]){stamps.DATE}(?![\d:])")
_MONTH = r"(?P<month>[^\W\d_]{3,10})\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?P<year>\d{4}|\d{2})(?![\d:])"
_WORDED = (
    re.compile(rf"{_MONTH}[ \-]{_DAY}(?:, ?|[ \-]){_YEAR}"),
    re.compile(rf"(?<![\d:]){_DAY}[ \-/](?:de )?{_MONTH}(?:, ?|[ \-/])(?:de )?{_YEAR}"),
)
# Weekdays, and the words that languages put between a date and its time.
_FILLER = (
    r"(?:[\s,()（）\-–]|T(?=\d)|(?:星期|周|週)[一二三四五六日天]|[月火水木金土日](?:曜日)?"
    r"|(?i:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?|at|um|uhr|à|às|a las?|alle|om|klo|kl\.))*+"
)
_AROUND_DATE = re.compile(
    rf"{_FILLER}(?:{stamps.CLOCK}(?P<fraction>[.,]\d{{1,9}})?\s?"
    r"(?P<zone>(?i:Z|UTC|GMT)?\s?(?P<sign>[+\-])(?P<zone_hours>\d{1,2}):?(?P<zone_minutes>\d{2})?"
    rf"|(?i:Z|UTC|GMT))?)?{_FILLER}"
)


def from_epoch(value: float | Decimal, place: str) -> Time:
    """An instant from seconds, milliseconds, microseconds or nanoseconds, judged by size."""
    for limit, per_second in ((10**11, 1), (10**14, 10**3), (10**17, 10**6), (10**20, 10**9)):
        if -limit <= value <= limit:
            ms = int(value * 1000 // per_second)
            if _EARLIEST <= ms < _LATEST:
                return Time(ms, "instant", "millisecond" if ms % 1000 else "second")
            break
    raise InputError("the number is not a time since 1970", place=place)


class TimeReader:
    """Reads times in any common spelling.

    `all_times` lists the file's times, or any text that holds them. It is called at most once,
    and only if a date such as 3/4/25 turns up and the user has not given the order.
    """

    def __init__(
        self,
        file: InputFile | None,
        options: ReadOptions,
        all_times: Callable[[], Iterable[object]] = tuple,
        *,
        chronological: bool = True,
    ) -> None:
        self._file = file
        self._order = options.date_order
        self._all_times = all_times
        self._chronological = chronological
        self._days: dict[DateFields, int] = {}

    def read(self, value: object, place: str) -> Time:
        """A number, a `datetime`, or text with a date and perhaps a time and a zone."""
        if isinstance(value, str):
            return self._read_text(value, place)
        if isinstance(value, datetime):
            return _from_datetime(value, place)
        if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
            return from_epoch(value, place)
        raise InputError("the time is missing" if value is None else "not a time", place=place)

    def wall_clock(self, match: re.Match[str], place: str) -> Time:
        """From a match of a pattern that holds `stamps.DATE` and `stamps.CLOCK`."""
        ms = self.day(stamps.date_fields(match), place) + clock(match, place)
        return Time(ms, "wall_clock", "second" if match["second"] else "minute")

    def day(self, fields: DateFields, place: str) -> int:
        """Midnight of a date in figures, in milliseconds."""
        if fields not in self._days:
            order = "ymd" if len(fields[0]) > 2 else self._settled_order(fields)
            try:
                self._days[fields] = _checked(stamps.start_of_day(stamps.to_date(fields, order)))
            except ValueError:
                raise InputError(
                    f"{'/'.join(fields)} is not a date when read as {_ORDER_NAMES[order]}; "
                    "mend it, or give the order with --date-order",
                    place=place,
                ) from None
        return self._days[fields]

    def _settled_order(self, example: DateFields) -> DateOrder:
        if self._order is None:
            dates = list(self._all_dates()) or [example]
            self._order, guessed = stamps.settle_order(dates, chronological=self._chronological)
            if guessed and self._file is None:
                raise InputError(
                    f"{'/'.join(example)} could be day or month first; put the year first"
                )
            if guessed and self._file:
                self._file.warn(
                    f"dates such as {'/'.join(example)} could be day or month first, and the guess "
                    "was day first. If that is wrong, undo the import and use --month-first"
                )
        return self._order

    def _all_dates(self) -> Iterator[DateFields]:
        previous = None
        for value in self._all_times():
            found = _FIGURES.search(value[:_LONGEST_TIME]) if isinstance(value, str) else None
            if found and (fields := stamps.date_fields(found)) != previous:
                yield (previous := fields)

    def _read_text(self, text: str, place: str) -> Time:
        is_extended_iso = 19 <= len(text) <= 40 and text[4] == "-" and text[16] == ":"
        if is_extended_iso or _BASIC_ISO.match(text):
            try:
                return _from_datetime(datetime.fromisoformat(text), place)
            except ValueError:
                pass  # Not ISO after all; the general reader below says why.
        text = clean_name(text[:_LONGEST_TIME])
        if _NUMBER.fullmatch(text):
            return from_epoch(Decimal(text), place)
        day, rest = self._split_date(text, place)
        match = _AROUND_DATE.fullmatch(rest)
        if day is None or match is None:
            raise InputError(
                f"'{text}' is not a time that Kith can read; write it like 2025-03-14 09:30",
                place=place,
            )
        if match["hour"] is None:
            return Time(day, "wall_clock", "day")
        ms = day + clock(match, place) + int(float(f"0.{(match['fraction'] or '.0')[1:]}") * 1000)
        precision: Precision = "second" if match["second"] else "minute"
        if not match["zone"]:
            return Time(ms, "wall_clock", precision)
        offset = int(match["zone_hours"] or 0) * 60 + int(match["zone_minutes"] or 0)
        ms += offset * stamps.MINUTE * (1 if match["sign"] == "-" else -1)
        return Time(ms, "instant", precision)

    def _split_date(self, text: str, place: str) -> tuple[int | None, str]:
        for pattern in _WORDED:
            for match in pattern.finditer(text):
                if month := stamps.month_number(match["month"]):
                    year = match["year"].zfill(4)
                    return self.day((year, str(month), match["day"]), place), _without(match)
        if figures := _FIGURES.search(text):
            return self.day(stamps.date_fields(figures), place), _without(figures)
        return None, text


_ORDER_NAMES = {"dmy": "day/month/year", "mdy": "month/day/year", "ymd": "year/month/day"}


def typed_time(text: str) -> Time:
    """A time that the user gave as an argument."""
    return TimeReader(None, ReadOptions()).read(text, "the time")


def clock(match: re.Match[str], place: str) -> int:
    """Milliseconds since midnight, from a match of a pattern that holds `stamps.CLOCK`."""
    try:
        return stamps.time_of_day(match)
    except ValueError:
        cause = f"{match['hour']}:{match['minute']} is not a time of day"
        raise InputError(cause, place=place) from None


def _without(match: re.Match[str]) -> str:
    return f"{match.string[: match.start()]} {match.string[match.end() :]}"


def _checked(ms: int) -> int:
    if not _EARLIEST <= ms < _LATEST:
        raise ValueError("out of range")
    return ms


def _from_datetime(moment: datetime, place: str) -> Time:
    naive = moment.tzinfo is None
    ms = (moment - (_NAIVE_EPOCH if naive else _EPOCH)) // _MILLISECOND
    if not _EARLIEST <= ms < _LATEST:
        raise InputError(f"the year {moment.year} is out of range", place=place)
    return Time(ms, "wall_clock" if naive else "instant", "millisecond" if ms % 1000 else "second")
