"""Examines a home, and mends what can be worked out again."""

import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from kith import config, scratch
from kith.api import _checkup, _elsewhere, _group_runs, _home_files
from kith.api._home import Home
from kith.errors import BusyError, DamagedStoreError, KithError
from kith.store import group_folders, scrubbing, structure
from kith.types import Checkup, Problem

_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def examine(home: Home) -> Checkup:
    problems, warnings = list(_of_files(home)), []
    try:
        with structure.under_suspicion(), home.database.reading() as db:
            if broken := _checkup.of_structure(db):
                problems += broken
            else:
                problems += _checkup.of_content(db)
                if scrubbing.is_pending(db):
                    message = (
                        "erased words are still on disk: a reader or a full disk is in the way"
                    )
                    warnings.append(Problem(check="erasure", message=message))
                warnings += (
                    Problem(check="digests", message=f"{Path(row.root, row.name)} is half written")
                    for row in group_folders.latest_first(db)
                    if group_folders.queued(db, row.id)
                )
    except KithError as error:
        problems.append(Problem(check="store", message=str(error), fixable=False))
    warnings += (
        Problem(check="leftovers", message=f"a process that was stopped left {path}")
        for place in _elsewhere.places(home)
        for path in scratch.abandoned(place)
    )
    warnings += (
        Problem(check="permissions", message=f"other users have access to {path}")
        for path in _open_to_others(home.path)
    )
    return Checkup(
        ok=not problems, home=str(home.path), problems=tuple(problems), warnings=tuple(warnings)
    )


def fix(home: Home) -> Checkup:
    before = examine(home)
    found = [one for one in (*before.problems, *before.warnings) if one.fixable]
    if not found:
        return before
    failures = []
    try:
        _mend(home, found, is_sound=before.ok)
    except KithError as error:
        failures.append(Problem(check="store", message=f"not mended: {error}", fixable=False))
        if isinstance(error, BusyError):
            return replace(before, warnings=(*before.warnings, *failures))
    after = examine(home)
    return replace(
        after,
        problems=tuple(replace(one, fixable=False) for one in after.problems),
        warnings=(*after.warnings, *failures),
        fixed=tuple(one for one in found if one not in (*after.problems, *after.warnings)),
    )


def _mend(home: Home, found: list[Problem], *, is_sound: bool) -> None:
    _elsewhere.sweep(home)
    for path in _open_to_others(home.path):
        with suppress(OSError):  # The second examination names it again.
            path.chmod(stat.S_IMODE(path.stat().st_mode) & ~_OTHERS)
    checks = {one.check for one in found}
    if checks - {"erasure", "digests", "leftovers", "permissions"}:
        with structure.under_suspicion(), home.database.mending() as db:
            _checkup.mend(db, checks)
            if "store" in checks and (structure.missing(db) or structure.faults(db)):
                raise DamagedStoreError("the damage is not only in derived data; restore a backup")
    if "digests" in checks:
        with home.database.reading() as db:
            rows = group_folders.latest_first(db)
        for row in rows:
            _group_runs.finish(home, row)
    if "erasure" in checks or not is_sound:
        home.database.scrub()


def _of_files(home: Home) -> Iterator[Problem]:
    try:
        config.zone(home.settings().timezone)
    except KithError as error:
        yield Problem(check="settings", message=str(error), fixable=False)
    with suppress(OSError):  # Opening the store tells of a home that cannot be entered.
        if (home.path / _home_files.RESTORING).exists():
            message = "a restore has not finished; unless it is still running, run it again"
            yield Problem(check="restore", message=message, fixable=False)


def _open_to_others(home: Path) -> list[Path]:
    """The home, and the files right in it. Whatever lies deeper is shut in by the home."""
    if sys.platform == "win32":
        return []
    found = []
    with suppress(OSError):
        for path in (home, *sorted(home.iterdir())):
            with suppress(FileNotFoundError):
                mode = (path.stat() if path == home else path.lstat()).st_mode
                is_own = path == home or _home_files.is_own(path.name)
                found += [path] if is_own and mode & _OTHERS and not stat.S_ISLNK(mode) else []
    return found
