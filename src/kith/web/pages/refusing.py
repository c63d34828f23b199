"""What a page shows in place of an answer."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request
from fastapi.routing import APIRoute
from starlette.responses import JSONResponse, Response

from kith.errors import AmbiguousNameError, InvalidArgumentError, KithError, NotFoundError
from kith.web.pages.page import Page
from kith.web.pages.waiting import StillReading
from kith.web.statuses import kind_of

#: What a slip in a form raises. A page that has the form shows it there.
SLIPS = (AmbiguousNameError, InvalidArgumentError, NotFoundError)
_WORDED = (400, 403, 404, 413)


def refusal(request: Request, status: int) -> Response:
    page = Page(request)
    if status == 401 and not page.is_scripted:
        return page.render("sign_in", status=status)
    known = status if status in (*_WORDED, 401) else 500 if status >= 500 else 400
    return _problem(page, status, page.say(f"common.refused_{known}"))


def router() -> APIRouter:
    """Its routes may raise Kith's errors, and `StillReading`."""
    return APIRouter(route_class=_Answering)


class _Answering(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def answer(request: Request) -> Response:
            try:
                return await handler(request)
            except StillReading:
                return Page(request).render("reading", status=202)
            except KithError as error:
                page = Page(request)
                return _problem(page, kind_of(error)[0], page.worded(error))

        return answer


def _problem(page: Page, status: int, words: str) -> Response:
    if page.is_scripted:
        return JSONResponse({"problem": words}, status)
    return page.render("problem", status=status, words=words[:1].upper() + words[1:])
