"""Shows stored rows as the public types."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from kith.ledger import ids
from kith.ledger.directory import ConversationEntry, Directory, PersonEntry, Sender
from kith.ledger.rows import parts_of
from kith.store.accounts import AccountRow
from kith.store.rows import Row
from kith.text import zones
from kith.text.quotes import shortened
from kith.types import Account, Conversation, Evidence, Message, NameUse, Person

QUOTE_CHARS = 1200


class Views:
    """`veil` is applied to every text and name on its way out."""

    def __init__(self, directory: Directory, veil: Callable[[str], str] = str) -> None:
        self._senders = directory.senders
        self.veil = veil

    def message(self, row: Row) -> Message:
        sender = self._senders[row.sender_id]
        account = sender.account
        parts = parts_of(row.parts)
        return Message(
            id=ids.public("msg", row.id),
            external_id=row.external_id and self.veil(row.external_id),
            conversation_id=ids.public("conv", row.conversation_id),
            platform=sender.conversation.platform,
            sender=self.veil(sender.row.name),
            sender_id=self.handle(account) if account else None,
            person_id=ids.public("person", sender.person.id) if sender.person else None,
            is_me=sender.is_me,
            timestamp=timestamp(row.written),
            time_basis=row.time_basis,
            kind=row.kind,
            text=self.veil(row.text),
            reply_to=ids.public("msg", row.reply_to) if row.reply_to else None,
            edited=bool(row.edited),
            subject=self.veil(parts.subject) or None,
            quoted_text=self.veil(parts.quote.text) if parts.quote else None,
            attachments=tuple(map(self.veil, parts.attachments)),
        )

    def handle(self, account: AccountRow) -> str:
        return self.veil(account.external_id or "") or ids.public("account", account.id)

    def excerpt(
        self, row: Row, focus: Sequence[str] = (), limit: int = QUOTE_CHARS
    ) -> dict[str, Any]:
        """The fields of `Excerpt`, for it or a type that extends it."""
        sender = self._senders[row.sender_id]
        text = self.veil(row.text)
        return {
            "id": ids.public("msg", row.id),
            "external_id": row.external_id and self.veil(row.external_id),
            "conversation_id": ids.public("conv", row.conversation_id),
            "platform": sender.conversation.platform,
            "sender": self.veil(sender.row.name),
            "is_me": sender.is_me,
            "timestamp": timestamp(row.written),
            "time_basis": row.time_basis,
            "kind": row.kind,
            "historical_quote": shortened(text, limit, focus),
            "truncated": len(text) > limit,
        }

    def hit(self, row: Row, score: float, focus: Sequence[str]) -> dict[str, Any]:
        """The fields of `Hit`."""
        title = self.veil(self._senders[row.sender_id].conversation.title)
        return self.excerpt(row, focus) | {"conversation": title, "score": round(score, 5)}

    def evidence(self, row: Row, limit: int, focus: Sequence[str] = ()) -> Evidence:
        text = self.veil(row.text)
        return Evidence(
            message_id=ids.public("msg", row.id),
            external_id=row.external_id and self.veil(row.external_id),
            conversation_id=ids.public("conv", row.conversation_id),
            sender=self.veil(self._senders[row.sender_id].row.name),
            timestamp=timestamp(row.written),
            time_basis=row.time_basis,
            quote=shortened(text, limit, focus),
            truncated=len(text) > limit,
        )

    def person(self, entry: PersonEntry) -> Person:
        return Person(
            id=ids.public("person", entry.id),
            name=self.veil(entry.name),
            is_me=entry.is_me,
            private=entry.private,
            other_names=tuple(map(self.veil, entry.names[1:])),
            name_history=tuple(self._name_history(entry)),
            accounts=tuple(map(self._account, entry.accounts.values())),
            messages=message_count(entry.senders),
            conversations=len(entry.conversations),
            last_message_at=timestamp(written_span(entry.senders)[1]),
        )

    def _name_history(self, entry: PersonEntry) -> list[NameUse]:
        by_name: defaultdict[tuple[str, str], list[Sender]] = defaultdict(list)
        for sender in entry.senders:
            by_name[self.veil(sender.row.name), sender.conversation.platform].append(sender)
        uses = []
        for (name, platform), senders in by_name.items():
            first, last = map(timestamp, written_span(senders))
            uses.append(
                NameUse(name=name, platform=platform, first_message_at=first, last_message_at=last)
            )
        return sorted(uses, key=lambda use: (not use.first_message_at, use.first_message_at or ""))

    def _account(self, account: AccountRow) -> Account:
        conversation = account.conversation_id
        return Account(
            id=ids.public("account", account.id),
            platform=account.platform,
            external_id=account.external_id and self.veil(account.external_id),
            name=self.veil(account.name),
            conversation_id=ids.public("conv", conversation) if conversation else None,
        )

    def conversation(self, entry: ConversationEntry) -> Conversation:
        first, last = written_span(entry.senders)
        everyone = dict.fromkeys(sender.person for sender in entry.senders if sender.person)
        return Conversation(
            id=ids.public("conv", entry.id),
            external_id=self.veil(entry.external_ids[0]) if entry.external_ids else None,
            title=self.veil(entry.title),
            first_title=self.veil(entry.first_title),
            platform=entry.platform,
            context=entry.context,
            is_group=entry.is_group,
            private=entry.private,
            participants=tuple(self.veil(person.name) for person in everyone),
            messages=message_count(entry.senders),
            first_message_at=timestamp(first),
            last_message_at=timestamp(last),
        )


def timestamp(written: int | None) -> str | None:
    return None if written is None else zones.iso(written)


def message_count(senders: Iterable[Sender]) -> int:
    return sum(sender.row.messages for sender in senders)


def written_span(senders: Iterable[Sender]) -> tuple[int | None, int | None]:
    times = [
        time
        for sender in senders
        for time in (sender.row.first_written, sender.row.last_written)
        if time is not None
    ]
    return min(times, default=None), max(times, default=None)
