"""Decrypted messages of WeCom's conversation archive, as JSON Lines, an array or one object."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from msgspec import Struct, field

from kith.errors import InputError
from kith.sources import wechat_text
from kith.sources.files import InputFile
from kith.sources.json_rows import convert, first_row, is_array, misfit, rows
from kith.sources.reading import Chat, Member, Parts, Quote, Reading
from kith.sources.source import ReadOptions, Source
from kith.sources.times import TimeReader
from kith.types import Kind

_PLATFORM = "wecom"
_KINDS: dict[str, Kind] = {
    "revoke": "notice",
    "agree": "notice",
    "disagree": "notice",
    "chatrecord": "forward",
}
# Robots' ids start with "wb", and so does the login of a colleague called W. B. Zhang.
_ROBOT = re.compile(r"wb(?:.*bot|(?![a-z._]{0,12}$))")
_LISTED_ID = re.compile(r"""[^\s,;|\[\]"']+""")
_REPLY_OPENING = re.compile(r"(?:这是一条引用/回复消息|This is a quote/reply)[:：]\s*")
_REPLY_RULE = re.compile(r"\n-{6}(?:\n|\Z)")


class _Row(Struct, gc=False):
    msgid: str | int
    sender: str | int = field(name="from")
    msgtime: Any
    msgtype: str = ""
    action: str = "send"
    tolist: list[str | int] | str | None = None
    roomid: str | None = None


class _Text(Struct):
    content: str


class _Item(Struct):
    type: str
    content: Any = None


class _Mixed(Struct):
    item: list[_Item]


class _Attachment(Struct):
    filename: str | None = None
    title: str | None = None
    pre_msgid: str | int | None = None


def _is_message(record: dict[str, Any]) -> bool:
    return "msgid" in record and (
        record.get("action") in ("send", "recall", "switch") or record.keys() >= {"from", "msgtime"}
    )


def _recognises(file: InputFile) -> bool:
    return _is_message(file.first_record or file.json_object or first_row(file.json))


def _records(file: InputFile) -> Iterable[tuple[str, dict[str, Any]]]:
    if file.first_record:
        return ((f"line {number}", record) for number, record in file.records(dict[str, Any]))
    return rows(file.json, dict[str, Any], "$") if is_array(file.json) else [("$", file.json)]


def _read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    times = TimeReader(file, options)
    chats = _Chats()
    # Pulls from the archive overlap. Hashes, because millions of ids would fill the memory.
    seen: set[int] = set()
    for place, record in _records(file):
        if record.get("action") == "switch":
            continue  # Someone changed to another company's account, in no chat.
        row = convert(record, _Row, place)
        message_id, sender = str(row.msgid), str(row.sender)
        if message_id and hash(message_id) in seen:
            continue
        seen.add(hash(message_id))
        if not sender:
            raise InputError("'from' is empty", place=place)
        time = times.read(row.msgtime, place)
        reading = Reading(sender, "", time, id=message_id or None, sender_id=sender)
        _fill(reading, row, record, place)
        if reading.kind == "text" and _ROBOT.match(sender):
            reading.kind = "bot"
            file.warn(f"'{sender}' has the id of a robot, so its messages count as nobody's words")
        yield chats.of(row, place), reading


class _Chats:
    def __init__(self) -> None:
        self._chats: dict[str, tuple[Chat, set[str]]] = {}

    def of(self, row: _Row, place: str) -> Chat:
        listed = _LISTED_ID.findall(row.tolist) if isinstance(row.tolist, str) else row.tolist
        if not listed and not row.roomid:
            raise InputError("neither 'roomid' nor 'tolist' says which chat this is", place=place)
        people = {str(row.sender), *map(str, listed or ())}
        chat_id = row.roomid or "|".join(sorted(people))
        if chat_id not in self._chats:
            is_group = bool(row.roomid) or len(people) > 2
            self._chats[chat_id] = Chat(_PLATFORM, chat_id, is_group=is_group), set()
        chat, members = self._chats[chat_id]
        for person in sorted(people - members):
            members.add(person)
            if not _ROBOT.match(person):
                chat.members.append(Member(person, person))
        return chat


def _fill(reading: Reading, row: _Row, record: dict[str, Any], place: str) -> None:
    message_type = "revoke" if row.action == "recall" else row.msgtype
    if not message_type:
        raise InputError("'msgtype' is missing", place=place)
    payload = record.get(message_type)
    place += f".{message_type}" if place.startswith("$") else f", $.{message_type}"
    if message_type in ("text", "markdown"):
        text = convert(record.get("info") if payload is None else payload, _Text, place).content
        wechat_text.set_words(reading, *_split_reply(text))
    elif message_type == "mixed":
        _fill_mixed(reading, convert(_unwrapped(payload, place), _Mixed, place), place)
    else:
        about = convert(payload if isinstance(payload, dict) else {}, _Attachment, place)
        reading.kind = _KINDS.get(message_type, "media")
        reading.text = about.title or f"[{message_type}]"
        reading.reply_to = str(about.pre_msgid) if about.pre_msgid else None
        reading.parts = Parts(attachments=(about.filename,)) if about.filename else None


def _fill_mixed(reading: Reading, mixed: _Mixed, place: str) -> None:
    texts, files = [], []
    for index, item in enumerate(mixed.item):
        at = f"{place}.item[{index}].content"
        if item.type == "text":
            texts.append(convert(_unwrapped(item.content, at), _Text, at).content.rstrip("\n"))
        elif item.type == "file":
            files.append(convert(_unwrapped(item.content, at), _Attachment, at).filename or "")
    wechat_text.set_words(reading, *_split_reply("\n".join(filter(None, texts))))
    if names := tuple(filter(None, files)):
        reading.parts = msgspec.structs.replace(reading.parts or Parts(), attachments=names)


def _unwrapped(value: Any, place: str) -> Any:
    """The value of JSON that was written into a string."""
    try:
        return msgspec.json.decode(value) if isinstance(value, str) else value
    except msgspec.DecodeError as error:
        raise misfit(error, place) from None
    except RecursionError:
        raise InputError("nested too deeply", place=place) from None


def _split_reply(text: str) -> tuple[str, Quote | None]:
    opening = _REPLY_OPENING.match(text)
    rules = list(_REPLY_RULE.finditer(text)) if opening else []
    if not opening or not rules:
        return text, None
    # Either half may hold such a line too. The right one follows the closing quotation mark.
    closing = [rule for rule in rules if text[rule.start() - 1] in '”"']
    rule = closing[-1] if closing else rules[0]
    quoted = text[opening.end() : rule.start()]
    if closing and quoted.startswith(("“", '"')):
        quoted = quoted[1:-1]
    return text[rule.end() :], wechat_text.named_quote(quoted)


SOURCES = [
    Source(
        name="wecom",
        description="Decrypted messages of WeCom's conversation archive (会话存档), JSON or JSONL",
        recognises=_recognises,
        read=_read,
    )
]
