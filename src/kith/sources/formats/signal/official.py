"""The main.jsonl of Signal's own "Export chat history"."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from kith.errors import InputError
from kith.sources.files import InputFile
from kith.sources.formats.signal.directory import RELEASE_NOTES_ID, Directory, Id, Record
from kith.sources.reading import Chat, Member, Parts, Quote, Reading
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader

_MENTION = "\ufffc"


class _Range(Struct, rename="camel"):
    start: int = 0
    mention_aci: str | None = None


class _Text(Struct, rename="camel"):
    body: str | None = None
    body_ranges: list[_Range] | None = None


class _Pointer(Struct, rename="camel"):
    file_name: str | None = None


class _Attachment(Struct):
    pointer: _Pointer | None = None


class _Quote(Struct, rename="camel"):
    target_sent_timestamp: Id | None = None
    author_id: Id | None = None
    text: _Text | str | None = None


class _Message(Struct, rename="camel"):
    text: _Text | None = None
    quote: _Quote | None = None
    attachments: list[_Attachment] | None = None
    long_text: Any = None


class _StoryReply(Struct, rename="camel"):
    text_reply: _Message | None = None


class _Revision(Struct, rename="camel"):
    date_sent: Id | None = None


class _Item(Struct, rename="camel"):
    chat_id: Id
    author_id: Id
    date_sent: Id
    outgoing: Any = None
    standard_message: _Message | None = None
    direct_story_reply_message: _StoryReply | None = None
    update_message: Any = None
    remote_deleted_message: Any = None
    revisions: list[_Revision] | None = None


class _ItemRecord(Struct, rename="camel"):
    chat_item: _Item | None = None


def recognises(file: InputFile) -> bool:
    return "backupTimeMs" in file.first_record


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    directory = Directory(record for _, record in file.records(Record))
    times = TimeReader(file, options)
    # A reply names the version that it saw, which a later edit has replaced.
    edited_into: dict[str, str] = {}
    listed: set[tuple[Chat, Member]] = set()
    for number, record in file.records(_ItemRecord):
        if (item := record.chat_item) is None:
            continue
        place = f"line {number}"
        chat = directory.chat(item.chat_id, place)
        author = directory.me if item.outgoing is not None else directory.person(item.author_id)
        time = times.read(item.date_sent, place)
        if item.update_message is not None:
            yield chat, Reading("", "", time, "notice")
            continue
        if author is None:
            cause = f"author {item.author_id} is not described in the file; export it again"
            raise InputError(cause, place=place)
        if (chat, author) not in listed:
            listed.add((chat, author))
            if author not in chat.members:
                chat.members.append(author)
        message_id = _message_id(item.date_sent, author)
        reading = Reading(author.name, "", time, "media", message_id, author.id, author.is_me)
        story_reply = item.direct_story_reply_message or _StoryReply()
        if item.remote_deleted_message is not None:
            reading.kind = "notice"
        elif message := item.standard_message or story_reply.text_reply:
            _fill(reading, message, directory)
            reading.reply_to = edited_into.get(reading.reply_to or "", reading.reply_to)
            if message.long_text:
                file.warn("Signal keeps only the start of very long messages in this file")
        for revision in item.revisions or ():
            edited_into[_message_id(revision.date_sent, author)] = message_id
            reading.edited = time.ms
        yield chat, reading


def _message_id(date_sent: Id | None, author: Member) -> str:
    """Signal itself knows a message by its author and the millisecond it was sent."""
    return f"{date_sent}:{author.id or ''}"


def _fill(reading: Reading, message: _Message, directory: Directory) -> None:
    reading.text, mentions = _words(message.text, directory)
    if reading.sender_id == RELEASE_NOTES_ID:
        reading.kind = "bot"
    elif reading.text.strip():
        reading.kind = "text"
    quote = None
    if message.quote:
        quoted_author = directory.person(message.quote.author_id)
        if quoted_author and message.quote.target_sent_timestamp:
            reading.reply_to = _message_id(message.quote.target_sent_timestamp, quoted_author)
        if quoted := _words(message.quote.text, directory)[0]:
            quote = Quote(quoted, quoted_author.name if quoted_author else "")
    pointers = (attachment.pointer for attachment in message.attachments or ())
    files = tuple(pointer.file_name for pointer in pointers if pointer and pointer.file_name)
    if quote or mentions or files:
        reading.parts = Parts(quote=quote, mentions=mentions, attachments=files)


def _words(text: _Text | str | None, directory: Directory) -> tuple[str, tuple[str, ...]]:
    """The body with a name for each stand-in character, and the ids of those mentioned."""
    if not isinstance(text, _Text):
        return text or "", ()
    ranges = sorted(text.body_ranges or (), key=lambda item: item.start)
    # The one account that the export gives no aci for is the owner's.
    people = [
        directory.person_with_aci(item.mention_aci) or directory.me
        for item in ranges
        if item.mention_aci
    ]
    first, *pieces = (text.body or "").split(_MENTION, len(people))
    body = first + "".join(
        f"@{who.name}{piece}" for who, piece in zip(people, pieces, strict=False)
    )
    return body, tuple(dict.fromkeys(who.id for who in people if who.id))
