"""Claude's data export."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from msgspec import Struct

from kith.sources.files import InputFile
from kith.sources.formats.assistants import turns
from kith.sources.json_rows import convert, rows
from kith.sources.reading import Chat, Reading
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader

_PERSON = "human"


class _Block(Struct):
    type: str
    text: str | None = None


class _File(Struct):
    file_name: str | None = None


class _Message(Struct):
    sender: Literal["human", "assistant"]
    uuid: str | None = None
    created_at: Any = None
    text: str | None = None
    content: list[_Block] | None = None
    attachments: list[_File] | None = None
    files: list[_File] | None = None


class _Conversation(Struct):
    chat_messages: Any
    uuid: str | None = None
    name: str | None = None
    created_at: Any = None


def recognises(file: InputFile) -> bool:
    return "chat_messages" in turns.first_conversation(file)


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    times = TimeReader(file, options)
    for path, conversation in _conversations(file):
        chat = turns.new_chat("claude", conversation.uuid, conversation.name, _PERSON)
        # Only the opening turn can borrow the conversation's time.
        start = conversation.created_at
        messages = rows(conversation.chat_messages or [], _Message, f"{path}.chat_messages")
        for place, message in messages:
            files = [*(message.attachments or ()), *(message.files or ())]
            text = _words(message)
            if not (text.strip() or files):
                continue
            written, start = message.created_at or start, None
            time = times.read(written, f"{place}.created_at") if written else None
            names = tuple(dict.fromkeys(item.file_name for item in files if item.file_name))
            yield chat, turns.turn(message.sender, text, time, message.uuid, names)


def _conversations(file: InputFile) -> Iterable[tuple[str, _Conversation]]:
    if file.json_object:
        return [("$", convert(file.json, _Conversation, "$"))]
    return rows(file.json, _Conversation, "$")


def _words(message: _Message) -> str:
    """`text` repeats the blocks, with the thinking mixed in, so it is only the fallback."""
    blocks = [block.text for block in message.content or () if block.type == "text" and block.text]
    return "\n".join(blocks) or message.text or ""
