"""Temporary files and folders. Those of a process that was killed can be told, and removed."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

PREFIX, SUFFIX = ".kith-", ".tmp"
_HELD = "held"
# Between its making and its locking, a temporary file is empty and looks abandoned.
_GRACE_SECONDS = 60
# Windows replaces no file while another process, or a virus scanner, is reading it.
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.3, 0.5, 1.0) if sys.platform == "win32" else ()


@contextmanager
def file(place: Path) -> Iterator[tuple[IO[bytes], Path]]:
    """For its owner alone. It is gone afterwards, unless it was renamed."""
    descriptor, name = tempfile.mkstemp(SUFFIX, PREFIX, place)
    try:
        with _holding(descriptor), os.fdopen(descriptor, "wb") as out:
            yield out, Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


@contextmanager
def folder(place: Path) -> Iterator[Path]:
    path = Path(tempfile.mkdtemp(SUFFIX, PREFIX, place))
    try:
        with (path / _HELD).open("wb", buffering=0) as held, _holding(held.fileno()):
            held.write(b"1")
            (path / "work").mkdir(0o700)
            yield path / "work"
    finally:
        _remove_folder(path)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Writes a file in one step or not at all. Only its owner can read it."""
    with file(path.parent) as (out, temporary):
        yield out
        out.flush()
        os.fsync(out.fileno())
        out.close()
        _put_in_place(temporary, path)


def _put_in_place(temporary: Path, path: Path) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            temporary.replace(path)
            return
        time.sleep(pause)
    temporary.replace(path)


def is_scratch(name: str) -> bool:
    return name.startswith(PREFIX) and name.endswith(SUFFIX)


def abandoned(place: Path) -> list[Path]:
    with suppress(OSError):
        inside = [place / name for name in filter(is_scratch, os.listdir(place))]  # noqa: PTH208
        return sorted(filter(_is_abandoned, inside))
    return []


def sweep(place: Path) -> None:
    for path in abandoned(place):
        with suppress(OSError):
            _remove_folder(path) if path.is_dir() else path.unlink()


def _remove_folder(path: Path) -> None:
    """Its content first: without the file that was held, the rest would pass for new."""
    for one in (path / "work", path):
        shutil.rmtree(one, ignore_errors=True)


def _is_abandoned(path: Path) -> bool:
    held = path / _HELD if path.is_dir() else path
    try:
        if held.is_file() and held.stat().st_size:
            return not _is_held(held)
        is_old = time.time() - path.stat().st_mtime > _GRACE_SECONDS
        return is_old and not (held.is_file() and _is_held(held))
    except OSError:
        return False


if sys.platform == "win32":

    @contextmanager
    def _holding(descriptor: int) -> Iterator[None]:
        yield

    def _is_held(path: Path) -> bool:
        """A file that is open cannot be renamed there, not even to its own name."""
        try:
            path.replace(path)
        except PermissionError:
            return True
        return False

else:
    import fcntl

    @contextmanager
    def _holding(descriptor: int) -> Iterator[None]:
        """The lock is on a second handle, so it lasts while the closed file is renamed."""
        second = os.dup(descriptor)
        try:
            with suppress(OSError):  # Where nothing can be locked, nothing is swept either.
                fcntl.flock(second, fcntl.LOCK_EX)
            yield
        finally:
            os.close(second)

    def _is_held(path: Path) -> bool:
        with path.open("rb") as opened:
            try:
                fcntl.flock(opened, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False
