"""Brings an unpacked backup up to what must not go back in time: erasures, forgets, sends, ids."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from kith.api import _home_files, _reply_forgetting
from kith.api._home import Home
from kith.errors import InvalidArgumentError
from kith.groups import places
from kith.ledger import erasing, reerasing
from kith.ledger.directory import Directory
from kith.preferences import decisions as preference_decisions
from kith.replies import forgetting
from kith.store import (
    accounts,
    carrying,
    copying,
    decisions,
    files,
    group_folders,
    messages,
    replies,
    scrubbing,
)
from kith.store.database import Transaction

T = TypeVar("T")


@dataclass(slots=True)
class Carried:
    erasures: int = 0
    forgets: int = 0
    erased_messages: int = 0


class Present:
    """Whatever can be read of the present store, which may be damaged."""

    def __init__(self, home: Path, db: Transaction) -> None:
        #: What could not be read.
        self.lost: list[str] = []
        self.db = db
        self.salt = self._read("erasures", carrying.salt)
        self.erasures = self._read("erasures", carrying.erasures) or []
        self.preferences = (
            self._read("forgets", preference_decisions.load) or preference_decisions.Decisions()
        )
        self.counters = self._read("ids", carrying.counters) or carrying.Counters({}, None)
        self.senders = self._read("people", accounts.senders) or []
        self.requests = self._read("sent replies", replies.oldest_first) or []
        self.files = self._read("exports", carrying.registered_files) or []
        folders = self._read("group folders", partial(_home_files.group_places, home))
        self.inside, outside = folders or ([], [])
        self.outside = self._read("group folders", partial(_records, paths=outside)) or []

    def _read(self, what: str, read: Callable[[Transaction], T]) -> T | None:
        found = copying.attempt(lambda: (read(self.db),))
        if found is None:
            self.lost.append(what)
        return found[0] if found else None


def _records(db: Transaction, paths: list[Path]) -> list[tuple[carrying.FolderRecord, str | None]]:
    """Each with its group's key."""
    rows = [row for row in group_folders.latest_first(db) if Path(row.root, row.name) in paths]
    directory = Directory(db, hide_private=False) if rows else None
    groups = (places.group_of(row, directory) for row in rows if directory)
    keys = (group.key if group else None for group in groups)
    return list(zip(carrying.folder_records(db, rows), keys, strict=True))


def check_salts(present: Present, db: Transaction) -> None:
    if present.erasures and present.salt != carrying.salt(db) and carrying.erasures(db):
        raise InvalidArgumentError(
            "this backup is of another home, and both have erasures, which cannot be joined; "
            "restore it into a new home with --home"
        )


def carry_over(present: Present, staged: Home, home: Path) -> Carried:
    carried = Carried()
    with staged.database.writing() as db:
        check_salts(present, db)
        carrying.count_on_from(db, present.counters)
        erased = _add_erasures(present, db, carried)
        standing = preference_decisions.load(db).standing
        for one in present.preferences.standing:
            if one.action == "forget" and one not in standing:
                preference_decisions.record(db, staged.now(), one)
                carried.forgets += 1
        _add_later_steps(present, db)
        # A folder outside the home does not go back in time, so neither does the record of it.
        known = {(record.row.root, record.row.group_id) for record, _ in present.outside}
        for row in group_folders.latest_first(db):
            if (row.root, row.group_id) in known:
                group_folders.delete(db, row.id)
    if erased:
        carried.erased_messages = _erase_again(present, staged, erased)
    staged.refresh_files()
    with staged.database.writing() as db:
        _add_outside(present, db, staged.path, home)
        scrubbing.begin(db)
    return carried


def _add_erasures(present: Present, db: Transaction, carried: Carried) -> frozenset[int]:
    """Returns the marks of those that the backup lacks."""
    if not present.erasures or present.salt is None:
        return frozenset()
    carrying.adopt_salt(db, present.salt)
    known = {one.marks for one in carrying.erasures(db)}
    later = [one for one in present.erasures if one.marks not in known]
    for one in later:
        carrying.add_erasure(db, one)
    carried.erasures = len(later)
    return frozenset().union(*(one.marks for one in later))


def _add_later_steps(present: Present, db: Transaction) -> None:
    """So that a reply which went out since is not sent again."""
    for request in present.requests:
        old = replies.with_id(db, request.id)
        if old and old.input == request.input and old.trail == request.trail[: len(old.trail)]:
            for step in request.trail[len(old.trail) :]:
                replies.append(db, request.id, step)


def _erase_again(present: Present, staged: Home, erased: frozenset[int]) -> int:
    survivors = reerasing.Survivors(
        present.senders,
        lambda keys: copying.attempt(lambda: messages.by_id(present.db, keys)) or [],
    )
    count = 0
    with staged.erasing() as now:
        search = reerasing.Search(now.db, erased, survivors)
        for directory, target in search.targets():
            sweep = _reply_forgetting.sweep(
                replace(now, directory=directory), target, everything=False
            )
            outcome = erasing.erase(now.db, directory, target, staged.now())
            sweep(None)
            # The tombstone that was carried over stands for it.
            decisions.delete(now.db, filter(None, [outcome.erasure_id]))
            count += outcome.messages
        search.purge_captures()
        forgetting.by_tombstones(now.db, spared={one.id for one in present.requests})
    return count


def _add_outside(present: Present, db: Transaction, staged: Path, home: Path) -> None:
    by_key = {one.key: one.id for one in Directory(db, hide_private=False).conversations.values()}
    for record, key in present.outside:
        row = record.row._replace(conversation_id=by_key.get(key or ""))
        carrying.add_folder(db, record._replace(row=row))
    for path, kind, at in carrying.registered_files(db):
        if Path(path).is_relative_to(staged):
            files.forget(db, [path])
            files.register(db, [str(home / Path(path).relative_to(staged))], kind, at)
    for path, kind, at in present.files:
        files.register(db, [path], kind, at)
