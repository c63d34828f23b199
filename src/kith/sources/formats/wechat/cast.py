"""Works out the chats and the people of a WeChat table, whose rows say little about either."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from kith.sources import wechat_text
from kith.sources.files import InputFile
from kith.sources.reading import Chat, Member, Reading

# What the tools and the file manager add to the chat's name.
_FILE_NAME_ENDING = re.compile(r"(?:_utf8|_\d+_\d+)?(?: ?\(\d+\))?$")


class Room(NamedTuple):
    """The chat as a row has it. `key` only tells it from the others of the same file."""

    key: str = ""
    id: str | None = None
    title: str = ""


class Speaker(NamedTuple):
    """The sender as a row has them. The first name is the one to show."""

    names: tuple[str, ...]
    id: str | None = None
    is_me: bool = False


def title_of(file: InputFile) -> str:
    return _FILE_NAME_ENDING.sub("", file.stem, count=1)


class Cast:
    def __init__(self, file: InputFile, appearances: Iterable[tuple[Room, Speaker | None]]) -> None:
        """`appearances` has an entry for each row of the table; a notice has no speaker."""
        speakers: dict[Room, list[Speaker]] = {}
        for room, speaker in dict.fromkeys(appearances):
            speakers.setdefault(room, []).extend([speaker] if speaker else [])
        self._file = file
        # Some tools write the other person's name or id on my rows too. Believing that would
        # make the two of us one person.
        self._my_name_is_wrong = self._my_id_is_wrong = False
        file_title = title_of(file) if len(speakers) == 1 else ""
        self.chats = {room: self._chat(room, speakers[room], file_title) for room in speakers}

    def sign(self, reading: Reading, room: Room, speaker: Speaker) -> None:
        name, wxid = next(iter(speaker.names), speaker.id), speaker.id
        if speaker.is_me:
            wxid = None if self._my_id_is_wrong else wxid
            name = None if self._my_name_is_wrong or name == speaker.id != wxid else name
            reading.sender, reading.sender_id = name or wechat_text.MY_NAME, wxid
            reading.is_me = True
        elif wechat_text.is_room(wxid):
            reading.kind = "notice"
        elif name:
            reading.sender, reading.sender_id = name, wxid
        elif self.chats[room].is_group:
            self._file.warn("messages of the group that name no sender were kept as notices")
            reading.kind = "notice"
        else:
            contact = self.chats[room].members[0]
            reading.sender, reading.sender_id = contact.name, contact.id

    def _chat(self, room: Room, speakers: list[Speaker], file_title: str) -> Chat:
        chat = Chat(wechat_text.PLATFORM, room.id, room.title or file_title)
        chat.id = chat.id or next((s.id for s in speakers if wechat_text.is_room(s.id)), None)
        mine = [speaker for speaker in speakers if speaker.is_me]
        others = [s for s in speakers if not s.is_me and not wechat_text.is_room(s.id)]
        self._check_my_rows(mine, others, chat)
        chat.members = _members(others)
        if chat.id:
            chat.is_group = wechat_text.is_room(chat.id)
        elif len(chat.members) > 1 and mine:
            chat.is_group = True
        elif len(chat.members) == 1 and any(chat.title in s.names for s in others):
            # Only a file named after them shows that this is not a group where one person spoke.
            chat.id, chat.is_group = chat.members[0].id, False
        if not chat.members and not chat.is_group and (others or chat.id or self._my_name_is_wrong):
            name = chat.title or chat.id or wechat_text.UNNAMED_CONTACT
            chat.members = [Member(name, chat.id)]
            if others and not chat.id:
                self._file.warn(
                    f"it names no senders, so what you did not send was put down to '{name}'. "
                    "If this is a group, undo the import and export it with a newer version"
                )
        return chat

    def _check_my_rows(self, mine: list[Speaker], others: list[Speaker], chat: Chat) -> None:
        their_ids = {chat.id, *(speaker.id for speaker in others)} - {None}
        their_names = {speaker.names[:1] for speaker in others} - {()}
        for speaker in mine:
            named_like_chat = not others and chat.title in speaker.names
            self._my_id_is_wrong |= named_like_chat or speaker.id in their_ids
            self._my_name_is_wrong |= named_like_chat or speaker.names[:1] in their_names


def _members(speakers: list[Speaker]) -> list[Member]:
    names: dict[tuple[str | None, str], list[str]] = {}
    for speaker in speakers:
        if speaker.id or speaker.names:
            key = speaker.id, speaker.id or speaker.names[0]
            names.setdefault(key, []).extend(speaker.names)
    members = []
    for (wxid, fallback), written in names.items():
        name, *other_names = dict.fromkeys(written or [fallback])
        members.append(Member(name, wxid, other_names=tuple(other_names)))
    return members
