"""My preferences and goals. A facet's key may be made of my words, so no address holds one."""

from typing import Annotated, Literal

from fastapi import Form, Query
from starlette.responses import Response

from kith.errors import InvalidArgumentError
from kith.types import FacetReasons
from kith.web.pages import waiting, wording
from kith.web.pages.page import CurrentPage, Page
from kith.web.pages.refusing import router

routes = router()

Start = Annotated[int, Query(ge=0)]

_PAGE_SIZE = 30
_STATES = ("pinned", "active", "provisional", "candidate", "dropped", "forgotten")


@routes.get("/brain/preferences")
def preferences(page: CurrentPage, start: Start = 0) -> Response:
    return _listed(page, "preferences", start)


@routes.get("/brain/goals")
def goals(page: CurrentPage, start: Start = 0) -> Response:
    return _listed(page, "goals", start)


@routes.post("/brain/goals")
def add_goal(page: CurrentPage, goal: Annotated[str, Form()] = "") -> Response:
    page.kith.preferences.add_goal(_written(page, goal))
    return page.go("/brain/goals", "brain.done_goal")


@routes.post("/brain/preferences")
def decide(
    page: CurrentPage,
    facet: Annotated[str, Form()],
    decision: Annotated[Literal["pin", "unpin", "change", "forget"], Form()],
    value: Annotated[str, Form()] = "",
) -> Response:
    mine = page.kith.preferences
    if decision == "change":
        mine.update(facet, _written(page, value))
    else:
        {"pin": mine.pin, "unpin": mine.unpin, "forget": mine.forget}[decision](facet)
    tab = "goals" if facet.startswith("goal/") else "preferences"
    return page.go(f"/brain/{tab}", f"brain.done_{decision}")


def _listed(page: Page, tab: str, start: int) -> Response:
    every = waiting.patiently(page.kith, "preferences", page.kith.preferences.explained)
    rows = [
        (_state(one), one) for one in every if (one.facet.facet_class == "goal") == (tab == "goals")
    ]
    rows.sort(key=lambda row: (_STATES.index(row[0]), -row[1].score))
    return page.render(
        "brain_preferences",
        tab=tab,
        rows=rows[start : start + _PAGE_SIZE],
        start=start,
        size=_PAGE_SIZE,
        total=len(rows),
        known=wording.entries(),
    )


def _state(one: FacetReasons) -> str:
    return one.facet.state if one.facet.user_state == "auto" else one.facet.user_state


def _written(page: Page, words: str) -> str:
    if not words.strip():
        raise InvalidArgumentError(page.say("brain.no_words"))
    return words
