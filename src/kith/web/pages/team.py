"""A manager's page: the seats' funnels, and hand-overs between seats."""

from typing import Annotated

from fastapi import Form
from starlette.responses import Response

from kith.api.team import Team
from kith.errors import ForbiddenError
from kith.web.pages import waiting
from kith.web.pages.page import CurrentPage, Page
from kith.web.pages.refusing import router

routes = router()

Text = Annotated[str, Form()]


@routes.get("/team")
def overview(page: CurrentPage) -> Response:
    team = _team(page)
    funnels = waiting.patiently(page.kith, "team", team.funnels)
    return page.render("team", funnels=funnels, log=team.log())


@routes.post("/team/handovers")
def hand_over(page: CurrentPage, person: Text, giver: Text, receiver: Text) -> Response:
    _team(page).hand_over(person, giver=giver, receiver=receiver, by=page.visitor.seat)
    return page.go("/team", "team.done_handed_over")


def _team(page: Page) -> Team:
    if not page.visitor.is_manager:
        raise ForbiddenError(page.say("team.managers_only"))
    team: Team = page.request.app.state.team
    return team
