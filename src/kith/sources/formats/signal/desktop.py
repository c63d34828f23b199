"""The folder that signal-export writes for a chat: chat.md, and the same again in data.json."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from kith.sources.blocks import blocks
from kith.sources.files import InputFile
from kith.sources.formats.signal import markup
from kith.sources.json_rows import first_row, rows
from kith.sources.reading import Chat, Member, Reading
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader
from kith.text.names import clean_name

_HEADER = re.compile(
    r"\[(?P<time>\d{4}-\d\d-\d\d(?P<comma>,)? \d\d:\d\d(?P<seconds>:\d\d)?)\] "
    r"(?P<sender>.{0,120}?):(?: |$)"
)
_WHATSAPP_MARK = re.compile(r"^\u200e\[|^\[[^\n]{1,150}: \u200e", re.MULTILINE)
_MARKDOWN_NAMES = ("chat.md", "index.md")
_DATA_NAME = "data.json"
_PREAMBLE_LINES = 8


class _Attachment(Struct):
    name: str | None = None
    path: str | None = None


class _Quote(Struct):
    text: str | None = None


class _Row(Struct):
    date: Any
    sender: str | None
    body: str | None
    quote: str | _Quote | None = None
    sticker: Any = None
    attachments: list[_Attachment | str] | None = None


def recognises_markdown(file: InputFile) -> bool:
    """WhatsApp on iOS writes the same headers where dates are year first."""
    opening = [line for line in file.head.split("\n", 100)[:100] if line.strip()]
    if not any(map(_HEADER.match, opening[:_PREAMBLE_LINES])):
        return False
    if file.name in _MARKDOWN_NAMES:
        return True
    if _WHATSAPP_MARK.search(file.head):
        return False
    lines = file.head.split("\n")
    if any(map(markup.has_markup, lines)) or re.search(r": ?\n\n> [^\n]", file.head):
        return True
    if file.name == "_chat.txt" or "whatsapp" in file.name.casefold():
        return False
    headers = [header for line in lines if (header := _HEADER.match(line))]
    # WhatsApp always writes seconds, and signal-export never both a comma and seconds.
    if not headers[0]["seconds"] or file.name.endswith(".md"):
        return True
    broken = sum(header.string.endswith(markup.LINE_BREAK) for header in headers)
    return not headers[0]["comma"] and (
        broken * 2 > len(headers) or any(h["sender"] in (markup.ME, markup.NOBODY) for h in headers)
    )


def read_markdown(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    times = TimeReader(file, options)
    readings = (
        markup.from_markdown(
            clean_name(block.header["sender"]),
            times.read(block.header["time"], block.place),
            [block.header.string[block.header.end() :], *block.body],
        )
        for block in blocks(file.lines(), _HEADER.match)
    )
    return _in_one_chat(file, readings)


def recognises_data(file: InputFile) -> bool:
    keys = (file.first_record or first_row(file.json) or file.json_object).keys()
    return keys >= {"date", "sender", "body"} and (
        file.name == _DATA_NAME or len(keys & {"quote", "reactions", "attachments"}) > 1
    )


def read_data(file: InputFile, options: ReadOptions) -> Iterable[tuple[Chat, Reading]]:
    twins = filter(None, map(file.relative, _MARKDOWN_NAMES))
    if file.name == _DATA_NAME and any(map(recognises_markdown, twins)):
        return ()
    times = TimeReader(file, options)
    return _in_one_chat(file, (_reading(row, place, times) for place, row in _rows(file)))


def _rows(file: InputFile) -> Iterator[tuple[str, _Row]]:
    if file.first_record:
        return ((f"line {number}", row) for number, row in file.records(_Row))
    return rows([file.json] if file.json_object else file.json, _Row, "$")


def _reading(row: _Row, place: str, times: TimeReader) -> Reading:
    quote = row.quote.text if isinstance(row.quote, _Quote) else row.quote
    files = [
        item if isinstance(item, str) else item.name or item.path for item in row.attachments or ()
    ]
    return markup.message(
        clean_name(row.sender or ""),
        times.read(row.date, place),
        row.body or "",
        markup.quoted_words((quote or "").split("\n")),
        tuple(posixpath.basename(name) for name in files if name),
        has_media=bool(row.sticker or files),
    )


def _in_one_chat(file: InputFile, readings: Iterable[Reading]) -> Iterator[tuple[Chat, Reading]]:
    chat = Chat("signal", address_book_names=True)
    others: dict[str, None] = {}
    for reading in readings:
        if not reading.sender and reading.text:
            file.warn("the exporter found no sender for some messages; they were kept as notices")
        elif reading.sender and not reading.is_me:
            others[reading.sender] = None
        yield chat, reading
    in_place = file.name in (*_MARKDOWN_NAMES, _DATA_NAME)
    folder = posixpath.basename(posixpath.dirname(file.path)) if in_place else ""
    if len(others) > 1:
        chat.title, chat.is_group = folder, True
        return
    # The folder has the other person's name, unless the file was moved out of it.
    chat.title = next(iter(others), folder)
    if chat.title:
        chat.members.append(Member(chat.title))
    if folder in others:
        chat.is_group = False
