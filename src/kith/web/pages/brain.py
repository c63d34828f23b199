"""Me: my voice with a checker of drafts, and the sources of what Kith knows."""

from datetime import date
from typing import Annotated

from fastapi import Form
from starlette.responses import Response

from kith.errors import InvalidArgumentError
from kith.types import PersonStyle, Profile, ScopedProfile
from kith.web.pages import graph, preferences, waiting, wording
from kith.web.pages.page import CurrentPage, Page
from kith.web.pages.refusing import router

routes = router()
routes.include_router(preferences.routes)
routes.include_router(graph.routes)

_PEOPLE_OFFERED = 300


@routes.get("/brain")
def voice(page: CurrentPage, person: str = "") -> Response:
    measured = waiting.patiently(page.kith, ("voice", person), lambda: _measured(page, person))
    return _voice_page(page, measured, person)


@routes.post("/brain")
def check(
    page: CurrentPage, draft: Annotated[str, Form()] = "", person: Annotated[str, Form()] = ""
) -> Response:
    """It waits however long it takes, since asking again would lose the draft."""
    draft = draft.replace("\r\n", "\n")
    if not draft.strip():
        raise InvalidArgumentError(page.say("brain.no_draft"))
    (checked,) = page.kith.style.check(draft, person=person or None, language=page.say.language)
    return _voice_page(page, _measured(page, person), person, draft=draft, checked=checked)


@routes.get("/brain/sources")
def sources(page: CurrentPage) -> Response:
    today = page.today()
    rows = [
        (one, max(0, (today - date.fromisoformat(one.latest_day)).days) if one.latest_day else None)
        for one in page.kith.conversations.platforms()
    ]
    return page.render("brain_sources", rows=rows, known=wording.entries())


def _measured(page: Page, person: str) -> PersonStyle | ScopedProfile:
    style = page.kith.style
    return style.person(person, must_exist=True) if person else style.profile()


def _voice_page(
    page: Page, measured: PersonStyle | ScopedProfile, person: str, **values: object
) -> Response:
    chosen = page.kith.people.get(person) if person else None
    others = [one for one in page.kith.people.list() if not one.is_me and one != chosen]
    profile = measured.profile if isinstance(measured.profile, Profile) else None
    return page.render(
        "brain_voice",
        status=200,
        profile=profile,
        contrast=measured.differences if person else profile and profile.distinctive,
        chosen=chosen,
        people=others[:_PEOPLE_OFFERED],
        **{"draft": "", "checked": None} | values,
    )
