"""How samples enter and leave a knowledge base."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from kith.api import _reply_books
from kith.api._home import Home
from kith.api._reply_books import File
from kith.api._reply_views import SAMPLE, Desk
from kith.errors import InvalidArgumentError, NotFoundError
from kith.ledger.directory import ConversationEntry
from kith.replies.book import Book
from kith.replies.erased_words import texts_in
from kith.store import knowledge, messages
from kith.store.database import Transaction
from kith.store.knowledge import SampleRow
from kith.store.replies import Addressee
from kith.store.scope import Scope
from kith.types import Filed, SampleOrigin

# An interaction has at most so many messages, and most have two or three.
_MESSAGES_FOR_ONE = 11


def take(
    home: Home, desk: Desk, book: Book, given: Book, action: str, warnings: list[str]
) -> Filed:
    """Adds what is new in `given`, and is neither erased nor past the retention period."""
    days = desk.now.settings.retention_days
    added = duplicates = withheld = 0
    for one in given.samples:
        is_of_a_chat = one.origin != "added" or one.to is not None
        if book.has(one):
            duplicates += 1
        elif desk.tombstones.of_sample(one) or (
            days and is_of_a_chat and one.at < home.cutoff(days)
        ):
            withheld += 1
        else:
            book.add(one)
            added += 1
    in_use = set(book.stock())
    for entries in (
        *(i.get("responses") or [] for i in given.intents.values()),
        *given.templates.values(),
    ):
        erased = [
            e for e in entries if any(map(desk.tombstones.of_words, set(texts_in(e)) - in_use))
        ]
        entries[:] = [one for one in entries if one not in erased]
        withheld += len(erased)
    book.take_head(given)
    parts = [f"{added:,} sample(s)"]
    if given.head:
        templates = sum(map(len, given.templates.values()))
        parts += (f"{len(given.intents):,} intent(s)", f"{templates:,} template(s)")
    there = f"; {duplicates:,} sample(s) were there already" if duplicates else ""
    if withheld:
        warnings.append(f"{withheld:,} are left out, as erased or past the retention period")
    return Filed(
        action=action,
        message=f"Took {', '.join(parts)}{there}.",
        count=added,
        duplicates=duplicates,
        withheld=withheld,
        warnings=tuple(warnings),
    )


def sample(
    desk: Desk,
    book: Book,
    pair: tuple[str, str],
    origin: SampleOrigin,
    at: int,
    to: Addressee | None,
) -> SampleRow:
    document = {
        "input": pair[0],
        "output": pair[1],
        "intent": book.intent_of(pair[0]),
        "tags": [],
        "added_at": desk.written(desk.at),
    }
    return SampleRow(document, origin, to is None, at, to)


def from_pair(home: Home, message: str, response: str, contact: str | None, file: File) -> Filed:
    warnings: list[str] = []
    with _reply_books.editing(home, file, warnings) as (desk, book):
        to, _, unknown = (None, None, []) if contact is None else desk.contact(contact)
        desk.refuse_erased(to)
        new = sample(desk, book, (message, response), "learned", desk.at, to)
        if is_new := not book.has(new):
            book.add(new)
    learned = f"Learned it, as {new.document['intent']}, for {to.name if to else 'everyone'}."
    return Filed(
        action="learn",
        message=learned if is_new else "That sample is there already.",
        count=int(is_new),
        duplicates=int(not is_new),
        warnings=(*warnings, *unknown),
    )


def from_history(home: Home, contact: str | None, limit: int) -> Filed:
    from kith.style import interactions

    def latest(db: Transaction, chat: ConversationEntry) -> list[interactions.Interaction]:
        rows = islice(messages.newest_first(db, chat.id, Scope()), (limit + 1) * _MESSAGES_FOR_ONE)
        return list(interactions.pair(reversed(list(rows)), chat))[-limit:]

    added = duplicates = 0
    with _reply_books.editing(home, None, []) as (desk, book):
        db, known = desk.now.db, Book(samples=list(book.samples))
        for chat, to in _chats(desk, contact):
            for one in latest(db, chat):
                pair, rows = (one.incoming_text, one.reply_text), (*one.incoming, *one.replies)
                new = sample(desk, book, pair, "history", rows[0].at, to)
                if known.has(new):
                    duplicates += 1
                else:
                    known.add(new)
                    knowledge.add(db, new, (row.id for row in rows))
                    added += 1
    message = (
        f"Learned {added:,} sample(s), each for the contact that it was said to. "
        "`kith kb share ID` makes one everyone's."
    )
    return Filed(action="learn", message=message, count=added, duplicates=duplicates)


def _chats(desk: Desk, contact: str | None) -> Iterator[tuple[ConversationEntry, Addressee]]:
    people = list(desk.now.directory.people.values())
    if contact is not None:
        _, person, unknown = desk.contact(contact)
        if person is None:
            raise NotFoundError(unknown[0])
        people = [person]
    for person in people:
        for sender in person.senders:
            chat = sender.conversation
            if chat in person.chats and sender.account and not chat.with_assistant:
                yield chat, Addressee(person.name, sender.account.id)


def samples_with(db: Transaction, sample_ids: Iterable[str]) -> list[SampleRow]:
    found: list[SampleRow] = []
    for name in dict.fromkeys([sample_ids] if isinstance(sample_ids, str) else sample_ids):
        key = re.fullmatch(f"{SAMPLE}([0-9]{{1,18}})", name.strip())
        if not (rows := knowledge.with_ids(db, [int(key[1])] if key else [])):
            raise NotFoundError(f"there is no sample '{name}'. See `kith kb list`")
        found += rows
    return found


def remove(
    home: Home, sample_ids: Iterable[str], intent: str | None, templates: str | None
) -> Filed:
    with _reply_books.editing(home, None, []) as (desk, book):
        found = samples_with(desk.now.db, sample_ids)
        knowledge.delete(desk.now.db, (one.id or 0 for one in found))
        parts = [f"{len(found):,} sample(s)"] if found else []
        for name, table, noun in (
            (intent, book.intents, "intent"),
            (templates, book.templates, "templates of the type"),
        ):
            if name is not None and table.pop(name, None) is None:
                raise NotFoundError(
                    f"the knowledge base has no {noun} '{name}'. See `kith kb list`"
                )
            parts += [f"the {noun} {name}"] * (name is not None)
        if not parts:
            raise InvalidArgumentError("name a sample, an --intent or a --template_type")
    return Filed(action="remove", message=f"Removed {', '.join(parts)}.", count=len(found))
