"""Cuts a LINE export into rows, each under the date line that governs it."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from kith.errors import InputError
from kith.sources import limits
from kith.sources.blocks import joined, too_long
from kith.sources.formats.line import wording
from kith.text import stamps
from kith.text.names import clean_name

TABBED = re.compile(rf"{stamps.CLOCK}\t")
SPACED = re.compile(rf"(?=\D{{0,4}}\d\d?:\d\d(?![:\d])){stamps.CLOCK} ")

_DATE = re.compile(rf"(?<!\d){stamps.DATE}")
_LONGEST_DATE_LINE = 40
# LINE refuses a message of more than 10,000 characters, and doubling its quotes adds some.
_LONGEST_QUOTED = 20_000


class Day(NamedTuple):
    fields: stamps.DateFields
    weekday: int | None


@dataclass(slots=True)
class Row:
    line: int
    day: Day
    day_line: int
    clock: re.Match[str]
    #: The rest of the first line, and the lines that continue it.
    rest: str
    more: list[str]


def day_of(line: str) -> Day | None:
    """The date, if the line is one, with or without a weekday."""
    date = _DATE.search(line) if len(line) <= _LONGEST_DATE_LINE else None
    if date is None or len(date["date_a"]) + len(date["date_c"]) < 3:
        return None
    word = clean_name(line[: date.start()] + line[date.end() :]).strip(" ,.()（）")
    weekday = wording.weekday(word)
    return None if word and weekday is None else Day(stamps.date_fields(date), weekday)


class _Lines:
    """Numbered lines that can be looked at before they are taken."""

    def __init__(self, lines: Iterable[tuple[int, str]]) -> None:
        self._lines = iter(lines)
        self._ahead: deque[tuple[int, str]] = deque()

    def peek(self, offset: int = 0) -> str | None:
        while len(self._ahead) <= offset:
            if (line := next(self._lines, None)) is None:
                return None
            self._ahead.append(line)
        return self._ahead[offset][1]

    def take(self) -> tuple[int, str]:
        return self._ahead.popleft()


def rows(numbered: Iterable[tuple[int, str]], header: re.Pattern[str]) -> Iterator[Row]:
    lines = _Lines(numbered)
    row: Row | None = None
    day: Day | None = None
    day_line = chars = 0
    previous = ""
    while lines.peek() is not None:
        number, line = lines.take()
        clock = header.match(line)
        if clock and day is None:
            cause = "a message comes before any date that Kith can read; add one, like 2025/03/14"
            raise InputError(cause, place=f"line {number}")
        if clock and day:
            if row:
                yield row
            row, chars = Row(number, day, day_line, clock, line[clock.end() :], []), 0
            row.more += [lines.take()[1] for _ in range(_quoted_lines(row, lines, header))]
        elif (found := day_of(line)) and _governs(found, day, previous, lines, header):
            if row:
                yield row
            row, day, day_line = None, found, number
        elif row:
            row.more.append(line)
            chars += len(line) + 1
            if chars > limits.MESSAGE_CHARS:
                raise too_long(f"line {row.line}")
        elif day and line.strip():
            cause = "expected a message, which starts with a time such as 09:30"
            raise InputError(cause, place=f"line {number}")
        previous = line
    if row:
        yield row


def _governs(
    found: Day, current: Day | None, previous: str, lines: _Lines, header: re.Pattern[str]
) -> bool:
    """Whether a date starts a day, and is not a line that someone typed."""
    if current is None:
        return True
    if found.weekday is None and (current.weekday is not None or previous.strip()):
        return False
    return _is_boundary(lines, 0, header)


def _is_boundary(lines: _Lines, offset: int, header: re.Pattern[str]) -> bool:
    """Whether a row, a date or the end comes next, after any blank lines."""
    for ahead in range(offset, offset + 10):
        line = lines.peek(ahead)
        if line is None or line.strip():
            return line is None or bool(header.match(line) or day_of(line))
    return True


def _quoted_lines(row: Row, lines: _Lines, header: re.Pattern[str]) -> int:
    """How many more lines lie inside the row's quotes; 0 if its quotation mark was typed."""
    before, mark, inside = row.rest.partition('"')
    if not mark or before[-1:] != row.clock[0][-1] or '"' in inside.replace('""', ""):
        return 0
    count = chars = 0
    while chars < _LONGEST_QUOTED and (line := lines.peek(count)) is not None:
        count += 1
        chars += len(line) + 1
        _, mark, after = line.replace('""', "").partition('"')
        if mark:
            return count if not after and _is_boundary(lines, count, header) else 0
    return 0


def unquoted(first_line: str, more: list[str]) -> str:
    """The text of a row. Quotes around a single line were typed, unless it has doubled ones."""
    text = joined([first_line, *more])
    inner = text[1:-1]
    if len(text) < 3 or text[0] != '"' or text[-1] != '"':
        return text
    all_doubled = '"' not in inner.replace('""', "")
    if all_doubled and ("\n" in inner or '""' in inner):
        return inner.replace('""', '"')
    return inner if "\n" in inner else text
