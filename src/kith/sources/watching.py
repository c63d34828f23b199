"""Notices files and folders that appear or change in a folder."""

from pathlib import Path

from kith.errors import InputError
from kith.sources import wordless

_UNFINISHED = (".crdownload", ".download", ".part", ".partial", ".tmp")

_State = tuple[int, int, int]


class Watcher:
    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise InputError("is not a folder", file=str(folder))
        self._folder = folder
        self._seen: dict[Path, _State] = {}
        self._taken: dict[Path, _State] = {}

    def settled(self) -> list[Path]:
        """What is new, and has not changed since the last call: so, no longer being written."""
        try:
            entries = sorted(filter(_may_be_a_chat, self._folder.iterdir()))
        except OSError as error:
            raise InputError((error.strerror or "").lower(), file=str(self._folder)) from None
        before, self._seen = self._seen, {path: s for path in entries if (s := _state(path))}
        ready = [
            p for p, state in self._seen.items() if before.get(p) == state != self._taken.get(p)
        ]
        self._taken.update((path, self._seen[path]) for path in ready)
        return ready

    def try_again(self, path: Path) -> None:
        del self._taken[path]


def _may_be_a_chat(path: Path) -> bool:
    name = path.name.lower()
    hidden = name.startswith((".", "~$")) or name.endswith(_UNFINISHED)
    return not (hidden or wordless.by_name(name) or path.is_symlink())


def _state(path: Path) -> _State | None:
    try:
        files = [path] if path.is_file() else [one for one in path.rglob("*") if one.is_file()]
        stats = [file.lstat() for file in files]
    except OSError:
        return None  # It is being moved.
    size = sum(stat.st_size for stat in stats)
    return (len(stats), size, max(stat.st_mtime_ns for stat in stats)) if size else None
