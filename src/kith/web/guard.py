"""What every request passes first. It refuses by default, so a new route is closed from birth."""

import logging
import re
from collections.abc import Collection

from anyio import to_thread
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kith.errors import KithError
from kith.web import failures, logs, signing_in
from kith.web.access import Access
from kith.web.visitor import Visitor

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")
MOST_BYTES = 2**20
MOST_IMPORT_BYTES = 2 * 2**30
_MOST_BYTES_OF_STRANGERS = 4_096
_HOST = re.compile(r"(\[[0-9a-f:.]+\]|[\w.-]+)(?::[0-9]{1,5})?", re.ASCII)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; object-src 'none'; frame-ancestors 'none'; "
        "form-action 'self'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, *, access: Access, hosts: Collection[str]) -> None:
        self._app = app
        self._access = access
        self._named_hosts = {host.lower() for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        request, exchange = Request(scope), _Exchange(scope["path"], receive, send)
        try:
            response = await self._refusal(request, exchange.most_bytes)
            if response is None:
                await self._app(scope, exchange.receive, exchange.send_unless_too_large)
        except ClientDisconnect:
            response = None
        except KithError as error:
            response = failures.of_error(request, error)
        except Exception as error:
            response = _after_fault(request, error)
        if exchange.is_too_large:
            response = _too_large(request, exchange.most_bytes)
        if response and not exchange.has_begun:
            await response(scope, receive, exchange.send)
        return None

    async def _refusal(self, request: Request, most_bytes: int) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        host = _HOST.fullmatch(headers.get("host", "").lower())
        if not host or host[1] not in {*LOOPBACK_NAMES, *self._named_hosts}:
            # No page, since its own files would be refused too.
            words = "Kith does not answer to this name. To allow it: kith web --allow-host NAME"
            return PlainTextResponse(words, 403)
        if not self._is_own_origin(request, host[0]):
            return failures.refusal(request, 403, "a page of another site may not call Kith")
        if not _is_open(path):
            visitor = await to_thread.run_sync(self._visitor, request)
            if visitor is None:
                words = "send a program's token, as `Authorization: Bearer TOKEN`"
                return failures.refusal(request, 401, words)
            request.state.visitor = visitor
        if int(headers.get("content-length", "0").partition(",")[0]) > most_bytes:
            return _too_large(request, most_bytes)
        return None

    def _visitor(self, request: Request) -> Visitor | None:
        if not failures.is_for_programs(request.scope["path"]):
            return self._access.person(signing_in.cookie(request))
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        return self._access.program(token.strip()) if scheme.lower() == "bearer" else None

    def _is_own_origin(self, request: Request, host: str) -> bool:
        origin = request.headers.get("origin")
        if origin is None:
            site = request.headers.get("sec-fetch-site", "none")
            return request.method in ("GET", "HEAD") or site in ("none", "same-origin")
        # A proxy may have put its own name for the server into Host.
        proxied = (f"https://{name}" for name in self._named_hosts)
        return origin.lower() in (f"http://{host}", f"https://{host}", *proxied)


class _Exchange:
    """One request's channels: it counts what comes in, and marks what goes out."""

    def __init__(self, path: str, receive: Receive, send: Send) -> None:
        self._path, self._receive, self._send = path, receive, send
        self._received = 0
        self.has_begun = False
        self.most_bytes = MOST_IMPORT_BYTES if path.startswith("/import") else MOST_BYTES
        if _is_open(path):
            self.most_bytes = _MOST_BYTES_OF_STRANGERS

    @property
    def is_too_large(self) -> bool:
        return self._received > self.most_bytes

    async def receive(self) -> Message:
        if not self.is_too_large:
            message = await self._receive()
            self._received += len(message.get("body", b""))
        # To the route, the client has gone. What it answers then is dropped.
        return {"type": "http.disconnect"} if self.is_too_large else message

    async def send_unless_too_large(self, message: Message) -> None:
        if self.has_begun or not self.is_too_large:
            await self.send(message)

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.has_begun = True
            message.setdefault("headers", [])
            headers = MutableHeaders(scope=message)
            headers.update(_HEADERS)
            if self._path.startswith("/static/"):
                headers.setdefault("Cache-Control", "no-cache")
            else:
                headers["Cache-Control"] = "no-store"
        await self._send(message)


def _is_open(path: str) -> bool:
    return path == signing_in.PATH or path.startswith("/static/")


def _too_large(request: Request, most_bytes: int) -> Response:
    return failures.refusal(request, 413, f"the body is larger than {most_bytes:,} bytes")


def _after_fault(request: Request, error: Exception) -> Response:
    # The route's pattern, since the path itself may hold a name.
    route = getattr(request.scope.get("route"), "path", "a request")
    logging.getLogger("kith.web").error("%s failed: %s", route, logs.fault(error))
    words = "Kith met a fault of its own; the server's log says where"
    if failures.is_for_programs(request.scope["path"]):
        return failures.refusal(request, 500, words)
    return PlainTextResponse(words, 500)
