"""Finds screenshots among the inputs, and reads them. Light to import, until it reads."""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from kith.api._arguments import as_path
from kith.errors import CaptureError, InputError

if TYPE_CHECKING:
    from PIL.Image import Image

    from kith.screens.capture import Captured, Reader, Shot
    from kith.screens.screen import Screen

#: A file or a folder of them, or the bytes of an image.
Picture = str | os.PathLike[str] | bytes

_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".avif", ".heic")
_CLUTTER = ("thumbs.db", "desktop.ini")
_MARGIN = 60


def require_extra() -> None:
    if not all(map(find_spec, ("rapidocr", "onnxruntime", "mss", "adbutils"))):
        raise CaptureError(
            "reading screens needs the `screens` extra. In Kith's folder, run: "
            'pip install ".[screens]"'
        )


def are_all_images(inputs: Iterable[Picture]) -> bool:
    """By their names. An export's folder holds pictures too, but never only pictures."""
    for one in inputs:
        files = _files_in(as_path(one)) if not isinstance(one, bytes) else iter(())
        first = next(files, None)
        if first is None or not all(map(_is_image, (first, *islice(files, 10_000)))):
            return False
    return True


def listed(inputs: Iterable[Picture]) -> list[Path | bytes]:
    found: list[Path | bytes] = []
    for one in inputs:
        if isinstance(one, bytes) or not as_path(one).is_dir():
            found.append(one if isinstance(one, bytes) else as_path(one))
        elif images := sorted(filter(_is_image, _files_in(as_path(one)))):
            found += images
        else:
            raise InputError("holds no screenshots", file=str(one))
    return found


def _files_in(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for folder, folders, names in os.walk(path):
        folders[:] = (name for name in folders if not name.startswith((".", "__MACOSX")))
        shown = (
            name for name in names if not name.startswith(".") and name.lower() not in _CLUTTER
        )
        yield from (Path(folder, name) for name in shown)


def _is_image(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES


@dataclass(slots=True)
class Shots:
    """Only what was read is held. An image is opened again if a part of it is wanted."""

    shots: list["Shot"] = field(default_factory=list)
    sources: list[Path | bytes] = field(default_factory=list)

    def add(self, shot: "Shot", source: Path | bytes) -> None:
        self.shots.append(shot)
        self.sources.append(source)

    @property
    def paths(self) -> list[str]:
        folders = (one.absolute().parent for one in self.sources if isinstance(one, Path))
        return [os.fsencode(one).decode(errors="replace") for one in dict.fromkeys(folders)]

    @property
    def taken(self) -> datetime | None:
        return max(filter(None, (shot.taken for shot in self.shots)), default=None)

    def crop(self, message: "Captured") -> bytes:
        """The message's row, from side to side, so that its avatar shows."""
        from kith.screens import images

        pane, box = self.shots[message.screen].screen.pane, message.box
        top, bottom = max(pane.top, box.top - _MARGIN), min(pane.bottom, box.bottom + _MARGIN)
        image, png = images.load(self.sources[message.screen]).image, io.BytesIO()
        image.crop((pane.left, top, pane.right, max(bottom, top + 1))).save(png, "PNG")
        return png.getvalue()


def read(
    sources: Sequence[Path | bytes],
    reader: "Reader",
    zone: tzinfo,
    taken: datetime | None,
    *,
    on_screen: Callable[[int, "Image", "Screen"], None] = lambda number, image, screen: None,
    not_a_chat: Callable[[InputError], None] | None = None,
) -> Shots:
    """Fails at the first image that is no chat, unless `not_a_chat` is told of it instead."""
    from kith.screens import images, pixels, titles

    found = Shots()
    for number, source in enumerate(sources):
        picture = images.load(source)
        try:
            with _naming(picture.name):
                screen = reader(picture.image)
        except pixels.NotAChatError as error:
            if not_a_chat is None:
                raise
            not_a_chat(error)
            continue
        when = taken or picture.taken
        when = when.astimezone(zone).replace(tzinfo=None) if when and when.tzinfo else when
        found.add(titles.shot_of(picture.image, screen, when, picture.name), source)
        on_screen(number, picture.image, screen)
    return found


def by_chat(found: Shots) -> list[Shots]:
    """Parted by their titles. One with no title goes with the screens that it overlaps."""
    from kith.screens import titles
    from kith.screens.joining import Joiner
    from kith.text import slips

    chats: dict[str, Shots] = {}
    untitled = []
    for shot, source in zip(found.shots, found.sources, strict=True):
        if name := titles.name_in(shot.screen.title):
            chats.setdefault(slips.key(name), Shots()).add(shot, source)
        else:
            untitled.append((shot, source))
    for chat in list(chats.values()) if untitled else ():
        joiner = Joiner()
        for shot in chat.shots:
            joiner.add(shot)
        while joining := [one for one in untitled if joiner.continues(one[0])]:
            for shot, source in joining:
                joiner.add(shot)
                chat.add(shot, source)
            untitled = [one for one in untitled if all(one is not other for other in joining)]
    for shot, source in untitled:
        chats.setdefault("", Shots()).add(shot, source)
    return list(chats.values())


def typed_moment(taken: datetime | str | None) -> datetime | None:
    from kith.sources.times import typed_time
    from kith.text.stamps import DAY, MINUTE

    if not isinstance(taken, str):
        return taken
    time = typed_time(taken)
    # On a bare day, every label of that day must lie before the screenshot.
    ms = time.ms + (DAY - MINUTE) * (time.precision == "day")
    moment = datetime(1970, 1, 1) + timedelta(milliseconds=ms)
    return moment.replace(tzinfo=UTC) if time.basis == "instant" else moment


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.file = error.file or name
        raise
