"""Conversations, and the chats that imports had of them."""

from itertools import starmap
from typing import NamedTuple

from apsw import Connection

from kith.store import changes

#: What stands for the platform where a file does not name one.
ANY_PLATFORM = ("json", "spreadsheet", "live")


class ChatRow(NamedTuple):
    import_id: int
    conversation_id: int
    format: str
    platform: str
    external_id: str | None
    title: str
    file_stem: str
    is_group: bool | None
    known_by_title: bool
    with_assistant: bool
    context: str
    captured_at: int


def create(db: Connection) -> int:
    db.execute("INSERT INTO conversations DEFAULT VALUES")
    return db.last_insert_rowid()


def add_chat(db: Connection, chat: ChatRow) -> None:
    """An export that keeps each day in a file of its own still gets one row."""
    same = " AND ".join(f"{column} IS ?{n}" for n, column in enumerate(ChatRow._fields[:-1], 1))
    db.execute(
        f"UPDATE chats SET captured_at = max(captured_at, ?{len(chat)}) WHERE {same}", tuple(chat)
    )
    if not db.changes():
        db.execute(f"INSERT INTO chats VALUES ({', '.join('?' * len(chat))})", tuple(chat))


def chats(db: Connection) -> list[ChatRow]:
    """The least recent first."""
    return list(starmap(ChatRow, db.execute("SELECT * FROM chats ORDER BY captured_at, import_id")))


def import_of(db: Connection, conversation_id: int | None, format_name: str) -> int | None:
    """The latest import in that format that held the conversation."""
    query = "SELECT max(import_id) FROM chats WHERE conversation_id = ? AND format = ?"
    found: int | None = db.execute(query, (conversation_id, format_name)).get
    return found


def forwardings(db: Connection) -> dict[int, int]:
    query = "SELECT id, merged_into FROM conversations WHERE merged_into IS NOT NULL"
    return dict(db.execute(query))


def merge(db: Connection, absorbed: int, into: int, *, absorbed_is_earlier: bool) -> None:
    """Moves everything over. Messages of one instant keep the order of the two conversations."""
    earlier, later = (absorbed, into) if absorbed_is_earlier else (into, absorbed)
    names = {"absorbed": absorbed, "into": into, "earlier": earlier, "later": later}
    db.pragma("defer_foreign_keys", True)
    db.execute(
        """UPDATE messages SET seq = seq + shared.taken FROM (
            SELECT at, max(seq) + 1 AS taken FROM messages WHERE conversation_id = :earlier
            AND at >= (SELECT min(at) FROM messages WHERE conversation_id = :later) GROUP BY at
        ) shared WHERE conversation_id = :later AND messages.at = shared.at""",
        names,
    )
    for table in ("messages", "senders", "accounts", "chats", "decisions", "job_log", "captures"):
        query = f"UPDATE {table} SET conversation_id = :into WHERE conversation_id = :absorbed"
        db.execute(query, names)
    db.execute(
        "UPDATE conversations SET merged_into = :into WHERE :absorbed IN (id, merged_into)", names
    )
    db.execute("DELETE FROM segments WHERE conversation_id = :absorbed", names)
    changes.record(db, "removed", absorbed)
    changes.record(db, "replaced", into)


def delete_unheld(db: Connection) -> None:
    """Deletes the conversations that no import has any more."""
    db.execute(
        "DELETE FROM conversations"
        " WHERE coalesce(merged_into, id) NOT IN (SELECT conversation_id FROM chats)"
    )


def release(db: Connection, conversation_id: int) -> None:
    """Takes a conversation out of every import, so that `delete_unheld` deletes it."""
    db.execute("DELETE FROM chats WHERE conversation_id = ?", (conversation_id,))
