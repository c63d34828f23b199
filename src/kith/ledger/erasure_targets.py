"""What an erasure is to take: conversations, senders, messages or a person."""

from dataclasses import dataclass, field
from typing import Literal

from kith.ledger.directory import ConversationEntry, Directory, PersonEntry, Sender
from kith.store import messages
from kith.store.database import Transaction
from kith.store.scope import Scope


@dataclass(frozen=True, slots=True)
class Target:
    """What is to go."""

    conversations: list[ConversationEntry] = field(default_factory=list)
    #: Senders whose messages go from conversations that stay.
    senders: list[Sender] = field(default_factory=list)
    message_ids: list[int] = field(default_factory=list)
    person: PersonEntry | None = None
    #: A recent forward of old words is not old itself.
    by_age: bool = False
    cutoff: int = 0
    #: What the tombstone is of. None leaves none, so the same file can be imported again.
    tombstone: Literal["person", "conversation", "message"] | None = None
    #: Of words that were erased elsewhere. Quotes and forwards of them go too.
    marks: frozenset[int] = frozenset()

    @property
    def message_count(self) -> int:
        whole = (sender for conversation in self.conversations for sender in conversation.senders)
        return len(self.message_ids) + sum(s.row.messages for s in (*whole, *self.senders))


def of_person(person: PersonEntry) -> Target:
    direct = person.direct_conversations
    in_groups = [
        sender
        for group in person.conversations
        if group not in direct
        for sender in group.senders
        # A name that signed only notices has no account.
        if sender.person is person or (not sender.person and sender.row.name in person.names)
    ]
    return Target(direct, in_groups, person=person, tombstone="person")


def older_than(db: Transaction, directory: Directory, cutoff: int) -> Target:
    target = Target(by_age=True, cutoff=cutoff)
    for conversation in directory.conversations.values():
        rows = [sender.row for sender in conversation.senders if sender.row.messages]
        if rows and all((row.last_at or 0) < cutoff for row in rows):
            target.conversations.append(conversation)
        elif any((row.first_at or 0) < cutoff for row in rows):
            target.message_ids.extend(messages.ids_in(db, conversation.id, Scope(until=cutoff)))
    return target
