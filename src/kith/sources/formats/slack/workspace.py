"""The tables at the top of a Slack export: its people and its conversations."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from msgspec import Struct

from kith.sources.detect import faults_of
from kith.sources.files import InputFile
from kith.sources.json_rows import rows
from kith.sources.reading import Chat, Member
from kith.text.names import clean_name, name_key

_DIRECT_CHATS = "dms.json"
_CONVERSATION_TABLES = ("channels.json", "groups.json", "mpims.json", _DIRECT_CHATS)
_USER_TABLES = ("users.json", "org_users.json")
_DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d")
_CONVERSATION_ID = re.compile(r"[CDG]\d[A-Z\d]{3,12}")
# Every day of a channel is a file. Past this size, each lists only those who spoke on that day.
_MOST_SILENT_MEMBERS = 100


class Profile(Struct, gc=False):
    display_name: str | None = None
    real_name: str | None = None
    name: str | None = None
    email: str | None = None


class User(Struct, gc=False):
    id: str
    name: str | None = None
    real_name: str | None = None
    is_bot: bool | None = None
    profile: Profile | None = None


class _Conversation(Struct, gc=False):
    id: str
    name: str | None = None
    members: list[str] | None = None
    is_im: bool = False


_Row = TypeVar("_Row", User, _Conversation)


@dataclass(frozen=True, slots=True)
class Workspace:
    users: Mapping[str, User]
    #: By id and by name, since a folder has one or the other.
    conversations: Mapping[str, _Conversation]
    guests: Mapping[str, User]

    def with_guests(self, guests: Iterable[User]) -> "Workspace":
        """Adds what the messages themselves say about their senders."""
        return replace(self, guests={guest.id: guest for guest in guests})

    def name_of(self, user_id: str) -> str | None:
        for table in (self.users, self.guests):
            if user := table.get(user_id):
                profile = user.profile or Profile()
                for name in (profile.display_name, user.real_name, profile.real_name):
                    if name and name.strip():
                        return clean_name(name)
        return None

    def is_bot(self, user_id: str) -> bool:
        return user_id in self.users and bool(self.users[user_id].is_bot)

    def member(self, user_id: str) -> Member:
        user = self.users.get(user_id) or self.guests.get(user_id) or User(user_id)
        profile = user.profile or Profile()
        name = self.name_of(user_id) or user_id
        others = dict.fromkeys((user.real_name, profile.real_name, user.name, profile.name))
        return Member(
            name,
            user_id,
            other_names=tuple(other for other in others if other and other != name),
            other_ids=(profile.email,) if profile.email else (),
        )

    def channel_name(self, channel_id: str) -> str | None:
        channel = self.conversations.get(name_key(channel_id))
        return channel.name if channel else None

    def chat_of(self, file: InputFile) -> Chat:
        folder = posixpath.basename(posixpath.dirname(file.path))
        if listed := self.conversations.get(name_key(folder)):
            ids = listed.members or []
            members = list(map(self.member, ids)) if len(ids) <= _MOST_SILENT_MEMBERS else []
            title = listed.name or ", ".join(member.name for member in members)
            return Chat("slack", listed.id, title, not listed.is_im, members)
        if _CONVERSATION_ID.fullmatch(folder):
            return Chat("slack", folder, is_group=not folder.startswith("D"))
        if not _DAY_FILE.fullmatch(file.stem):
            return Chat("slack", title=file.stem)
        # The days of one channel share no message, so only the folder can hold them together.
        file.warn(f"no channels.json lists '{folder}', so the folder's name stands for the channel")
        return Chat("slack", title=folder, known_by_title=True)


def workspace_of(file: InputFile) -> Workspace:
    """The tables in the folder above the file's, or else in its own."""
    for folder in ("..", "."):
        found = (file.relative(f"{folder}/{n}") for n in (*_USER_TABLES, *_CONVERSATION_TABLES))
        if tables := [table for table in found if table]:
            memo = tables[0].memo
            if "slack" not in memo:
                memo["slack"] = _load(tables)
            workspace: Workspace = memo["slack"]
            return workspace
    return Workspace({}, {}, {})


def _load(tables: list[InputFile]) -> Workspace:
    users: dict[str, User] = {}
    conversations: dict[str, _Conversation] = {}
    for table in tables:
        if table.name in _USER_TABLES:
            users = {user.id: user for user in _rows(table, User)} | users
            continue
        for conversation in _rows(table, _Conversation):
            conversation.is_im |= table.name == _DIRECT_CHATS
            for key in filter(None, (conversation.id, conversation.name)):
                conversations.setdefault(name_key(key), conversation)
    return Workspace(users, conversations, {})


def _rows(table: InputFile, shape: type[_Row]) -> list[_Row]:
    with faults_of(table):
        found = [row for _, row in rows(table.json, shape, "$")]
    table.release()
    return found
