"""The queries by which preferences are learned, and live turns matched to their transcripts."""

from collections.abc import Collection

from apsw import Connection

from kith.store.accounts import SenderRow
from kith.store.rows import Row
from kith.store.values import EACH, as_json
from kith.text.stamps import DAY


def last_text(db: Connection, sender: SenderRow, until: int | None) -> Row | None:
    query = (
        "SELECT * FROM messages WHERE conversation_id = ? AND sender_id = ? AND kind = 'text'"
        " AND at <= coalesce(?, at) ORDER BY at DESC, seq DESC LIMIT 1"
    )
    found = db.execute(query, (sender.conversation_id, sender.id, until)).fetchone()
    return Row(*found) if found else None


def texts_by_day(
    db: Connection, senders: Collection[SenderRow], since: int, until: int
) -> list[tuple[int, int, int, int]]:
    """Each sender and day since 1970, with the number of texts and the id of the last."""
    query = (
        f"SELECT sender_id, at / {DAY} AS day, count(*), id, max(at) AS last FROM messages"
        f" WHERE conversation_id IN {EACH} AND sender_id IN {EACH} AND at BETWEEN ? AND ?"
        " AND kind = 'text' GROUP BY sender_id, day ORDER BY last"
    )
    chats, keys = as_json({one.conversation_id for one in senders}), as_json(s.id for s in senders)
    return [row[:4] for row in db.execute(query, (chats, keys, since, until))]


def conversation_known_as(db: Connection, platform: str, external_id: str) -> int | None:
    query = "SELECT max(conversation_id) FROM chats WHERE platform = ? AND external_id = ?"
    found: int | None = db.execute(query, (platform, external_id)).get
    return found


def imported_after_live(db: Connection, live: str, after: int) -> list[tuple[int, int, int]]:
    """Chats with an assistant that were kept live, and are in a later import than `after`.

    Each is a conversation, its live import and the later one.
    """
    query = (
        "SELECT DISTINCT a.conversation_id, b.import_id, a.import_id FROM chats a"
        " JOIN chats b USING (conversation_id)"
        " WHERE a.import_id > ?2 AND a.with_assistant AND a.format != ?1 AND b.format = ?1"
    )
    return list(db.execute(query, (live, after)))


def held_by(db: Connection, conversation_id: int, import_id: int) -> set[int]:
    query = (
        "SELECT m.id FROM holdings h CROSS JOIN messages m ON m.id BETWEEN h.first_id AND h.last_id"
        " WHERE h.import_id = ? AND m.conversation_id = ?"
    )
    return {key for (key,) in db.execute(query, (import_id, conversation_id))}
