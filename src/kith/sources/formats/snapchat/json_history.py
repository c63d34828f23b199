"""`chat_history.json`: lists by conversation, or in old exports by direction."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from msgspec import Struct

from kith.sources import direction
from kith.sources.files import InputFile
from kith.sources.formats.snapchat import history
from kith.sources.formats.snapchat.account import owner_of
from kith.sources.formats.snapchat.history import Entry
from kith.sources.json_rows import is_array, rows
from kith.sources.reading import Chat, Reading
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader
from kith.text.names import clean_name

_SECTION = re.compile(r"(?:(?P<direction>Received|Sent) )?(?:(?:Saved|Unsaved) )?Chat History")
_ROWS_TO_JUDGE = 20
_KEYS = {
    "sender": "From",
    "other_sender": "Sender",
    "recipient": "To",
    "type": "Media Type",
    "content": "Content",
    "text": "Text",
    "created": "Created",
    "date": "Date",
    "epoch": "Created(microseconds)",
    "is_sender": "IsSender",
    "title": "Conversation Title",
    "media_ids": "Media IDs",
}


class _Row(Struct, rename=_KEYS, gc=False):
    sender: str | None = None
    other_sender: str | None = None
    recipient: str | None = None
    type: str | None = None
    content: str | None = None
    text: str | None = None
    created: str | None = None
    date: str | None = None
    #: Usually milliseconds, whatever its key says.
    epoch: int | float | None = None
    is_sender: bool | None = None
    title: str | None = None
    media_ids: str | None = None


def recognises(file: InputFile) -> bool:
    has_own_name = "chat_history" in file.name
    return any(
        isinstance(row, dict) and _is_chat_row(row, keys, has_own_name)
        for keys, array in _lists(file.json_object)
        for row in islice(array if is_array(array) else (), _ROWS_TO_JUDGE)
    )


def _is_chat_row(row: dict[str, Any], keys: tuple[str, ...], has_own_name: bool) -> bool:
    if row.keys().isdisjoint(("From", "To", "Sender")):
        return False
    if _SECTION.fullmatch(keys[0]):
        return True
    # The history of snaps has the same rows, but never with a place for words.
    has_words = "Content" in row or "Text" in row or row.get("Media Type") == history.TEXT
    return has_words and (has_own_name or "Media Type" in row or "IsSender" in row)


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    times = TimeReader(file, options)
    lists = list(_lists(file.json_object))
    steps_back = sum(
        direction.steps_back(
            entry.time.ms for entry in islice(_entries(keys, array, times), direction.SAMPLE_SIZE)
        )
        for keys, array in lists
    )
    entries = (entry for keys, array in lists for entry in _entries(keys, array, times))
    return history.readings(entries, owner_of(file), newest_first=steps_back >= 0)


def _lists(document: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each list with the keys that lead to it. Some exports have them one level down."""
    for key, value in document.items():
        if isinstance(value, dict):
            yield from (((key, inner), array) for inner, array in value.items() if is_array(array))
        elif is_array(value):
            yield (key,), value


def _entries(keys: tuple[str, ...], array: Any, times: TimeReader) -> Iterator[Entry]:
    section = _SECTION.fullmatch(keys[0])
    in_sent_list = section is not None and section["direction"] == "Sent"
    conversation = None if _SECTION.fullmatch(keys[-1]) else clean_name(keys[-1])
    for place, row in rows(array, _Row, "$" + "".join(f'["{key}"]' for key in keys)):
        sender = clean_name(row.sender or row.other_sender or "") or None
        recipient = clean_name(row.recipient or "") or None
        is_sent = in_sent_list or bool(row.is_sender) or bool(recipient and not sender)
        title = clean_name(row.title or "") or None
        peer = recipient if is_sent else sender
        yield Entry(
            place=place,
            conversation=conversation or (None if title else peer),
            group_title=title,
            sender=sender,
            is_sent=is_sent,
            type=row.type or history.TEXT,
            text=row.content or row.text or "",
            time=times.read(row.epoch or row.created or row.date, place),
            media_ids=tuple(filter(None, map(str.strip, (row.media_ids or "").split("|")))),
        )
