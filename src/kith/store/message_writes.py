"""Changes messages, and keeps the index, the tallies and the change log in step with them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from apsw import Connection
from msgspec import structs

from kith.store import changes, messages, search_index
from kith.store.rows import Content, Row
from kith.store.values import EACH, as_json

# External ids have no index, so each batch of replies costs one pass over its conversation.
_REPLIES_A_PASS = 20_000
# Every statement also updates the AUTOINCREMENT counter, so each inserts many rows.
_ROWS_A_STATEMENT = 100
_ROW = f"({', '.join('?' * len(Row.__struct_fields__))})"
_SET_CONTENT = ", ".join(f"{column} = ?" for column in Content._fields)


def insert(db: Connection, rows: Sequence[Row]) -> None:
    """Stores rows of one conversation, oldest first, and gives them consecutive ids."""
    if not rows:
        return
    last_id = messages.last_id(db)
    by_sender: defaultdict[int, list[Row]] = defaultdict(list)
    for number, row in enumerate(rows, last_id + 1):
        row.id = number
        by_sender[row.sender_id].append(row)
    if any(row.reply_ref for row in rows):
        _link_among(rows)
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        some = rows[start : start + _ROWS_A_STATEMENT]
        values = list(chain.from_iterable(map(structs.astuple, some)))
        db.execute(f"INSERT INTO messages VALUES {', '.join([_ROW] * len(some))}", values)
    search_index.add(db, rows)
    db.executemany(
        """UPDATE senders SET messages = messages + ?2, texts = texts + ?3,
            first_at = min(coalesce(first_at, ?4), ?4), last_at = max(coalesce(last_at, ?5), ?5),
            first_written = min(coalesce(first_written, ?6), coalesce(?6, first_written)),
            last_written = max(coalesce(last_written, ?7), coalesce(?7, last_written))
        WHERE id = ?1""",
        (_tally(sender_id, sent) for sender_id, sent in by_sender.items()),
    )
    changes.record(db, "added", rows[0].conversation_id, rows[0].at, rows[-1].at)


def _link_among(rows: Sequence[Row]) -> None:
    """Most replies follow their target closely, which leaves few for `link_replies`."""
    latest: dict[str | None, int] = {}
    for row in rows:
        row.reply_to = latest.get(row.reply_ref) if row.reply_ref else None
        latest[row.external_id] = row.id


def _tally(sender_id: int, sent: list[Row]) -> tuple[int | None, ...]:
    written = [row.written for row in sent if row.written is not None]
    texts = [row.kind for row in sent].count("text")
    first, last = min(written, default=None), max(written, default=None)
    return sender_id, len(sent), texts, sent[0].at, sent[-1].at, first, last


def move(db: Connection, rows: Sequence[Row]) -> None:
    """Stores the rows' new places in the order. Call `recount` afterwards."""
    _record(db, "removed", messages.by_id(db, (row.id for row in rows)) if rows else ())
    db.executemany(
        "UPDATE messages SET at = ?, seq = ? WHERE id = ?",
        ((row.at, row.seq, row.id) for row in rows),
    )
    _record(db, "replaced", rows)


def show(db: Connection, shown: Sequence[tuple[Row, Content]]) -> None:
    """Replaces the content of stored rows. Call `recount` afterwards."""
    reworded = [
        (row, content)
        for row, content in shown
        if (row.text, row.kind) != (content.text, content.kind)
    ]
    search_index.remove(db, [row for row, _ in reworded])
    search_index.add(db, [row.showing(content) for row, content in reworded])
    db.executemany(
        f"UPDATE messages SET {_SET_CONTENT}, reply_to = ? WHERE id = ?",
        ((*content, row.reply_to if content.reply_ref else None, row.id) for row, content in shown),
    )
    _record(db, "replaced", [row for row, _ in shown])


def reattribute(db: Connection, changed: Sequence[tuple[Row, int]]) -> None:
    """Gives rows another sender, in place too. Call `recount` afterwards."""
    rows = [row for row, _ in changed]
    search_index.remove(db, rows)
    for row, sender_id in changed:
        row.sender_id = sender_id
    search_index.add(db, rows)
    db.executemany(
        "UPDATE messages SET sender_id = ? WHERE id = ?", ((r.sender_id, r.id) for r in rows)
    )
    _record(db, "replaced", rows)


def delete(db: Connection, rows: Sequence[Row]) -> None:
    """Call `recount` afterwards."""
    ids = as_json(row.id for row in rows)
    search_index.remove(db, rows)
    db.execute(f"UPDATE messages SET reply_to = NULL WHERE reply_to IN {EACH}", (ids,))
    db.execute(f"DELETE FROM messages WHERE id IN {EACH}", (ids,))
    _record(db, "removed", rows)


def recount(db: Connection, conversation_id: int) -> None:
    db.execute(
        """UPDATE senders SET messages = 0, texts = 0, first_at = NULL, last_at = NULL,
            first_written = NULL, last_written = NULL WHERE conversation_id = :conversation;
        UPDATE senders SET (messages, texts, first_at, last_at, first_written, last_written)
            = (tally.a, tally.b, tally.c, tally.d, tally.e, tally.f)
        FROM (
            SELECT sender_id, count(*) a, sum(kind = 'text') b, min(at) c, max(at) d,
                min(written) e, max(written) f
            FROM messages WHERE conversation_id = :conversation GROUP BY sender_id
        ) tally WHERE senders.id = tally.sender_id""",
        {"conversation": conversation_id},
    )


def link_replies(db: Connection, conversation_id: int) -> None:
    """Points replies at their targets. Of several with the id, the latest so far is meant."""
    waiting = db.execute(
        "SELECT id, reply_ref, at FROM messages INDEXED BY messages_awaiting_target"
        " WHERE conversation_id = ? AND reply_ref IS NOT NULL AND reply_to IS NULL",
        (conversation_id,),
    )
    links: list[tuple[int, int]] = []
    while batch := list(islice(waiting, _REPLIES_A_PASS)):
        targets: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        for external_id, at, target_id in db.execute(
            "SELECT external_id, at, id FROM messages"
            f" WHERE conversation_id = ? AND external_id IN {EACH} ORDER BY at, seq",
            (conversation_id, as_json({ref for _, ref, _ in batch})),
        ):
            targets[external_id].append((at, target_id))
        for reply_id, ref, reply_at in batch:
            earlier = (i for at, i in reversed(targets[ref]) if at <= reply_at and i != reply_id)
            if target_id := next(earlier, None):
                links.append((target_id, reply_id))
    db.executemany("UPDATE messages SET reply_to = ? WHERE id = ?", links)


def _record(db: Connection, kind: changes.Kind, rows: Iterable[Row]) -> None:
    instants: defaultdict[int, list[int]] = defaultdict(list)
    for row in rows:
        instants[row.conversation_id].append(row.at)
    for conversation_id, ats in instants.items():
        changes.record(db, kind, conversation_id, min(ats), max(ats))
