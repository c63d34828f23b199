"""A backup as a file: a zip archive of a home, with a list of what it holds."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import msgspec

from kith import config
from kith.api._home_files import is_safe
from kith.errors import InputError, StoreError

FORMAT = 1
MANIFEST = "kith-backup.json"

_LARGEST_MANIFEST = 64 * 2**20
_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, KeyError)


class _Version(msgspec.Struct):
    format: int


class Manifest(_Version):
    made_at: str
    #: The store's too.
    files: list[str]


def write(out: IO[bytes], folder: Path, manifest: Manifest) -> None:
    with zipfile.ZipFile(
        out, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as archive:
        archive.writestr(MANIFEST, msgspec.json.encode(manifest))
        for name in manifest.files:
            archive.write(folder / name, name)


def manifest_of(file: Path) -> Manifest:
    with _opened(file) as archive:
        if MANIFEST not in archive.namelist():
            raise InputError("it is no backup; `kith backup FILE` makes one", file=str(file))
        with archive.open(MANIFEST) as packed:
            content = packed.read(_LARGEST_MANIFEST)
        if msgspec.json.decode(content, type=_Version).format > FORMAT:
            raise InputError("a newer Kith made this backup; upgrade Kith", file=str(file))
        manifest = msgspec.json.decode(content, type=Manifest)
    if unsafe := [name for name in manifest.files if not is_safe(name)]:
        raise damaged(file, f"the path {unsafe[0][:80]!r} leads out of the home")
    if config.STORE not in manifest.files:
        raise damaged(file, "it holds no store")
    return manifest


def unpack(file: Path, manifest: Manifest, folder: Path) -> None:
    """As plain files for the owner alone. Each is held against its checksum."""
    with _opened(file) as archive:
        size = sum(archive.getinfo(name).file_size for name in manifest.files)
        if size > shutil.disk_usage(folder).free:
            raise StoreError(f"unpacking {file} takes {size:,} bytes; make room on the home's disk")
        for name in manifest.files:
            (folder / name).parent.mkdir(0o700, parents=True, exist_ok=True)
            (folder / name).touch(0o600)
            with archive.open(name) as packed, (folder / name).open("wb") as out:
                shutil.copyfileobj(packed, out)


def damaged(file: Path, why: object) -> InputError:
    return InputError(f"it is damaged, or no backup ({why}); choose another", file=str(file))


@contextmanager
def _opened(file: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(file) as archive:
            yield archive
    except (*_FAULTS, msgspec.DecodeError) as error:
        raise damaged(file, error) from None
    except OSError as error:
        raise InputError(f"it cannot be unpacked ({error.strerror})", file=str(file)) from None
