"""The talk with one contact, across all their one-to-one chats."""

import heapq
import re
from collections.abc import Iterator
from itertools import islice

from kith.contacts import packs
from kith.contacts.desk import Desk
from kith.ledger.directory import PersonEntry
from kith.recall import latest
from kith.store import messages
from kith.store.rows import WORDED, Row
from kith.store.scope import Scope
from kith.text import wordlists
from kith.text.words import HAS_HAN
from kith.types import Evidence

_PLACEHOLDER = re.compile(
    rf"\s*(?:[\[<](?:{'|'.join(wordlists.beside(__file__)['placeholders'])})[\]>]\s*)+",
    re.IGNORECASE,
)


def newest_first(desk: Desk, person: PersonEntry) -> Iterator[Row]:
    streams = [messages.newest_first(desk.db, chat.id, Scope()) for chat in person.chats]
    rows = heapq.merge(*streams, key=lambda row: (row.at, row.seq), reverse=True)
    return (row for row in rows if row.sender_id in desk.directory.senders)


def has_words(kind: str, text: str) -> bool:
    """Some sources give a picture as a text that says [图片]."""
    return kind in WORDED and bool(text.strip()) and not _PLACEHOLDER.fullmatch(text)


def is_mine(desk: Desk, row: Row) -> bool:
    return desk.directory.senders[row.sender_id].is_me


def last_words(desk: Desk, person: PersonEntry, *, mine: bool) -> Row | None:
    typed = (row for row in newest_first(desk, person) if row.kind == "text")
    return next((r for r in typed if is_mine(desk, r) == mine and has_words(r.kind, r.text)), None)


def notes(desk: Desk, person: PersonEntry, count: int) -> list[Row]:
    """The latest, oldest first."""
    senders = (sender for one in person.notes for sender in one.senders)
    return latest.last_texts(desk.db, senders, count)[::-1]


def all_notes(desk: Desk, person: PersonEntry, count: int, chars: int) -> tuple[Evidence, ...]:
    """The user's own, after those of colleagues that there is room for."""
    own = [desk.views.evidence(row, chars) for row in notes(desk, person, count)]
    known = {one.quote for one in own}
    theirs = [
        one for one in packs.notes(desk.db, person, desk.views.veil) if one.quote not in known
    ]
    return (*theirs, *own)[-count:]


def note_count(person: PersonEntry) -> int:
    return sum(sender.row.texts for one in person.notes for sender in one.senders)


def is_in_chinese(desk: Desk, person: PersonEntry) -> bool:
    texts = [row.text for row in islice(newest_first(desk, person), 40) if row.kind == "text"]
    return sum(bool(HAS_HAN.search(text)) for text in texts or [person.name]) * 2 > len(texts)
