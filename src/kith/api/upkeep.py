"""`kith.upkeep`: checking a home, backing it up and restoring it."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from kith import config, scratch
from kith.api import _archive, _checkup, _doctor, _elsewhere, _home_files, _outside, _restoring
from kith.api._arguments import as_destination, as_path
from kith.api._home import Home
from kith.errors import (
    BusyError,
    DamagedStoreError,
    DeclinedError,
    InvalidArgumentError,
    StoreError,
)
from kith.store import copying
from kith.text import zones
from kith.types import BackedUp, Checkup, Restored, RestorePlan

_MOST_TRIES = 20


class Upkeep:
    def __init__(self, home: Home) -> None:
        self._home = home

    def doctor(self, *, fix: bool = False) -> Checkup:
        """Damage is a result, not an error. `fix` changes no message and no decision."""
        self._refuse_agents()
        return (_doctor.fix if fix else _doctor.examine)(self._home)

    def backup(self, file: str | os.PathLike[str], *, overwrite: bool = False) -> BackedUp:
        """One file with the home as it was at one moment. It keeps no writer waiting."""
        self._refuse_agents()
        home = self._home
        path = as_destination(file, home.path)
        if path.is_dir():
            raise InvalidArgumentError(f"{path} is a folder; name a file, such as kith-backup.zip")
        _outside.refuse_to_replace(path, overwrite)
        if not home.database.exists():
            raise InvalidArgumentError(f"{home.path} has no store, so there is nothing to back up")
        home.settings()
        _elsewhere.note(home.path, path)
        with _errors(f"cannot write {path}"):
            path.parent.mkdir(parents=True, exist_ok=True)
            scratch.sweep(path.parent)
            with scratch.folder(path.parent) as folder:
                names, warnings = _copy(home, folder)
                messages = _checked(home, folder)
                made_at = zones.iso(home.now())
                manifest = _archive.Manifest(_archive.FORMAT, made_at, [config.STORE, *names])
                with scratch.replacing(path) as out:
                    _archive.write(out, folder, manifest)
            size = path.stat().st_size
        if not _elsewhere.note(home.path, path):
            warnings.append("the home cannot be written, so an erasure will not name this backup")
        if (home.path / config.TEAM).exists():
            warnings.append("seats and tokens are not in it; back up each seat's home by itself")
        return BackedUp(
            file=str(path),
            size_bytes=size,
            messages=messages,
            files=len(names),
            warnings=tuple(warnings),
        )

    def restore(
        self,
        file: str | os.PathLike[str],
        *,
        overwrite: bool = False,
        confirm: Callable[[RestorePlan], bool] | None = None,
    ) -> Restored:
        """What was erased or forgotten since the backup stays so.

        A home that is set up is replaced only with `overwrite`, or if `confirm` agrees.
        """
        self._refuse_agents()

        def permit(plan: RestorePlan) -> None:
            if not (overwrite or (confirm and confirm(plan))):
                raise DeclinedError("not confirmed, so nothing was restored; --yes does not ask")

        with _errors(f"cannot restore into {self._home.path}"):
            return _restoring.restore(self._home, as_path(file).absolute(), permit)

    def _refuse_agents(self) -> None:
        if self._home.is_for_agent:
            raise InvalidArgumentError("this reaches private chats too, so it is not for agents")


def _copy(home: Home, folder: Path) -> tuple[list[str], list[str]]:
    """Returns the names of the files beside the store, and warnings.

    Files that are the same before and after a snapshot begins were so at its moment.
    """
    for _ in range(_MOST_TRIES):
        with suppress(FileNotFoundError):
            with home.database.reading() as db:
                before = _states(home.path, _home_files.group_places(home.path, db)[0])
            names = list(filter(_home_files.is_safe, before))
            for name in names:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(home.path / name, folder / name)
            with home.database.reading() as db:
                inside, outside = _home_files.group_places(home.path, db)
                if _states(home.path, inside) != before:
                    continue
                copying.copy(db, folder / config.STORE)
            return names, [
                *(f"{one} is outside the home, and not in it" for one in outside if one.exists()),
                *(f"{one!r} is left out, for its name" for one in before.keys() - set(names)),
            ]
    raise BusyError(f"the files of {home.path} keep changing; try again in a moment")


def _states(home: Path, groups: list[str]) -> dict[str, tuple[int, int, int]]:
    stats = ((name, (home / name).stat()) for name in _home_files.managed(home, groups))
    return {name: (one.st_ino, one.st_size, one.st_mtime_ns) for name, one in stats}


def _checked(home: Home, folder: Path) -> int:
    """Returns the number of messages. Opening the copy finishes an erasure that was pending."""
    with closing(home.elsewhere(folder).database) as copy, copy.reading() as db:
        if problems := _checkup.of_structure(db):
            raise DamagedStoreError(f"{problems[0].message}; run `kith doctor --fix` first")
        return _restoring.count_messages(db)


@contextmanager
def _errors(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"{what}: {error.strerror}") from None
