"""`chat_records.json`: one WeChat chat with times of day, but no dates and no ids."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from kith.errors import InputError
from kith.sources import wechat_text
from kith.sources.files import InputFile
from kith.sources.json_rows import convert, first_row, is_generic, rows
from kith.sources.reading import Chat, Member, Reading, Time
from kith.sources.source import ReadOptions, Source
from kith.sources.times import TimeReader, clock
from kith.text import stamps
from kith.types import Kind

_CLOCK = re.compile(stamps.CLOCK)
_OFFSET = re.compile(r"(?<=:\d\d)(\.\d+)? ?[+\-]\d\d(?::?\d\d)?$")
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
    row = first_row(document.get("messages"))
    return not is_generic(row) and (
        "is_from_me" in row or document.keys() >= {"status", "contact", "messages"}
    )


def _read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    if file.json_object.get("status") == "error":
        raise InputError("the capture failed; capture the chat again", place="$.status")
    records = convert(file.json, _Records, "$")
    messages = list(rows(records.messages, _Message, "$.messages"))
    if records.count not in (None, len(messages)):
        file.warn(f"'count' says {records.count}, but there are {len(messages)} messages")
    times_of_day = [_time_of_day(row.time, place) for place, row in messages]
    times: list[Time | None] = [None] * len(messages)
    if any(time is not None for time in times_of_day):
        times = _dated(times_of_day, _latest_possible(records.timestamp, file, options))
        file.warn("its messages have no dates, so they were counted back from the time of capture")
    chat = Chat(
        wechat_text.PLATFORM,
        title=records.contact,
        is_group=False,
        members=[Member(records.contact)],
        address_book_names=True,
        known_by_title=True,
        owner_is_unnamed=True,
    )
    for (_, row), time in zip(messages, times, strict=True):
        sender = wechat_text.MY_NAME if row.is_from_me else records.contact
        kind: Kind = "media" if wechat_text.is_placeholder(row.content) else "text"
        yield chat, Reading(sender, row.content, time, kind, is_me=row.is_from_me)


def _latest_possible(captured: str, file: InputFile, options: ReadOptions) -> int:
    if options.day:
        return stamps.start_of_day(options.day) + stamps.DAY - 1
    try:
        # The times of day are on the capturer's wall clock, so its offset is beside the point.
        time = TimeReader(file, options).read(_OFFSET.sub("", captured[:80]), "$.timestamp")
    except InputError:
        cause = f"'{captured[:40]}' does not say when this was captured; give the day with --date"
        raise InputError(cause, place="$.timestamp") from None
    return time.ms + (stamps.DAY - 1 if time.precision == "day" else _CLOCK_SLACK)


def _time_of_day(written: str | None, place: str) -> int | None:
    if not written or not written.strip():
        return None
    match = _CLOCK.fullmatch(written.strip())
    if match is None:
        raise InputError(f"'{written[:40]}' is not a time like 09:30", place=f"{place}.time")
    return clock(match, f"{place}.time")


def _dated(times_of_day: list[int | None], latest: int) -> list[Time | None]:
    """Gives each time the latest date that keeps it before the one after it."""
    dated: list[Time | None] = []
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
