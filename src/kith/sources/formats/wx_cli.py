"""The JSON that `wx history --json` prints, and the shape that digest tools make of it."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from kith.sources import wechat_text
from kith.sources.files import InputFile
from kith.sources.json_rows import convert, first_row, rows
from kith.sources.reading import Chat, Member, Parts, Quote, Reading
from kith.sources.source import ReadOptions, Source
from kith.sources.times import TimeReader
from kith.types import Kind

_Id = str | int | None
_NOTICE_TYPES = ("系统", "撤回")
_NOTICE_PREFIXES = ("[系统]", "[系统消息]", "[撤回了一条消息]", "<sysmsg", "<revokemsg")
_MEDIA_PREFIX = re.compile(r"\[(?:图片|表情|视频|文件|语音|链接|链接/文件|位置|名片|通话|小程序)\]")
_REPLY_PREFIX = "[引用]"
_QUOTE_MARK = "\n  ↳ "
_UNNAMED_CONTACT = "对方"


class _Row(Struct):
    content: str | None = None
    type: str | int | None = None
    timestamp: Any = None
    time: str | None = None
    sender: str | None = None
    from_nickname: str | None = None
    sender_username: str | None = None
    from_wxid: str | None = None
    sender_group_nickname: str | None = None
    sender_contact_display: str | None = None
    local_id: _Id = None
    msg_id: _Id = None
    id: _Id = None
    quote_id: _Id = None
    reply_to: _Id = None
    quoted_msg_id: _Id = None
    quote: Any = None
    url: str | None = None
    chat_type: str | None = None


class _History(Struct):
    messages: Any
    chat: str | None = None
    username: str | None = None
    is_group: bool | None = None
    chat_type: str | None = None
    meta: dict[str, Any] | None = None


def _recognises(file: InputFile) -> bool:
    document = file.json_object
    row = first_row(document.get("messages", file.json))
    return document.keys() >= {"chat", "username", "messages"} or (
        "content" in row
        and not row.keys().isdisjoint({"local_id", "from_wxid", "from_nickname", "sender_username"})
    )


def _read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    path = "$.messages" if file.json_object else "$"
    history = convert(file.json, _History, "$") if file.json_object else _History(file.json)
    if str((history.meta or {}).get("status")).startswith("possibly_stale"):
        file.warn("wx-cli marked this history as possibly stale, so it may have gaps")
    is_group = _is_group(history, path)
    chat = Chat(wechat_text.PLATFORM, history.username or None, history.chat or "", is_group)
    if not is_group:
        chat.members.append(Member(history.chat or _UNNAMED_CONTACT, history.username or None))
    times = TimeReader(file, options)
    listed: set[str] = set()
    for place, row in rows(history.messages, _Row, path):
        kind, text, parts = _content(row)
        quote_id = row.quote.get("id") if isinstance(row.quote, dict) else None
        reading = Reading(
            row.sender or row.from_nickname or "",
            text,
            times.read(row.timestamp or row.time, place),
            kind,
            id=_first(row.local_id, row.msg_id, row.id),
            sender_id=_first(row.sender_username, row.from_wxid),
            reply_to=_first(row.quote_id, row.reply_to, row.quoted_msg_id, quote_id),
            parts=parts,
        )
        if wechat_text.is_room(reading.sender_id):
            reading.sender, reading.sender_id, reading.kind = "", None, "notice"
        elif is_group:
            # `sender` may be my private remark for a member; the group knows their nickname.
            names = tuple(filter(None, (row.sender_group_nickname, row.sender_contact_display)))
            if reading.sender_id and reading.sender_id not in listed:
                listed.add(reading.sender_id)
                chat.members.append(Member(reading.sender, reading.sender_id, other_names=names))
        elif reading.sender and reading.sender != history.chat and not reading.sender_id:
            reading.is_me = True
        elif kind != "notice" and not reading.sender_id:
            reading.sender, reading.sender_id = chat.members[0].name, chat.members[0].id
        yield chat, reading


def _is_group(history: _History, path: str) -> bool:
    if history.is_group is not None or history.chat_type or history.username:
        declared = history.is_group or history.chat_type == "group"
        return declared or wechat_text.is_room(history.username)
    # A bare array says nothing of its chat. In a private one only the owner has a name.
    named: set[str] = set()
    for _, row in rows(history.messages, _Row, path):
        if row.chat_type:
            return row.chat_type == "group"
        named.add(row.sender or row.from_nickname or "")
        if row.sender_username or len(named - {""}) > 1:
            return True
    return False


def _content(row: _Row) -> tuple[Kind, str, Parts | None]:
    content = row.content or ""
    typed = row.type in ("文本", 1)
    if row.type in _NOTICE_TYPES or (not typed and content.startswith(_NOTICE_PREFIXES)):
        return "notice", content, None
    if typed:
        return "text" if content else "media", content, None
    if content.startswith(_REPLY_PREFIX):
        words, _, quoted = content.removeprefix(_REPLY_PREFIX).partition(_QUOTE_MARK)
        sender, named, text = quoted.partition(": ")
        quote = Quote(text, sender) if named else Quote(quoted)
        words = words.removeprefix(" ")
        return "text" if words else "media", words, Parts(quote=quote) if quoted else None
    if content.startswith("[合并聊天记录]"):
        return "forward", content, None
    if row.type is None and content and not _MEDIA_PREFIX.match(content):
        return "text", content, None
    return "media", content, Parts(attachments=(row.url,)) if row.url else None


def _first(*ids: _Id) -> str | None:
    return next((str(value) for value in ids if value), None)


SOURCES = [
    Source(
        name="wechat",
        description="JSON saved from wx-cli (wx history --json)",
        recognises=_recognises,
        read=_read,
    )
]
