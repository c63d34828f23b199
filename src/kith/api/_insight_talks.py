"""Stored conversations, as an analysis reads them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from itertools import islice

from msgspec import structs

from kith import config
from kith.api._snapshot import Snapshot
from kith.insights import obligations
from kith.insights.obligations import LATEST_ROWS
from kith.insights.open_items import Item
from kith.insights.talk import QUOTE_CHARS, Speaker, Talk, obligation
from kith.ledger import scopes
from kith.ledger.directory import NOTES, ConversationEntry, PersonEntry, Sender
from kith.store import messages
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.text import zones
from kith.types import Evidence, Obligation


def stored(now: Snapshot, scope: Scope) -> Iterator[Talk]:
    """The user's notes on a person are no talk with them."""
    for key in sorted(scopes.conversations_in(now.directory, scope)):
        chat = now.directory.conversations[key]
        if chat.platform == NOTES:
            continue
        senders = [
            one for one in chat.senders if scope.senders is None or one.row.id in scope.senders
        ]
        narrowed = replace(scope, senders=scopes.of_senders(senders).senders)
        yield Talk(
            _veiled(now, messages.in_order(now.db, [key], narrowed)),
            {one.row.id: _speaker(now, one) for one in senders},
            partial(_cited, now),
            chat.is_group or chat.with_assistant,
            is_whole=len(senders) == len(chat.senders),
            is_dated=_is_dated(chat),
        )


def recent_days(now: Snapshot, scope: Scope, days: int, most: int) -> tuple[date, date] | None:
    zone = config.zone(now.settings.timezone)
    chats = {
        key: senders
        for key, chat in now.directory.conversations.items()
        if chat.platform != NOTES
        and (senders := [s for s in chat.senders if s.row.messages and scope.allows(s.row.id, 0)])
    }
    if not chats:
        return None
    # A prompt hook adds turns daily, however long ago the chats with people were imported.
    every = [sender for some in chats.values() for sender in some]
    with_people = [one for one in every if not one.conversation.with_assistant]
    last = zones.day_of(max(one.row.last_at or 0 for one in with_people or every), zone)
    first = last - timedelta(days=days - 1)
    since, until = (zones.start_of_day(day, zone) for day in (first, last + timedelta(days=1)))
    recent = replace(scope, since=since, until=until)
    if (beyond := messages.instant_after_newest(now.db, chats, recent, most)) is not None:
        first = min(last, zones.day_of(beyond, zone) + timedelta(days=1))
    return first, last


def owed_to(
    now: Snapshot, person: PersonEntry, clock: int
) -> tuple[list[tuple[Row, Obligation]], ...]:
    """Their open requests and my promises, newest first.

    Our chats are read as one, since what is promised in one place may be sent in another.
    """
    chats = [chat for chat in person.chats if not chat.with_assistant]
    latest = (messages.newest_first(now.db, c.id, scopes.of_senders(c.senders)) for c in chats)
    rows = [row for newest in latest for row in islice(newest, LATEST_ROWS)]
    rows = sorted(rows, key=lambda row: (row.at, row.conversation_id, row.seq))[-LATEST_ROWS:]
    ours = {sender.row.id for chat in chats for sender in chat.senders if sender.is_me}
    zone, name = config.zone(now.settings.timezone), now.views.veil(person.name)
    owed = obligations.open_in(list(_veiled(now, rows)), ours, zone)

    def shown(item: Item) -> Obligation:
        is_dated = _is_dated(now.directory.conversations[item.row.conversation_id])
        cited = _cited(now, item.row, item.quote[:QUOTE_CHARS])
        return obligation(
            item if is_dated else replace(item, due_at=None), cited, name, zone, clock
        )

    return tuple(
        [(item.row, shown(item)) for item in reversed(items)]
        for items in (owed.requests, owed.promises)
    )


def _is_dated(chat: ConversationEntry) -> bool:
    return any(sender.row.first_written is not None for sender in chat.senders)


def _veiled(now: Snapshot, rows: Iterable[Row]) -> Iterable[Row]:
    """Before anything is read, so that no keyword or value can give away what is masked."""
    if not now.masked:
        return rows
    return (structs.replace(row, text=now.views.veil(row.text)) for row in rows)


def _speaker(now: Snapshot, sender: Sender) -> Speaker:
    chat = sender.conversation
    name = sender.person.name if sender.person else sender.row.name
    written_to = chat.others[0].name if chat.others and not chat.is_group else chat.title
    contact = (written_to if sender.is_me else name) or "unknown"
    return Speaker(now.views.veil(name), sender.is_me, now.views.veil(contact))


def _cited(now: Snapshot, row: Row, quote: str) -> Evidence:
    return replace(now.views.evidence(row, 0), quote=quote, truncated=quote != row.text)
