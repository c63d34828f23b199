"""Reads messages."""

from collections.abc import Collection, Iterable, Iterator
from itertools import starmap
from typing import Any

from apsw import Connection

from kith.store.rows import Row
from kith.store.scope import Scope
from kith.store.values import EACH, as_json
from kith.text.stamps import MINUTE


def _select(db: Connection, rest: str, parameters: Iterable[Any] = ()) -> Iterator[Row]:
    return starmap(Row, db.execute(f"SELECT m.* FROM {rest}", tuple(parameters)))


def by_id(db: Connection, ids: Iterable[int]) -> list[Row]:
    return list(_select(db, f"messages m WHERE m.id IN {EACH}", [as_json(ids)]))


def placed(db: Connection, ids: Iterable[int]) -> list[tuple[int, int, int, int]]:
    """Of each message: its conversation, instant, id and sender. In that order too."""
    query = f"SELECT conversation_id, at, id, sender_id FROM messages WHERE id IN {EACH}"
    return sorted(db.execute(query, (as_json(ids),)))


def with_external_ids(db: Connection, conversation_id: int, wanted: Iterable[str]) -> list[Row]:
    rest = f"messages m WHERE m.conversation_id = ? AND m.external_id IN {EACH}"
    return list(_select(db, rest, [conversation_id, as_json(wanted)]))


def with_documents(db: Connection, conversations: Iterable[int]) -> list[Row]:
    """Oldest first."""
    rest = (
        f"messages m INDEXED BY messages_with_documents WHERE m.conversation_id IN {EACH}"
        """ AND kind = 'notice' AND instr(parts, '"document":') ORDER BY m.at, m.seq"""
    )
    return list(_select(db, rest, [as_json(conversations)]))


def last_id(db: Connection) -> int:
    return int(db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'messages'").get or 0)


def in_order(db: Connection, conversations: Collection[int], scope: Scope) -> Iterator[Row]:
    """Oldest first, as a stream."""
    condition, parameters = scope.condition()
    if len(conversations) == 1:
        rest = f"messages m WHERE m.conversation_id = ? AND {condition} ORDER BY m.at, m.seq"
        return _select(db, rest, [*conversations, *parameters])
    rest = (
        f"messages m WHERE m.conversation_id IN {EACH} AND {condition} "
        "ORDER BY m.at, m.conversation_id, m.seq"
    )
    return _select(db, rest, [as_json(conversations), *parameters])


def newest_first(db: Connection, conversation_id: int, scope: Scope) -> Iterator[Row]:
    condition, parameters = scope.condition()
    rest = f"messages m WHERE m.conversation_id = ? AND {condition} ORDER BY m.at DESC, m.seq DESC"
    return _select(db, rest, [conversation_id, *parameters])


def count_within(db: Connection, conversations: Iterable[int], scope: Scope) -> int:
    condition, parameters = scope.condition()
    query = f"SELECT count(*) FROM messages m WHERE m.conversation_id IN {EACH} AND {condition}"
    return int(db.execute(query, (as_json(conversations), *parameters)).get)


def instant_after_newest(
    db: Connection, conversations: Iterable[int], scope: Scope, count: int
) -> int | None:
    """Of the latest message that is not among the newest `count`."""
    condition, parameters = scope.condition()
    query = (
        f"SELECT m.at FROM messages m WHERE m.conversation_id IN {EACH} AND {condition} "
        "ORDER BY m.at DESC LIMIT 1 OFFSET ?"
    )
    found: int | None = db.execute(query, (as_json(conversations), *parameters, count)).get
    return found


def before(db: Connection, row: Row, count: int) -> list[Row]:
    """The messages just before `row`, nearest first."""
    rest = (
        "messages m WHERE m.conversation_id = ? AND (m.at, m.seq) < (?, ?) "
        "ORDER BY m.at DESC, m.seq DESC LIMIT ?"
    )
    return list(_select(db, rest, [row.conversation_id, row.at, row.seq, count]))


def after(db: Connection, row: Row, count: int) -> list[Row]:
    rest = (
        "messages m WHERE m.conversation_id = ? AND (m.at, m.seq) > (?, ?) "
        "ORDER BY m.at, m.seq LIMIT ?"
    )
    return list(_select(db, rest, [row.conversation_id, row.at, row.seq, count]))


def in_minutes(db: Connection, conversation_id: int, minutes: Iterable[int]) -> list[Row]:
    """The messages of the given minutes since 1970, oldest first."""
    rest = (
        "json_each(?2) minute CROSS JOIN messages m WHERE m.conversation_id = ?1 "
        f"AND m.at >= minute.value * {MINUTE} AND m.at < (minute.value + 1) * {MINUTE} "
        "ORDER BY m.at, m.seq"
    )
    return list(_select(db, rest, [conversation_id, as_json(minutes)]))


def span(db: Connection, conversation_id: int) -> tuple[int, int] | None:
    """The instants of a conversation's first and last message."""
    first, last = db.execute(
        "SELECT (SELECT min(at) FROM messages WHERE conversation_id = ?1),"
        " (SELECT max(at) FROM messages WHERE conversation_id = ?1)",
        (conversation_id,),
    ).get
    return None if first is None else (first, last)


def any_between(db: Connection, conversation_id: int, since: int, until: int) -> bool:
    query = "SELECT 1 FROM messages WHERE conversation_id = ? AND at >= ? AND at < ? LIMIT 1"
    return db.execute(query, (conversation_id, since, until)).get is not None


def loosely_timed_conversations(db: Connection) -> set[int]:
    query = (
        "SELECT DISTINCT conversation_id FROM messages"
        " WHERE time_basis IN ('approximate', 'unknown') OR from_screen"
    )
    return {conversation_id for (conversation_id,) in db.execute(query)}


def conversations_saying(
    db: Connection, among: Iterable[int], text: str, since: int, until: int
) -> set[int]:
    query = (
        f"SELECT DISTINCT conversation_id FROM messages WHERE conversation_id IN {EACH}"
        " AND at >= ? AND at < ? AND text = ?"
    )
    return {found for (found,) in db.execute(query, (as_json(among), since, until, text))}


def opening(db: Connection, conversation_id: int, count: int) -> list[Row]:
    """The first messages that someone sent."""
    rest = "messages m WHERE m.conversation_id = ? AND m.kind != 'notice' ORDER BY m.at, m.seq"
    return list(_select(db, f"{rest} LIMIT ?", [conversation_id, count]))


def containing(db: Connection, fragments: list[str], scope: Scope) -> Iterator[Row]:
    """Newest first, by a scan: for what the index has no token for, such as `:)`."""
    condition, parameters = scope.condition()
    tests = " AND instr(m.text, ?)" * len(fragments)
    rest = (
        f"messages m WHERE m.kind IN ('text', 'forward', 'bot') AND {condition}{tests} "
        "ORDER BY m.at DESC, m.seq DESC"
    )
    return _select(db, rest, [*parameters, *fragments])


def count_in(db: Connection, ids: range) -> int:
    query = "SELECT count(*) FROM messages WHERE id >= ? AND id < ?"
    return int(db.execute(query, (ids.start, ids.stop)).get)


def mentioning(db: Connection, fragments: Iterable[str]) -> Iterator[Row]:
    """Of any kind, by a scan, newest first. Fragments are in lower case."""
    rest = (
        "messages m WHERE EXISTS (SELECT 1 FROM json_each(?) WHERE instr(lower(m.text), value))"
        " ORDER BY m.at DESC, m.seq DESC"
    )
    return _select(db, rest, [as_json(fragments)])


def ids_in(db: Connection, conversation_id: int, scope: Scope) -> list[int]:
    condition, parameters = scope.condition()
    query = (
        f"SELECT id FROM messages m WHERE m.conversation_id = ? AND {condition} ORDER BY at, seq"
    )
    return [found for (found,) in db.execute(query, (conversation_id, *parameters))]


def ids_repeating_others(db: Connection) -> list[int]:
    """Forwards, and messages with a quote in any reading."""
    query = """SELECT id FROM messages WHERE kind = 'forward' OR instr(parts, '"quote":')
        UNION SELECT message_id FROM readings WHERE kind = 'forward' OR instr(parts, '"quote":')"""
    return [found for (found,) in db.execute(query)]


def ids_replying_to(db: Connection, ids: Iterable[int]) -> list[int]:
    query = f"SELECT id FROM messages WHERE reply_to IN {EACH}"
    return [found for (found,) in db.execute(query, (as_json(ids),))]


def with_figures_or_address(db: Connection, conversation_id: int) -> Iterator[Row]:
    """Texts that may hold a phone number or an e-mail address, by a scan."""
    rest = (
        "messages m WHERE m.conversation_id = ? AND m.kind = 'text'"
        " AND (m.text GLOB '*[0-9][0-9]*' OR instr(m.text, '@')) ORDER BY m.at, m.seq"
    )
    return _select(db, rest, [conversation_id])
