"""The ChatLab interchange format, versions 0.0.1 and 0.0.2, as JSON or JSON Lines."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from kith.errors import InputError
from kith.sources import portable
from kith.sources.files import InputFile
from kith.sources.json_rows import convert, rows
from kith.sources.reading import Chat, Member, Reading
from kith.sources.source import ReadOptions, Source
from kith.sources.times import TimeReader
from kith.types import Kind

_Id = str | int | None
_KINDS: dict[int, Kind] = {
    0: "text",
    25: "text",
    26: "forward",
    22: "notice",
    80: "notice",
    81: "notice",
}
_PLATFORMS = {"weixin": "wechat", "unknown": "json", "": "json"}


class _Meta(Struct, rename="camel"):
    name: str | None = None
    platform: str | None = None
    type: str | None = None
    group_id: _Id = None
    owner_id: _Id = None


class _Member(Struct, rename="camel"):
    platform_id: str | int
    account_name: str | None = None
    group_nickname: str | None = None
    aliases: list[str] | None = None


class _Message(Struct, rename="camel"):
    sender: _Id
    timestamp: Any
    type: int
    content: str | None = None
    account_name: str | None = None
    group_nickname: str | None = None
    platform_message_id: _Id = None
    reply_to_message_id: _Id = None
    kith: portable.MessageExtras | None = None


def _recognises(file: InputFile) -> bool:
    return "chatlab" in file.first_record or "chatlab" in file.json_object


def _read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    in_lines = file.first_record.get("_type") == "header" or not file.json_object
    header = file.first_record if in_lines else file.json_object
    meta = convert(header.get("meta"), _Meta, "$.meta")
    owner = str(meta.owner_id) if meta.owner_id else None
    platform = (meta.platform or "").casefold()
    chat = Chat(
        _PLATFORMS.get(platform, platform),
        str(meta.group_id) if meta.group_id else None,
        meta.name or "",
        {"group": True, "private": False}.get(meta.type or ""),
    )
    names: dict[str, str] = {}
    times = TimeReader(file, options)
    for place, row in _line_rows(file) if in_lines else _document_rows(header):
        if isinstance(row, _Member):
            member_id = str(row.platform_id)
            name = names[member_id] = row.group_nickname or row.account_name or member_id
            others = tuple(filter(None, (row.account_name, *(row.aliases or ()))))
            chat.members.append(Member(name, member_id, member_id == owner, others))
            continue
        sender_id = None if row.sender in (None, "") else str(row.sender)
        kind = _KINDS.get(row.type, "media")
        reading = Reading(
            row.group_nickname or row.account_name or names.get(sender_id or "", sender_id or ""),
            row.content or "",
            times.read(row.timestamp, place),
            "media" if kind == "text" and not row.content else kind,
            id=str(row.platform_message_id) if row.platform_message_id else None,
            sender_id=sender_id,
            is_me=owner is not None and sender_id == owner,
            reply_to=str(row.reply_to_message_id) if row.reply_to_message_id else None,
        )
        if row.kith:
            row.kith.restore(chat, reading)
        yield chat, reading


def _document_rows(document: dict[str, Any]) -> Iterator[tuple[str, _Member | _Message]]:
    yield from rows(document.get("members") or [], _Member, "$.members")
    yield from rows(document.get("messages"), _Message, "$.messages")


def _line_rows(file: InputFile) -> Iterator[tuple[str, _Member | _Message]]:
    headers = 0
    for number, record in file.records(dict[str, Any]):
        place = f"line {number}"
        match record.get("_type"):
            case "message":
                yield place, convert(record, _Message, place)
            case "member":
                yield place, convert(record, _Member, place)
            case "header" if not headers:
                headers += 1
            case "header":
                raise InputError("a second header; keep each chat in its own file", place=place)
            case _:
                raise InputError("'_type' must be header, member or message", place=place)


SOURCES = [
    Source(
        name="chatlab",
        description="ChatLab interchange format, JSON or JSON Lines",
        recognises=_recognises,
        read=_read,
    )
]
