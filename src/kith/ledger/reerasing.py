"""Finds in an older ledger what later erasures took. A restore then erases it again."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from io import BytesIO

from kith.ledger import capture_traces, erasure_targets, ids
from kith.ledger.directory import ConversationEntry, Directory, PersonEntry, Sender
from kith.ledger.erasure_targets import Target
from kith.ledger.marks import Marks
from kith.ledger.recognition import Recogniser
from kith.ledger.spool import Piece, Placed, Signature
from kith.ledger.voices import Voice
from kith.sources.reading import Chat, Reading, Time
from kith.store import captures, messages, tombstones
from kith.store.accounts import SenderRow
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.scope import Scope


@dataclass(frozen=True, slots=True)
class Survivors:
    """What the present ledger still has was not erased, however like the erased it looks."""

    senders: list[SenderRow]
    messages: Callable[[list[int]], list[Row]]


@dataclass(eq=False, slots=True)
class _Stored(Piece):
    """A stored conversation, in the form in which an import would meet it."""

    readings: Iterator[Placed] = field(default_factory=lambda: iter(()))

    def __iter__(self) -> Iterator[Placed]:
        return self.readings


class Search:
    def __init__(self, db: Transaction, erased: frozenset[int], survivors: Survivors) -> None:
        self._db, self._erased, self._survivors = db, erased, survivors
        self._marks = Marks(tombstones.salt(db))
        self._staying = {(one.id, one.account_id, one.name) for one in survivors.senders}
        self._people: set[int] = set()
        self._conversations: set[int] = set()
        self._messages: set[int] = set()

    def targets(self) -> Iterator[tuple[Directory, Target]]:
        """Erase each before taking the next."""
        directory = self._directory()
        for conversation in directory.conversations.values():
            self._look_through(conversation)
        for key in sorted(self._people):
            if target := self._of_person(directory.people.get(key)):
                yield directory, target
                directory = self._directory()
        whole = [one for one in directory.conversations.values() if one.id in self._conversations]
        if whole := [one for one in whole if not any(map(self._stays, one.senders))]:
            yield directory, Target(whole, tombstone="conversation")
            directory = self._directory()
        keys = sorted(self._messages)
        staying = {(row.id, row.text) for row in self._survivors.messages(keys)}
        if gone := [r.id for r in messages.by_id(self._db, keys) if (r.id, r.text) not in staying]:
            yield directory, Target(message_ids=gone, tombstone="message")
            directory = self._directory()
        # Quotes and forwards of erased words that this ledger never had.
        yield directory, Target(marks=self._erased)

    def purge_captures(self) -> None:
        """A capture may wait under the name of someone who had no message yet."""
        held = [r for one in captures.waiting(self._db) for r in capture_traces.readings_in(one)]
        logged = captures.newest_first(self._db)
        names = {name for one in logged for name in (one.title, one.name)}
        names.update(one.sender for one in held)
        in_use = {one.name for one in self._survivors.senders}
        if erased := [name for name in names - in_use if self._is_label(name)]:
            capture_traces.purge(self._db, (), erased, ())
        captures.release(
            self._db,
            (
                one.id
                for one in captures.waiting(self._db)
                for reading in capture_traces.readings_in(one)
                if self._marks.forwards(self._erased, reading.sender, reading.text)
            ),
        )

    def _directory(self) -> Directory:
        return Directory(self._db, hide_private=False)

    def _look_through(self, conversation: ConversationEntry) -> None:
        voices = {
            Voice(*_signature(one), 0, signatures=[_signature(one)]): one.person
            for one in conversation.senders
            if one.person and not one.is_me
        }
        chat = Chat(
            conversation.platform,
            next(iter(conversation.external_ids), None),
            next(iter(conversation.titles), ""),
            conversation.is_group,
            address_book_names=any(
                one.account and one.account.from_address_book for one in conversation.senders
            ),
        )
        keys: list[int] = []
        piece = _Stored(chat, "", "", BytesIO(), readings=self._readings(conversation, keys))
        found = Recogniser(self._marks, self._erased, piece, list(voices)).recognise(len(voices))
        self._messages.update(keys[place] for place in found.places)
        self._people.update(voices[voice].id for voice in found.people)
        # An id alone proves nothing, since the backup may be another home's.
        self._people.update(
            one.id
            for one in conversation.others
            if self._is_label(ids.public("person", one.id)) and any(map(self._is_label, one.names))
        )
        is_named = self._is_label(ids.public("conv", conversation.id))
        if found.whole_chat or (is_named and self._is_label(conversation.title)):
            self._conversations.add(conversation.id)

    def _readings(self, conversation: ConversationEntry, keys: list[int]) -> Iterator[Placed]:
        signatures = {one.row.id: _signature(one) for one in conversation.senders}
        for row in messages.in_order(self._db, [conversation.id], Scope()):
            keys.append(row.id)
            is_known = self._marks.text(row.text) in self._erased
            if is_known and self._is_label(ids.public("msg", row.id)):
                self._messages.add(row.id)
            name, account = signatures[row.sender_id]
            time = None if row.written is None else Time(row.written, "instant")
            yield row.at, Reading(name, row.text, time, row.kind, row.external_id, account)

    def _of_person(self, person: PersonEntry | None) -> Target | None:
        gone = [one for one in person.senders if not self._stays(one)] if person else []
        if person is None or not gone:
            return None
        if len(gone) == len(person.senders):
            return erasure_targets.of_person(person)
        # They were split since, and only one part was erased.
        accounts = {one.account.id: one.account for one in gone if one.account}
        part = PersonEntry(0, list({one.row.name: 0 for one in gone}), [], accounts, gone)
        in_groups = [one for one in gone if one.conversation.is_group]
        return Target(part.direct_conversations, in_groups, person=part, tombstone="person")

    def _stays(self, sender: Sender) -> bool:
        row, is_alone = sender.row, not sender.conversation.others
        tells = is_alone or not (sender.is_me or sender.person is None)
        return tells and (row.id, row.account_id, row.name) in self._staying

    def _is_label(self, name: str) -> bool:
        return self._marks.label(name) in self._erased


def _signature(sender: Sender) -> Signature:
    return sender.row.name, sender.account.external_id if sender.account else None
