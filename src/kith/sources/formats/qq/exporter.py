"""QQChatExporter's JSON: one document, a manifest with chunks, or a chunk by itself."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from msgspec import Struct, structs

from kith.errors import InputError
from kith.sources.detect import faults_of
from kith.sources.files import InputFile
from kith.sources.formats.qq import content, wording
from kith.sources.formats.qq.content import Content, Id
from kith.sources.json_rows import convert, first_row, rows
from kith.sources.reading import Chat, Member, Reading
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader
from kith.text.names import clean_name

_NO_ID = ("", "0", "未知", "unknown")
_IS_GROUP = {"group": True, "private": False, "friend": False, "temp": False}


class _Sender(Struct, rename="camel"):
    uid: Id = None
    uin: Id = None
    name: str | None = None
    nickname: str | None = None
    group_card: str | None = None
    remark: str | None = None


class _Row(Struct, rename="camel"):
    timestamp: Any
    sender: _Sender | str | int | None
    content: Content | None
    id: Id = None
    message_id: Id = None
    type: Id = None
    system: bool | None = None
    recalled: bool | None = None
    is_system_message: bool | None = None
    is_recalled: bool | None = None


class _ChatInfo(Struct, rename="camel"):
    name: str | None = None
    type: str | None = None
    self_uid: Id = None
    self_uin: Id = None
    self_name: str | None = None
    peer_uid: Id = None
    peer_uin: Id = None


class _Chunk(Struct, rename="camel"):
    relative_path: str | None = None
    file: str | None = None
    file_name: str | None = None


class _Chunked(Struct, rename="camel"):
    chunks: list[_Chunk]
    chunks_dir: str = "chunks"


class _Export(Struct, rename="camel"):
    chat_info: _ChatInfo
    chunked: _Chunked | None = None


class _People:
    """The accounts of one chat. The QQ number is the id, as in the text export."""

    def __init__(self, info: _ChatInfo) -> None:
        self._numbers: dict[str, str] = {}
        self._members: dict[str, Member] = {}
        self._mine = {_id(info.self_uid), _id(info.self_uin)} - {None}
        self.add(_Sender(info.self_uid, info.self_uin, info.self_name))

    @property
    def members(self) -> list[Member]:
        return [member for key, member in self._members.items() if key not in self._numbers]

    def id_of(self, uid: str) -> str:
        return self._numbers.get(uid, uid)

    def add(self, sender: _Sender) -> Member:
        uid, number = _id(sender.uid), _id(sender.uin)
        if uid and number and uid != number:
            self._numbers[uid] = number
        account = number or (self.id_of(uid) if uid else None)
        labels = (sender.name, sender.group_card, sender.remark, sender.nickname)
        names = [name for label in labels if label and (name := clean_name(label))]
        if account is None or account == wording.ANONYMOUS_NUMBER:
            return Member(names[0] if names else "")
        known = self._members.get(account) or Member(account, account)
        name = names[0] if names else known.name
        every_name = dict.fromkeys((*known.other_names, known.name, *names))
        self._members[account] = member = replace(
            known,
            name=name,
            is_me=known.is_me or not self._mine.isdisjoint((uid, account)),
            other_names=tuple(other for other in every_name if other not in (name, account)),
            other_ids=(uid,) if uid and uid != account else known.other_ids,
        )
        return member


def recognises(file: InputFile) -> bool:
    if _is_row(file.first_record):
        return True
    document = file.json_object
    return _is_row(first_row(file.json)) or (
        isinstance(document.get("chatInfo"), dict)
        and (
            "chunked" in document
            or document.keys() >= {"metadata", "messages"}
            or _is_row(first_row(document.get("messages")))
        )
    )


def _is_row(row: dict[str, Any]) -> bool:
    sender = row.get("sender")
    return (
        isinstance(sender, dict)
        and ("uid" in sender or "uin" in sender)
        and isinstance(row.get("content"), dict)
        and "timestamp" in row
    )


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    is_export = "chatInfo" in file.json_object
    if not is_export and _has_manifest(file):
        return
    export = convert(file.json, _Export, "$") if is_export else _Export(_ChatInfo())
    info = export.chat_info
    chat = Chat(wording.PLATFORM, title=info.name or "", is_group=_IS_GROUP.get(info.type or ""))
    people = _People(info)
    times = TimeReader(file, options)
    for part in _chunks(file, export.chunked) if export.chunked else [file]:
        with faults_of(part):
            for place, row in _rows(part, in_lines=part is not file or _is_row(file.first_record)):
                yield chat, _reading(row, place, people, times)
        if part is not file:
            part.release()
    _describe(chat, info, people)


def _rows(file: InputFile, *, in_lines: bool) -> Iterator[tuple[str, _Row]]:
    if in_lines:
        return ((f"line {number}", row) for number, row in file.records(_Row))
    if file.json_object:
        return rows(file.json_object.get("messages"), _Row, "$.messages")
    return rows(file.json, _Row, "$")


def _chunks(manifest: InputFile, chunked: _Chunked) -> list[InputFile]:
    files = []
    for index, chunk in enumerate(chunked.chunks):
        file = _find(manifest, chunked, chunk)
        if file is None:
            raise InputError(
                f"the chunk '{chunk.relative_path or chunk.file or chunk.file_name}' is missing; "
                "import the whole folder, or the chunks without this manifest",
                place=f"$.chunked.chunks[{index}]",
            )
        files.append(file)
    return files


def _find(manifest: InputFile, chunked: _Chunked, chunk: _Chunk) -> InputFile | None:
    path = (chunk.relative_path or chunk.file or chunk.file_name or "").replace("\\", "/")
    name = posixpath.basename(path)
    paths = (path, f"{chunked.chunks_dir}/{name}", name)
    return next(filter(None, map(manifest.relative, paths)), None)


def _has_manifest(file: InputFile) -> bool:
    """Whether a manifest of this import lists the chunk, and so reads it."""
    for manifest in filter(None, map(file.relative, ("../manifest.json", "manifest.json"))):
        try:
            chunked = convert(manifest.json, _Export, "$").chunked
        except InputError:
            continue
        if chunked and any(_find(manifest, chunked, chunk) is file for chunk in chunked.chunks):
            return True
    return False


def _reading(row: _Row, place: str, people: _People, times: TimeReader) -> Reading:
    reading = Reading("", "", times.read(row.timestamp, place), id=_id(row.id or row.message_id))
    body = row.content or Content()
    sender = row.sender if isinstance(row.sender, _Sender) else _Sender(uin=row.sender)
    is_system = row.system or row.is_system_message or row.type == "system"
    if not _is_system_account(sender):
        member = people.add(sender)
        reading.sender, reading.sender_id, reading.is_me = member.name, member.id, member.is_me
    if is_system or not reading.sender:
        reading.kind, reading.text = "notice", body.text or ""
    elif row.recalled or row.is_recalled:
        reading.kind = "notice"  # The row may still hold the words that were taken back.
    else:
        content.fill(reading, body, f"{place}.content" if place[0] == "$" else f"{place}, content")
    if reading.parts and reading.parts.mentions:
        mentions = tuple(dict.fromkeys(map(people.id_of, reading.parts.mentions)))
        reading.parts = structs.replace(reading.parts, mentions=mentions)
    return reading


def _is_system_account(sender: _Sender) -> bool:
    ids = {str(sender.uin), str(sender.uid)}
    # Old messages of real people can have the number 0 too, but they have a uid and a name.
    is_person = _id(sender.uid) and sender.name not in (None, "", "0", wording.SYSTEM_NAME)
    is_zero = "0" in ids and not _id(sender.uin) and not is_person
    return is_zero or not ids.isdisjoint(wording.SYSTEM_NUMBERS)


def _describe(chat: Chat, info: _ChatInfo, people: _People) -> None:
    """Fills in the members, and the chat's id where the export gives enough for one."""
    peer = _id(info.peer_uin) or _id(info.peer_uid)
    if chat.is_group:
        chat.id = peer and f"group:{peer}"
    elif chat.is_group is False and peer and all(member.is_me for member in people.members):
        people.add(_Sender(info.peer_uid, info.peer_uin, info.name))
    chat.members = people.members
    if chat.is_group is not False:
        return
    ids = sorted(member.id or "" for member in chat.members)
    if len(ids) == 2 and all(map(str.isdigit, ids)):
        chat.id = f"private:{ids[0]}:{ids[1]}"
    elif len(ids) < 2 and chat.title and all(m.name != chat.title for m in chat.members):
        chat.members.append(Member(chat.title))


def _id(value: Id) -> str | None:
    return None if value is None or str(value) in _NO_ID else str(value)
