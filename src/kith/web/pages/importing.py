"""Bringing chats in: the upload, its preview, the import, and taking one back."""

from collections.abc import Callable
from datetime import date
from pathlib import PurePath
from typing import Annotated, Literal

from fastapi import File, Form, Query, UploadFile
from starlette.responses import Response

from kith import scratch
from kith.errors import BusyError, InvalidArgumentError, NotFoundError
from kith.types import Import, ImportPreview, ScreenReading
from kith.web.pages import previews, tasks, uploads, waiting, watching, whose_chat
from kith.web.pages.page import CurrentPage, Page, link
from kith.web.pages.refusing import router
from kith.web.pages.tasks import Task
from kith.web.pages.uploads import Upload

routes = router()

_IMPORTS_SHOWN = 20
Count = Annotated[int | None, Query(ge=0)]


@routes.get("/import")
def begin(
    page: CurrentPage,
    way: Literal["files", "paste", "screen"] = "files",
    start: Annotated[int, Query(ge=0)] = 0,
    removed: Count = None,
    kept: Count = None,
) -> Response:
    # What was added live to a chat is one import, which nobody made here.
    earlier = [one for one in page.kith.imports.list() if one.format != "live"]
    return page.render(
        "import",
        way=way,
        obstacle=watching.obstacle(page) if way == "screen" else None,
        suggestions=whose_chat.suggestions(page) if way == "screen" else [],
        unfinished=[one for one in uploads.of_home(page.kith.home) if one.found or one.obstacle],
        earlier=[(one, _origin(page, one)) for one in earlier[start : start + _IMPORTS_SHOWN]],
        paging=(start, _IMPORTS_SHOWN, len(earlier)),
        undone=None if removed is None else (removed, kept or 0),
    )


@routes.post("/import/files")
def take_files(page: CurrentPage, files: Annotated[list[UploadFile], File()]) -> Response:
    chosen = [(one.filename, one.file) for one in files if one.filename]
    if not chosen:
        raise InvalidArgumentError(page.say("importing.no_files"))
    return _preview(page, uploads.of_files(page.kith.home, chosen))


@routes.post("/import/text")
def take_text(page: CurrentPage, text: Annotated[str, Form()] = "") -> Response:
    if not text.strip():
        raise InvalidArgumentError(page.say("importing.no_text"))
    return _preview(page, uploads.of_text(page.kith.home, text))


@routes.post("/import/undo")
def undo(page: CurrentPage, import_id: Annotated[str, Form(pattern=r"^import_\d+$")]) -> Response:
    def work(task: Task) -> str:
        undone = page.kith.imports.undo(import_id)
        _after_change(page)
        return link("/import", removed=undone.removed, kept=undone.kept)

    return tasks.start(page, page.say("importing.undoing"), "/import", work)


@routes.get("/import/{key}")
def show(page: CurrentPage, key: str) -> Response:
    upload = _upload(page, key)
    found, result = upload.found, upload.result
    if result:
        stands = any(one.id == result.import_id for one in page.kith.imports.list())
        if result.import_id and not stands:
            return page.go("/import")
        warnings = previews.warnings(upload, result.warnings)
        return page.render("import_result", result=result, warnings=warnings)
    if isinstance(found, ScreenReading):
        return page.render(
            "import_screenshots",
            upload=upload,
            reading=found,
            has_several_chats=previews.has_several_chats(found),
            suggestions=whose_chat.suggestions(page),
        )
    if found is None and not upload.obstacle:
        return page.render("reading", status=202)
    return page.render(
        "import_preview",
        upload=upload,
        preview=found,
        senders=previews.senders(found) if found else [],
        warnings=previews.warnings(upload, found.warnings) if found else [],
        order_is_guessed=bool(found and previews.order_is_guessed(found)),
    )


@routes.post("/import/{key}/dates")
def set_dates(
    page: CurrentPage,
    key: str,
    date_order: Annotated[Literal["dmy", "mdy", "ymd"] | None, Form()] = None,
    day: Annotated[date | None, Form()] = None,
) -> Response:
    upload = _upload(page, key)
    with upload.in_use():
        upload.options = {"date_order": date_order, "day": day}
    return _preview(page, upload)


@routes.post("/import/{key}/chats")
def store_chats(
    page: CurrentPage,
    key: str,
    me: Annotated[list[str] | None, Form()] = None,
    other: Annotated[str, Form()] = "",
    observer: Annotated[bool, Form()] = False,
) -> Response:
    upload = _upload(page, key)
    if not isinstance(upload.found, ImportPreview):
        raise NotFoundError(page.say("importing.gone"))
    told = _told(page, upload.found, me or [], other.strip(), observer)

    def store(task: Task) -> str:
        options = upload.options | {"progress": previews.progress_into(page, task)}
        # The user has said who they are, though they may have been silent in these chats.
        options |= {"me": told, "observer": True}
        upload.result = page.kith.imports.add(upload.source, **options)
        return upload.address

    return _store(page, upload, store)


@routes.post("/import/{key}/screenshots")
def store_screenshots(page: CurrentPage, key: str, whose: whose_chat.Answer) -> Response:
    upload = _upload(page, key)
    reading, day = upload.found, previews.day_of(upload)
    if not isinstance(reading, ScreenReading):
        raise NotFoundError(page.say("importing.gone"))
    named = None if previews.has_several_chats(reading) else whose.options(page)

    def store(task: Task) -> str:
        address = "/captures?done=captures.done_filed"
        if named is None:
            page.kith.imports.add(upload.source, day=day)
        else:
            report = page.kith.captures.images(
                upload.source,
                taken=day,
                # The preview showed this title, and the user has named the chat beside it.
                title=reading.title,
                progress=previews.screens_into(page, task, len(upload.names)),
                **named,
            )
            address = watching.address_of(report)
        upload.discard()
        return address

    return _store(page, upload, store)


@routes.post("/import/{key}/cancel")
def cancel(page: CurrentPage, key: str) -> Response:
    if upload := uploads.find(page.kith.home, key):
        upload.discard()
    return page.go("/import", "importing.done_cancelled")


def _upload(page: Page, key: str) -> Upload:
    if upload := uploads.find(page.kith.home, key):
        return upload
    raise NotFoundError(page.say("importing.gone"))


def _preview(page: Page, upload: Upload) -> Response:
    title = page.say("importing.previewing")
    try:
        return tasks.start(page, title, "/import", lambda task: previews.read(page, upload, task))
    except BusyError:
        upload.discard()
        raise


def _store(page: Page, upload: Upload, store: Callable[[Task], str]) -> Response:
    def work(task: Task) -> str:
        with previews.working_on(upload, task):
            address = store(task)
        _after_change(page)
        return address

    return tasks.start(page, page.say("importing.storing"), "/import", work)


def _after_change(page: Page) -> None:
    waiting.forget(page.kith)
    waiting.warm(page.kith)


def _told(
    page: Page, preview: ImportPreview, ticked: list[str], typed: str, is_observer: bool
) -> list[str]:
    """Nobody if the user agrees with Kith, so that a format's "You" becomes no name of theirs."""
    senders = previews.senders(preview)
    chosen = [one for one in senders if one.handle in ticked or (one.is_me and not one.handle)]
    if typed:
        named = [one for one in senders if typed in (one.name, one.handle)]
        if len(named) != 1:
            raise InvalidArgumentError(page.say("importing.no_such_sender"))
        chosen += named
    if bool(chosen) == is_observer:
        raise InvalidArgumentError(page.say("importing.say_who"))
    if chosen == [one for one in senders if one.is_me]:
        return []
    return [one.handle for one in chosen if one.handle]


def _origin(page: Page, one: Import) -> str:
    """Files by their names alone, since their folders are gone or are the server's affair."""
    if one.format == "screens":
        return page.say("importing.from_screens")

    def name(path: PurePath) -> str:
        if scratch.is_scratch(path.parent.name):
            return page.say("importing.from_several")
        return page.say("importing.from_paste") if path.name == "-" else path.name

    return ", ".join(name(PurePath(path)) for path in one.paths) or "—"
