"""Puts a backup in the place of a home. It is unpacked, checked and made ready on the side."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from kith import config, scratch
from kith.api import _archive, _carrying_over, _checkup, _elsewhere, _home_files
from kith.api import _preference_upkeep as preference_upkeep
from kith.api._carrying_over import Carried, Present
from kith.api._home import Home
from kith.errors import BusyError, DamagedStoreError, InputError, KithError, StoreError
from kith.preferences.files import Files
from kith.store import accounts, carrying, copying, group_folders, scrubbing
from kith.store.database import Transaction
from kith.types import Restored, RestorePlan


def restore(home: Home, file: Path, permit: Callable[[RestorePlan], None]) -> Restored:
    """`permit` raises if the present home is to stay."""
    manifest = _archive.manifest_of(file)
    config.make_home(home.path)
    scratch.sweep(home.path)
    with scratch.folder(home.path.resolve()) as folder:
        _archive.unpack(file, manifest, folder)
        staged = home.elsewhere(folder)
        with closing(staged.database):
            _check(staged, file)
            with _present(home) as present, staged.database.reading() as db:
                _carrying_over.check_salts(present, db)
                plan = RestorePlan(
                    home=str(home.path),
                    made_at=manifest.made_at,
                    messages=count_messages(db),
                    present_messages=None if present.lost else count_messages(present.db),
                    warnings=_warnings(present),
                )
            if config.is_set_up(home.path):
                permit(plan)
            _disown_outside_files(staged)
            installed = None
            if plan.present_messages is not None:
                with suppress(DamagedStoreError):  # Some damage shows only to a write.
                    installed = _in_place(home, staged)
            carried, files, warnings = installed or _beside_the_damaged(home, staged)
    _elsewhere.note(home.path, file)
    if not home.database.scrub():
        warnings += ("another process is reading, so the old words leave the disk a little later",)
    try:
        home.refresh_files()
    except KithError as error:
        warnings += (f"the profile files are not up to date: {error}",)
    with home.database.reading() as db:
        return Restored(
            home=str(home.path),
            made_at=manifest.made_at,
            messages=count_messages(db),
            files=files,
            erasures=carried.erasures,
            forgets=carried.forgets,
            erased_messages=carried.erased_messages,
            warnings=(*plan.warnings, *warnings),
        )


def count_messages(db: Transaction) -> int:
    return sum(sender.messages for sender in accounts.senders(db))


def _check(staged: Home, file: Path) -> None:
    try:
        staged.settings()
        with staged.database.reading() as db:
            problems = [one.message for one in _checkup.of_structure(db)]
            if not problems and not all(map(_home_files.is_safe, carrying.names_in_folders(db))):
                problems = ["a path in its store leads out of its folder"]
    except KithError as error:
        cause = str(error).replace(f"{staged.database.path}", "its store")
        if isinstance(error, StoreError) and not isinstance(error, DamagedStoreError):
            raise InputError(cause, file=str(file)) from None
        problems = [cause.partition(";")[0]]
    if problems:
        raise _archive.damaged(file, problems[0])


def _disown_outside_files(staged: Home) -> None:
    """Nothing that a backup holds is ever written outside the home."""
    with staged.database.writing() as db:
        _, outside = _home_files.group_places(staged.path, db)
        for row in group_folders.latest_first(db):
            if Path(row.root, row.name) in outside:
                group_folders.clear_queue(db, row.id)
                # A path that began as one inside the home, and leads out of it or to a seat.
                if Path(row.root).is_relative_to(staged.path):
                    group_folders.delete(db, row.id)
    if (staged.path / config.PROFILE_MEMORY).exists():
        Files(staged.path).take_named_from(None)
        preference_upkeep.take_edits(staged, wait=True)


@contextmanager
def _present(home: Home) -> Iterator[Present]:
    is_readable = False
    with suppress(DamagedStoreError), home.database.reading() as db:
        is_readable = not Present(home.path, db).lost
    with home.database.reading() if is_readable else copying.salvaging(home.database) as db:
        present = Present(home.path, db)
        present.lost += [] if is_readable else ["messages"]
        yield present


def _warnings(present: Present) -> tuple[str, ...]:
    if not {"erasures", "forgets"}.intersection(present.lost):
        return ()
    return (
        "the present store is too damaged to tell what was erased or forgotten since the backup; "
        "erase that again",
    )


def _in_place(home: Home, staged: Home) -> tuple[Carried, int, tuple[str, ...]]:
    """Readers go on in their snapshot, and no writer gets between the look and the exchange."""
    if (home.path / config.PROFILE_MEMORY).exists():
        with suppress(KithError):  # A line that was deleted by hand is a forget too.
            preference_upkeep.take_edits(home, wait=True)
    with copying.overwriting(home.database, staged.database) as copy:
        with home.database.reading() as db:
            present = Present(home.path, db)
            carried = _carrying_over.carry_over(present, staged, home.path.resolve())
        files = _ready(home, staged)
        copy()
        _exchange(home, present, staged, files)
    (home.path / _home_files.RESTORING).unlink(missing_ok=True)
    return carried, len(files), ()


def _beside_the_damaged(home: Home, staged: Home) -> tuple[Carried, int, tuple[str, ...]]:
    """SQLite cannot write into such a file. It is kept, since it may hold newer messages."""
    with _present(home) as present:
        carried = _carrying_over.carry_over(present, staged, home.path.resolve())
    files = _ready(home, staged)
    staged.database.close()
    home.database.close()
    kept = home.path / f"{config.STORE}.damaged-{home.now()}"
    with home.database.only_one("creating", wait=True) as is_alone:
        if not is_alone:
            raise BusyError(f"another process is restoring {home.path}; let it finish")
        _elsewhere.note(home.path, kept)
        _exchange(home, present, staged, files)
        home.database.path.replace(kept)
        with suppress(FileNotFoundError):
            _elsewhere.note(home.path, home.database.log.replace(f"{kept}-wal"))
        home.database.remove_logs()
        staged.database.path.replace(home.database.path)
    (home.path / _home_files.RESTORING).unlink(missing_ok=True)
    return carried, len(files), (f"the damaged store is now {kept}; delete it when all is well",)


def _ready(home: Home, staged: Home) -> list[str]:
    """Returns the files to put into the home."""
    if not staged.database.scrub():
        raise StoreError(f"the disk of {home.path} is full; nothing was changed")
    with staged.database.writing() as db:
        scrubbing.leave_log_to_empty(db)
        inside, _ = _home_files.group_places(staged.path, db)
    if len(Files(home.path).paths) > 1:
        Files(staged.path).take_named_from(Files(home.path))
    return _home_files.managed(staged.path, inside)


def _exchange(home: Home, present: Present, staged: Home, files: list[str]) -> None:
    (home.path / _home_files.RESTORING).touch(0o600)
    with staged.database.reading() as db:
        inside, _ = _home_files.group_places(staged.path, db)
    staged.database.close()
    old = _home_files.managed(home.path, {*present.inside, *inside})
    _home_files.exchange(home.path, old, staged.path, files)
