"""Reads one conversation that imessage-exporter wrote as text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import structs

from kith.sources.files import InputFile
from kith.sources.formats.imessage import body
from kith.sources.formats.imessage.entries import TIME_LINE, Entry, Key, entries, split_thread
from kith.sources.reading import Chat, Member, Parts, Quote, Reading
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader

_ME = "Me"
_HANDLE = re.compile(r"\+?\d{5,15}|[^\s@,]{1,64}@[^\s@,]{1,255}")
_PREAMBLE_LINES = 8


def recognises(file: InputFile) -> bool:
    lines = file.head.split("\n", 200)[:200]
    opening = [line for line in lines if line.strip()][:_PREAMBLE_LINES]
    # Java's logs have the same times, but always with more on the line.
    return any(map(TIME_LINE.match, opening)) and any(
        (header := TIME_LINE.match(line)) and not header["announcement"] and sender.strip()
        for line, sender in pairwise(lines)
    )


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    times = TimeReader(file, options)
    chat = Chat("imessage", title=file.stem, address_book_names=True)
    copies = _standing_replies(file)
    answered: dict[Key, Quote] = {}
    others: dict[str, None] = {}
    for entry in entries(file.lines()):
        parent, replies = split_thread(entry, copies)
        # An export of a range of dates can hold a reply only under its parent.
        for message in (parent, *(reply for reply in replies if reply.key not in copies)):
            reading = _reading(message, times)
            if any(map(TIME_LINE.fullmatch, message.body[1:])):
                file.warn("times that follow no blank line were kept in the message before them")
            if quote := answered.pop(message.key, None):
                reading.parts = structs.replace(reading.parts or Parts(), quote=quote)
            if message is parent and replies and reading.kind == "text":
                quote = Quote(reading.text, reading.sender)
                answered.update((reply.key, quote) for reply in replies)
            if reading.sender and not reading.is_me:
                others[reading.sender] = None
            yield chat, reading
    _describe(chat, list(others))


def _standing_replies(file: InputFile) -> dict[Key, set[str]]:
    """The lines of each threaded reply that is also printed in its own place."""
    threaded: set[Key] = set()
    copies: dict[Key, set[str]] = {}
    for entry in entries(file.lines()):
        if entry.key in threaded:
            copies.setdefault(entry.key, set()).update(entry.body)
        threaded.update(reply.key for reply in split_thread(entry, {})[1])
    return copies


def _reading(entry: Entry, times: TimeReader) -> Reading:
    time = times.read(entry.time, f"line {entry.line}")
    if not entry.sender:
        return Reading("", entry.body[0], time, "notice")
    reading = Reading(
        entry.sender, "", time, sender_id=_handle(entry.sender), is_me=entry.sender == _ME
    )
    body.fill(reading, entry.body)
    return reading


def _handle(name: str) -> str | None:
    return name.lower() if _HANDLE.fullmatch(name) else None


def _describe(chat: Chat, others: list[str]) -> None:
    """The exporter names a file after the other people in it, unless the group has a name."""
    named = chat.title.split(", ")
    everyone = list(dict.fromkeys([*named, *others] if all(map(_handle, named)) else others))
    if len(named) == 1 and others and named[0] not in others:
        everyone = others  # The file was renamed, perhaps to a number.
    chat.members = [Member(name, _handle(name)) for name in everyone]
    if len(everyone) > 1:
        chat.is_group = True
    elif everyone == named:
        chat.is_group, chat.id = False, _handle(chat.title)
