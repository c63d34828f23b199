"""Starts a capture of the server's own screen, for an owner who sits in front of it."""

import os
import sys
import threading
from importlib.util import find_spec
from typing import Annotated, Literal

from fastapi import Form
from starlette.responses import Response

from kith.errors import BusyError, CaptureError, ForbiddenError
from kith.types import CaptureReport
from kith.web.pages import tasks, waiting, whose_chat
from kith.web.pages.page import CurrentPage, Page
from kith.web.pages.refusing import router

routes = router()

_screen = threading.Lock()


def obstacle(page: Page) -> str | None:
    """Why no capture can start."""
    if not page.is_at_the_server:
        return page.say("importing.not_at_the_server")
    if not find_spec("rapidocr"):
        return page.say("importing.no_extra")
    if sys.platform.startswith("linux") and not os.environ.get("DISPLAY"):
        return page.say("importing.no_display")
    return None


def address_of(report: CaptureReport) -> str:
    return f"/captures/{report.id}" if report.id else "/captures?done=captures.done_withheld"


@routes.post("/captures/screen")
def watch(
    page: CurrentPage,
    whose: whose_chat.Answer,
    mode: Annotated[Literal["one", "follow"], Form()] = "one",
    window: Annotated[str, Form()] = "",
    idle: Annotated[int, Form(ge=1, le=600)] = 30,
) -> Response:
    if words := obstacle(page):
        raise CaptureError(words) if page.is_at_the_server else ForbiddenError(words)
    named = whose.options(page) if mode == "one" else None
    captures, title = page.kith.captures, window.strip() or None

    def read(task: tasks.Task) -> str:
        task.stage = advice = page.say(f"importing.watching_{mode}", n=idle)

        def note(key: str, count: int) -> None:
            task.stage = f"{advice} {page.say(key, n=count)}"

        if named is None:
            for count, _ in enumerate(captures.follow(window=title, idle_seconds=idle), 1):
                note("importing.stage_chats", count)
            return "/captures"
        report = captures.screen(
            window=title,
            idle_seconds=idle,
            progress=lambda screens: note("importing.stage_screens", screens),
            **named,
        )
        return address_of(report)

    def work(task: tasks.Task) -> str:
        if not _screen.acquire(blocking=False):
            raise BusyError(page.say("importing.already_watching"))
        try:
            return read(task)
        finally:
            _screen.release()
            waiting.warm(page.kith)

    return tasks.start(page, page.say("importing.watching"), "/import?way=screen", work)
