"""Telegram Desktop's `result.json`: one chat, or a whole account."""

import posixpath
from collections.abc import Iterator
from typing import Any

from msgspec import UNSET, Struct, UnsetType, field

from kith.sources.files import InputFile
from kith.sources.json_rows import convert, first_row, is_generic, rows
from kith.sources.reading import Chat, Member, Parts, Reading
from kith.sources.source import ReadOptions, Source
from kith.sources.times import TimeReader
from kith.text.names import clean_name

_Id = str | int | None
_DELETED_ACCOUNT = "Deleted Account"
_CHAT_LISTS = ("chats", "left_chats")
# Users, small groups and channels are numbered apart, so an id needs its kind before it.
_ID_PREFIXES = {
    "personal_chat": "user",
    "bot_chat": "user",
    "saved_messages": "user",
    "replies": "user",
    "verification_codes": "user",
    "private_group": "chat",
    "private_supergroup": "channel",
    "public_supergroup": "channel",
    "private_channel": "channel",
    "public_channel": "channel",
}
_WITH_ONE_OTHER = ("personal_chat", "bot_chat")


class _Entity(Struct, gc=False):
    text: str
    type: str = ""
    user_id: _Id = None


class _Poll(Struct, gc=False):
    question: Any = None


class _Message(Struct, gc=False):
    id: str | int
    type: str = "message"
    date: str | None = None
    date_unixtime: int | None = None
    edited: str | None = None
    edited_unixtime: int | None = None
    sender: str | UnsetType | None = field(name="from", default=UNSET)
    from_id: _Id = None
    actor: str | None = None
    actor_id: _Id = None
    action: str = ""
    text: str | list[str | _Entity] | None = None
    reply_to_message_id: _Id = None
    reply_to_peer_id: _Id = None
    #: Null, rather than absent, when the first writer's account is gone.
    forwarded_from: str | UnsetType | None = UNSET
    via_bot: str | None = None
    photo: str | None = None
    file: str | None = None
    file_name: str | None = None
    media_type: str | None = None
    sticker_emoji: str | None = None
    poll: _Poll | None = None


class _Chat(Struct):
    messages: Any
    id: _Id = None
    name: str | None = None
    type: str = ""


class _Owner(Struct):
    user_id: _Id = None
    first_name: str | None = None
    last_name: str | None = None
    username: str | None = None
    phone_number: str | None = None


def _recognises(file: InputFile) -> bool:
    document = file.json_object
    return _is_chat(document) or any(
        _is_chat(first_row(_listed(document, name))) for name in _CHAT_LISTS
    )


def _is_chat(candidate: dict[str, Any]) -> bool:
    row = first_row(candidate.get("messages"))
    if is_generic(row):
        return False
    return "messages" in candidate and (
        str(candidate.get("type")) in _ID_PREFIXES
        or (
            row.get("type") in ("message", "service")
            and row.keys() >= {"id", "date"}
            and not row.keys().isdisjoint(("from", "actor", "date_unixtime"))
        )
    )


def _listed(document: dict[str, Any], name: str) -> Any:
    section = document.get(name)
    return section.get("list", []) if isinstance(section, dict) else []


def _read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    document = file.json_object
    owner = _owner(document)
    times = TimeReader(file, options)
    for path, listed in _chats(document):
        prefix = _ID_PREFIXES.get(listed.type)
        chat = Chat(
            "telegram",
            f"{prefix or ''}{listed.id}" if listed.id else None,
            clean_name(listed.name or "") or _untitled(listed),
            prefix != "user" if prefix else None,
        )
        speakers: dict[str, Member] = {}
        for place, row in rows(listed.messages, _Message, f"{path}.messages"):
            if row.type == "unsupported" and not (row.date or row.date_unixtime):
                file.warn("Telegram Desktop left some messages out; update it and export again")
                continue
            reading = _reading(row, chat, times, place)
            reading.is_me = owner is not None and reading.sender_id == owner.id
            if listed.type == "bot_chat" and reading.kind != "notice" and _is_peer(reading, chat):
                reading.kind = "bot"
            if reading.sender and (key := reading.sender_id or reading.sender) not in speakers:
                speakers[key] = _member(reading.sender, reading.sender_id)
            yield chat, reading
        chat.members = _members(listed, chat, speakers, owner)


def _chats(document: dict[str, Any]) -> Iterator[tuple[str, _Chat]]:
    if "messages" in document:
        yield "$", convert(document, _Chat, "$")
    for name in _CHAT_LISTS:
        yield from rows(_listed(document, name), _Chat, f"$.{name}.list")


def _untitled(listed: _Chat) -> str:
    if listed.type == "saved_messages":
        return "Saved Messages"
    return _DELETED_ACCOUNT if listed.type in _WITH_ONE_OTHER else ""


def _owner(document: dict[str, Any]) -> Member | None:
    me = convert(document.get("personal_information") or {}, _Owner, "$.personal_information")
    account_id = _account_id(me.user_id)
    if account_id is None:
        return None
    return Member(
        clean_name(f"{me.first_name or ''} {me.last_name or ''}") or account_id,
        account_id,
        is_me=True,
        other_names=(me.username, me.username.removeprefix("@")) if me.username else (),
        other_ids=tuple(filter(None, (account_id.removeprefix("user"), me.phone_number))),
    )


def _account_id(written: _Id) -> str | None:
    """Old exports and `personal_information` give the bare number."""
    if not written:
        return None
    return f"user{written}" if str(written).isdigit() else str(written)


def _member(name: str, account_id: str | None) -> Member:
    is_user = account_id is not None and account_id.startswith("user")
    return Member(name, account_id, other_ids=(account_id[4:],) if account_id and is_user else ())


def _is_peer(reading: Reading, chat: Chat) -> bool:
    return not reading.is_me and (reading.sender_id == chat.id or reading.sender == chat.title)


def _members(
    listed: _Chat, chat: Chat, speakers: dict[str, Member], owner: Member | None
) -> list[Member]:
    if owner and owner.id and (owner.id in speakers or chat.is_group is False):
        speakers[owner.id] = owner
    members = list(speakers.values())
    peer_spoke = any(chat.id == member.id or chat.title == member.name for member in members)
    if listed.type in _WITH_ONE_OTHER and len(members) < 2 and not peer_spoke:
        members.append(_member(chat.title, chat.id))
    return members


def _reading(row: _Message, chat: Chat, times: TimeReader, place: str) -> Reading:
    time = times.read(row.date_unixtime or row.date, place)
    if row.type == "service":
        actor_id = _account_id(row.actor_id)
        actor = clean_name(row.actor or "") or (_DELETED_ACCOUNT if actor_id else "")
        return Reading(actor, row.action, time, "notice", str(row.id), actor_id)
    # Posts in old exports of a channel have no sender at all.
    sender = chat.title if row.sender is UNSET and not row.from_id else row.sender
    reading = Reading(
        clean_name(sender or "") or _DELETED_ACCOUNT,
        _joined(row.text),
        time,
        id=str(row.id),
        sender_id=_account_id(row.from_id),
        edited=_edited(row, times, place),
    )
    if row.reply_to_message_id and not row.reply_to_peer_id:  # Else it counts in another chat.
        reading.reply_to = str(row.reply_to_message_id)
    if not reading.text.strip():
        reading.kind, reading.text = "media", _label(row)
    elif row.via_bot:
        reading.kind = "bot"
    origin = ""
    if row.forwarded_from is not UNSET:
        reading.kind, origin = "forward", row.forwarded_from or _DELETED_ACCOUNT
    mentions, attachments = _mentions(row), _attachments(row)
    if origin or mentions or attachments:
        reading.parts = Parts(mentions=mentions, attachments=attachments, forwarded_from=origin)
    return reading


def _joined(text: str | list[str | _Entity] | None) -> str:
    if isinstance(text, list):
        return "".join(piece if isinstance(piece, str) else piece.text for piece in text)
    return text or ""


def _label(row: _Message) -> str:
    if row.poll and isinstance(row.poll.question, str):
        return row.poll.question
    return row.sticker_emoji or row.media_type or ""


def _edited(row: _Message, times: TimeReader, place: str) -> int:
    if row.edited_unixtime:
        return times.read(row.edited_unixtime, f"{place}.edited_unixtime").ms
    # Old exports write "never" as the start of 1970, on the local clock.
    if not row.edited or row.edited.startswith(("1969", "1970")):
        return 0
    return times.read(row.edited, f"{place}.edited").ms


def _mentions(row: _Message) -> tuple[str, ...]:
    if not isinstance(row.text, list):
        return ()
    return tuple(
        _account_id(piece.user_id) or piece.text.removeprefix("@")
        for piece in row.text
        if isinstance(piece, _Entity) and piece.type in ("mention", "mention_name")
    )


def _attachments(row: _Message) -> tuple[str, ...]:
    path = row.file_name or row.file or row.photo
    # In place of a path there may be "(File not included. ...)".
    if not path or (not row.file_name and path.startswith("(")):
        return ()
    return (posixpath.basename(path),)


SOURCES = [
    Source(
        name="telegram",
        description="Telegram Desktop's JSON export, of one chat or the whole account",
        recognises=_recognises,
        read=_read,
    )
]
