"""Erasing a person, a conversation or a message, after showing what would go."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from starlette.responses import Response

from kith.errors import DeclinedError
from kith.types import Erased, ErasePlan
from kith.web.pages import uploads
from kith.web.pages.page import CurrentPage, Page
from kith.web.pages.refusing import router

routes = router()

Kind = Literal["person", "conversation", "message"]


@routes.get("/erase/{kind}/{key}")
def plan(page: CurrentPage, kind: Kind, key: str) -> Response:
    plans: list[ErasePlan] = []

    def decline(offered: ErasePlan) -> bool:
        plans.append(offered)
        return False

    with suppress(DeclinedError):
        _eraser(page, kind)(key, confirm=decline)
    return page.render("erase", kind=kind, subject=_subject(page, kind, key), plan=plans[0])


@routes.post("/erase/{kind}/{key}")
def erase(page: CurrentPage, kind: Kind, key: str) -> Response:
    uploads.discard_all(page.kith.home)  # One that waits may hold the same words.
    return page.render("erased", erased=_eraser(page, kind)(key))


def _eraser(page: Page, kind: Kind) -> Callable[..., Erased]:
    eraser: Callable[..., Erased] = getattr(page.kith.erase, kind)
    return eraser


def _subject(page: Page, kind: Kind, key: str) -> str:
    if kind == "person":
        return page.kith.people.get(key).name
    if kind == "conversation":
        return page.kith.conversations.get(key).title
    return page.kith.messages.get(key).text
