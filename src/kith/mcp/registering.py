"""Adds a function to a server as a tool."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from functools import wraps
from typing import Annotated, Any, ParamSpec, Self, TypeVar

import msgspec
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import ToolAnnotations
from pydantic import Field

from kith.errors import KithError

P = ParamSpec("P")
R = TypeVar("R")

Text = Annotated[str, Field(min_length=1, max_length=2000)]

READS_ONLY = ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)


@dataclass(frozen=True)
class Registrar:
    server: MCPServer
    _: KW_ONLY
    read_only: bool = False
    is_wanted: Callable[[str], bool] = bool

    def taking(self, is_wanted: Callable[[str], bool]) -> Self:
        """One that adds only the tools whose names pass the test."""
        return replace(self, is_wanted=is_wanted)

    def writing(
        self, title: str, *, idempotent: bool = False, destructive: bool = False
    ) -> Callable[[Callable[P, R]], Callable[P, R]]:
        """For a tool that changes the memory. One that is not `destructive` only adds to it."""
        hints = {
            "read_only_hint": False,
            "idempotent_hint": idempotent,
            "destructive_hint": destructive,
        }
        return lambda function: self._add(function, title, READS_ONLY.model_copy(update=hints))

    def __call__(self, title: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
        """For a tool that only reads."""
        return lambda function: self._add(function, title, READS_ONLY)

    def _add(self, function: Callable[P, R], title: str, hints: ToolAnnotations) -> Callable[P, R]:
        if self.is_wanted(function.__name__) and (hints.read_only_hint or not self.read_only):
            self.server.add_tool(_with_readable_errors(function), title=title, annotations=hints)
        return function


def as_object(result: object) -> dict[str, Any]:
    converted: dict[str, Any] = msgspec.to_builtins(result)
    return converted


def _with_readable_errors(function: Callable[P, R]) -> Callable[P, R]:
    """The SDK hides the text of any exception but its own from the client."""

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return function(*args, **kwargs)
        except KithError as error:
            raise ToolError(str(error)) from None

    return call
