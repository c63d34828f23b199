"""Erases messages, conversations and people, and the quotes of them in other messages."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from msgspec import structs

from kith.ledger import ids, undo
from kith.ledger.directory import ConversationEntry, Directory
from kith.ledger.erasure_targets import Target
from kith.ledger.marks import Marks, Role, Said, with_neighbours
from kith.ledger.rows import encode_parts, parts_of
from kith.store import (
    accounts,
    captures,
    conversations,
    decisions,
    imports,
    message_writes,
    messages,
    scrubbing,
    tombstones,
)
from kith.store.database import Transaction
from kith.store.rows import WORDED, Content, Row
from kith.store.scope import Scope
from kith.text.names import name_key
from kith.text.stamps import MINUTE

_BATCH = 5_000


@dataclass(slots=True)
class Outcome:
    erasure_id: int | None = None
    messages: int = 0
    quotes: int = 0


def erase(db: Transaction, directory: Directory, target: Target, now: int) -> Outcome:
    """Follow it, after the commit, with `Database.scrub`."""
    eraser = _Eraser(db, directory, target)
    eraser.mark_names()
    for batch in _batches(eraser.mark_messages()):
        eraser.delete(messages.by_id(db, batch))
    for batch in _batches(messages.ids_repeating_others(db)):
        eraser.cut_repetitions(messages.by_id(db, batch))
    eraser.redact_packs()
    eraser.release()
    if target.tombstone:
        eraser.outcome.erasure_id = decisions.record(db, now, "erase", target.tombstone)
        tombstones.add(db, eraser.outcome.erasure_id, eraser.found)
    scrubbing.begin(db)
    return eraser.outcome


def _batches(message_ids: list[int]) -> Iterator[list[int]]:
    return (message_ids[n : n + _BATCH] for n in range(0, len(message_ids), _BATCH))


def _without_quote(content: Content) -> str | None:
    return encode_parts(structs.replace(parts_of(content.parts), quote=None))


class _Eraser:
    def __init__(self, db: Transaction, directory: Directory, target: Target) -> None:
        self.outcome = Outcome()
        self.found = set(target.marks)
        self._db = db
        self._directory = directory
        self._target = target
        self._marks = Marks(tombstones.salt(db))
        self._whole = {conversation.id for conversation in target.conversations}
        self._touched = set(self._whole)
        self._replies: set[int] = set()
        self._single_texts: list[str] = []

    def mark_names(self) -> None:
        marks, person = self._marks, self._target.person
        labels = [ids.public("msg", key) for key in self._target.message_ids[:1]]
        staying = (
            one for one in self._directory.conversations.values() if one.id not in self._whole
        )
        titles_in_use = {(one.platform, name_key(one.title)) for one in staying}
        for chat in conversations.chats(self._db):
            if chat.conversation_id in self._whole and chat.external_id:
                self.found.add(marks.conversation(chat.platform, chat.external_id))
            is_own = chat.title and (chat.platform, name_key(chat.title)) not in titles_in_use
            if chat.conversation_id in self._whole and is_own:
                self.found.add(marks.title(chat.platform, chat.title))
        for one in self._target.conversations if person is None else ():
            labels += [ids.public("conv", one.id), one.title, *one.titles, *one.external_ids]
        if person:
            labels += [ids.public("person", person.id), *person.names, *person.handles]
            others = (one for one in self._directory.people.values() if one is not person)
            shared = {name_key(name) for one in others for name in one.names}
            own = [
                name for name in (*person.names, *person.handles) if name_key(name) not in shared
            ]
            self.found.update(map(marks.person_named, own))
            for account in person.accounts.values():
                if account.external_id:
                    self.found.add(marks.account(account.platform, account.external_id))
                elif account.from_address_book and account.name in own:
                    self.found.add(marks.address_book_name(account.platform, account.name))
        self.found.update(map(marks.label, labels))

    def mark_messages(self) -> list[int]:
        """Marks what is to go while its neighbours are still there, and returns the ids."""
        target = self._target
        chosen, senders = set(target.message_ids), {sender.row.id for sender in target.senders}
        keys = self._whole | {sender.conversation.id for sender in target.senders}
        for batch in _batches(target.message_ids):
            keys.update(row.conversation_id for row in messages.by_id(self._db, batch))
        doomed: list[int] = []
        for key in keys:
            rows = messages.in_order(self._db, [key], Scope())
            placed = (
                one
                for one in with_neighbours((row, row.kind, row.text) for row in rows)
                if key in self._whole or one[0].sender_id in senders or one[0].id in chosen
            )
            while some := list(islice(placed, _BATCH)):
                readings = imports.readings_of(self._db, (row.id for row, _, _ in some))
                for row, before, after in some:
                    doomed.append(row.id)
                    for one in {row.content, *(r.content for r in readings.get(row.id, ()))}:
                        said = Said(one.text, one.written, row.at, before, after)
                        self.found.update(self._marks_of(row, one, said))
        return sorted(doomed)

    def delete(self, rows: list[Row]) -> None:
        self._replies.update(messages.ids_replying_to(self._db, (row.id for row in rows)))
        if self._target.tombstone == "message":
            self._single_texts += (row.text for row in rows)
        self._delete(rows)

    def _delete(self, rows: list[Row]) -> None:
        message_writes.delete(self._db, rows)
        self._touched.update(row.conversation_id for row in rows)
        self.outcome.messages += len(rows)

    def _marks_of(self, row: Row, content: Content, said: Said) -> Iterator[int]:
        marks, sender = self._marks, self._directory.senders[row.sender_id]
        if content.kind in WORDED:
            for name in sender.person.names if sender.person else [sender.row.name]:
                yield from marks.words(name, content.text)
        if self._target.tombstone is None:
            return
        role: Role = "chat, mine" if sender.is_me else "chat, theirs"
        names = [sender.row.name]
        if self._target.tombstone == "message":
            role, names = "single", self._witnesses(row, sender.conversation)
            if content.external_id:
                yield marks.with_id(content.external_id, sender.row.name, row.at)
        elif content.kind == "notice":
            return
        elif self._target.person and not sender.is_me:
            role = "person"
        yield marks.text(content.text)
        yield from marks.after(role, said) | marks.before(role, said)
        for name in names:
            yield from marks.by(role, said, name)

    def _witnesses(self, row: Row, conversation: ConversationEntry) -> list[str]:
        """What tells a message's chat. None where a twin stays: only neighbours tell them apart."""
        in_its_minute = messages.in_minutes(self._db, conversation.id, [row.at // MINUTE])
        if sum(other.text == row.text for other in in_its_minute) > 1:
            return []
        return [*conversation.external_ids, *(n for one in conversation.others for n in one.names)]

    def cut_repetitions(self, rows: list[Row]) -> None:
        """Takes the erased words out of replies, and deletes forwards of them."""
        readings = imports.readings_of(self._db, (row.id for row in rows))
        forwards, shown = [], []
        kept: list[tuple[str | None, int, str]] = []
        for row in rows:
            contents = {row.content, *(one.content for one in readings.get(row.id, ()))}
            if any(map(self._is_forward_of_erased, contents)):
                forwards.append(row)
                continue
            cut = {one: _without_quote(one) for one in contents if self._quotes_erased(row, one)}
            kept += ((parts, row.id, old.parts or "") for old, parts in cut.items())
            if row.content in cut:
                shown.append((row, row.content._replace(parts=cut[row.content])))
            self.outcome.quotes += bool(cut)
        self._delete(forwards)
        imports.replace_parts(self._db, kept)
        message_writes.show(self._db, shown)

    def redact_packs(self) -> None:
        """A colleague's pack may quote the words that go, as when it was made from this home's."""
        target = self._target
        for row in messages.with_documents(self._db, self._directory.conversations):
            from kith.ledger import pack_traces

            parts, cutoff = parts_of(row.parts), target.cutoff if target.by_age else None
            left = pack_traces.redacted(parts.document, self._marks, self.found, cutoff)
            if left is None:
                self._delete([row])
            elif left != parts.document:
                cut = encode_parts(structs.replace(parts, document=left))
                imports.replace_parts(self._db, [(cut, row.id, row.parts or "")])
                message_writes.show(self._db, [(row, row.content._replace(parts=cut))])

    def _is_forward_of_erased(self, content: Content) -> bool:
        author = parts_of(content.parts).forwarded_from
        is_forward = content.kind == "forward" and not self._target.by_age
        return is_forward and self._marks.forwards(self.found, author, content.text)

    def _quotes_erased(self, row: Row, content: Content) -> bool:
        parts = parts_of(content.parts)
        if parts.quote and row.id in self._replies and not self._marks.quotes(self.found, parts):
            # Only the reply link shows what this quotes, and an import cannot follow that.
            self.found.add(self._marks.quote(parts.quote.text))
        return self._marks.quotes(self.found, parts)

    def release(self) -> None:
        """Deletes the rows that named what went: senders, accounts, titles, paths, decisions."""
        db, target = self._db, self._target
        senders = [*target.senders, *(s for one in target.conversations for s in one.senders)]
        leaving = {sender.row.id for sender in senders}
        gone = {
            person.id
            for person in self._directory.people.values()
            if all(sender.row.id in leaving for sender in person.senders) and not person.is_me
        }
        their_accounts = {one.id for one in accounts.everyone(db) if one.person_id in gone}
        decisions.delete(
            db,
            [
                one.id
                for one in decisions.in_order(db)
                if (one.accounts and their_accounts.issuperset(one.accounts))
                or (one.kind == "context" and one.conversation_id in self._whole)
            ],
        )
        imports.forget_paths(db, self._imports_naming_what_went())
        self._purge_captures()
        accounts.release(db, leaving, their_accounts)
        for key in self._whole:
            conversations.release(db, key)
        undo.tidy(db, self._touched)

    def _purge_captures(self) -> None:
        if not captures.last_outcomes(self._db):
            return
        from kith.ledger import capture_traces

        target = self._target
        if target.by_age:
            capture_traces.purge_before(self._db, target.cutoff)
            return
        names = [title for one in target.conversations for title in (one.title, *one.titles)]
        names += target.person.names if target.person else ()
        capture_traces.purge(self._db, self._touched, names, self._single_texts)

    def _imports_naming_what_went(self) -> Iterable[int]:
        chats = conversations.chats(self._db)
        names = list(map(name_key, self._target.person.names)) if self._target.person else []
        return {chat.import_id for chat in chats if chat.conversation_id in self._whole} | {
            one.id
            for one in imports.newest_first(self._db)
            if any(name in name_key(path) for path in one.paths for name in names)
        }
