"""What a browser has sent for an import, kept in the seat's home until it is used or given up.

It is a copy of chats that no erasure knows of, so it lives only for a short time.
"""

import re
import secrets
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import IO

from kith import config, scratch
from kith.api.imports import ImportOptions
from kith.errors import BusyError, StoreError
from kith.types import ImportPreview, ImportResult, ScreenReading

KEPT_MINUTES = 15
_MOST_WAITING = 5
_NAME_BYTES = 200
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"|?*\ud800-\udfff]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.I)
_PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".avif", ".heic")


@dataclass(eq=False)
class Upload:
    home: Path
    key: str = field(default_factory=lambda: secrets.token_hex(8))
    #: Pasted text, the one file, or the folder of several, which are then read as one export.
    source: Path | bytes = b""
    names: list[str] = field(default_factory=list)
    options: ImportOptions = field(default_factory=ImportOptions)
    found: ImportPreview | ScreenReading | None = None
    #: Why it cannot be read until the user says more of its dates.
    obstacle: str = ""
    result: ImportResult | None = None
    _folder: Path | None = None
    _files: ExitStack = field(default_factory=ExitStack)
    _expiry: threading.Timer | None = None
    _is_in_use: bool = False

    @property
    def address(self) -> str:
        return f"/import/{self.key}"

    @property
    def pictures(self) -> int:
        return sum(name.lower().endswith(_PICTURES) for name in self.names)

    @property
    def is_screenshots(self) -> bool:
        return 0 < self.pictures == len(self.names)

    def placeless(self, words: str) -> str:
        """An error or a warning, without the server's folders."""
        if self._folder:
            for folder in (str(self._folder), self._folder.as_posix()):
                words = re.sub(re.escape(folder) + r"[/\\]", "", words)
                words = words.replace(folder, f"{self.names[0]}, …")
        return words

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """It does not expire meanwhile, and is deleted afterwards if it was discarded."""
        with _lock:
            if self._is_in_use or self.result or self.key not in _waiting:
                raise BusyError("these files are being read or are gone; see the list of imports")
            self._is_in_use = True
            self._stop_expiry()
        try:
            yield
        finally:
            with _lock:
                self._is_in_use = False
                if self.result or self.key not in _waiting:
                    self._delete()
                if self.key in _waiting:
                    self._start_expiry()

    def discard(self) -> None:
        with _lock:
            _waiting.pop(self.key, None)
            self._stop_expiry()
            if not self._is_in_use:
                self._delete()

    def _receive(self, files: Sequence[tuple[str, IO[bytes]]]) -> None:
        config.make_home(self.home)
        self._folder = folder = self._files.enter_context(scratch.folder(self.home))
        for given, content in files:
            name = safe_name(given)
            path = _free_path(folder, name)
            with path.open("xb") as out:
                shutil.copyfileobj(content, out)
            self.names.append(name)
            self.source = path if len(files) == 1 else folder

    def _delete(self) -> None:
        self.source, self.found = b"", None
        self._files.close()

    def _start_expiry(self) -> None:
        self._expiry = threading.Timer(KEPT_MINUTES * 60, self.discard)
        self._expiry.daemon = True
        self._expiry.start()

    def _stop_expiry(self) -> None:
        if self._expiry:
            self._expiry.cancel()


_waiting: dict[str, Upload] = {}
_lock = threading.RLock()


def of_text(home: Path, text: str) -> Upload:
    return _kept(Upload(home, source=text.encode(errors="replace")))


def of_files(home: Path, files: Sequence[tuple[str, IO[bytes]]]) -> Upload:
    upload = Upload(home)
    try:
        upload._receive(files)
    except OSError as error:
        upload.discard()
        raise StoreError(f"cannot keep the files: {error.strerror}") from None
    return _kept(upload)


def find(home: Path, key: str) -> Upload | None:
    upload = _waiting.get(key)
    return upload if upload and upload.home == home else None


def of_home(home: Path) -> list[Upload]:
    """The oldest first."""
    with _lock:
        return [one for one in _waiting.values() if one.home == home]


def discard_all(home: Path) -> None:
    """With those that a server which was killed has left."""
    for upload in of_home(home):
        upload.discard()
    scratch.sweep(home)


def safe_name(given: str) -> str:
    """Its own name as far as every system allows, since some formats take the title from it."""
    name = _UNSAFE.sub("_", re.split(r"[/\\]", given)[-1]).strip(". ") or "file"
    name = f"_{name}" if _WINDOWS_DEVICE.match(name) else name
    if len(name.encode()) <= _NAME_BYTES:
        return name
    suffix = Path(name).suffix[:10]
    return name.encode()[:_NAME_BYTES].decode(errors="ignore").rstrip(". ") + suffix


def _free_path(folder: Path, name: str) -> Path:
    """A second file of one name goes into a folder of its own."""
    places = (folder / str(number) if number else folder for number in count())
    place = next(one for one in places if not (one.is_file() or (one / name).exists()))
    place.mkdir(exist_ok=True)
    return place / name


def _kept(upload: Upload) -> Upload:
    with _lock:
        _waiting[upload.key] = upload
        upload._start_expiry()
        for old in of_home(upload.home)[:-_MOST_WAITING]:
            old.discard()
    return upload
