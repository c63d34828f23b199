"""What the parts of the API share: the store, the settings, the clock and the profile files."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from kith import config
from kith.api import _elsewhere, _group_files, _preference_files, _reply_forgetting
from kith.api._snapshot import Snapshot
from kith.contacts import decisions
from kith.errors import (
    AmbiguousNameError,
    BusyError,
    InvalidArgumentError,
    NotFoundError,
    StoreError,
)
from kith.ledger import erasing, erasure_targets
from kith.ledger.derived import Derived
from kith.ledger.directory import Directory
from kith.ledger.views import Views
from kith.store import accounts, changes
from kith.store.database import Database, Transaction
from kith.style import profile_files
from kith.text import stamps

if TYPE_CHECKING:
    from kith.contacts.schema import Schema

_REFRESH_TRIES = 3


class Home:
    def __init__(self, path: Path, clock: Callable[[], datetime], *, for_agent: bool) -> None:
        self.path = path
        self.database = Database(path)
        self._clock = clock
        self.is_for_agent = for_agent
        self.files_are_behind = False
        self._latest: dict[tuple[bool, bool], tuple[Directory, Derived]] = {}

    def elsewhere(self, path: Path) -> "Home":
        """Another home with the same clock."""
        return Home(path, self._clock, for_agent=False)

    def now(self) -> int:
        return int(self._clock().timestamp() * 1000)

    def settings(self) -> config.Settings:
        return config.load(self.path)

    def schema(self, name: str | None) -> "Schema":
        """The named schema of contact facts, or the configured one."""
        from kith.contacts import schema_files

        if name and name.lower().endswith(".toml") and config.is_seat(self.path):
            known = schema_files.available(self.path)
            if Path(name) not in known.values():
                raise InvalidArgumentError(f"a seat reads no files. Schemas: {', '.join(known)}")
        return schema_files.find(
            self.path, self.settings().contact_schema if name is None else name
        )

    @contextmanager
    def reading(self, *, for_agent: bool = False) -> Iterator[Snapshot]:
        """Never waits for a writer."""
        for_agent |= self.is_for_agent
        settings = self.settings()
        with suppress(BusyError):  # The writer applies it too.
            self.apply_retention(settings.retention_days, wait=False)
        with self.database.reading() as db:
            view = for_agent, for_agent and settings.mask
            watermark, latest = changes.watermark(db), self._latest.get(view)
            if latest is None or latest[1].watermark != watermark:
                derived = Derived(db, latest[1] if latest else None)
                latest = Directory(db, hide_private=for_agent), derived
                self._latest[view] = latest
            now = _snapshot(db, *latest, settings, masked=view[1])
            try:
                yield now
            except (NotFoundError, AmbiguousNameError) as error:
                error.args = (now.views.veil(str(error)),)  # They suggest names.
                raise
        if now.derived.unsaved:
            with suppress(StoreError), self.database.writing(wait=False) as db:
                now.derived.save(db)

    @contextmanager
    def writing(self, *, changes_my_words: bool = True) -> Iterator[Snapshot]:
        """The snapshot's directory is as of the start of the transaction."""
        with self.database.writing() as db:
            yield self._for_writing(db)
        if changes_my_words:
            self.refresh_files()

    @contextmanager
    def erasing(self, *, wait: bool = True) -> Iterator[Snapshot]:
        """As `writing`. Follow it with `database.scrub`."""
        with self.database.writing(wait=wait) as db:
            now = self._for_writing(db)
            with _group_files.erasing(self, now), _preference_files.erasing(self, now):
                yield now
            decisions.purge(db)
            # Before the commit, so that no crash leaves the words in them.
            if had_files := profile_files.exist(self.path):
                profile_files.empty(self.path)
            _elsewhere.sweep(self)
        for files in (_group_files, _preference_files):
            files.after_change(self, erased=True)
        if had_files:
            self.write_profile_files()

    def cutoff(self, days: int) -> int:
        """The start of the day so many days ago. By whole days, so that erasing runs once a day."""
        return (self.now() // stamps.DAY - days) * stamps.DAY

    def apply_retention(self, days: int | None, *, wait: bool) -> None:
        if not days:
            return
        _reply_forgetting.apply_retention(self, days, wait=wait)
        with self.database.reading() as db:
            firsts = [sender.first_at or 0 for sender in accounts.senders(db) if sender.messages]
        if firsts and min(firsts) < self.cutoff(days):
            with self.erasing(wait=wait) as now:
                target = erasure_targets.older_than(now.db, now.directory, self.cutoff(days))
                erasing.erase(now.db, now.directory, target, self.now())
            self.database.scrub(wait=wait)

    def refresh_files(self) -> None:
        """Follows a change that is committed, and which must not be reported as failed."""
        self.files_are_behind = False
        try:
            for files in (_group_files, _preference_files):
                files.after_change(self, erased=False)
            if profile_files.exist(self.path):
                self.write_profile_files(tries=_REFRESH_TRIES)
        except StoreError as error:
            self.files_are_behind = True
            logging.getLogger("kith").warning("Warning: the profiles are not up to date: %s", error)

    def write_profile_files(self, *, tries: int | None = None) -> int:
        """Returns how many profiles there are. With none, there are no files."""
        from kith.style.voice import Voice

        for _ in count() if tries is None else range(tries):
            # The files are meant to be handed to a model.
            with self.reading(for_agent=True) as now:
                voice = Voice(now.corpus)
                profiles = voice.all_profiles(now.settings.min_profile_messages, now.views.veil)
            # Under the lock, so that words which were erased meanwhile are not written back.
            with self.database.writing() as db:
                if changes.watermark(db) == now.derived.watermark:
                    profile_files.write(self.path, profiles)
                    return len(profiles)
        raise BusyError("messages kept arriving; `kith analyze` writes them anew")

    def _for_writing(self, db: Transaction) -> Snapshot:
        directory = Directory(db, hide_private=False)
        settings, derived = self.settings(), Derived(db)
        return _snapshot(
            db, directory, derived, settings, masked=self.is_for_agent and settings.mask
        )


def _snapshot(
    db: Transaction,
    directory: Directory,
    derived: Derived,
    settings: config.Settings,
    *,
    masked: bool,
) -> Snapshot:
    views = Views(directory)
    if masked:
        from kith.text import contact_details

        # A message is shown again as each result's neighbour, and a long one is slow to mask.
        views = Views(directory, lru_cache(32)(contact_details.mask))
    return Snapshot(db, directory, views, settings, derived, masked)
