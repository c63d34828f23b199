"""The language and the theme, which each browser keeps for itself."""

from typing import Annotated

from fastapi import Form
from starlette.responses import Response

from kith.web.pages.page import THEME_COOKIE, THEMES, CurrentPage
from kith.web.pages.refusing import router
from kith.web.pages.wording import LANGUAGE_COOKIE

routes = router()

_KEPT_SECONDS = 365 * 86_400


@routes.post("/looks")
def choose(
    page: CurrentPage,
    back: Annotated[str, Form(pattern=r"^/([^/\\\s]\S*)?$")] = "/",
    language: Annotated[str, Form()] = "",
    theme: Annotated[str, Form()] = "",
) -> Response:
    response = page.go(back)
    if language in ("en", "zh"):
        response.set_cookie(LANGUAGE_COOKIE, language, _KEPT_SECONDS, httponly=True)
    if theme in THEMES:
        response.set_cookie(THEME_COOKIE, theme, _KEPT_SECONDS, httponly=True)
    elif theme:
        response.delete_cookie(THEME_COOKIE)
    return response
