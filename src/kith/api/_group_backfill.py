"""Backfills the profiles of a folder, whether or not its group is in the ledger."""

from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path

from kith.api import _group_runs
from kith.api._group_runs import Run
from kith.api._snapshot import Snapshot
from kith.errors import NotFoundError
from kith.groups import excerpts, period, places, roster
from kith.groups.backfill import Backfill, Verify
from kith.groups.desk import Desk
from kith.groups.discretion import erased_names
from kith.groups.files import folder as folders
from kith.groups.files import members, saved
from kith.groups.files.folder import Folder
from kith.groups.files.profiles import FOLDERS
from kith.groups.period import Period
from kith.groups.roster import Member
from kith.ledger import ids
from kith.store import group_folders
from kith.store.database import Transaction
from kith.store.group_folders import FolderRow
from kith.types import Backfilled


def backfill(run: Run, members_file: Path | None) -> Backfilled:
    with run.home.database.writing() as db, run.home.reading() as now:
        folder, desk = _opened(run, now, db)
        if not any(map(saved.name_of, folder.files())):
            raise NotFoundError(
                f"{folder.path} holds no digests; name the folder above it with --out, "
                "or write some with `kith group digest`"
            )
        everyone = members.known(folder, desk.roster.members.values() if desk else (), members_file)
        is_erased = erased_names(db)
        opted_out = {
            key: scope
            for person, scope in roster.exclusions(db, now.directory).items()
            for key in roster.ids_of(person.senders)
        }
        profiles, digests, skipped, refused = {}, {}, list[str](), Counter[str]()
        for version in FOLDERS:
            left_out = [
                one
                for one in everyone
                if any(opted_out.get(key) in ("everything", version) for key in one.ids)
                or (is_erased and one.key < 0 and any(map(is_erased, one.ids)))
            ]
            done = Backfill(folder, everyone, left_out, _verifier(desk), is_erased)
            written, read = done.run(version)
            if read or version == "normal":
                profiles[str(version)], digests[str(version)] = written, read
            skipped += (name for name in done.skipped if not (is_erased and is_erased(name)))
            refused += done.refusals
        paths = folder.queue()
    return Backfilled(
        files=tuple(map(str, paths)),
        profiles=profiles,
        digests=digests,
        skipped=tuple(dict.fromkeys(skipped)),
        refused=dict(refused),
        warnings=tuple(dict.fromkeys(folder.warnings + _group_runs.finish(run.home, folder.row))),
    )


def _opened(run: Run, now: Snapshot, db: Transaction) -> tuple[Folder, Desk | None]:
    try:
        desk = run.desk(now, db)
    except NotFoundError:
        row = None if run.home.is_for_agent else _folder_named(run, db)
        if row is None:
            raise
        group = places.group_of(row, now.directory)
        if group is None:
            return places.opened(db, row, None, run.home.now()), None
        named = Run(run.home, run.preferences, ids.public("conv", group.id), row.root, row.group_id)
        desk = named.desk(now, db)
    return desk.folder, desk


def _folder_named(run: Run, db: Transaction) -> FolderRow | None:
    """By its path or its name, or by the id or the group's name in that."""
    root = _group_runs.root_of(run.home, run.out, run.preferences, group_folders.latest_first(db))
    found = [one for one in sorted(root.iterdir()) if one.is_dir()] if root.is_dir() else []
    found = [one for one in found if run.group in (one.name, *_id_and_name(one))]
    with suppress(OSError):
        found = found or [one.resolve() for one in [Path(run.group)] if run.group and one.is_dir()]
    rows = (FolderRow(0, str(one.parent), one.name, _id_and_name(one)[0], None, 0) for one in found)
    return next(rows, None)


def _id_and_name(path: Path) -> tuple[str, str]:
    before, room, _ = path.name.partition("@chatroom")
    group_id = folders.id_in_history(path) or (
        before + room if room else path.name.partition("-")[0]
    )
    return group_id, path.name.removeprefix(f"{folders.id_part(group_id)}-")


def _verifier(desk: Desk | None) -> Verify:
    """A quote is held against the ledger wherever the ledger has the digest's days."""

    @cache
    def spoken(name: saved.Name) -> dict[Member | None, str]:
        said: dict[Member | None, list[str]] = {}
        days = Period(name.first, name.last)
        for row in period.rows_in(desk.db, desk.group.id, days, desk.zone) if desk else ():
            member = desk.roster.of_sender.get(row.sender_id) if desk else None
            said.setdefault(member, []).append(excerpts.own_words(row))
        return {member: " ".join(" ".join(texts).split()) for member, texts in said.items()}

    return lambda member, quote, name: (
        quote in spoken(name).get(member, "") if spoken(name) else None
    )
