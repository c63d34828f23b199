"""What the routes of the JSON API share."""

from typing import Annotated

import msgspec
from fastapi import APIRouter, Depends, Request, Response
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict

from kith.web.failures import Failed
from kith.web.visitor import Visitor

_FAILURES = {
    401: "The token is missing, unknown or revoked",
    403: "It is a person's token, or the seat is no manager",
    404: "Nobody and nothing has that name",
    409: "Several have that name",
    413: "The body is too large",
    422: "An argument cannot be used",
    503: "The home is busy. Try again after Retry-After seconds",
}


class Body(BaseModel):
    # A misspelt `is_me` would put my words into someone else's mouth.
    model_config = ConfigDict(extra="forbid")


async def _visitor(request: Request) -> Visitor:
    visitor: Visitor = request.state.visitor
    return visitor


Caller = Annotated[Visitor, Depends(_visitor)]


def router(tag: str) -> APIRouter:
    return APIRouter(
        prefix="/api/v1",
        tags=[tag],
        # For the OpenAPI document. The guard has checked the token already.
        dependencies=[Depends(HTTPBearer(auto_error=False))],
        responses={
            status: {"model": Failed, "description": words} for status, words in _FAILURES.items()
        },
        generate_unique_id_function=lambda route: route.name,
    )


def as_json(result: object) -> Response:
    """Encoded as the commands encode it."""
    return Response(msgspec.json.encode(result), media_type="application/json")
