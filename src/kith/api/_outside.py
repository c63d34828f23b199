"""Writes a file outside the home, and notes it so that an erasure can name it."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import IO

from kith import scratch
from kith.api._arguments import as_destination
from kith.api._home import Home
from kith.errors import InvalidArgumentError, KithError
from kith.store import files

Destination = str | os.PathLike[str] | IO[bytes]


def kind_of(destination: Destination, given: str | None, kinds: Sequence[str]) -> str:
    is_path = isinstance(destination, str | os.PathLike)
    suffix = Path(str(destination)).suffix.lower().lstrip(".") if is_path else kinds[0]
    if (given or suffix) not in kinds:
        raise InvalidArgumentError(f"the name {destination} must end in .{' or .'.join(kinds)}")
    return given or suffix


def write(
    home: Home, destination: Destination, fill: Callable[[IO[bytes]], object], overwrite: bool
) -> str | None:
    """Returns the file's path, or None for a stream."""
    if not isinstance(destination, str | os.PathLike):
        fill(destination)
        return None
    path = as_destination(destination, home.path)
    refuse_to_replace(path, overwrite)
    write_file(path, fill)
    with home.database.writing() as db:
        files.register(db, [str(path)], "export", home.now())
    return str(path)


def note(home: Home, paths: Iterable[Path]) -> None:
    """So that an erasure can name them; but makes no store just for that."""
    if home.database.exists():
        with home.database.writing() as db:
            files.register(db, list(map(str, paths)), "export", home.now())


def refuse_to_replace(path: Path, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise InvalidArgumentError(f"{path} exists; choose another, or use --force")


def write_file(path: Path, fill: Callable[[IO[bytes]], object]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch.sweep(path.parent)
        with scratch.replacing(path) as out:
            fill(out)
    except OSError as error:
        raise KithError(f"cannot write {path}: {error.strerror}") from None
