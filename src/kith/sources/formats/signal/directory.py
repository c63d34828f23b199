"""The people and chats of Signal's own export, which its messages refer to by small numbers."""

import base64
import hashlib
import uuid
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from kith.errors import InputError
from kith.sources.reading import Chat, Member
from kith.text.names import clean_name

Id = str | int

# The export leaves out the owner's own aci.
_SELF_ID = "self"
RELEASE_NOTES_ID = "release-notes"


class _Account(Struct, rename="camel"):
    given_name: str | None = None
    family_name: str | None = None
    username: str | None = None


class _Nickname(Struct):
    given: str | None = None
    family: str | None = None


class _Contact(Struct, rename="camel"):
    aci: str | None = None
    e164: Id | None = None
    username: str | None = None
    nickname: _Nickname | None = None
    system_given_name: str | None = None
    system_family_name: str | None = None
    profile_given_name: str | None = None
    profile_family_name: str | None = None


class _GroupMember(Struct, rename="camel"):
    user_id: str | None = None


class _Snapshot(Struct):
    title: Any = None
    members: list[_GroupMember] | None = None


class _Group(Struct, rename="camel"):
    master_key: str | None = None
    snapshot: _Snapshot | None = None
    title: Any = None
    name: str | None = None


class _Recipient(Struct, rename="camel"):
    id: Id
    self: Any = None
    contact: _Contact | None = None
    group: _Group | None = None
    release_notes: Any = None


class _Chat(Struct, rename="camel"):
    id: Id
    recipient_id: Id


class Record(Struct):
    account: _Account | None = None
    recipient: _Recipient | None = None
    chat: _Chat | None = None


class Directory:
    def __init__(self, records: Iterable[Record]) -> None:
        account = _Account()
        self._recipients: dict[str, _Recipient] = {}
        self._partners: dict[str, str] = {}
        for record in records:
            account = record.account or account
            if record.recipient:
                self._recipients[str(record.recipient.id)] = record.recipient
            if record.chat:
                self._partners[str(record.chat.id)] = str(record.chat.recipient_id)
        name = _full_name(account.given_name, account.family_name) or "Me"
        names = _others(name, account.given_name, account.username)
        self.me = Member(name, _SELF_ID, is_me=True, other_names=names)
        self._people = {key: self._person(value) for key, value in self._recipients.items()}
        self._by_id = {person.id: person for person in self._people.values()}
        self._chats: dict[str, Chat] = {}

    def person(self, recipient_id: Id | None) -> Member | None:
        return self._people.get(str(recipient_id))

    def person_with_aci(self, aci: str) -> Member | None:
        return self._by_id.get(_aci(aci))

    def chat(self, chat_id: Id, place: str) -> Chat:
        key = str(chat_id)
        if key not in self._chats:
            recipient = self._recipients.get(self._partners.get(key, ""))
            if recipient is None:
                cause = f"chat {key} is not described in the file; export it again"
                raise InputError(cause, place=place)
            self._chats[key] = self._chat_with(recipient)
        return self._chats[key]

    def _person(self, recipient: _Recipient) -> Member:
        if recipient.self is not None:
            return self.me
        if recipient.release_notes is not None:
            return Member("Signal", RELEASE_NOTES_ID)
        contact = recipient.contact or _Contact()
        nickname = contact.nickname or _Nickname()
        number = f"+{str(contact.e164).lstrip('+')}" if contact.e164 else None
        names = (
            _full_name(nickname.given, nickname.family),
            _full_name(contact.system_given_name, contact.system_family_name),
            _full_name(contact.profile_given_name, contact.profile_family_name),
            contact.username,
        )
        name = next(filter(None, names), number or f"Unknown {recipient.id}")
        account_id = _aci(contact.aci) if contact.aci else number
        other_ids = _others(account_id, number, contact.aci)
        return Member(name, account_id, other_names=_others(name, *names), other_ids=other_ids)

    def _chat_with(self, recipient: _Recipient) -> Chat:
        group = recipient.group
        if group is None:
            other = self._people[str(recipient.id)]
            members = list(dict.fromkeys((self.me, other)))
            return Chat("signal", other.id, other.name, False, members)
        snapshot = group.snapshot or _Snapshot()
        title = snapshot.title or group.title or group.name
        title = title.get("title") if isinstance(title, dict) else title
        listed = (self.person_with_aci(m.user_id) for m in snapshot.members or () if m.user_id)
        # The master key is the group's secret, so only its digest is kept.
        digest = group.master_key and hashlib.sha256(group.master_key.encode()).hexdigest()
        chat_id = f"group:{digest[:32]}" if digest else None
        members = list(dict.fromkeys((self.me, *filter(None, listed))))
        return Chat("signal", chat_id, title if isinstance(title, str) else "", True, members)


def _aci(written: str) -> str:
    """The account's UUID in its usual form; the export has its bytes in base64."""
    try:
        return str(uuid.UUID(bytes=base64.b64decode(written, validate=True)))
    except ValueError:
        return written


def _full_name(given: str | None, family: str | None) -> str:
    return clean_name(" ".join(filter(None, (given, family))))


def _others(main: str | None, *values: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(value for value in values if value and value != main))
