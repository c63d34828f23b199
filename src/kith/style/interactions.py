"""Pairs what others wrote with what the user answered, by PersonaMCP's rules.

The rules look only a few messages back, so an interaction is found from any of its messages and
none has to be stored.
"""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from kith.ledger.derived import blanked
from kith.ledger.directory import ConversationEntry
from kith.store import messages
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.text import wordlists
from kith.text.stamps import HOUR, MINUTE

_APP_WORDING = frozenset(wordlists.beside(__file__)["app_wording"])
_LONGEST_APP_WORDING = max(map(len, _APP_WORDING)) + 3

_SILENCE = 2 * HOUR
_REPLY_PAUSE = 5 * MINUTE
_MOST_INCOMING = 3
_MOST_REPLIES = 8
_INCOMING_CHARS = 1200
_REPLY_CHARS = 2000
# Notices that nobody sent are passed over, so a few more rows are fetched than can count.
_SLACK = 3


class Interaction(NamedTuple):
    incoming: list[Row]
    replies: list[Row]

    @property
    def incoming_text(self) -> str:
        return "\n".join(row.text for row in self.incoming)[-_INCOMING_CHARS:]

    @property
    def reply_text(self) -> str:
        return "\n".join(row.text for row in self.replies)[:_REPLY_CHARS]


def is_writing(row: Row) -> bool:
    text = row.text
    if row.kind != "text" or not text or text.isspace():
        return False
    return len(text) > _LONGEST_APP_WORDING or text.strip("\u200e .。").lower() not in _APP_WORDING


def my_senders(conversation: ConversationEntry) -> frozenset[int]:
    return frozenset(sender.row.id for sender in conversation.senders if sender.is_me)


def pair(rows: Iterable[Row], conversation: ConversationEntry) -> Iterator[Interaction]:
    nobody = {sender.row.id for sender in conversation.senders if not sender.row.name}
    return _pair(blanked(rows, conversation), my_senders(conversation), nobody)


def _pair(
    rows: Iterable[Row], mine: Container[int], nobody: Container[int]
) -> Iterator[Interaction]:
    incoming: list[Row] = []
    replies: list[Row] = []
    previous_at = 0
    for row in rows:
        if row.kind == "notice" and row.sender_id in nobody:
            continue
        gap, previous_at = row.at - previous_at, row.at
        written, is_mine = is_writing(row), row.sender_id in mine
        answer_is_over = replies and (
            not is_mine or gap > _REPLY_PAUSE or len(replies) == _MOST_REPLIES
        )
        if answer_is_over or gap > _SILENCE or not written:
            if incoming and replies:
                yield Interaction(incoming[-_MOST_INCOMING:], replies)
            incoming, replies = [], []
        if written:
            (replies if is_mine else incoming).append(row)
    if incoming and replies:
        yield Interaction(incoming[-_MOST_INCOMING:], replies)


def around(db: Transaction, row: Row, conversation: ConversationEntry) -> Interaction | None:
    """The interaction that `row` is an incoming message, or the first reply, of."""
    earlier = messages.before(db, row, _MOST_INCOMING + _SLACK)
    later = messages.after(db, row, _MOST_INCOMING + _MOST_REPLIES + _SLACK)
    for found in pair([*reversed(earlier), row, *later], conversation):
        if any(one.id == row.id for one in (*found.incoming, found.replies[0])):
            return found
    return None
