"""Adds a function to a server as a tool."""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, ParamSpec, TypeVar

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import ToolAnnotations
from pydantic import Field

from kith.errors import KithError

P = ParamSpec("P")
R = TypeVar("R")

Text = Annotated[str, Field(min_length=1, max_length=2000)]

_READS_ONLY = ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)


class Registrar:
    def __init__(self, server: MCPServer, *, read_only: bool = False) -> None:
        self._server = server
        self._read_only = read_only

    def writing(
        self, title: str, *, idempotent: bool = False
    ) -> Callable[[Callable[P, R]], Callable[P, R]]:
        """For a tool that adds to the memory. None of them destroys anything."""
        if self._read_only:
            return lambda function: function
        hints = _READS_ONLY.model_copy(
            update={"read_only_hint": False, "idempotent_hint": idempotent}
        )
        register = self._server.tool(title=title, annotations=hints)
        return lambda function: register(_with_readable_errors(function))

    def __call__(self, title: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
        """For a tool that only reads."""
        register = self._server.tool(title=title, annotations=_READS_ONLY)
        return lambda function: register(_with_readable_errors(function))


def _with_readable_errors(function: Callable[P, R]) -> Callable[P, R]:
    """The SDK hides the text of any exception but its own from the client."""

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return function(*args, **kwargs)
        except KithError as error:
            raise ToolError(str(error)) from None

    return call
