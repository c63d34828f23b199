"""Writes conversations as generic JSON Lines or as ChatLab, in a form that imports without loss."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

import msgspec

from kith.ledger import ids, views
from kith.ledger.directory import ConversationEntry, Sender
from kith.ledger.rows import parts_of
from kith.sources.portable import ChatExtras, MemberExtras, MessageExtras, TimeExtras
from kith.sources.reading import Decided
from kith.store import messages
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.text import zones
from kith.types import Kind

_CHATLAB_TYPES: dict[Kind, int] = {"text": 0, "bot": 0, "forward": 26, "notice": 80, "media": 99}
_CHATLAB_REPLY = 25

_encode = msgspec.json.Encoder().encode


@dataclass(frozen=True, slots=True)
class Extract:
    """What a scope lets through of one conversation."""

    db: Transaction
    conversation: ConversationEntry
    scope: Scope

    @property
    def senders(self) -> list[Sender]:
        chosen = self.scope.senders
        return [s for s in self.conversation.senders if chosen is None or s.row.id in chosen]

    @property
    def message_count(self) -> int:
        return views.message_count(self.senders)

    def rows(self) -> Iterator[tuple[Row, Sender, MessageExtras]]:
        senders = {sender.row.id: sender for sender in self.senders}
        chat = self._chat_extras()
        without_members = msgspec.structs.replace(chat, members=())
        for row in messages.in_order(self.db, [self.conversation.id], self.scope):
            yield row, senders[row.sender_id], _extras(row, senders[row.sender_id], chat)
            chat = without_members

    def _chat_extras(self) -> ChatExtras:
        entry = self.conversation
        is_whole = len(self.senders) == len(entry.senders)
        return ChatExtras(
            platform=entry.platform,
            id=entry.external_ids[0] if entry.external_ids else None,
            title=entry.titles[0] if entry.titles else "",
            is_group=entry.declared_group if is_whole else entry.is_group,
            address_book_names=any(
                s.account and s.account.from_address_book for s in entry.senders
            ),
            known_by_title=entry.known_by_title,
            with_assistant=entry.with_assistant,
            context=entry.context,
            private=entry.private,
            members=tuple(filter(None, map(_member, self.senders))),
        )


def _member(sender: Sender) -> MemberExtras | None:
    person, account = sender.person, sender.account
    if person is None or account is None:
        return None
    written_as = {one.row.name for one in person.senders} | {person.given_name}
    own_ids = {one.external_id for one in person.accounts.values()}
    return MemberExtras(
        sender.row.name,
        account.external_id,
        person.is_me,
        tuple(name for name in person.names if name not in written_as),
        tuple(handle for handle in person.handles if handle not in own_ids),
        Decided(ids.public("person", person.id), person.given_name, person.private),
    )


def _extras(row: Row, sender: Sender, chat: ChatExtras) -> MessageExtras:
    time = None
    if row.written is not None and row.time_basis != "unknown":
        offset = None if row.time_basis == "instant" else row.written - row.at
        time = TimeExtras(row.written, row.time_basis, row.precision or "second", offset)
    return MessageExtras(
        chat=chat,
        sender=sender.row.name,
        sender_id=sender.account.external_id if sender.account else None,
        is_me=sender.is_me,
        time=time,
        kind=row.kind,
        edited=row.edited,
        parts=parts_of(row.parts) if row.parts else None,
        from_screen=bool(row.from_screen),
        partial=bool(row.partial),
    )


def write_json_lines(extract: Extract, out: IO[bytes]) -> None:
    for row, _, extras in extract.rows():
        record = {
            "conversation_id": ids.public("conv", row.conversation_id),
            "id": row.external_id,
            "sender": extras.sender,
            "sender_id": extras.sender_id,
            "timestamp": None if row.written is None else zones.iso(row.at),
            "text": row.text,
            "reply_to": row.reply_ref,
            "kith": extras,
        }
        out.write(_encode(record) + b"\n")


def write_chatlab(extract: Extract, out: IO[bytes], now: int) -> None:
    entry = extract.conversation
    members = {_platform_id(s): s.row.name for s in extract.senders if s.account}
    meta: dict[str, Any] = {
        "name": entry.title,
        "platform": entry.platform,
        "type": "group" if entry.is_group else "private",
    }
    if entry.is_group and entry.external_ids:
        meta["groupId"] = entry.external_ids[0]
    if me := next((sender for sender in extract.senders if sender.is_me), None):
        meta["ownerId"] = _platform_id(me)
    head = {
        "chatlab": {"version": "0.0.2", "exportedAt": now // 1000, "generator": "Kith"},
        "meta": meta,
        "members": [{"platformId": key, "accountName": name} for key, name in members.items()],
    }
    out.write(_encode(head)[:-1] + b',"messages":[')
    for number, (row, sender, extras) in enumerate(extract.rows()):
        is_reply = row.kind == "text" and row.reply_ref
        record = {
            "sender": _platform_id(sender),
            "accountName": sender.row.name,
            "timestamp": row.at // 1000,
            "type": _CHATLAB_REPLY if is_reply else _CHATLAB_TYPES[row.kind],
            "content": row.text,
            "platformMessageId": row.external_id,
            "replyToMessageId": row.reply_ref,
            "kith": extras,
        }
        present = {key: value for key, value in record.items() if value is not None}
        out.write((b",\n" if number else b"\n") + _encode(present))
    out.write(b"\n]}\n")


def _platform_id(sender: Sender) -> str:
    account = sender.account
    return (account.external_id or ids.public("account", account.id)) if account else "system"
