"""Who and what is in the ledger, as of one snapshot: people, conversations and their senders."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import sha256

from kith.store import accounts, conversations, decisions
from kith.store.accounts import ME, AccountRow, SenderRow
from kith.store.database import Transaction
from kith.store.decisions import Decision

#: What PersonaMCP calls a generic conversation that has no title.
UNTITLED = "Imported conversation"
#: The platform of the conversations that hold the user's notes on a person.
NOTES = "note"


@dataclass(eq=False, slots=True)
class PersonEntry:
    id: int
    #: The name that is shown comes first.
    names: list[str] = field(default_factory=list)
    #: Phone numbers, addresses and the platforms' ids.
    handles: list[str] = field(default_factory=list)
    accounts: dict[int, AccountRow] = field(default_factory=dict)
    senders: list["Sender"] = field(default_factory=list)
    #: The user's own name for them, if they gave one.
    given_name: str = ""
    private: bool = False

    @property
    def name(self) -> str:
        return self.names[0] if self.names else "Me" if self.is_me else "(no name)"

    @property
    def is_me(self) -> bool:
        return self.id == ME

    @property
    def conversations(self) -> list["ConversationEntry"]:
        return list(dict.fromkeys(sender.conversation for sender in self.senders))

    @property
    def direct_conversations(self) -> list["ConversationEntry"]:
        return [one for one in self.conversations if not one.is_group and not self.is_me]

    @property
    def chats(self) -> list["ConversationEntry"]:
        """The direct conversations in which the two talk, unlike the user's notes on them."""
        return [one for one in self.direct_conversations if one.platform != NOTES]

    @property
    def notes(self) -> list["ConversationEntry"]:
        return [one for one in self.direct_conversations if one.platform == NOTES]


@dataclass(eq=False, slots=True)
class ConversationEntry:
    id: int
    platform: str
    #: The latest comes first.
    titles: list[str] = field(default_factory=list)
    external_ids: list[str] = field(default_factory=list)
    #: What its first import called it, by PersonaMCP's rules.
    first_title: str = ""
    context: str = ""
    declared_group: bool | None = None
    known_by_title: bool = False
    with_assistant: bool = False
    senders: list["Sender"] = field(default_factory=list)
    others: list[PersonEntry] = field(default_factory=list)
    is_group: bool = False
    private: bool = False
    #: The sender rows of private people, where those are hidden.
    hidden: frozenset[int] = frozenset()

    @property
    def title(self) -> str:
        if self.titles:
            return self.titles[0]
        names = [person.name for person in self.others] or ["Me"]
        return ", ".join(names[:3]) + (f" +{len(names) - 3}" if len(names) > 3 else "")

    def recency(self) -> tuple[int, int]:
        """Sorts conversations by their last message."""
        return max((one.row.last_at or 0 for one in self.senders), default=0), self.id

    @property
    def key(self) -> str:
        """The same for this chat when it is imported afresh, as far as its file tells."""
        names = (
            self.external_ids[:1] or self.titles[:1] or sorted({s.row.name for s in self.senders})
        )
        return sha256("\n".join([self.platform, *names]).encode()).hexdigest()[:24]


@dataclass(eq=False, slots=True)
class Sender:
    row: SenderRow
    conversation: ConversationEntry
    account: AccountRow | None
    person: PersonEntry | None

    @property
    def is_me(self) -> bool:
        return self.person is not None and self.person.is_me


class Directory:
    def __init__(self, db: Transaction, *, hide_private: bool) -> None:
        self.people: dict[int, PersonEntry] = {}
        self.conversations: dict[int, ConversationEntry] = {}
        self.senders: dict[int, Sender] = {}
        self._by_key: dict[str, list[ConversationEntry]] = {}
        self.merged_people = accounts.forwardings(db)
        self.merged_conversations = conversations.forwardings(db)
        everyone = {account.id: account for account in accounts.everyone(db)}
        self._accounts = everyone
        self._load_conversations(db)
        self._load_senders(db, everyone)
        self._load_names(db)
        self._apply_decisions(db, everyone)
        # These two take in what is hidden too, and are never shown.
        self.all_names = [name for person in self.people.values() for name in person.names]
        self.my_texts = sum(sender.row.texts for sender in self.senders.values() if sender.is_me)
        #: Whether some senders are hidden, so that no query may go unfiltered.
        self.is_partial = hide_private and self._hide_private()

    def person_with(self, account_id: int) -> PersonEntry | None:
        """Also for an account that only a decision still holds, as after an undo and a redo."""
        return self.people.get(self._accounts[account_id].person_id or 0)

    def _meant_by(self, decision: Decision) -> list[ConversationEntry]:
        if decision.conversation_id:
            return [self.conversations[decision.conversation_id]]
        return self._with_key(decision.conversation_key) if decision.conversation_key else []

    def _with_key(self, key: str) -> list[ConversationEntry]:
        if not self._by_key:
            for one in self.conversations.values():
                self._by_key.setdefault(one.key, []).append(one)
        return list(self._by_key.get(key, ()))

    def _load_conversations(self, db: Transaction) -> None:
        chats = conversations.chats(db)
        first_chats = {
            chat.conversation_id: chat for chat in sorted(chats, key=lambda c: -c.import_id)
        }
        for chat in chats:
            key = chat.conversation_id
            entry = self.conversations.setdefault(key, ConversationEntry(key, chat.platform))
            if entry.platform in conversations.ANY_PLATFORM:
                entry.platform = chat.platform
            entry.titles = _first(chat.title, entry.titles)
            entry.external_ids = _first(chat.external_id, entry.external_ids)
            first = first_chats[key]
            untitled = UNTITLED if first.format in ("json", "personamcp") else ""
            entry.first_title = first.file_stem or first.title or untitled
            entry.context = first_chats[key].context or entry.context or chat.context
            entry.known_by_title |= bool(chat.known_by_title)
            entry.with_assistant |= bool(chat.with_assistant)
            if chat.is_group is not None:
                entry.declared_group = entry.declared_group or bool(chat.is_group)

    def _load_senders(self, db: Transaction, everyone: dict[int, AccountRow]) -> None:
        for row in accounts.senders(db):
            account = everyone.get(row.account_id or 0)
            person = None
            if account and account.person_id:
                person = self.people.setdefault(account.person_id, PersonEntry(account.person_id))
                person.accounts[account.id] = account
            conversation = self.conversations[row.conversation_id]
            sender = self.senders[row.id] = Sender(row, conversation, account, person)
            conversation.senders.append(sender)
            if person:
                person.senders.append(sender)
        for entry in self.conversations.values():
            entry.others = _others_among(entry.senders)
            declared = entry.declared_group
            entry.is_group = len(entry.others) > 1 if declared is None else declared

    def _load_names(self, db: Transaction) -> None:
        """My own name for someone beats their nickname in a group, and a later name an earlier."""
        seen = accounts.appearances(db)
        last_seen = {one.sender_id: rank for rank, one in enumerate(seen)}

        def merit(sender: Sender) -> tuple[bool, bool, bool, int]:
            account = sender.account
            return (
                account is not None and sender.row.name != account.external_id,
                account is not None and bool(account.from_address_book),
                not sender.conversation.is_group,
                last_seen.get(sender.row.id, -1),
            )

        for person in self.people.values():
            person.names = [s.row.name for s in sorted(person.senders, key=merit, reverse=True)]
            person.handles = [a.external_id for a in person.accounts.values() if a.external_id]
        for one in reversed(seen):
            if bearer := self.senders[one.sender_id].person:
                bearer.names += one.other_names
                bearer.handles += one.other_ids
        for person in self.people.values():
            person.names = list(dict.fromkeys(filter(None, person.names)))
            person.handles = list(dict.fromkeys(person.handles))

    def _apply_decisions(self, db: Transaction, everyone: dict[int, AccountRow]) -> None:
        private_accounts: dict[int, bool] = {}
        for decision in decisions.in_order(db):
            meant = self._meant_by(decision)
            if decision.kind == "private" and decision.conversation_key:
                # A later export that does not overlap is a conversation of its own.
                meant += self._with_key(decision.conversation_key)
            if decision.kind == "rename":
                # After a split, the name stays with the first of the accounts that were given it.
                first = min(decision.accounts, default=0)
                if first and (person := self.people.get(everyone[first].person_id or 0)):
                    person.given_name = decision.value
                    person.names = _first(decision.value, person.names)
            elif decision.kind == "private":
                private_accounts |= dict.fromkeys(decision.accounts, bool(decision.value))
                for conversation in meant:
                    conversation.private = bool(decision.value)
            elif decision.kind == "context":
                for conversation in meant:
                    conversation.context = decision.value
        for account_id, is_private in private_accounts.items():
            if person := self.people.get(everyone[account_id].person_id or 0):
                person.private |= is_private

    def _hide_private(self) -> bool:
        hidden = {entry for entry in self.conversations.values() if entry.private}
        for person in self.people.values():
            hidden.update(person.direct_conversations if person.private else ())
        shown = {
            key: sender
            for key, sender in self.senders.items()
            if sender.conversation not in hidden and not (sender.person and sender.person.private)
        }
        if len(shown) == len(self.senders):
            return False
        self.senders = shown
        for conversation in self.conversations.values():
            conversation.hidden = frozenset(one.row.id for one in conversation.senders).difference(
                shown
            )
            conversation.senders = [one for one in conversation.senders if one.row.id in shown]
            conversation.others = _others_among(conversation.senders)
        for person in self.people.values():
            person.senders = [one for one in person.senders if one.row.id in shown]
            person.accounts = {s.account.id: s.account for s in person.senders if s.account}
        self.people = {key: one for key, one in self.people.items() if one.senders}
        self.conversations = {k: one for k, one in self.conversations.items() if one not in hidden}
        return True


def _first(value: str | None, values: list[str]) -> list[str]:
    return [value, *(other for other in values if other != value)] if value else values


def _others_among(senders: Iterable[Sender]) -> list[PersonEntry]:
    return list(dict.fromkeys(s.person for s in senders if s.person and not s.person.is_me))
