"""`chat_records.json`: one WeChat chat with times of day, but no dates and no ids."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from kith.errors import InputError
from kith.sources import wechat_text
from kith.sources.files import InputFile
from kith.sources.json_rows import convert, first_row, rows
from kith.sources.reading import Chat, Member, Reading, Time
from kith.sources.source import ReadOptions, Source
from kith.sources.times import TimeReader, clock
from kith.text import stamps
from kith.types import Kind

_CLOCK = re.compile(stamps.CLOCK)
_MY_NAME = "我"
# The capturing computer's clock may be a little behind the times that WeChat shows.
_CLOCK_SLACK = 5 * stamps.MINUTE


class _Message(Struct):
    content: str
    is_from_me: bool
    time: str | None = None


class _Records(Struct):
    contact: str
    timestamp: str
    messages: Any
    count: int | None = None


def _recognises(file: InputFile) -> bool:
    document = file.json_object
    return "is_from_me" in first_row(document.get("messages")) or (
        "status" in document and document.keys() >= {"contact", "messages"}
    )


def _read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    if file.json_object.get("status") == "error":
        raise InputError("the capture failed; capture the chat again", place="$.status")
    records = convert(file.json, _Records, "$")
    messages = list(rows(records.messages, _Message, "$.messages"))
    if records.count not in (None, len(messages)):
        file.warn(f"'count' says {records.count}, but there are {len(messages)} messages")
    if options.day:
        captured = stamps.start_of_day(options.day) + stamps.DAY - _CLOCK_SLACK - 1
    else:
        # The times of day are on the capturer's wall clock, so its offset is beside the point.
        local = re.sub(r"(?<=\d)(?:Z|[+\-]\d\d:\d\d)$", "", records.timestamp)
        captured = TimeReader(file, options).read(local, "$.timestamp").ms
    times = _dated([_time_of_day(row.time, place) for place, row in messages], captured)
    if any(times):
        file.warn("its messages have no dates, so they were counted back from the time of capture")
    chat = Chat(
        wechat_text.PLATFORM,
        title=records.contact,
        is_group=False,
        members=[Member(records.contact)],
        address_book_names=True,
        known_by_title=True,
    )
    for (_, row), time in zip(messages, times, strict=True):
        sender = _MY_NAME if row.is_from_me else records.contact
        kind: Kind = "media" if wechat_text.is_placeholder(row.content) else "text"
        yield chat, Reading(sender, row.content, time, kind, is_me=row.is_from_me)


def _time_of_day(written: str | None, place: str) -> int | None:
    if not written or not written.strip():
        return None
    match = _CLOCK.fullmatch(written.strip())
    if match is None:
        raise InputError(f"'{written[:40]}' is not a time like 09:30", place=f"{place}.time")
    return clock(match, f"{place}.time")


def _dated(times_of_day: list[int | None], captured: int) -> list[Time | None]:
    """Gives each time the latest date that keeps it before the one after it."""
    dated: list[Time | None] = []
    latest = captured + _CLOCK_SLACK
    for time_of_day in reversed(times_of_day):
        if time_of_day is None:
            dated.append(None)
        else:
            latest -= (latest - time_of_day) % stamps.DAY
            dated.append(Time(latest, "approximate", "minute"))
    return dated[::-1]


SOURCES = [
    Source(
        name="chat_records",
        description="chat_records.json, as written by wechat-assistant",
        recognises=_recognises,
        read=_read,
    )
]
