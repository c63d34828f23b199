"""`kith.captures`: reading WeChat from screenshots, a desktop window or an Android phone."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, TypeVar, Unpack

from kith.api import _capture_log, _filing, _outside, _screenshots
from kith.api._arguments import as_destination
from kith.api._capture_review import Review
from kith.api._capturing import Capturing
from kith.api._screenshots import Picture
from kith.errors import InvalidArgumentError
from kith.screens import joining
from kith.screens.limits import DEFAULT, Limits
from kith.types import CaptureReport, ChatListing, Discarded, ScreenReading

if TYPE_CHECKING:
    from PIL.Image import Image

    from kith.screens.desktop import Area
    from kith.screens.screen import Screen


Number = TypeVar("Number", int, float)


class CaptureOptions(TypedDict, total=False):
    #: Whose chat it is: a name or id. A name that is not known makes a new contact or group.
    contact: str | None
    group: str | None
    #: Another one of that name.
    new: bool
    #: What the title bar says, if not that name.
    title: str | None
    #: Shows each screen to the model endpoint: True, or the name of a model there.
    vision: bool | str
    #: The limits. Each has a default.
    screens: int | None
    seconds: float | None
    idle_seconds: float | None
    calls: int | None
    #: Hears how many screens have been read.
    progress: Callable[[int], None]


class Captures(Review):
    """Kith only looks and scrolls. An outcome such as `failed` is reported, and not raised."""

    def read(
        self,
        *images: Picture,
        taken: datetime | str | None = None,
        annotate: str | os.PathLike[str] | None = None,
        **options: Unpack[CaptureOptions],
    ) -> ScreenReading:
        """What would be read. `annotate` is a folder for copies that show it."""
        run, drawn = self._run(options), []
        sources = run.admitted(images)

        def draw(number: int, image: "Image", screen: "Screen") -> None:
            if annotate is not None:
                drawn.append(self._annotated(annotate, sources, number, image, screen))

        chats = _screenshots.by_chat(run.shots(sources, taken, None, draw))
        captures = [joining.join(chat.shots) for chat in chats]
        titles = [one.title for one in captures if one.title]
        return ScreenReading(
            title=titles[0] if titles else None,
            is_group=any(one.is_group for one in captures),
            messages=tuple(
                _capture_log.message(reading, message.doubt)
                for one in captures
                for reading, message in zip(_filing.readings_of(one), one.messages, strict=True)
            ),
            discarded=tuple(
                Discarded(text=each.discard.text, reason=each.discard.reason)
                for one in captures
                for each in one.discards
            ),
            screens=len(sources),
            gaps=sum(one.gaps for one in captures) + len(captures) - 1,
            annotated=tuple(drawn),
            warnings=(
                *[f"these are of several chats: {', '.join(titles)}"] * (len(titles) > 1),
                *(one.cause for one in captures if one.cause),
            ),
        )

    def images(
        self,
        *images: Picture | Iterable[Picture],
        taken: datetime | str | None = None,
        **options: Unpack[CaptureOptions],
    ) -> CaptureReport:
        """Joins screenshots of one chat, in any order, and stores what is new."""
        run = self._run(options)
        chosen = run.chosen()
        shots = run.shots(run.admitted(_flat(images)), taken, chosen)
        capture = joining.join(shots.shots, run.names(chosen), is_group=chosen.is_group)
        return run.file(capture, "images", shots)

    def screen(
        self,
        *,
        window: str | None = None,
        region: tuple[int, int, int, int] | None = None,
        monitor: int | None = None,
        **options: Unpack[CaptureOptions],
    ) -> CaptureReport:
        """Watches one chat while the user scrolls. A region is left, top, width and height."""
        run = self._run(options)
        from kith.screens import desktop

        chosen, area = run.chosen(), _area(window, region, monitor)
        with run.reader(chosen) as reader:
            capture = desktop.watch(
                area,
                reader,
                run.names(chosen),
                is_group=chosen.is_group,
                limits=run.limits,
                progress=lambda screens, _: run.progress(screens),
            )
        return run.file(capture, "screen")

    def follow(
        self,
        *,
        window: str | None = None,
        region: tuple[int, int, int, int] | None = None,
        monitor: int | None = None,
        accept_new: bool = False,
        **options: Unpack[CaptureOptions],
    ) -> Iterator[CaptureReport]:
        """Files each chat under its title as the user clicks through them.

        A title that is new, renamed or borne by two chats is held until it is settled.
        """
        run = self._run(options)
        from kith.screens import desktop

        if options.get("contact") or options.get("group") or options.get("title"):
            raise InvalidArgumentError("--follow goes by the titles; leave the name out")
        area = _area(window, region, monitor)
        with run.reader(None) as reader:
            for capture in desktop.follow(area, reader, limits=run.limits):
                yield run.file_by_title(capture, "screen", accept_new=accept_new)

    def android(
        self, *, serial: str | None = None, **options: Unpack[CaptureOptions]
    ) -> CaptureReport:
        """Reads the chat that is open on the phone, upwards. Without a name, its title decides."""
        run = self._run(options)
        from kith.screens import android

        is_named = options.get("contact") is not None or options.get("group") is not None
        chosen, phone = run.chosen() if is_named else None, android.Phone(serial)
        with run.reader(chosen) as reader:
            capture = android.read_chat(
                phone,
                reader,
                run.names(chosen) if chosen else (),
                is_group=chosen.is_group if chosen else None,
                limits=run.limits,
                progress=lambda screens, _: run.progress(screens),
            )
        if chosen:
            return run.file(capture, "android")
        return run.file_by_title(capture, "android", accept_new=True)

    def chat_list(
        self, *, serial: str | None = None, enrol: bool = False, **options: Unpack[CaptureOptions]
    ) -> ChatListing:
        """Reads the phone's list of chats. `enrol` makes a contact of each new name."""
        run = self._run(options)
        from kith.screens import android

        return run.enrol(android.read_chat_list(android.Phone(serial), limits=run.limits), enrol)

    def _run(self, options: CaptureOptions) -> Capturing:
        if unknown := options.keys() - CaptureOptions.__optional_keys__:
            raise TypeError(f"unknown capture option: {', '.join(sorted(unknown))}")
        _screenshots.require_extra()
        limits = Limits(
            screens=_or(options.get("screens"), DEFAULT.screens),
            seconds=_or(options.get("seconds"), DEFAULT.seconds),
            idle_seconds=_or(options.get("idle_seconds"), DEFAULT.idle_seconds),
            calls=_or(options.get("calls"), DEFAULT.calls),
        )
        return Capturing(
            self._home,
            limits,
            contact=options.get("contact"),
            group=options.get("group"),
            is_new=options.get("new", False),
            title=options.get("title"),
            vision=options.get("vision", False),
            progress=options.get("progress", lambda screens: None),
        )

    def _annotated(
        self,
        folder: str | os.PathLike[str],
        sources: Sequence[Path | bytes],
        number: int,
        image: "Image",
        screen: "Screen",
    ) -> str:
        from kith.screens.annotate import annotated

        stems = [one.stem if isinstance(one, Path) else "image" for one in sources]
        stem = stems[number] + f"-{number + 1}" * (stems.count(stems[number]) > 1)
        path = as_destination(Path(folder, f"{stem}.annotated.png"), self._home.path)
        _outside.write_file(path, lambda out: annotated(image, screen).save(out, "PNG"))
        _outside.note(self._home, [path])
        return str(path)


def _or(given: Number | None, default: Number) -> Number:
    return default if given is None else given


def _flat(images: Iterable[Picture | Iterable[Picture]]) -> Iterator[Picture]:
    for one in images:
        yield from [one] if isinstance(one, str | bytes | os.PathLike) else one


def _area(
    window: str | None, region: tuple[int, int, int, int] | None, monitor: int | None
) -> "Area":
    from kith.screens import desktop

    if sum(one is not None for one in (window, region, monitor)) > 1:
        raise InvalidArgumentError("give only one of --window, --region and --monitor")
    if window is not None:
        return desktop.Window(window)
    return desktop.Region(*region) if region else desktop.Monitor(_or(monitor, 1))
