"""The home page: who is due an answer or a chaser."""

from functools import partial
from typing import Annotated

from fastapi import Query
from starlette.responses import Response

from kith.api.kith import Kith
from kith.errors import InvalidArgumentError
from kith.types import Due
from kith.web.pages.page import CurrentPage
from kith.web.pages.refusing import router
from kith.web.pages.waiting import in_turn, patiently

routes = router()

_SHOWN = 20


@routes.get("/")
def today(
    page: CurrentPage, on: str = "", start: Annotated[int, Query(ge=0, le=900)] = 0
) -> Response:
    kith = page.kith
    conversations = kith.conversations.list()
    if not conversations:
        return page.go("/welcome")
    try:
        due, problem = _due(kith, on, start), None
    except InvalidArgumentError as error:
        if not on:
            raise
        due, problem, on = _due(kith, "", start), page.worded(error), ""
    chats = (one.last_message_at or "" for one in conversations if not one.is_group)
    return page.render(
        "today",
        status=422 if problem else 200,
        problem=problem,
        due=due,
        on=on,
        start=start,
        size=_SHOWN,
        last_day=page.when(max(chats, default=None), "wall_clock", day=True),
        pending=kith.replies.list(state="pending", limit=1).total,
    )


def _due(kith: Kith, on: str, start: int) -> Due:
    read = partial(kith.replies.due, on=on or None, limit=start + _SHOWN)
    return patiently(kith, ("due", on, start), lambda: in_turn(kith, "due", read))
