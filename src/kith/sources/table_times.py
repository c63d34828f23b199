"""Reads the times of a table: in one column or two, in words, in figures or as Excel's numbers."""

import re
import unicodedata
from contextlib import closing, suppress
from datetime import date, timedelta
from itertools import islice

from kith.errors import InputError
from kith.sources.reading import Time
from kith.sources.source import ReadOptions
from kith.sources.tables import Row, Table
from kith.sources.times import TimeReader
from kith.text import stamps
from kith.text.stamps import DateFields

_LONGEST_TIME = 80
_DATE = re.compile(rf"(?<![\d:]){stamps.DATE}(?![\d:])")
_CLOCK = re.compile(rf"{stamps.CLOCK}(?:[.,]\d+)?\s?(?i:Z|UTC|GMT)?(?:[+\-][\d:]{{1,5}})?")
_CHINESE_CLOCK = re.compile(r"(?<=\d)[时時点點](\d{1,2})分(?:(\d{1,2})秒)?")
# The days from 1954 to 2119. Any other small number is more likely a count than a date.
_SERIAL_DATE = re.compile(r"[2-7]\d{4}(?P<fraction>[.,]\d+)?")
_SERIAL_CLOCK = re.compile(r"0(?:[.,]\d+)?|\d[.,]\d+[Ee]-\d+")
_PACKED = re.compile(r"(20\d\d)([01]\d)([0-3]\d)(?:[T ]?([0-2]\d)([0-5]\d)([0-5]\d)?)?")
_ZONE = re.compile(r"(?:UTC|GMT)(?:\s?([+\-])(\d{1,2})(?::?(\d\d))?)?", re.IGNORECASE)
_ROWS_TO_TELL_DIRECTION = 2000
_STEPS_TO_TELL_DIRECTION = 20


class TableTimes:
    """`time_column` holds whole times or times of day; `date_column`, the days of the latter."""

    def __init__(
        self, table: Table, options: ReadOptions, time_column: str, date_column: str = "date"
    ) -> None:
        self._table = table
        self._day = options.day
        self._time_column = time_column
        self._date_column = date_column
        self._reader = TimeReader(table.file, options, self._dates_if_clear, chronological=False)
        self._offset = self._offset_in_headings()

    def read(self, row: Row) -> Time | None:
        """None for a row that has no date, unless the user gave the day."""
        day, clock = self._split(row)
        if not day:
            if self._day is None:
                return None
            time = self._reader.read(f"{self._day} {clock}", row.place)
            return Time(time.ms, "approximate", time.precision)
        time = self._reader.read(day, row.place)
        if clock and time.basis == "wall_clock":
            midnight = date(1970, 1, 1) + timedelta(milliseconds=time.ms)
            time = self._reader.read(f"{midnight} {clock}", row.place)
        if self._offset is not None and time.basis == "wall_clock" and time.precision != "day":
            return Time(time.ms - self._offset, "instant", time.precision)
        return time

    def run_backward(self, chat_column: str) -> bool:
        """Whether the newest row of a chat comes first, judged by the table's beginning."""
        latest: dict[str, int] = {}
        lead = 0
        # A faulty row is reported when its turn comes to be read.
        with closing(self._table.rows()) as rows, suppress(InputError):
            for row in islice(rows, _ROWS_TO_TELL_DIRECTION):
                if time := self.read(row):
                    before = latest.get(row[chat_column], time.ms)
                    latest[row[chat_column]] = time.ms
                    lead += (time.ms < before) - (time.ms > before)
                if abs(lead) >= _STEPS_TO_TELL_DIRECTION:
                    break
        return lead > 0

    def _split(self, row: Row) -> tuple[str, str]:
        """The text that holds the date, and the time of day if that stands apart."""
        day, time = _tidied(row[self._date_column]), _tidied(row[self._time_column])
        if _SERIAL_CLOCK.fullmatch(time):
            time = str(_days(time)).zfill(8)
        # With no date beside it, 14.03.25 is one.
        elif time and not (_CLOCK.fullmatch(time) and (day or not _DATE.fullmatch(time))):
            day, time = time, ""
        return self._spelled_out(day), time

    def _spelled_out(self, text: str) -> str:
        if serial := _SERIAL_DATE.fullmatch(text):
            moment = self._table.sheet.day_zero + _days(text)
            return str(moment if serial["fraction"] else moment.date())
        if packed := _PACKED.fullmatch(text):
            figures = [figure for figure in packed.groups() if figure]
            return f"{'-'.join(figures[:3])} {':'.join(figures[3:])}".strip()
        return text

    def _offset_in_headings(self) -> int | None:
        """From a heading such as "Time (UTC+8)"."""
        for column in (self._time_column, self._date_column):
            index = self._table.columns.get(column)
            if index is not None and (zone := _ZONE.search(self._table.headings[index])):
                offset = int(zone[2] or 0) * stamps.HOUR + int(zone[3] or 0) * stamps.MINUTE
                return -offset if zone[1] == "-" else offset
        return None

    def _dates_if_clear(self) -> list[str]:
        """The table's dates. People sort rows in any way, so only the figures can settle them."""
        first_seen: dict[DateFields, tuple[str, str]] = {}
        for row in self._table.rows():
            text = self._split(row)[0]
            if (found := _DATE.search(text)) and len(found["date_a"]) <= 2:
                first_seen.setdefault(stamps.date_fields(found), (row.place, text))
        order, guessed = stamps.settle_order(first_seen, chronological=False)
        for (first, second, _), (place, text) in first_seen.items():
            if order == "ymd":
                cause = f"'{text}' may start with the year; say so with --date-order ymd"
                raise InputError(f"{cause}, or give --month-first or --no-month-first", place=place)
            if guessed and int(first) != int(second) and max(int(first), int(second)) <= 12:
                raise InputError(
                    f"'{text}' could be day first or month first, and no other date tells; "
                    "give --month-first or --no-month-first",
                    place=place,
                )
        return [text for _, text in first_seen.values()]


def _tidied(cell: str) -> str:
    text = cell.strip()[:_LONGEST_TIME]
    if text.isascii():
        return text
    return _CHINESE_CLOCK.sub(
        lambda match: "".join(f":{figure:0>2}" for figure in match.groups() if figure),
        unicodedata.normalize("NFKC", text),
    )


def _days(number: str) -> timedelta:
    """To the second, since 09:30 is stored as a little more or less."""
    return timedelta(seconds=round(float(number.replace(",", ".")) * 86400))
