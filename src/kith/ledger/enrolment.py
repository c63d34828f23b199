"""A chat of which no message is stored yet: one that was listed, or found empty, or failed."""

from collections.abc import Iterable

from kith.ledger import people, undo
from kith.ledger.directory import ConversationEntry
from kith.store import accounts, conversations, imports
from kith.store.accounts import AccountRow, Appearance
from kith.store.conversations import ChatRow
from kith.store.database import Transaction

FORMAT = "chat list"


def enrol(
    db: Transaction,
    now: int,
    platform: str,
    chats: Iterable[tuple[str, int | None]],
    *,
    are_groups: bool = False,
) -> list[int]:
    """Each chat is a title, with the other person's account if they have one already."""
    import_id = imports.begin(db, now, FORMAT, (), "UTC", ())
    made = []
    for title, known in chats:
        made.append(key := conversations.create(db))
        conversations.add_chat(
            db,
            ChatRow(
                import_id, key, FORMAT, platform, None, title, "", are_groups, True, False, "", 0
            ),
        )
        if not are_groups:
            account = (
                known
                or accounts.create(db, AccountRow(0, platform, None, key, title, False, None)).id
            )
            sender = accounts.create_sender(db, key, account, title)
            accounts.add_appearances(db, [Appearance(import_id, sender.id, None, 0, 0, (), ())])
    people.regroup(db)
    return made


def withdraw(db: Transaction, conversation: ConversationEntry) -> None:
    """For a listed chat that turns out to be a group, and so no contact."""
    accounts.release(db, (sender.row.id for sender in conversation.senders), ())
    conversations.release(db, conversation.id)
    undo.tidy(db, [conversation.id])
