"""Reads an upload without storing it, and works out what the user must be asked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from kith.errors import AmbiguousNameError, BusyError, InputError, KithError
from kith.types import ImportPreview, Progress, ScreenReading
from kith.web.pages.page import Page
from kith.web.pages.tasks import Task
from kith.web.pages.uploads import Upload

# Errors and warnings name the command line's flags, for which the page has fields.
_ORDER_FLAGS = ("--date-order", "--month-first")
_DAY_FLAG = "with --date"
_WHO_FLAG = "--me or --observer"
_SEVERAL_CHATS = "these are of several chats"


@dataclass
class Sender:
    """Under one name or id, in all the chats of an upload."""

    handle: str
    name: str
    is_me: bool = False
    chats: int = 0
    messages: int = 0


def read(page: Page, upload: Upload, task: Task) -> str:
    with working_on(upload, task):
        upload.found, upload.obstacle = None, ""
        try:
            if upload.is_screenshots:
                upload.found = page.kith.captures.read(
                    upload.source,
                    taken=day_of(upload),
                    progress=screens_into(page, task, len(upload.names)),
                )
            else:
                options = upload.options | {"progress": progress_into(page, task)}
                upload.found = page.kith.imports.preview(upload.source, **options)
        except InputError as error:
            if not any(flag in error.cause for flag in (*_ORDER_FLAGS, _DAY_FLAG)):
                raise
            upload.obstacle = upload.placeless(str(error)).rpartition(";")[0]
    return upload.address


@contextmanager
def working_on(upload: Upload, task: Task) -> Iterator[None]:
    """A failure deletes the upload, unless the user can simply try again."""
    with upload.in_use():
        try:
            yield
        except (AmbiguousNameError, BusyError):
            task.origin = upload.address
            raise
        except Exception as error:
            upload.discard()
            if isinstance(error, KithError):
                raise KithError(upload.placeless(str(error))) from None
            raise


def progress_into(page: Page, task: Task) -> Callable[[Progress], None]:
    def note(progress: Progress) -> None:
        task.stage = page.say(f"importing.stage_{progress.stage}")
        task.done, task.total = progress.done, progress.total

    return note


def screens_into(page: Page, task: Task, total: int) -> Callable[[int], None]:
    def note(screens: int) -> None:
        task.stage = page.say("importing.stage_screens", n=screens)
        task.done, task.total = screens, total

    return note


def day_of(upload: Upload) -> str | None:
    day = upload.options.get("day")
    return str(day) if day else None


def senders(preview: ImportPreview) -> list[Sender]:
    """The likeliest to be the user first: they are in each of their own chats."""
    found: dict[str, Sender] = {}
    for chat in preview.chats:
        for one in chat.senders:
            handle = one.id or one.name
            sender = found.setdefault(handle, Sender(handle, one.name))
            sender.is_me |= one.is_me
            sender.chats += 1
            sender.messages += one.messages
    return sorted(found.values(), key=lambda one: (not one.is_me, -one.chats, -one.messages))


def warnings(upload: Upload, given: tuple[str, ...]) -> list[str]:
    """Those that no field of the page stands for."""
    asked = (*_ORDER_FLAGS, _WHO_FLAG)
    return [upload.placeless(one) for one in given if not any(flag in one for flag in asked)]


def order_is_guessed(preview: ImportPreview) -> bool:
    return any(flag in one for one in preview.warnings for flag in _ORDER_FLAGS)


def has_several_chats(reading: ScreenReading) -> bool:
    return any(one.startswith(_SEVERAL_CHATS) for one in reading.warnings)
