"""Where a command finds a group, its folder and its preferences."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

from kith import config
from kith.api import _model_calls
from kith.api._arguments import as_day, as_path
from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.claims.jobs import Job, Outcome
from kith.errors import InvalidArgumentError
from kith.groups import choosing, jobs, places
from kith.groups.desk import Desk
from kith.groups.files.extend import Preferences
from kith.groups.files.folder import Folder
from kith.groups.period import Period
from kith.ledger import ids, lookup
from kith.ledger.directory import ConversationEntry
from kith.store.database import Transaction
from kith.store.group_folders import FolderRow
from kith.text.wording import Language
from kith.types import DigestVersion

Day = date | str | None
#: The first day and the last, or a length such as 7d.
Days = tuple[Day, Day, str | None]
Root = str | os.PathLike[str] | None


def group_named(now: Snapshot, name: str) -> ConversationEntry:
    found = lookup.conversation(now.directory, name)
    if not found.is_group:
        raise InvalidArgumentError(
            f"'{now.views.veil(found.title)}' is not a group; see `kith conversations`"
        )
    return found


def root_of(home: Home, out: Root, preferences: Preferences, earlier: list[FolderRow]) -> Path:
    """An agent has only the places that the user has chosen, and else one inside the home."""
    if out is not None and home.is_for_agent:
        raise InvalidArgumentError("an agent cannot choose where digests are written")
    if out is None and earlier and not preferences.data_root:
        return Path(earlier[0].root)
    usual = preferences.data_root or (home.path / "digests" if home.is_for_agent else "wechat")
    root = as_path(usual if out is None else out).resolve()
    if root.exists() and not root.is_dir():
        raise InvalidArgumentError(f"{root} is a file; name a folder for the digests")
    return root


@dataclass(frozen=True)
class Run:
    home: Home
    preferences: Preferences
    group: str
    out: Root = None
    group_id: str | None = None
    language: Language | None = None

    def desk(self, now: Snapshot, db: Transaction | None = None) -> Desk:
        """With `db`, the writing transaction, its folder can be written to."""
        group = group_named(now, self.group)
        earlier = places.folders_of(now.db, now.directory, group)
        root = root_of(self.home, self.out, self.preferences, earlier)
        row = places.located(now.db, now.directory, group, root, self.group_id)
        folder = places.opened(db, row, group, self.home.now()) if db else Folder(now.db, row)
        zone = config.zone(now.settings.timezone)
        return Desk(
            db or now.db,
            now.directory,
            group,
            folder,
            self.preferences,
            zone,
            now.settings.name,
            self.language,
        )

    def period(self, desk: Desk, days: Days) -> Period | None:
        since, until, last = days
        return choosing.chosen(desk, as_day(since), as_day(until), last, self.home.now())

    def ask_model(
        self, days: Days, versions: list[DigestVersion], progress: Callable[[int], None]
    ) -> list[str]:
        """Has the model write what is due, and returns warnings. An agent is its own model."""
        home, settings = self.home, self.home.settings()
        endpoint = None if home.is_for_agent else _model_calls.endpoint(settings)
        if endpoint is None:
            return []
        with home.reading() as now:
            group = group_named(now, self.group)
        if group.private:
            return ["the group is private, so the rules wrote its digest and no model saw it"]
        with home.reading(for_agent=True) as now:
            desk = replace(self, group=ids.public("conv", group.id)).desk(now)
            covered = self.period(desk, days)
            every = (jobs.batches(desk, covered, v, now.views.veil) for v in versions if covered)
            due = {one.job.id: one for some in every for one in some if not one.is_answered}

        def accept(db: Transaction, job: Job, content: Any) -> Outcome:
            return jobs.accept(db, due[job.id], content, "model", home.now())

        tally = _model_calls.Tally()
        with _model_calls.Asker(home, endpoint, settings.model_budget, tally, progress) as asker:
            done = asker.run((one.job for one in due.values()), accept)
        why = tally.stopped_because or ", ".join(tally.failed)
        failed = f"the model wrote {len(done)} of {len(due)} batches, and the rules the rest: {why}"
        return [failed] if len(done) < len(due) else []


def finish(home: Home, row: FolderRow) -> list[str]:
    """Writes the files that are queued, by this run or by one that died. Returns warnings."""
    with home.database.writing() as db:
        folder = Folder(db, row)
        folder.flush()
    return folder.warnings
