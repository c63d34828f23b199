"""Generic JSON and JSON Lines: `sender`, `text` and `timestamp`, for any tool to write."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from kith.sources import portable
from kith.sources.files import InputFile
from kith.sources.json_rows import convert, first_row, is_array, rows
from kith.sources.reading import Chat, Member, Reading
from kith.sources.source import ReadOptions, Source
from kith.sources.times import TimeReader

_Id = str | int | None
_NO_CONVERSATION_ID = "default"


class _Message(Struct, gc=False):
    sender: str
    text: str
    timestamp: Any
    id: _Id = None
    sender_id: _Id = None
    reply_to: _Id = None
    conversation_id: _Id = None
    kith: portable.MessageExtras | None = None


class _Conversation(Struct):
    messages: Any
    id: _Id = None
    platform: str | None = None
    title: str | None = None
    participants: list[str] | None = None
    context: str | None = None


def _recognises(file: InputFile) -> bool:
    document = file.json_object
    conversation = first_row(document.get("conversations")) or first_row(file.json) or document
    candidates = (file.first_record, conversation, first_row(conversation.get("messages")))
    return any(map(_looks_like_message, candidates)) or (
        is_array(document.get("conversations")) and "messages" in conversation
    )


def _looks_like_message(row: dict[str, Any]) -> bool:
    # Two keys of the three, so that a missing one is reported by its name.
    keys = row.keys() & {"sender", "text", "timestamp"}
    return len(keys) >= 2 and not isinstance(row.get("sender"), dict)


def _read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    times = TimeReader(
        file, options, lambda: (row.timestamp for _, _, row in _rows(file)), chronological=False
    )
    for chat, place, row in _rows(file):
        time = None if row.timestamp is None else times.read(row.timestamp, place)
        reading = Reading(
            row.sender,
            row.text,
            time,
            "text" if row.text else "media",
            str(row.id) if row.id else None,
            str(row.sender_id) if row.sender_id else None,
            False,
            str(row.reply_to) if row.reply_to else None,
        )
        if row.kith:
            row.kith.restore(chat, reading)
        yield chat, reading


def _rows(file: InputFile) -> Iterator[tuple[Chat, str, _Message]]:
    document = file.json_object
    if "conversations" in document:
        return _in_conversations(rows(document["conversations"], _Conversation, "$.conversations"))
    if "messages" in document:
        return _in_conversations([("$", convert(document, _Conversation, "$"))])
    if "messages" in first_row(file.json):
        return _in_conversations(rows(file.json, _Conversation, "$"))
    if is_array(file.json):
        return _by_conversation_id(rows(file.json, _Message, "$"))
    return _by_conversation_id((f"line {number}", row) for number, row in file.records(_Message))


def _in_conversations(
    conversations: Iterable[tuple[str, _Conversation]],
) -> Iterator[tuple[Chat, str, _Message]]:
    for path, conversation in conversations:
        chat = _chat(conversation.id)
        chat.platform = conversation.platform or chat.platform
        chat.title = conversation.title or ""
        chat.context = conversation.context or ""
        chat.members = [Member(name) for name in conversation.participants or ()]
        for place, row in rows(conversation.messages, _Message, f"{path}.messages"):
            yield chat, place, row


def _by_conversation_id(
    messages: Iterable[tuple[str, _Message]],
) -> Iterator[tuple[Chat, str, _Message]]:
    chats: dict[_Id, Chat] = {}
    for place, row in messages:
        key = _conversation_id(row.conversation_id)
        if key not in chats:
            chats[key] = _chat(key)
        yield chats[key], place, row


def _conversation_id(written: _Id) -> str | None:
    return None if written in (None, "", _NO_CONVERSATION_ID) else str(written)


def _chat(written_id: _Id) -> Chat:
    return Chat("json", _conversation_id(written_id), address_book_names=True)


SOURCES = [
    Source(
        name="json",
        description="Generic JSON or JSON Lines with sender, text and timestamp",
        recognises=_recognises,
        read=_read,
        priority=-10,
    )
]
