"""The log of captures, and settling what they held for review."""

from functools import partial
from typing import Annotated, Any

from fastapi import Form, Query
from starlette.responses import Response

from kith.types import CaptureReport
from kith.web.pages import watching, whose_chat, wording
from kith.web.pages.page import CurrentPage, Page
from kith.web.pages.refusing import router

routes = router()
routes.include_router(watching.routes)

_LOG_SHOWN = 30
_HELD_SHOWN = 20


@routes.get("/captures")
def log(page: CurrentPage, start: Annotated[int, Query(ge=0)] = 0) -> Response:
    reports = page.kith.captures.log()
    new_title = wording.entries()["captures.reason_new_title"][0]
    return page.render(
        "captures",
        reports=reports[start : start + _LOG_SHOWN],
        paging=(start, _LOG_SHOWN, len(reports)),
        has_new_titles=any(held.reason == new_title for one in reports for held in one.held),
        **_review(page, reports),
    )


@routes.post("/captures/accept-new")
def accept_new_titles(page: CurrentPage) -> Response:
    settled = page.kith.captures.accept_new_titles()
    return page.go("/captures", "captures.done_filed" if settled else "captures.done_none_new")


@routes.get("/captures/{capture_id}")
def show(page: CurrentPage, capture_id: str) -> Response:
    report = page.kith.captures.get(capture_id)
    return page.render("capture", report=report, **_review(page, [report]))


@routes.get("/captures/{capture_id}/picture")
def picture(page: CurrentPage, capture_id: str) -> Response:
    """Of a held message, or of a title that was refused."""
    return Response(page.kith.captures.picture(capture_id), media_type="image/png")


@routes.post("/captures/{held_id}/speaker")
def settle_speaker(page: CurrentPage, held_id: str, speaker: Annotated[str, Form()]) -> Response:
    page.kith.captures.settle_message(held_id, speaker)
    return page.go("/captures", "captures.done_filed")


@routes.post("/captures/{held_id}/title")
def settle_by_title(page: CurrentPage, held_id: str) -> Response:
    page.kith.captures.settle_chat(held_id)
    return page.go("/captures", "captures.done_filed")


@routes.post("/captures/{held_id}/chat")
def settle_chat(page: CurrentPage, held_id: str, whose: whose_chat.Answer) -> Response:
    page.kith.captures.settle_chat(held_id, **whose.options(page))
    return page.go("/captures", "captures.done_filed")


@routes.post("/captures/{held_id}/discard")
def discard(page: CurrentPage, held_id: str) -> Response:
    page.kith.captures.discard(held_id)
    return page.go("/captures", "captures.done_discarded")


def _review(page: Page, reports: list[CaptureReport]) -> dict[str, Any]:
    held = [(one, report) for report in reports for one in report.held]
    shown = held[:_HELD_SHOWN]
    places = {report.conversation_id for one, report in shown if one.kind == "message"}
    chats = {key: page.kith.conversations.get(key) for key in places if key}
    needs_names = any(one.kind == "chat" for one, _ in shown)
    return {
        "held": [(one, chats.get(report.conversation_id or "")) for one, report in shown],
        "held_total": len(held),
        "suggestions": whose_chat.suggestions(page) if needs_names else [],
        "reason": partial(_reason, page),
    }


def _reason(page: Page, english: str) -> str:
    """The reader gives its reasons in English. The usual ones have a translation."""
    for key, pair in wording.entries().items():
        if key.startswith("captures.reason_") and pair[0] == english:
            return page.say(key)
    return english
