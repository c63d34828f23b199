"""A person's token becomes a cookie, and leaves the address bar."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from kith.api.tokens import SIGN_IN_DAYS
from kith.web import pages

PATH = "/sign-in"

routes = APIRouter(include_in_schema=False)


def cookie(request: Request) -> str:
    return request.cookies.get(_cookie_name(request), "")


@routes.get(PATH)
def by_link(request: Request, token: str = "") -> Response:
    secret = request.app.state.access.sign_in(token.strip())
    if secret is None:
        return pages.refusal(request, 401)
    response = RedirectResponse("/", 303)
    response.set_cookie(
        _cookie_name(request),
        secret,
        max_age=SIGN_IN_DAYS * 86_400,
        httponly=True,
        secure=request.url.scheme == "https",
        # A strict one would not be sent after a link from another site.
        samesite="lax",
    )
    return response


@routes.post(PATH)
def by_form(request: Request, token: Annotated[str, Form()] = "") -> Response:
    """Takes a whole link too, since that is what people are sent."""
    return by_link(request, token.rpartition("token=")[2])


@routes.post("/sign-out")
def sign_out(request: Request) -> Response:
    request.app.state.access.sign_out(cookie(request))
    response = RedirectResponse("/", 303)
    response.delete_cookie(_cookie_name(request), httponly=True)
    return response


def _cookie_name(request: Request) -> str:
    """Browsers keep cookies by host alone, and two servers must not sign each other out."""
    return f"kith_{request.scope['server'][1]}"
