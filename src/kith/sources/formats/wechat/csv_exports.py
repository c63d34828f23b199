"""WeChat as a table: MemoTrace's older and newer columns, and the ones that WeClone reads."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from kith.errors import InputError
from kith.sources import type_names, wechat_text
from kith.sources.files import InputFile
from kith.sources.formats.wechat import content
from kith.sources.formats.wechat.cast import Cast, Room, Speaker
from kith.sources.reading import Chat, Reading, Time
from kith.sources.source import ReadOptions
from kith.sources.table_times import TableTimes
from kith.sources.tables import Row, Table, find_tables, has_table, heading_key
from kith.text.names import clean_name
from kith.types import Kind

_FLAGS = {"1": True, "true": True, "0": False, "false": False}
_TEXT, _CARD, _NOTICES = "1", "49", ("10000", "10002")
_REPLY_CARD = "57"
_CARD_KINDS: dict[str, Kind] = {_REPLY_CARD: "text", "19": "forward"}


class _Layout(ABC):
    """One set of columns. They go by `heading_key`."""

    required: ClassVar[frozenset[str]]
    time_column: ClassVar[str] = "createtime"
    chat_column: ClassVar[str] = ""
    id_column: ClassVar[str] = ""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self._file = table.file
        self.times = TableTimes(table, options, self.time_column)

    def room(self, row: Row) -> Room:
        return Room(row.code(self.chat_column))

    def time(self, row: Row) -> Time | None:
        return self.times.read(row)

    @abstractmethod
    def speaker(self, row: Row) -> Speaker | None:
        """None for a notice."""

    @abstractmethod
    def fill(self, reading: Reading, row: Row) -> None: ...

    def _fill_by_type_name(self, reading: Reading, type_name: str, text: str, place: str) -> None:
        if not type_name:
            raise InputError("the type of the message is missing", place=place)
        if type_name == _TEXT:
            content.fill(reading, "text", text)
        elif not content.fill_by_type_name(reading, type_name, text):
            self._file.warn(f"messages of the unknown type '{type_name[:40]}' were kept as media")


class _OlderMemoTrace(_Layout):
    """`localId` and `TalkerId` are row numbers in one backup, so neither is kept as an id."""

    required = frozenset({"type", "issender", "createtime", "strcontent"})
    chat_column = "talkerid"

    def __init__(self, table: Table, options: ReadOptions) -> None:
        super().__init__(table, options)
        self._local_times = TableTimes(table, options, "strtime")

    def time(self, row: Row) -> Time | None:
        if row.id("createtime") or not row.code("strtime"):
            return self.times.read(row)
        return self._local_times.read(row)

    def speaker(self, row: Row) -> Speaker | None:
        wxid = row.id("sender")
        if row.code("type") in _NOTICES:
            return Speaker((), wxid) if wechat_text.is_room(wxid) else None
        return Speaker(_names(row, "remark", "nickname"), wxid, _flag(row, "issender"))

    def fill(self, reading: Reading, row: Row) -> None:
        code, card = row.code("type"), row.code("subtype")
        if not (code.isascii() and code.isdigit()):
            raise InputError(f"the Type '{code[:40]}' is not a code such as 1", place=row.place)
        kind: Kind = "text" if code == _TEXT else "notice" if code in _NOTICES else "media"
        if code == _CARD:
            kind = _CARD_KINDS.get(card, "media")
        is_reply = (code, card) == (_CARD, _REPLY_CARD)
        content.fill(reading, kind, row["strcontent"], is_reply=is_reply)
        if is_reply and not reading.text:
            self._file.warn("MemoTrace left out the words of replies; its TXT export has them")


class _NewerMemoTrace(_Layout):
    required = frozenset({"消息id", "类型", "发送人", "时间", "内容", "备注", "昵称"})
    time_column = "时间"
    id_column = "消息id"

    def speaker(self, row: Row) -> Speaker | None:
        if type_names.kind_of(row["类型"]) == "notice":
            return None
        if _is_wechat_id(row.code("发送人")):
            return Speaker(_names(row, "备注", "昵称"), row.code("发送人"))
        return Speaker(_names(row, "发送人", "备注", "昵称"))

    def fill(self, reading: Reading, row: Row) -> None:
        self._fill_by_type_name(reading, row.code("类型"), row["内容"], row.place)


class _WeClone(_Layout):
    """`talker` and `room_name` hold ids or names, depending on the tool that wrote the file."""

    required = frozenset({"typename", "issender", "talker", "msg", "createtime"})
    chat_column = "roomname"
    id_column = "msgsvrid"

    def room(self, row: Row) -> Room:
        room = row.code("roomname")
        return Room(room, id=room) if _is_wechat_id(room) else Room(room, title=clean_name(room))

    def speaker(self, row: Row) -> Speaker | None:
        if type_names.kind_of(row["typename"]) == "notice":
            return None
        talker, is_me = row.code("talker"), _flag(row, "issender")
        if _is_wechat_id(talker):
            return Speaker((), talker, is_me)
        return Speaker(_names(row, "talker"), None, is_me)

    def fill(self, reading: Reading, row: Row) -> None:
        self._fill_by_type_name(reading, row.code("typename"), row["msg"], row.place)
        if reading.kind == "media":
            content.attach(reading, row["src"])


_LAYOUTS = (_OlderMemoTrace, _NewerMemoTrace, _WeClone)


def _is_header(headings: list[str]) -> bool:
    keys = set(map(heading_key, headings))
    return any(layout.required <= keys for layout in _LAYOUTS)


def recognises(file: InputFile) -> bool:
    return has_table(file, _is_header)


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    for table in find_tables(file, _is_header):
        fitting = next(layout for layout in _LAYOUTS if layout.required.issubset(table.columns))
        yield from _read_table(table, fitting(table, options))


def _read_table(table: Table, layout: _Layout) -> Iterator[tuple[Chat, Reading]]:
    cast = Cast(table.file, ((layout.room(row), layout.speaker(row)) for row in table.rows()))
    newest_first = layout.times.run_backward(layout.chat_column)
    for chat in cast.chats.values():
        chat.newest_first = newest_first
    for row in table.rows():
        time = layout.time(row)
        if time is None:
            raise InputError("the date is missing", place=row.place)
        message_id = row.id(layout.id_column) if layout.id_column else None
        reading = Reading("", "", time, id=None if message_id == "0" else message_id)
        layout.fill(reading, row)
        room = layout.room(row)
        if speaker := layout.speaker(row):
            cast.sign(reading, room, speaker)
        yield cast.chats[room], reading


def _names(row: Row, *columns: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for column in columns if (name := clean_name(row[column]))))


def _flag(row: Row, column: str) -> bool:
    written = row.code(column)
    if written.lower() not in _FLAGS:
        cause = f"'{written[:40]}' does not say whether you sent it; it must be 1 or 0"
        raise InputError(cause, place=row.place)
    return _FLAGS[written.lower()]


def _is_wechat_id(text: str) -> bool:
    # An id that its owner chose looks like any name, and is taken for one.
    return text.startswith("wxid_") or wechat_text.is_room(text)
