"""What every form of Snapchat's chat history comes down to, and how that becomes chats."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from kith.errors import InputError
from kith.sources.reading import Chat, Member, Parts, Reading, Time
from kith.types import Kind

TEXT = "TEXT"
GROUP_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
USERNAME = re.compile(r"[a-z][a-z\d._\-]{1,30}")

_BOTS = ("myai", "teamsnapchat")
_OWNER_WITHOUT_A_NAME = "Me"


@dataclass(slots=True, kw_only=True)
class Entry:
    place: str
    #: The other person's username or the group's id, where the file gives one.
    conversation: str | None
    group_title: str | None = None
    #: Old exports leave it out of what the owner sent.
    sender: str | None
    is_sent: bool = False
    type: str
    text: str
    time: Time
    media_ids: tuple[str, ...] = ()


def readings(
    entries: Iterable[Entry], owner: Member | None, *, newest_first: bool
) -> Iterator[tuple[Chat, Reading]]:
    chats: dict[tuple[str | None, str | None], Chat] = {}
    for entry in entries:
        key = (entry.conversation, None if entry.conversation else entry.group_title)
        if key not in chats:
            chats[key] = _chat(entry, owner, newest_first)
        if entry.group_title and chats[key].is_group is not True:
            chats[key].title, chats[key].is_group = entry.group_title, True
            chats[key].members = [owner] if owner else []
        yield chats[key], _reading(entry, owner)


def _chat(entry: Entry, owner: Member | None, newest_first: bool) -> Chat:
    chat = Chat("snapchat", entry.conversation, newest_first=newest_first)
    chat.owner_is_unnamed = owner is None
    chat.members = [owner] if owner else []
    peer = entry.conversation
    if peer and not GROUP_ID.fullmatch(peer) and not entry.group_title:
        chat.title = peer
        if USERNAME.fullmatch(peer):
            chat.is_group = False
            if owner is None or peer != owner.id:
                chat.members.append(Member(peer, peer))
    return chat


def _reading(entry: Entry, owner: Member | None) -> Reading:
    username = entry.sender or (owner.id if owner and entry.is_sent else None)
    kind = _kind(entry)
    if not username and not entry.is_sent and kind != "notice":
        raise InputError("the message names no sender", place=entry.place)
    return Reading(
        username or (_OWNER_WITHOUT_A_NAME if entry.is_sent else ""),
        entry.text,
        entry.time,
        kind,
        sender_id=username and username.lower(),  # Usernames have no case.
        is_me=entry.is_sent or (owner is not None and username == owner.id),
        parts=Parts(attachments=entry.media_ids) if entry.media_ids else None,
    )


def _kind(entry: Entry) -> Kind:
    if entry.type.upper().startswith("STATUS"):  # Screenshots, calls, changes to a group.
        return "notice"
    if entry.sender in _BOTS:
        return "bot"
    # The words of a message that nobody saved are gone, but its row is still there.
    return "text" if entry.type.upper() == TEXT and entry.text.strip() else "media"
