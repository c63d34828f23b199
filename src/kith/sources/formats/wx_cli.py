"""The JSON that `wx history --json` prints, and the shape that digest tools make of it."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from kith.errors import InputError
from kith.sources import type_names, wechat_text
from kith.sources.files import InputFile
from kith.sources.json_rows import convert, first_row, is_generic, rows
from kith.sources.reading import Chat, Member, Parts, Quote, Reading
from kith.sources.source import ReadOptions, Source
from kith.sources.times import TimeReader
from kith.types import Kind

_Id = str | int | None
_TYPE_CODES: dict[str, Kind] = {"1": "text", "10000": "notice", "10002": "notice"}
_NOTICE_PREFIXES = ("[系统]", "[系统消息]", "[撤回了一条消息]", "<sysmsg", "<revokemsg")
_MEDIA_PREFIX = re.compile(r"\[(?:图片|表情|视频|文件|语音|链接|链接/文件|位置|名片|通话|小程序)\]")
_REPLY_PREFIX = "[引用]"
_QUOTE_MARK = "\n  ↳ "
_ROW_KEYS = {"local_id", "from_wxid", "from_nickname", "sender_username"}
_YAML_KEY = re.compile(r"^[ \-]{0,4}(local_id|content|timestamp): ", re.MULTILINE)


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
    if is_generic(row):
        return False
    is_message = "content" in row or ("timestamp" in row and "text" not in row)
    return document.keys() >= {"chat", "username", "messages"} or (
        is_message and not row.keys().isdisjoint(_ROW_KEYS)
    )


def _explain(file: InputFile) -> InputError | None:
    if len(set(_YAML_KEY.findall(file.head))) < 3:
        return None
    return InputError("this is wx-cli's YAML; run `wx history` again with --json")


def _read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    path = "$.messages" if file.json_object else "$"
    history = convert(file.json, _History, "$") if file.json_object else _History(file.json)
    if str((history.meta or {}).get("status")).startswith("possibly_stale"):
        file.warn("wx-cli marked this history as possibly stale, so it may have gaps")
    is_group = _is_group(history, path)
    chat = Chat(wechat_text.PLATFORM, history.username or None, history.chat or "", is_group)
    if is_group is False:
        name = history.chat or history.username or wechat_text.UNNAMED_CONTACT
        chat.members.append(Member(name, history.username or None))
    times = TimeReader(file, options)
    listed: set[str] = set()
    for place, row in rows(history.messages, _Row, path):
        kind, text, parts = _content(row)
        quote_id = row.quote.get("id") if isinstance(row.quote, dict) else None
        written_time = row.timestamp or row.time
        reading = Reading(
            # `sender` may be my private remark for a member; the group knows their nickname.
            row.sender_group_nickname
            or row.sender
            or row.from_nickname
            or row.sender_contact_display
            or "",
            text,
            times.read(written_time, place) if written_time else None,
            kind,
            id=_first(row.local_id, row.msg_id, row.id),
            sender_id=_first(row.sender_username, row.from_wxid),
            reply_to=_first(row.quote_id, row.reply_to, row.quoted_msg_id, quote_id),
            parts=parts,
        )
        if wechat_text.is_room(reading.sender_id):
            reading.sender, reading.sender_id, reading.kind = "", None, "notice"
        elif is_group is not False:
            known = dict.fromkeys((row.sender, row.sender_contact_display))
            names = tuple(name for name in known if name and name != reading.sender)
            if reading.sender_id and reading.sender_id not in listed:
                listed.add(reading.sender_id)
                chat.members.append(Member(reading.sender, reading.sender_id, other_names=names))
        elif row.sender and row.sender != history.chat and not reading.sender_id:
            reading.is_me = True
        elif kind != "notice" and not reading.sender_id and not row.from_nickname:
            reading.sender, reading.sender_id = chat.members[0].name, chat.members[0].id
        yield chat, reading


def _is_group(history: _History, path: str) -> bool | None:
    """None where the file leaves it open. Then nobody is taken for the owner."""
    if history.is_group is not None or history.chat_type or history.username:
        declared = history.is_group or history.chat_type == "group"
        return declared or wechat_text.is_room(history.username)
    # A bare array says nothing of its chat. In a private one only the owner has a name, but
    # one name alone may as well be the only member of a group who spoke.
    named: set[str] = set()
    someone_unnamed = False
    for _, row in rows(history.messages, _Row, path):
        if row.chat_type:
            return row.chat_type == "group"
        if row.from_wxid or row.from_nickname:
            return None  # Digest tools name both sides of a private chat.
        if row.sender:
            named.add(row.sender)
        elif _content(row)[0] != "notice":
            someone_unnamed = True
        if row.sender_username or len(named) > 1:
            return True
    return False if someone_unnamed else None


def _content(row: _Row) -> tuple[Kind, str, Parts | None]:
    content = row.content or ""
    type_name = str(row.type or "")
    declared = _TYPE_CODES.get(type_name) or type_names.kind_of(type_name)
    typed = declared == "text" and not type_names.is_reply(type_name)
    if declared == "notice" or (not typed and content.startswith(_NOTICE_PREFIXES)):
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
    if (declared == "text" or not type_name) and content and not _MEDIA_PREFIX.match(content):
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
        explain=_explain,
    )
]
