"""Cuts a WhatsApp export into messages, and tells who sent each."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kith.sources.blocks import Block, blocks, joined
from kith.sources.files import InputFile
from kith.sources.formats.whatsapp import wording
from kith.sources.reading import Chat, Member, Reading
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader
from kith.text import stamps
from kith.text.names import DIRECTION_MARKS, clean_name

_MARKS = f"[{DIRECTION_MARKS}]{{0,4}}"
_OPENING = rf"(?P<marks>{_MARKS})(?P<bracket>\[)?{_MARKS}"
_DATE = rf"{stamps.DATE}(?:\s?[гр]\.)?{_MARKS}"
_BETWEEN = rf"[,،，]?\s{{0,2}}(?:(?:à|às|klo|kl\.?|um|om|alle|at|a\slas?|в|เวลา)\s)?{_MARKS}(?<!\d)"
_CLOCK = rf"{stamps.CLOCK}(?:\s?(?:น\.|ч\.|Uhr|h))?{_MARKS}"
_END = r"(?P<end>(?(bracket)\]\s?|(?:\s[-–](?:\s|$)|:\s)))"
_DATE_FIRST = _OPENING + _DATE + _BETWEEN + _CLOCK + _END
# As in Vietnamese, and in what is copied from WhatsApp Web.
_CLOCK_FIRST = _OPENING + _CLOCK + _BETWEEN + _DATE + _END
# People put a title or a note above what they saved.
_PREAMBLE_LINES = 8
_LONGEST_NAME = 80
_NAME = re.compile(f"([^:：]{{1,{_LONGEST_NAME}}})[:：]")
_LOG_LEVEL = re.compile(r"\b(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|CRITICAL|FATAL)\b")
# Korean and Japanese put the year first even where it has only two figures.
_YEAR_FIRST_PERIODS = ("오전", "오후", "午前", "午後")
_QUOTE_MARKS = re.compile('["“”„«»「」]')


@dataclass(frozen=True, slots=True)
class _Layout:
    """How one file writes its headers. A line in any other way is part of a message."""

    pattern: re.Pattern[str]
    shape: tuple[object, ...]
    is_ios: bool
    year_first: bool

    def header(self, line: str) -> re.Match[str] | None:
        match = self.pattern.match(line)
        return match if match and _shape(match) == self.shape else None


def _shape(header: re.Match[str]) -> tuple[object, ...]:
    return (
        header["end"].strip().replace("–", "-"),
        header["date_separator"],
        len(header["date_a"]) == 4,
        len(header["date_c"]) == 4,
        header["second"] is None,
        not (header["period_before"] or header["period_after"]),
    )


def _layout(file: InputFile) -> _Layout | None:
    opening = [line for line in file.head.split("\n", 100)[:100] if line.strip()]
    for line in opening[:_PREAMBLE_LINES]:
        if match := re.match(_DATE_FIRST, line) or re.match(_CLOCK_FIRST, line):
            is_ios = match["end"].strip() in ("]", ":")
            year_first = match["period_before"] in _YEAR_FIRST_PERIODS and len(match["date_c"]) < 4
            return _Layout(match.re, _shape(match), is_ios, year_first)
    return None


def recognises(file: InputFile) -> bool:
    layout = _layout(file)
    if layout is None:
        return False
    # A log file has dates too, but after them no "Name:", or a level in its place.
    headers = [match for line in file.head.split("\n") if (match := layout.header(line))]
    names = [name[1] for h in headers if (name := _NAME.match(h.string, h.end()))]
    levels = sum(_LOG_LEVEL.search(name) is not None for name in names)
    return len(names) * 5 >= len(headers) and levels * 5 < len(names) * 4


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    layout = _layout(file)
    if layout is None:
        return
    dates, colon, names = _survey(file, layout)
    if layout.year_first:
        options = replace(options, date_order=options.date_order or "ymd")
    times = TimeReader(file, options, lambda: dates)
    chat = Chat("whatsapp", title=wording.title_in(file.path), address_book_names=True)
    speakers: set[str] = set()
    for index, block in enumerate(blocks(file.lines(), layout.header)):
        reading = _untimed_reading(block, layout, colon, names)
        reading.time = times.wall_clock(block.header, block.place)
        if reading.kind != "notice":
            speakers.add(reading.sender)
        elif wording.is_about_group(reading.text):
            chat.is_group = True
        if reading.kind == "notice" and index == 0 and wording.is_encryption_notice(reading.text):
            chat.title = reading.sender or chat.title  # iOS sends it in the name of the chat.
        if reading.sender or options.unsigned_notices:
            yield chat, reading
    if len(speakers) == 1 and chat.title and not chat.is_group:
        chat.members.append(Member(chat.title))


def attached_names(file: InputFile) -> Iterator[str]:
    """The names of the files that were sent in the chat."""
    if layout := _layout(file):
        _, colon, names = _survey(file, layout)
        for block in blocks(file.lines(), layout.header):
            if parts := _untimed_reading(block, layout, colon, names).parts:
                yield from (name.strip(DIRECTION_MARKS) for name in parts.attachments)


def _untimed_reading(
    block: Block[re.Match[str]], layout: _Layout, colon: str, names: set[str]
) -> Reading:
    header = block.header
    sender, first_line = _split(header.string[header.end() :], colon, names)
    reading = Reading(sender, joined([first_line, *block.body]), None)
    if not sender:
        reading.kind = "notice"
    elif layout.is_ios:
        wording.read_ios_body(reading, marked_line=wording.MARK in header["marks"])
    else:
        wording.read_android_body(reading)
    return reading


def _survey(file: InputFile, layout: _Layout) -> tuple[list[str], str, set[str]]:
    """The file's dates, what it puts after a sender's name, and the names."""
    dates: list[str] = []
    colons: Counter[str] = Counter()
    names: set[str] = set()
    strangers = []
    for number, line in file.lines():
        match = layout.pattern.match(line)
        if match is None:
            if not dates and line.strip():
                file.warn(f"line {number} is above the first message, and was left out")
            continue
        if _shape(match) != layout.shape:
            strangers.append(number)
            continue
        day = "/".join(stamps.date_fields(match))
        if not dates or dates[-1] != day:
            dates.append(day)
        if colon := re.search(": |：|:(?!$)", line[match.end() :][:_LONGEST_NAME]):
            colons[colon[0]] += 1
            if colon[0] == ": ":
                names.add(colon.string[: colon.start()])
    if strangers:
        file.warn(
            f"{len(strangers)} line(s), first line {strangers[0]}, start with a time in another "
            "style than the file's own, and were kept as part of the message before them"
        )
    return dates, max((": ", "：", ":"), key=lambda colon: colons[colon]), names


def _split(rest: str, colon: str, names: set[str]) -> tuple[str, str]:
    """The sender and the words; no sender for an Android notice."""
    name, found, words = rest.partition(":")
    if found and name in names:
        words = words.removeprefix(" ")
    else:
        name, found, words = (rest + " " if rest.endswith(":") else rest).partition(colon)
    # An open quotation mark means that the colon lies inside a group's name.
    if not found or len(name) > _LONGEST_NAME or len(_QUOTE_MARKS.findall(name)) % 2:
        return "", rest
    return clean_name(name).removeprefix("~").lstrip(), words
