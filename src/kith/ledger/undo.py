"""Withdraws an import: its readings, and the messages that no other import holds."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kith.ledger import people, readings
from kith.store import accounts, conversations, imports, message_writes, messages, segments
from kith.store.database import Transaction

_BATCH = 5_000


class Undone(NamedTuple):
    removed: int
    kept: int


def undo(db: Transaction, import_id: int) -> Undone:
    holdings = list(imports.holdings(db))
    own = _united(ids for holder, ids in holdings if holder == import_id)
    others = _united(ids for holder, ids in holdings if holder != import_id)
    touched = {
        chat.conversation_id for chat in conversations.chats(db) if chat.import_id == import_id
    }
    held = sum(messages.count_in(db, ids) for ids in own)
    reread = imports.messages_read_by(db, import_id)
    imports.delete(db, import_id)
    removed = 0
    for ids in _without(own, others):
        for start in range(0, len(ids), _BATCH):
            rows = messages.by_id(db, ids[start : start + _BATCH])
            message_writes.delete(db, rows)
            removed += len(rows)
    for start in range(0, len(reread), _BATCH):
        readings.show_best(db, reread[start : start + _BATCH])
    tidy(db, touched)
    return Undone(removed, held - removed)


def tidy(db: Transaction, conversation_ids: Iterable[int]) -> None:
    """After messages have gone, drops whatever existed only for them."""
    for conversation_id in conversation_ids:
        message_writes.recount(db, conversation_id)
        message_writes.link_replies(db, conversation_id)
        segments.delete(db, conversation_id)
    conversations.delete_unheld(db)
    accounts.delete_unheld(db)
    people.regroup(db)


def _united(ranges: Iterable[range]) -> list[range]:
    united: list[range] = []
    for ids in sorted(ranges, key=lambda ids: ids.start):
        if united and ids.start <= united[-1].stop:
            united[-1] = range(united[-1].start, max(united[-1].stop, ids.stop))
        else:
            united.append(ids)
    return united


def _without(ranges: list[range], holes: list[range]) -> Iterator[range]:
    """Both lists are sorted, and the ranges in each are apart."""
    index = 0
    for ids in ranges:
        start = ids.start
        while index < len(holes) and holes[index].start < ids.stop:
            yield range(start, max(start, holes[index].start))
            start = max(start, holes[index].stop)
            if holes[index].stop > ids.stop:
                break
            index += 1
        yield range(start, max(start, ids.stop))
