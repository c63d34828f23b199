"""Accounts, the names under which they sent, and the people whom they make up."""

from collections.abc import Iterable, Mapping
from itertools import starmap
from typing import Literal, NamedTuple

from apsw import Connection

from kith.store.values import EACH, as_json, strings

ME = 1

#: Why an import took a sender for the user, or (`other`) for someone else.
MeBasis = Literal["told", "other", "marked", "default"]


class AccountRow(NamedTuple):
    id: int
    platform: str
    external_id: str | None
    conversation_id: int | None
    name: str
    from_address_book: bool
    #: None between the account's creation and the end of its import.
    person_id: int | None


class SenderRow(NamedTuple):
    id: int
    conversation_id: int
    account_id: int | None
    name: str
    messages: int = 0
    texts: int = 0
    first_at: int | None = None
    last_at: int | None = None
    first_written: int | None = None
    last_written: int | None = None


class Appearance(NamedTuple):
    import_id: int
    sender_id: int
    me: MeBasis | None
    captured_at: int
    last_at: int
    other_names: tuple[str, ...]
    other_ids: tuple[str, ...]


def create(db: Connection, account: AccountRow) -> AccountRow:
    db.execute("INSERT INTO accounts VALUES (NULL, ?, ?, ?, ?, ?, ?)", account[1:])
    return account._replace(id=db.last_insert_rowid())


def everyone(db: Connection) -> list[AccountRow]:
    return list(starmap(AccountRow, db.execute("SELECT * FROM accounts ORDER BY id")))


def with_id(db: Connection, account_id: int) -> AccountRow | None:
    found = db.execute("SELECT * FROM accounts WHERE id = ?", (account_id,)).fetchall()
    return next(starmap(AccountRow, found), None)


def with_external_id(db: Connection, platform: str, external_id: str) -> AccountRow | None:
    query = "SELECT * FROM accounts WHERE platform = ? AND external_id = ?"
    return next(starmap(AccountRow, db.execute(query, (platform, external_id)).fetchall()), None)


def in_conversation(db: Connection, conversation_id: int) -> list[AccountRow]:
    query = (
        "SELECT * FROM accounts"
        " WHERE id IN (SELECT account_id FROM senders WHERE conversation_id = ?)"
    )
    return list(starmap(AccountRow, db.execute(query, (conversation_id,))))


def create_sender(
    db: Connection, conversation_id: int, account_id: int | None, name: str
) -> SenderRow:
    query = "INSERT INTO senders (conversation_id, account_id, name) VALUES (?, ?, ?)"
    db.execute(query, (conversation_id, account_id, name))
    return SenderRow(db.last_insert_rowid(), conversation_id, account_id, name)


def senders(db: Connection, conversation_id: int | None = None) -> list[SenderRow]:
    if conversation_id is None:
        return list(starmap(SenderRow, db.execute("SELECT * FROM senders ORDER BY id")))
    query = "SELECT * FROM senders WHERE conversation_id = ? ORDER BY id"
    return list(starmap(SenderRow, db.execute(query, (conversation_id,))))


def add_appearances(db: Connection, seen: Iterable[Appearance]) -> None:
    db.executemany(
        """INSERT INTO appearances VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
            me = iif(me = 'told', me, coalesce(excluded.me, me)),
            captured_at = max(captured_at, excluded.captured_at),
            last_at = max(last_at, excluded.last_at)""",
        ((*one[:5], as_json(one.other_names), as_json(one.other_ids)) for one in seen),
    )


def appearances(db: Connection) -> list[Appearance]:
    """The least recent first."""
    query = "SELECT * FROM appearances ORDER BY captured_at, last_at, import_id"
    return [
        Appearance(import_id, sender_id, me, captured_at, last_at, strings(names), strings(ids))
        for import_id, sender_id, me, captured_at, last_at, names, ids in db.execute(query)
    ]


def link(db: Connection, import_id: int, account_id: int, other_id: int) -> None:
    db.execute("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", (import_id, account_id, other_id))


def links(db: Connection, of: Iterable[int] | None = None) -> list[tuple[int, int]]:
    query = "SELECT DISTINCT account_id, other_id FROM links"
    if of is None:
        return list(db.execute(query))
    return list(db.execute(f"{query} WHERE account_id IN {EACH}", (as_json(of),)))


def create_person(db: Connection) -> int:
    db.execute("INSERT INTO people DEFAULT VALUES")
    return db.last_insert_rowid()


def assign(db: Connection, people: Mapping[int, int], forwardings: Mapping[int, int]) -> None:
    """Gives accounts their person, and points the ids of people who are gone at their heirs."""
    db.executemany("UPDATE accounts SET person_id = ?2 WHERE id = ?1", people.items())
    db.executemany(
        "UPDATE people SET merged_into = ?2 WHERE ?1 IN (id, merged_into)", forwardings.items()
    )


def forwardings(db: Connection) -> dict[int, int]:
    return dict(db.execute("SELECT id, merged_into FROM people WHERE merged_into IS NOT NULL"))


def delete_unheld(db: Connection) -> None:
    """Deletes senders and accounts that nothing refers to. A decision keeps its accounts."""
    db.execute(
        """DELETE FROM senders WHERE messages = 0 AND id NOT IN (SELECT sender_id FROM appearances);
        DELETE FROM accounts WHERE id NOT IN (
            SELECT account_id FROM senders WHERE account_id IS NOT NULL
            UNION SELECT account_id FROM decision_accounts
        )"""
    )


def release(db: Connection, sender_ids: Iterable[int], account_ids: Iterable[int]) -> None:
    """Takes them out of every import and decision, so that `delete_unheld` deletes them."""
    db.execute(f"DELETE FROM appearances WHERE sender_id IN {EACH}", (as_json(sender_ids),))
    db.execute(f"DELETE FROM decision_accounts WHERE account_id IN {EACH}", (as_json(account_ids),))
