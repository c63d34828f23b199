"""One request for a page: who asks, in which language, and the ways to answer."""

import hmac
from datetime import date, datetime
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

import jinja2
from fastapi import Depends, HTTPException, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from kith import config
from kith.api.kith import Kith
from kith.errors import ForbiddenError, KithError
from kith.web.pages import slips, waiting, wording
from kith.web.visitor import Visitor

THEME_COOKIE = "kith_theme"
THEMES = ("light", "dark")
#: Sent by the script that submits forms, so that it can show an error beside the form.
_SCRIPTED = "x-kith-form"


class Page:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.say = wording.Wording(wording.language_of(request))

    @property
    def visitor(self) -> Visitor:
        visitor: Visitor = self.request.state.visitor
        return visitor

    @property
    def kith(self) -> Kith:
        return self.visitor.kith

    @property
    def is_scripted(self) -> bool:
        return _SCRIPTED in self.request.headers

    @property
    def is_at_the_server(self) -> bool:
        """Whether the server's screen is the one that the visitor is looking at."""
        return self.visitor.is_owner and bool(self.request.app.state.is_local)

    @cached_property
    def zone(self) -> ZoneInfo:
        return config.zone(self.kith.config.get().timezone)

    def today(self) -> date:
        return datetime.now(self.zone).date()

    def insist_on_owner(self) -> None:
        if not self.visitor.is_owner:
            raise ForbiddenError(self.say("common.owner_only"))

    def worded(self, said: str | KithError) -> str:
        """An error or a warning of the API, as a page puts it."""
        return slips.worded(self.say, str(said), self._label_of)

    def _label_of(self, name: str) -> str:
        fields = self.kith.contacts.describe().fields
        return next((field.label for field in fields if field.name == name), name)

    def render(self, template: str, /, *, status: int = 200, **values: object) -> Response:
        done = self.request.query_params.get("done", "")
        theme = self.request.cookies.get(THEME_COOKIE)
        html = (
            _templates()
            .get_template(f"{template}.html")
            .render(
                page=self,
                say=self.say,
                when=self.when,
                visitor=getattr(self.request.state, "visitor", None),
                theme=theme if theme in THEMES else None,
                notice=self.say(done) if ".done_" in done and done in wording.entries() else None,
                **values,
            )
        )
        return HTMLResponse(html, status)

    def go(self, address: str, done: str | None = None) -> Response:
        """After a form. `done` is the key of a notice to show there, as `people.done_merged`."""
        if done:
            path, mark, anchor = address.partition("#")
            address = f"{path}{'&' if '?' in path else '?'}done={done}{mark}{anchor}"
        if self.is_scripted:
            return JSONResponse({"location": address})
        return RedirectResponse(address, 303)

    def when(self, timestamp: str | None, basis: str = "instant", *, day: bool = False) -> str:
        """A time as the user's clock showed it. Only an instant has a zone to convert from."""
        if not timestamp:
            return ""
        moment = datetime.fromisoformat(timestamp)
        if basis == "instant" and moment.tzinfo and moment.year not in (1, 9999):
            moment = moment.astimezone(self.zone)
        shown = moment.isoformat(" ")[: 10 if day else 16]
        return f"≈ {shown}" if basis == "approximate" else shown

    def here(self, **changes: object) -> str:
        """This page's address, with some of its query changed. None takes a key away."""
        query = self.request.query_params
        kept = [pair for pair in query.multi_items() if pair[0] not in (*changes, "done")]
        return link(self.request.url.path, *kept, **changes)


CurrentPage = Annotated[Page, Depends(Page)]


def link(path: str, /, *pairs: tuple[str, object], **query: object) -> str:
    given = [(key, value) for key, value in (*pairs, *query.items()) if value not in (None, "", [])]
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


async def check_form(page: CurrentPage) -> None:
    if page.request.method in ("GET", "HEAD"):
        return
    given = (await page.request.form()).get("csrf")
    if not isinstance(given, str) or not hmac.compare_digest(
        given.encode(), page.visitor.csrf.encode()
    ):
        raise HTTPException(403)
    waiting.forget(page.kith)


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["link"] = link
    environment.filters["number"] = "{:,}".format
    return environment
