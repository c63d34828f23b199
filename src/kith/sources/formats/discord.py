"""One Discord channel, thread or direct chat, as DiscordChatExporter writes it in JSON."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from kith.sources.files import InputFile
from kith.sources.json_rows import convert, rows
from kith.sources.reading import Chat, Member, Parts, Quote, Reading
from kith.sources.source import ReadOptions, Source
from kith.sources.times import TimeReader
from kith.text.names import clean_name

_Id = str | int
# Versions of the exporter that had no name for a type wrote Discord's number for it.
_TYPED = ("Default", "Reply", "0", "19")
_COMMAND_ANSWERS = ("ChatInputCommand", "ContextMenuCommand", "20", "23")
_DIRECT_CHAT = "DirectTextChat"


class _User(Struct, rename="camel", gc=False):
    id: _Id
    name: str = ""
    nickname: str | None = None
    is_bot: bool = False


class _Attachment(Struct, rename="camel", gc=False):
    file_name: str = ""


class _Reference(Struct, rename="camel", gc=False):
    type: str | int | None = None
    message_id: _Id | None = None
    channel_id: _Id | None = None


class _Forwarded(Struct, gc=False):
    content: str | None = None
    attachments: list[_Attachment] | None = None


class _Message(Struct, rename="camel", gc=False):
    id: _Id
    type: str | int
    timestamp: str
    author: _User
    content: str | None
    timestamp_edited: str | None = None
    attachments: list[_Attachment] | None = None
    mentions: list[_User] | None = None
    reference: _Reference | None = None
    forwarded_message: _Forwarded | None = None


class _Place(Struct):
    id: _Id | None = None
    name: str | None = None
    type: str | int | None = None


class _Export(Struct, rename="camel"):
    guild: _Place
    channel: _Place
    messages: Any
    message_count: int | None = None


def _recognises(file: InputFile) -> bool:
    document = file.json_object
    return "messages" in document and all(
        isinstance(document.get(key), dict) for key in ("guild", "channel")
    )


def _read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    export = convert(file.json, _Export, "$")
    chat = _chat(export)
    times = TimeReader(file, options)
    members: dict[_Id, Member] = {}
    count = 0
    for place, row in rows(export.messages, _Message, "$.messages"):
        count += 1
        reading = _reading(row, chat, times, place)
        if row.author.id not in members:
            handles = (row.author.name,) if row.author.name not in ("", reading.sender) else ()
            members[row.author.id] = Member(reading.sender, reading.sender_id, other_names=handles)
        yield chat, reading
    chat.members = list(members.values())
    names = {name for member in chat.members for name in (member.name, *member.other_names)}
    if chat.is_group is False and len(members) < 2 and chat.title and chat.title not in names:
        chat.members.append(Member(chat.title))  # A direct chat is named after the other person.
    if export.message_count not in (None, count):
        file.warn(f"'messageCount' says {export.message_count}, but there are {count} messages")


def _chat(export: _Export) -> Chat:
    channel = export.channel
    title = clean_name(channel.name or "")
    if export.guild.name and not str(channel.type).startswith("Direct"):
        title = f"{clean_name(export.guild.name)} #{title}"
    is_group = None if channel.type is None else channel.type != _DIRECT_CHAT
    return Chat("discord", str(channel.id) if channel.id else None, title, is_group)


def _reading(row: _Message, chat: Chat, times: TimeReader, place: str) -> Reading:
    author = row.author
    reading = Reading(
        clean_name(author.nickname or "") or clean_name(author.name) or str(author.id),
        row.content or "",
        times.read(row.timestamp, f"{place}.timestamp"),
        id=str(row.id),
        sender_id=str(author.id),
    )
    if row.timestamp_edited:
        reading.edited = times.read(row.timestamp_edited, f"{place}.timestampEdited").ms
    if str(row.type) not in _TYPED:
        reading.kind = "bot" if str(row.type) in _COMMAND_ANSWERS else "notice"
        return reading

    reference = row.reference or _Reference()
    forwarded = row.forwarded_message or (_Forwarded() if reference.type == "Forward" else None)
    in_this_chat = reference.channel_id is None or str(reference.channel_id) == chat.id
    if reference.message_id and in_this_chat and not forwarded:
        reading.reply_to = str(reference.message_id)
    quote = None
    if not reading.text.strip():
        reading.kind = "forward" if forwarded else "media"
        reading.text = (forwarded.content or "") if forwarded else ""
    elif forwarded and forwarded.content:
        quote = Quote(forwarded.content)
    if author.is_bot:
        reading.kind = "bot"
    files = [*(row.attachments or ()), *((forwarded.attachments or ()) if forwarded else ())]
    if quote or files or row.mentions:
        reading.parts = Parts(
            quote=quote,
            mentions=tuple(str(user.id) for user in row.mentions or ()),
            attachments=tuple(item.file_name for item in files if item.file_name),
        )
    return reading


SOURCES = [
    Source(
        name="discord",
        description="A Discord channel or direct chat, as JSON from DiscordChatExporter",
        recognises=_recognises,
        read=_read,
    )
]
