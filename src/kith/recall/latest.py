"""The ends of a conversation with someone: first words, last words, and what is unanswered."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from kith.ledger import scopes
from kith.ledger.directory import ConversationEntry, Directory, PersonEntry, Sender
from kith.ledger.rows import parts_of
from kith.store import messages
from kith.store.accounts import ME
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.text import tokens, wordlists

_CLOSERS = frozenset(wordlists.beside(__file__)["closers"])
_CHINESE_CLOSERS = re.compile(
    "|".join(sorted((word for word in _CLOSERS if not word.isascii()), key=len, reverse=True))
)
_EMOJI_CODE = re.compile(r"\[[^\[\]]{1,8}\]")
_LONGEST_CLOSER = 40


def last_texts(db: Transaction, senders: Iterable[Sender], count: int) -> list[Row]:
    """Newest first."""
    found: list[Row] = []
    for sender in senders:
        if sender.row.texts:
            scope = Scope(
                frozenset({sender.row.id}), sender.row.first_at, (sender.row.last_at or 0) + 1
            )
            found += islice(_texts(messages.newest_first(db, sender.conversation.id, scope)), count)
    return _newest_first(found)[:count]


def first_text(db: Transaction, senders: Iterable[Sender]) -> list[Row]:
    found: list[Row] = []
    for sender in senders:
        if sender.row.texts:
            scope = Scope(frozenset({sender.row.id}), since=sender.row.first_at)
            found += islice(_texts(messages.in_order(db, [sender.conversation.id], scope)), 1)
    return _newest_first(found)[-1:]


def awaiting_my_answer(db: Transaction, directory: Directory, person: PersonEntry) -> list[Row]:
    """What they said to me since I last wrote to them there, newest first."""
    waiting: list[Row] = []
    for conversation in () if person.is_me else person.conversations:
        theirs = {sender.row.id for sender in conversation.senders if sender.person is person}
        mine = [sender for sender in conversation.senders if sender.is_me]
        for row in _since_my_last(db, conversation, person):
            if row.sender_id not in theirs or row.kind == "notice" or _closes(row):
                continue
            if not conversation.is_group or _addresses_me(db, directory, row, mine):
                waiting.append(row)
    return _newest_first(row for row in waiting if row.text)


def _since_my_last(
    db: Transaction, conversation: ConversationEntry, person: PersonEntry
) -> Iterator[Row]:
    # Two exports of one chat that do not overlap are two conversations.
    chats = [conversation] if conversation.is_group else person.direct_conversations
    mine = [
        sender
        for chat in chats
        if chat.platform == conversation.platform
        for sender in chat.senders
        if sender.is_me and sender.row.last_at is not None
    ]
    since = max((sender.row.last_at or 0 for sender in mine), default=None)
    relevant = scopes.of_senders([*mine, *person.senders]).senders
    my_rows = {sender.row.id for sender in mine}
    for row in messages.newest_first(db, conversation.id, Scope(relevant, since)):
        if row.sender_id in my_rows and row.kind != "notice":
            return
        yield row


def _addresses_me(db: Transaction, directory: Directory, row: Row, mine: list[Sender]) -> bool:
    me = directory.people.get(ME)
    if me is None:
        return False
    if row.reply_to:
        (target,) = messages.by_id(db, [row.reply_to])
        if any(sender.row.id == target.sender_id for sender in mine):
            return True
    mentioned = not {*me.names, *me.handles}.isdisjoint(parts_of(row.parts).mentions)
    return mentioned or any(
        re.search(rf"@{re.escape(name)}(?![0-9A-Za-z])", row.text) for name in me.names
    )


def _closes(row: Row) -> bool:
    if row.kind != "text" or len(row.text) > _LONGEST_CLOSER or re.search("[?？]", row.text):
        return False
    rest = _CHINESE_CLOSERS.sub(" ", _EMOJI_CODE.sub(" ", row.text))
    return all(word in _CLOSERS or not word.isalnum() for word in tokens.tokens(rest))


def _texts(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if row.kind == "text")


def _newest_first(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (row.at, row.seq), reverse=True)
