"""A group's folder, and changes to it that are made whole or finished by the next run."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from pathlib import Path

from kith import scratch
from kith.errors import InputError, KithError
from kith.store import group_folders
from kith.store.database import Transaction
from kith.store.group_folders import FolderRow, Write
from kith.text import markdown
from kith.text.filenames import safe_part

HISTORY = "history.json"
#: Digests that were edited by hand and then written anew.
REPLACED = "replaced"

_LARGEST_FILE = 20 * 2**20
_LONGEST_ID = 80


def checksum(content: bytes | str) -> int:
    data = content.encode() if isinstance(content, str) else content
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)


def id_part(some_id: str) -> str:
    """An id as it begins a file's name. It never hides the file, nor leaves the folder."""
    part = safe_part(some_id).encode()[:_LONGEST_ID].decode(errors="ignore")
    return f"_{part[1:]}" if part.startswith(".") else part


def find(root: Path, group_id: str) -> list[Path]:
    """One id may begin another, so the history has the last word."""
    prefix = f"{id_part(group_id)}-"
    inside = sorted(root.iterdir()) if root.is_dir() else []
    named = (one for one in inside if one.name.startswith(prefix) and one.is_dir())
    return [one for one in named if id_in_history(one) in (None, group_id)]


def id_in_history(path: Path) -> str | None:
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        return str(json.loads((path / HISTORY).read_bytes())["group_id"])
    return None


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise KithError(
            f"cannot write {error.filename or path}: {error.strerror}; "
            "mend that, and run the command again"
        ) from None


class Folder:
    """Reads show the changes made so far. Nothing is on disk before `queue` and `flush`."""

    def __init__(self, db: Transaction, row: FolderRow) -> None:
        self.db, self.row = db, row
        self.path = Path(row.root) / row.name
        self.warnings: list[str] = []
        #: While this is a list, a file that is not text is noted there and read as absent.
        self.unreached: list[str] | None = None
        self._changes: dict[str, bytes | None] = {}
        self._listings: dict[str, set[str]] = {}
        #: Each line of Markdown that was read, as its file has it. The user's own markup stays.
        self._spellings: dict[str, str] = {}

    def files(self, subfolder: str = "") -> list[str]:
        if subfolder not in self._listings:
            place = self.path / subfolder
            inside = place.iterdir() if place.is_dir() else ()
            found = {one.relative_to(self.path).as_posix() for one in inside if one.is_file()}
            self._listings[subfolder] = found
        changed = {file for file in self._changes if file.rpartition("/")[0] == subfolder}
        every = self._listings[subfolder] | changed
        return sorted(file for file in every if self._changes.get(file, b"") is not None)

    def text(self, file: str) -> str | None:
        content = self._changes[file] if file in self._changes else self._on_disk(file)
        try:
            text = None if content is None else decoded(content, self.path / file)
        except InputError:
            if self.unreached is None:
                raise
            self.unreached.append(str(self.path / file))
            return None
        if text is None or not file.endswith(".md"):
            return text
        lines = text.split("\n")
        plain = list(map(markdown.as_it_was, lines))
        self._spellings.update(zip(plain, lines, strict=True))
        return "\n".join(plain)

    def write(self, file: str, content: str | bytes) -> None:
        if isinstance(content, str) and file.endswith(".md"):
            lines = content.split("\n")
            content = "\n".join(self._spellings.get(one) or markdown.inert(one) for one in lines)
        self._changes[file] = content.encode() if isinstance(content, str) else content

    def remove(self, files: Iterable[str]) -> None:
        self._changes |= dict.fromkeys(files)

    def queue(self) -> list[Path]:
        """Puts the changes into the transaction, and returns the files that will be written."""
        writes = []
        # What replaces a file comes before its removal, so that a crash loses neither.
        for file, content in sorted(self._changes.items(), key=lambda one: one[1] is None):
            found = self._on_disk(file)
            if found != content:
                writes.append(Write(file, content, None if found is None else checksum(found)))
        if any(one.content is not None for one in writes):
            with writing_to(self.path):  # A place that cannot be used is not remembered.
                self.path.mkdir(parents=True, exist_ok=True)
        group_folders.queue(self.db, self.row.id, writes)
        written = [self.path / file for file, new in self._changes.items() if new is not None]
        self._changes, self._listings = {}, {}
        return written

    def flush(self) -> None:
        """Writes what is queued. A file that was edited in the meantime stays as it is."""
        writes = group_folders.queued(self.db, self.row.id)
        with writing_to(self.path):
            for parent in {(self.path / one.file).parent for one in writes}:
                for half_written in parent.glob(".*.tmp"):
                    half_written.unlink()
            for file, content, replaces in writes:
                path, found = self.path / file, self._on_disk(file)
                if found is not None and found != content and checksum(found) != replaces:
                    self.warnings.append(f"{path} was edited during a run, and was left as it is")
                elif content is None:
                    path.unlink(missing_ok=True)
                elif found != content:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    with scratch.replacing(path) as out:
                        out.write(content)
        group_folders.clear_queue(self.db, self.row.id)

    def _on_disk(self, file: str) -> bytes | None:
        path = self.path / file
        return read_bytes(path) if path.is_file() else None


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise InputError("it is larger than 20 MB; move it elsewhere", file=str(path))
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", file=str(path)) from None


def decoded(content: bytes, path: Path) -> str:
    is_wide = content[:2] in (b"\xff\xfe", b"\xfe\xff")  # As PowerShell and Notepad save.
    try:
        text = content.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8 text; save it as UTF-8", file=str(path)) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")
