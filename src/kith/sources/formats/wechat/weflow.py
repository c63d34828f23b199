"""The JSON of WeFlow, and of EchoTrace, which is the same without the `weflow` key."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from kith.errors import InputError
from kith.sources import type_names, wechat_text
from kith.sources.files import InputFile
from kith.sources.formats.wechat import content
from kith.sources.json_rows import convert, rows
from kith.sources.reading import Chat, Member, Quote, Reading
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader
from kith.text.names import clean_name

_Id = str | int | None


class _Session(Struct, rename="camel"):
    wxid: str | None = None
    display_name: str | None = None
    remark: str | None = None
    nickname: str | None = None
    type: str | None = None


class _Export(Struct):
    session: _Session
    messages: Any


class _Row(Struct, rename="camel", gc=False):
    type: str
    create_time: Any = None
    formatted_time: str | None = None
    content: str | None = None
    is_send: bool | None = None
    sender_username: str | None = None
    sender_display_name: str | None = None
    platform_message_id: _Id = None
    reply_to_message_id: _Id = None
    quoted_sender: str | None = None
    quoted_content: str | None = None


def recognises(file: InputFile) -> bool:
    document = file.json_object
    session = document.get("session")
    return (
        "messages" in document
        and isinstance(session, dict)
        and ("weflow" in document or "wxid" in session)
    )


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    export = convert(file.json, _Export, "$")
    chat = _chat(export.session)
    times = TimeReader(file, options)
    for place, row in rows(export.messages, _Row, "$.messages"):
        reading = Reading(
            "",
            "",
            times.read(row.create_time or row.formatted_time, place),
            id=_id(row.platform_message_id),
            reply_to=_id(row.reply_to_message_id),
        )
        if wechat_text.is_room(row.sender_username):
            content.fill(reading, "notice", row.content or "")
        elif not _fill(reading, row):
            file.warn(f"messages of the unknown type '{row.type[:40]}' were kept as media")
        if reading.kind != "notice":
            _sign(reading, row, chat, place)
        yield chat, reading


def _chat(session: _Session) -> Chat:
    written = (session.display_name, session.remark, session.nickname)
    names = list(dict.fromkeys(clean_name(name) for name in written if name))
    is_group = session.type == "群聊" or wechat_text.is_room(session.wxid)
    chat = Chat(wechat_text.PLATFORM, session.wxid or None, names[0] if names else "", is_group)
    if not is_group:
        name = chat.title or chat.id or wechat_text.UNNAMED_CONTACT
        chat.members.append(Member(name, chat.id, other_names=tuple(names[1:])))
    return chat


def _fill(reading: Reading, row: _Row) -> bool:
    text = row.content or ""
    if type_names.kind_of(row.type) != "text" or not (row.quoted_content or reading.reply_to):
        return content.fill_by_type_name(reading, row.type, text)
    quote = Quote(row.quoted_content, row.quoted_sender or "") if row.quoted_content else None
    # The exact ending first, since the words themselves may hold "[引用 ".
    endings = (f"[引用 {quote.sender}：{quote.text}]", f"[引用 {quote.text}]") if quote else ()
    if ending := next(filter(text.endswith, endings), None):
        wechat_text.set_words(reading, text.removesuffix(ending), quote)
    else:
        words, written_quote = content.split_reply(text)
        wechat_text.set_words(reading, words, quote or written_quote)
    return True


def _sign(reading: Reading, row: _Row, chat: Chat, place: str) -> None:
    name, wxid = clean_name(row.sender_display_name or ""), row.sender_username or None
    reading.is_me = bool(row.is_send)
    if reading.is_me:
        if wxid and wxid == chat.id:  # The chat's own id stands in where mine was not found.
            name, wxid = "" if name == chat.title else name, None
        name = name or wechat_text.MY_NAME
    elif not chat.is_group and wxid in (None, chat.id):
        name, wxid = name or chat.members[0].name, chat.id
    elif not name and not wxid and reading.kind == "text":
        raise InputError("neither 'senderUsername' nor 'senderDisplayName' is given", place=place)
    reading.sender, reading.sender_id = name or wxid or "", wxid


def _id(written: _Id) -> str | None:
    return None if written in (None, "", 0, "0") else str(written)
