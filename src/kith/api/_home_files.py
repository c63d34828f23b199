"""The files that Kith manages in a home beside the store. Only these are backed up and restored."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from kith import config, scratch
from kith.api import _elsewhere
from kith.store import group_folders
from kith.store.database import Transaction
from kith.style import profile_files

#: There while a restore exchanges the files.
RESTORING = "restoring"

# The profile follows the memory of it, so that no state in between looks like a hand edit.
_SINGLE = (
    "config.json",
    config.PROFILE_MEMORY,
    config.PROFILE,
    profile_files.MARKDOWN,
    profile_files.JSON,
)
_NOT_FOR_GROUPS = (config.SCHEMAS, config.SEATS, _elsewhere.FOLDER, RESTORING)
_UNSAFE = re.compile("[\\\\:\x00\ud800-\udfff]")


def is_own(name: str) -> bool:
    return name in _SINGLE or name.startswith((config.STORE, config.TEAM))


def is_safe(name: str) -> bool:
    """Whether a relative path stays inside its folder, on every system."""
    return not _UNSAFE.search(name) and all(part.strip(". ") for part in name.split("/"))


def group_places(home: Path, db: Transaction) -> tuple[list[str], list[Path]]:
    """The folders of groups: those in the home, relative to it, and those outside."""
    home, inside, outside = home.resolve(), [], []
    for path in (Path(row.root, row.name) for row in group_folders.latest_first(db)):
        name = path.relative_to(home).as_posix() if path.is_relative_to(home) else ""
        first = name.partition("/")[0].casefold()
        if is_safe(name) and not (is_own(first) or first in _NOT_FOR_GROUPS):
            inside.append(name)
        else:
            outside.append(path)
    return inside, outside


def managed(home: Path, groups: Iterable[str]) -> list[str]:
    """Relative to the home, in the order in which to put them back."""
    nested = {name for place in (config.SCHEMAS, *groups) for name in _under(home, place)}
    return [*(name for name in _SINGLE if (home / name).is_file()), *sorted(nested)]


def exchange(home: Path, old: list[str], staged: Path, new: list[str]) -> None:
    """By renaming, so it needs no room on the disk."""
    for name in sorted(set(old) - set(new) | {config.PROFILE}):
        (home / name).unlink(missing_ok=True)
    for name in new:
        (home / name).parent.mkdir(0o700, parents=True, exist_ok=True)
        (staged / name).replace(home / name)
    for folder in sorted({parent for name in old for parent in Path(name).parents[:-1]})[::-1]:
        with suppress(OSError):  # It is not empty.
            (home / folder).rmdir()


def _under(home: Path, place: str) -> Iterator[str]:
    """A link leads out of the home, so none is followed."""
    if (home / place).resolve() != home.resolve() / place:
        return
    for folder, _, names in os.walk(home / place):
        for path in (Path(folder, name) for name in names if not scratch.is_scratch(name)):
            if path.is_file() and not path.is_symlink():
                yield path.relative_to(home).as_posix()
