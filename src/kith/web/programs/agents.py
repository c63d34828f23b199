"""MCP over streamable HTTP. It keeps no sessions, so each request stands or falls by its token."""

from contextlib import suppress
from pathlib import Path

import msgspec
from anyio import to_thread
from mcp.server import MCPServer
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.types import Message, Receive, Scope, Send

from kith import config
from kith.api.kith import Kith
from kith.errors import ForbiddenError
from kith.mcp import server

_USUAL_SETS = (*config.USUAL_TOOL_SETS, "contacts")
#: These are answered with the standing preferences, which a server reads when it is built.
_NEED_A_NEW_SERVER = ("initialize", "server/discover", "resources/read")


class _Call(msgspec.Struct):
    method: str = ""


class Agents:
    def __init__(self) -> None:
        self._servers: dict[tuple[Path, frozenset[str]], MCPServer] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        unread = [await request.body()]
        kith, wanted = request.state.visitor.kith, request.query_params.get("tools", "")
        chosen = await to_thread.run_sync(self._server, kith, wanted, _method(unread[0]))
        chosen.streamable_http_app(
            stateless_http=True,
            json_response=True,
            # The guard has checked Host and Origin, against the names that the user allows.
            transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        )
        manager = chosen.session_manager

        async def replay() -> Message:
            return {"type": "http.request", "body": unread.pop()} if unread else await receive()

        async with manager.run():
            await manager.handle_request(scope, replay, send)

    def _server(self, kith: Kith, wanted: str, method: str) -> MCPServer:
        allowed = kith.config.get().tool_sets
        sets = config.tool_sets(wanted) or (config.USUAL_TOOL_SETS if wanted.strip() else ())
        sets = sets or allowed or _USUAL_SETS
        if not (sets := tuple(one for one in sets if not allowed or one in allowed)):
            raise ForbiddenError(f"the setting tool_sets allows only {', '.join(allowed)}")
        key = kith.home, frozenset(sets)
        if method in _NEED_A_NEW_SERVER or key not in self._servers:
            self._servers[key] = server.build(kith, sets=sets)
        return self._servers[key]


def _method(body: bytes) -> str:
    with suppress(ValueError, RecursionError):  # The SDK says what is wrong with it.
        return msgspec.json.decode(body, type=_Call).method
    return ""
