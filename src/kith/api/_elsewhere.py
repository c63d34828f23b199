"""Remembers backups, and clears away what a killed process left where Kith writes. Light to import.

Each note is a small file of the home. So making one waits for no writer, and it outlasts a restore.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from kith import config, scratch
from kith.errors import KithError, StoreError
from kith.store import files, group_folders, structure

if TYPE_CHECKING:
    from kith.api._home import Home

FOLDER = "elsewhere"


def note(home: Path, path: Path) -> bool:
    """False where the home cannot be written."""
    try:
        config.write_whole(_note_of(home, path), os.fsencode(path))
    except StoreError:
        return False
    return True


@contextmanager
def writing(home: Path, path: Path) -> Iterator[None]:
    """Around a long write, so that the place is known if the process is killed."""
    note(home, path)
    try:
        yield
    finally:
        _forget(home, path)


def existing(home: Path) -> list[str]:
    return [str(path) for path in _noted(home) if os.path.isfile(path)]  # noqa: PTH113


def places(home: "Home") -> list[Path]:
    """The folders in which Kith may have made a temporary file."""
    written = _noted(home.path)
    with suppress(KithError), structure.under_suspicion(), home.database.reading() as db:
        written += map(Path, files.paths(db))
        folders = [Path(row.root, row.name) for row in group_folders.latest_first(db)]
        written += (inner / "_" for one in folders for inner in (one, *one.glob("*/")))
    with suppress(KithError, OSError):
        if (home.path / config.PROFILE_MEMORY).exists():
            from kith.preferences.files import Files

            written += (path.resolve() for path in Files(home.path).paths)
    return sorted({home.path, home.path / FOLDER, *(path.parent for path in written)})


def sweep(home: "Home") -> None:
    for place in places(home):
        scratch.sweep(place)
    for path in _noted(home.path):
        # A folder that is missing may be on a drive that is not plugged in.
        with suppress(OSError):
            beside = [one.name for one in path.parent.iterdir()]
            if not path.exists() and not any(map(scratch.is_scratch, beside)):
                _forget(home.path, path)


def _noted(home: Path) -> list[Path]:
    found = []
    with suppress(OSError):
        for one in (home / FOLDER).glob("*.path"):
            with suppress(FileNotFoundError):
                found.append(Path(os.fsdecode(one.read_bytes())))
    return sorted(found)


def _note_of(home: Path, path: Path) -> Path:
    return home / FOLDER / f"{sha256(os.fsencode(path)).hexdigest()[:16]}.path"


def _forget(home: Path, path: Path) -> None:
    with suppress(OSError):
        _note_of(home, path).unlink()
