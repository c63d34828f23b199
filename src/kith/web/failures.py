"""Errors as a program gets them: a status, and `{"error": {"code", "message"}}`."""

from dataclasses import dataclass
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from kith import errors
from kith.web import pages
from kith.web.statuses import kind_of

_FOR_PROGRAMS = ("api", "mcp", "rpc")
_RETRY_SECONDS = 2
_MOST_FAULTS = 5
_CODES = {401: "unauthorized", 403: "forbidden", 404: "not_found", 413: "too_large", 500: "fault"}


@dataclass(frozen=True)
class Failure:
    #: For programs: such as not_found, ambiguous, invalid or busy.
    code: str
    #: For people: the cause and the remedy.
    message: str


@dataclass(frozen=True)
class Failed:
    error: Failure


def is_for_programs(path: str) -> bool:
    return path.removeprefix("/").partition("/")[0] in _FOR_PROGRAMS


def refusal(request: Request, status: int, message: str, code: str | None = None) -> Response:
    """JSON or a page, as the path asks for."""
    if not is_for_programs(request.scope["path"]):
        return pages.refusal(request, status)
    headers = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": str(_RETRY_SECONDS)}}
    failure = {
        "code": code or _CODES.get(status, "invalid"),
        "message": message.encode(errors="replace").decode(),
    }
    return JSONResponse({"error": failure}, status, headers.get(status))


def of_error(request: Request, error: errors.KithError) -> Response:
    status, code = kind_of(error)
    return refusal(request, status, str(error), code)


def install(app: FastAPI) -> None:
    @app.exception_handler(errors.KithError)
    def on_purpose(request: Request, error: errors.KithError) -> Response:
        return of_error(request, error)

    @app.exception_handler(RequestValidationError)
    def malformed(request: Request, error: RequestValidationError) -> Response:
        faults = error.errors()[:_MOST_FAULTS]
        words = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in faults)
        return refusal(request, 422, "; ".join(words))

    @app.exception_handler(HTTPException)
    def unroutable(request: Request, error: HTTPException) -> Response:
        response = refusal(request, error.status_code, HTTPStatus(error.status_code).phrase)
        response.headers.update(error.headers or {})
        return response
