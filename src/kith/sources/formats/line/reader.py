"""Reads LINE's text export: tabs between the columns on phones, spaces on the desktop."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kith.sources.files import InputFile
from kith.sources.formats.line import wording
from kith.sources.formats.line.names import Names
from kith.sources.formats.line.rows import SPACED, TABBED, Day, Row, day_of, rows, unquoted
from kith.sources.reading import Chat, Member, Reading, Time
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader, clock
from kith.text import stamps
from kith.text.names import clean_name

_PREAMBLE_LINES = 8
_NAMES_SHOWN = 12


@dataclass(frozen=True, slots=True)
class _Layout:
    header: re.Pattern[str]
    title: str = ""
    is_group: bool | None = None


def _layout(file: InputFile) -> _Layout | None:
    opening = [line for line in file.head.split("\n", 100)[:100] if line.strip()]
    tagged = False
    title: tuple[str, bool] | None = None
    for line, following in zip(opening[:_PREAMBLE_LINES], [*opening[1:], ""], strict=False):
        if day := day_of(line):
            # A diary has dates and times too, but seldom weekdays or three columns.
            marked = tagged or day.weekday is not None
            if TABBED.match(following) and (marked or following.count("\t") > 1):
                return _Layout(TABBED, *title or ())
            if SPACED.match(following) and marked:
                return _Layout(SPACED, *title or ())
        tagged = tagged or line.lstrip().startswith(wording.TAG)
        title = title or wording.title(line)
    is_line = tagged and (title or any(map(TABBED.match, opening)))
    return _Layout(TABBED, *title or ()) if is_line and wording.TAG in opening[0] else None


def recognises(file: InputFile) -> bool:
    return _layout(file) is not None


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    layout = _layout(file)
    if layout is None:
        return
    chat = Chat("line", title=layout.title or _title_in_name(file), is_group=layout.is_group)
    days = list(dict.fromkeys(row.day for row in rows(file.lines(), layout.header)))
    options = replace(options, date_order=options.date_order or _order_by_weekdays(days))
    times = TimeReader(file, options, lambda: ("/".join(day.fields) for day in days))
    desktop = layout.header is SPACED
    names = Names((row.rest for row in rows(file.lines(), SPACED)), chat.title) if desktop else None
    speakers: dict[str, None] = {}
    for row in rows(file.lines(), layout.header):
        sender, first_line = names.split(row.rest) if names else _columns(row.rest)
        sender, text = clean_name(sender), unquoted(first_line, row.more)
        kind = wording.kind_of(sender, text, desktop=desktop)
        if kind != "notice":
            speakers[sender] = None
        if any(map(TABBED.match, row.more)):
            file.warn("lines that look like messages lie inside quotes, and were kept as one text")
        yield chat, Reading(sender, text, _time(row, times), kind)
    if desktop:
        file.warn(
            "this export has no tabs, so where a name ends was worked out. If these are not the "
            f"senders, export from the phone instead: {', '.join(list(speakers)[:_NAMES_SHOWN])}"
        )
    if len(speakers) > 2:
        chat.is_group = True
    elif chat.is_group is False and (chat.title in speakers or len(speakers) < 2):
        chat.members.append(Member(chat.title))


def _title_in_name(file: InputFile) -> str:
    """The desktop client names the file [LINE]Name.txt."""
    return file.stem.removeprefix(wording.TAG).strip() if file.stem.startswith(wording.TAG) else ""


def _columns(rest: str) -> tuple[str, str]:
    sender, tab, text = rest.partition("\t")
    return (sender, text) if tab else ("", rest)


def _time(row: Row, times: TimeReader) -> Time:
    ms = times.day(row.day.fields, f"line {row.day_line}") + clock(row.clock, f"line {row.line}")
    return Time(ms, "wall_clock", "second" if row.clock["second"] else "minute")


def _order_by_weekdays(days: list[Day]) -> stamps.DateOrder | None:
    """The one order in which every date falls on its weekday."""
    orders: tuple[stamps.DateOrder, ...] = ("dmy", "mdy")
    fitting = [order for order in orders if all(_fits(day, order) for day in days)]
    return fitting[0] if len(fitting) == 1 else None


def _fits(day: Day, order: stamps.DateOrder) -> bool:
    try:
        return day.weekday in (None, stamps.to_date(day.fields, order).weekday())
    except ValueError:
        return False
