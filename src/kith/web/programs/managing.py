"""The routes for a manager: each seat's counts, and hand-overs."""

from typing import Annotated

from fastapi import Depends, Query, Request, Response
from pydantic import Field

from kith.api.team import Team
from kith.errors import ForbiddenError
from kith.types import SeatFunnel, SeatHandover
from kith.web.programs.routing import Body, Caller, as_json, router

routes = router("team")


async def _managed(request: Request, caller: Caller) -> Team:
    if not caller.is_manager:
        raise ForbiddenError(
            "that is for managers; the owner can run `kith seat role NAME manager`"
        )
    team: Team = request.app.state.team
    return team


Managed = Annotated[Team, Depends(_managed)]


class Order(Body):
    person: str = Field(description="A whole name or an id, in the giver's home.", max_length=200)
    giver: str = Field(description="A seat's name.", max_length=200)
    receiver: str = Field(description="A seat's name.", max_length=200)


@routes.get("/team/funnels", response_model=list[SeatFunnel])
def list_funnels(team: Managed) -> Response:
    """Each seat's funnel: counts, and no names."""
    return as_json(team.funnels())


@routes.post("/team/handovers", response_model=SeatHandover)
def hand_over(team: Managed, caller: Caller, order: Order) -> Response:
    """Gives the receiver the giver's hand-over pack on a customer, and logs that."""
    return as_json(
        team.hand_over(order.person, giver=order.giver, receiver=order.receiver, by=caller.seat)
    )


@routes.get("/team/handovers", response_model=list[SeatHandover])
def list_handovers(team: Managed, limit: Annotated[int, Query(ge=1, le=1000)] = 100) -> Response:
    """The log of hand-overs, the latest first."""
    return as_json(team.log(limit=limit))
