"""Lists the files of a path. ZIPs are read in place, and links are never followed."""

import io
import lzma
import os
import posixpath
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from kith.errors import InputError
from kith.sources import limits, wordless
from kith.sources.files import InputFile

_UTF8_NAME_FLAG = 0x800
_ENCRYPTED_FLAG = 0x1

#: What `zipfile` raises, or lets through from a decompressor, for an archive that is not whole.
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError)

Opener = Callable[[], IO[bytes]]


@contextmanager
def files_of(source: Path | bytes) -> Iterator[list[InputFile]]:
    """The files in a file, folder or ZIP, in order of name. Bytes stand for pasted text."""
    with ExitStack() as archives:
        tree = _Tree(archives)
        try:
            if isinstance(source, bytes):
                tree.add("(pasted text)", len(source), partial(io.BytesIO, source))
            elif source.is_dir():
                tree.add_folder(source)
            else:
                tree.add_file(source)
        except OSError as error:
            # By its number, since Windows words it otherwise, and in the system's language.
            cause = os.strerror(error.errno).lower() if error.errno else "cannot be read"
            raise InputError(cause, file=str(error.filename or source)) from None
        try:
            yield list(tree.files.values())
        finally:
            for file in tree.files.values():
                file.release()


class _Tree:
    def __init__(self, archives: ExitStack) -> None:
        self.files: dict[str, InputFile] = {}
        self._folders: dict[str, list[InputFile]] = {}
        self._archives = archives

    def add_folder(self, folder: Path) -> None:
        with os.scandir(folder) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                if _is_clutter(entry.name):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    self.add_folder(Path(entry.path))
                elif entry.is_file(follow_symlinks=False):
                    self.add_file(Path(entry.path))

    def add_file(self, path: Path) -> None:
        # Absolute, because the folders above a file can tell which app it came from.
        label = Path(os.path.abspath(path)).as_posix()  # noqa: PTH100
        label = label.encode(errors="surrogateescape").decode(errors="replace")
        if path.is_fifo():
            content = path.read_bytes()
            self.add(label, len(content), partial(io.BytesIO, content))
        else:
            self.add(label, path.stat().st_size, lambda: path.open("rb"))

    def add(self, label: str, size: int, opener: Opener, depth: int = 0) -> None:
        while label in self.files:
            label += "~"
        if not self._add_archive(label, size, opener, depth):
            folder = self._folders.setdefault(posixpath.dirname(label), [])
            self.files[label] = InputFile(label, size, opener, self.files.get, folder)
            folder.append(self.files[label])

    def _add_archive(self, label: str, size: int, opener: Opener, depth: int) -> bool:
        if wordless.by_name(label) or (depth and not label.lower().endswith(".zip")):
            return False
        try:
            with opener() as stream:
                if stream.read(4) not in (b"PK\x03\x04", b"PK\x05\x06"):
                    return False
            if depth >= limits.ARCHIVE_DEPTH:
                cause = f"archives are nested more than {limits.ARCHIVE_DEPTH} deep; unpack it"
                raise InputError(cause, file=label)
            archive = zipfile.ZipFile(self._archives.enter_context(opener()))
        except (*DAMAGE, ValueError) as error:
            raise InputError(f"a damaged ZIP ({error}); download it again", file=label) from None
        members = [member for member in archive.infolist() if member.filename[-1:] not in "/"]
        check_expansion(label, size, members)
        if any(member.filename == "[Content_Types].xml" for member in members):
            return False  # An Office document is a ZIP too.
        for name, member in sorted(((_name(m), m) for m in members), key=lambda pair: pair[0]):
            if any(map(_is_clutter, name.split("/"))):
                continue
            if member.flag_bits & _ENCRYPTED_FLAG:
                raise InputError("the ZIP needs a password; unpack it first", file=label)
            self.add(
                f"{label}/{name}", member.file_size, partial(_open, archive, member), depth + 1
            )
        return True


def _open(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(member)
    except (ValueError, OverflowError) as error:  # Its header's name or offset is nonsense.
        raise zipfile.BadZipFile(error) from None


def check_expansion(label: str, size: int, members: list[zipfile.ZipInfo]) -> None:
    """Refuses a bomb by its declared sizes, which `zipfile` never reads past."""
    if len(members) > limits.ARCHIVE_MEMBERS:
        cause = f"holds more than the limit of {limits.ARCHIVE_MEMBERS:,} files"
        raise InputError(cause, file=label)
    expanded = sum(member.file_size for member in members)
    if expanded > max(limits.EXPANSION_FREE_BYTES, size * limits.EXPANSION_RATIO):
        raise InputError(
            f"expands to {expanded // 2**20:,} MB, more than the limit of "
            f"{limits.EXPANSION_RATIO} times its size; if you trust it, unpack it first",
            file=label,
        )


def _name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME_FLAG:
        # Phones and macOS write UTF-8 names without setting the flag that says so.
        name = name.encode("cp437", "replace").decode(errors="replace")
    return posixpath.normpath("/" + name.replace("\\", "/")).lstrip("/")


def _is_clutter(name: str) -> bool:
    return name in ("__MACOSX", ".git", ".DS_Store", "Thumbs.db") or name.startswith(("._", "~$"))
