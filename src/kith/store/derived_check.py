"""Holds tallies, links, vectors and stored claims against the ledger, and makes them anew."""

from array import array
from itertools import groupby

from apsw import Connection

from kith.store import message_writes, vectors

_SENDER_TALLIES = """SELECT sender_id, count(*), sum(kind = 'text'), min(at), max(at),
    min(written), max(written) FROM messages GROUP BY sender_id"""
_VECTOR_TALLIES = """SELECT sender_id, sum(content != x''), sum(content = x'')
    FROM vectors GROUP BY sender_id"""
_DANGLING = "reply_to IS NOT NULL AND reply_to NOT IN (SELECT id FROM messages)"
_MISFIT = """length(content) % ?1 != 0 OR (?1 IS NULL)
    OR sender_id != (SELECT sender_id FROM messages WHERE id = message_id)"""


def miscounted_senders(db: Connection) -> int:
    true = {key: tuple(tally) for key, *tally in db.execute(_SENDER_TALLIES)}
    stored = db.execute(
        "SELECT id, messages, texts, first_at, last_at, first_written, last_written FROM senders"
    )
    return sum(tuple(tally) != true.get(key, (0, 0, *[None] * 4)) for key, *tally in stored)


def accounts_of_nobody(db: Connection) -> int:
    query = """SELECT count(*) FROM accounts WHERE person_id IS NULL
        OR person_id IN (SELECT id FROM people WHERE merged_into IS NOT NULL)"""
    return int(db.execute(query).get)


def dangling_replies(db: Connection) -> int:
    return int(db.execute(f"SELECT count(*) FROM messages WHERE {_DANGLING}").get)


def count_anew(db: Connection) -> None:
    db.execute(f"UPDATE messages SET reply_to = NULL WHERE {_DANGLING}")
    for (key,) in list(db.execute("SELECT DISTINCT conversation_id FROM senders")):
        message_writes.recount(db, key)
        message_writes.link_replies(db, key)


def misfit_vectors(db: Connection) -> int:
    """Those of another length than the model's, or filed under another sender."""
    return int(db.execute(f"SELECT count(*) FROM vectors WHERE {_MISFIT}", [_dimensions(db)]).get)


def miscounted_vectors(db: Connection) -> int:
    true = {key: tuple(tally) for key, *tally in db.execute(_VECTOR_TALLIES)}
    stored = vectors.tallies(db)
    return sum(true.get(key, (0, 0)) != stored.get(key, (0, 0)) for key in {*true, *stored})


def wrong_shelves(db: Connection) -> int:
    size, stocked = _dimensions(db) or 1, dict(vectors.shelves(db))
    wrong = len(set(vectors.shelves_needed(db)) - stocked.keys())
    for number in (number for number, senders in stocked.items() if senders is not None):
        shelf, rows = vectors.shelf(db, number), vectors.belonging_on(db, number)
        items = [row[:3] for row in rows for _ in range(len(row[3]) // size)]
        columns = [array(code, (item[n] for item in items)) for n, code in enumerate("Iqq")]
        wrong += list(shelf[:3]) != list(map(bytes, columns)) or (
            len(shelf.signs or b"") != len(items) * 8 * -(-size // 64)
        )
    return wrong


def shelve_anew(db: Connection) -> None:
    """The shelves are left empty, for the next search by meaning to stock."""
    db.execute(f"DELETE FROM vectors WHERE {_MISFIT}", [_dimensions(db)])
    db.execute("DELETE FROM vector_tallies; DELETE FROM vector_shelves")
    db.execute(f"INSERT INTO vector_tallies {_VECTOR_TALLIES}")
    numbers = [(number,) for number in vectors.shelves_needed(db)]
    db.executemany("INSERT INTO vector_shelves (number) VALUES (?)", numbers)


def _dimensions(db: Connection) -> int | None:
    space = vectors.space(db)
    return len(space.probe) if space else None


def baseless_claims(db: Connection) -> dict[int, int]:
    """By answer: how many of its claims lack their message, their quote or their value."""
    query = """SELECT c.answer_id FROM claims c LEFT JOIN messages m ON m.id = c.message_id
        WHERE m.id IS NULL OR m.kind != 'text' OR c.quote = '' OR NOT instr(m.text, c.quote)
        OR NOT json_valid(c.value)
        OR (c.question_id AND c.question_id NOT IN (SELECT id FROM messages))
        OR NOT EXISTS (
            SELECT 1 FROM answer_sources s WHERE (s.answer_id, s.message_id) = (c.answer_id, m.id)
        ) ORDER BY 1"""
    return {key: len(list(same)) for (key,), same in groupby(db.execute(query))}
