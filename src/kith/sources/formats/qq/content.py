"""The `content` of a QQChatExporter row: the typed words, apart from all that is around them."""

import re
from typing import Any

from msgspec import Struct

from kith.sources.formats.qq import wording
from kith.sources.json_rows import convert
from kith.sources.reading import Parts, Quote, Reading
from kith.types import Kind

Id = str | int | None

_REPLY_LABEL = re.compile(r"\[回复(?:消息|[ :：](?:[^\[\]]|\[[^\[\]]{0,255}\]){0,500}+)?\]\s?")
_NO_QUOTE = ("", "引用消息", "原消息")


class _Reply(Struct, rename="camel"):
    referenced_message_id: Id = None
    message_id: Id = None
    sender_name: str | None = None
    content: str | None = None


class _Words(Struct):
    text: str


class _Named(Struct):
    """A mention, an emoji or a file."""

    uid: Id = None
    uin: Id = None
    name: str | None = None
    filename: str | None = None
    fileName: str | None = None


class _Element(Struct):
    type: str
    data: Any = None


class Content(Struct, rename="camel"):
    text: str | None = None
    elements: list[_Element] | None = None
    resources: list[_Named] | None = None
    mentions: list[_Named] | None = None
    # Older rows have these in place of elements.
    reply: _Reply | None = None
    emojis: list[_Named] | None = None
    multi_forward: Any = None


def fill(reading: Reading, content: Content, place: str) -> None:
    """Sets the kind, text, reply and parts. Mentions are left as the ids that the row has."""
    reply, mentions = content.reply, list(content.mentions or ())
    files = list(content.resources or ())
    typed: list[str] = []
    for index, element in enumerate(content.elements or ()):
        path = f"{place}.elements[{index}].data"
        if element.type == "text":
            typed.append(convert(element.data, _Words, path).text)
        elif element.type == "at":
            mentions.append(convert(element.data, _Named, path))
            typed.append(f"@{mentions[-1].name or mentions[-1].uin or ''}")
        elif element.type == "reply":
            reply = convert(element.data or {}, _Reply, path)
        elif element.type in ("image", "file", "video", "audio"):
            files.append(convert(element.data or {}, _Named, path))
    if content.elements:
        reading.kind, reading.text = _from_elements(content, "".join(typed))
    else:
        reading.kind, reading.text = _from_text(content)
    quote = None
    if reply:
        # Current rows say null when the target is unknown; their `messageId` is no row's id.
        target = reply.referenced_message_id or (None if content.elements else reply.message_id)
        reading.reply_to = str(target) if target and target != "0" else None
        if reply.content and reply.content not in _NO_QUOTE:
            quote = Quote(reply.content, reply.sender_name or "")
    mentioned = _distinct([who.uid or who.uin or who.name for who in mentions])
    attached = _distinct([file.filename or file.fileName for file in files])
    if quote or mentioned or attached:
        reading.parts = Parts(quote=quote, mentions=mentioned, attachments=attached)


def _from_elements(content: Content, typed: str) -> tuple[Kind, str]:
    types = {element.type for element in content.elements or ()}
    if typed.strip():
        return "text", typed
    kind: Kind = "notice" if "system" in types else "forward" if "forward" in types else "media"
    return kind, content.text or ""


def _from_text(content: Content) -> tuple[Kind, str]:
    text = content.text or ""
    if content.multi_forward:
        return "forward", text
    reply = content.reply
    if reply and text.startswith(label := f"[回复 {reply.sender_name}: {reply.content}]"):
        text = text.removeprefix(label).lstrip("\n ")
    elif (found := _REPLY_LABEL.match(text)) and (reply or text.startswith("[回复消息]")):
        text = text[found.end() :]
    words = text
    for emoji in content.emojis or ():
        words = words.replace(f"[{emoji.name}]", "")
    if not words.strip():
        return "media", text
    return wording.without_placeholders(words, detailed=True)


def _distinct(values: list[Id]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(str(value) for value in values if value))
