"""A server whose tools come in sets, so that the list which an agent chooses from stays short."""

from collections.abc import Callable, Collection
from typing import Any

from mcp.server import MCPServer
from mcp.server.lowlevel.server import NotificationOptions
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.stdio import stdio_server
from mcp_types import Tool

from kith.mcp.registering import READS_ONLY


class SetServer(MCPServer):
    """A tool that is not listed can be called all the same."""

    def __init__(self, name: str, **options: Any) -> None:
        self._set_of: dict[str, str] = {}
        self._adding = ""
        self._unlisted: set[str] = set()
        super().__init__(name, **options)

    def begin_set(self, name: str, *, is_listed: bool) -> None:
        """The tools that are added from here on belong to it."""
        self._adding = name
        if not is_listed:
            self._unlisted.add(name)

    def add_tool(self, fn: Callable[..., Any], name: str | None = None, *a: Any, **kw: Any) -> None:
        self._set_of[name or fn.__name__] = self._adding
        super().add_tool(fn, name, *a, **kw)

    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        return [one for one in tools if self._set_of[one.name] not in self._unlisted]

    async def run_stdio_async(self) -> None:
        """As the SDK's, but clients of older protocols are told too that the list may change."""
        options = NotificationOptions(tools_changed=True)
        async with stdio_server() as (incoming, outgoing):
            server = self._lowlevel_server
            await server.run(incoming, outgoing, server.create_initialization_options(options))

    def offer(self, sets: Collection[str], description: str) -> None:
        """Adds the tool by which an agent has one of the unlisted sets listed."""

        async def more_tools(name: str, context: Context) -> dict[str, Any]:
            if name not in sets:
                raise ToolError(f"there is no set '{name}'. Sets: {', '.join(sets)}")
            self._unlisted.discard(name)
            await context.notify_tools_changed()
            await context.session.send_tool_list_changed()
            listed = await self.list_tools()
            return {
                "tools": [one.name for one in listed if self._set_of[one.name] == name],
                "note": f"If you do not see them, ask the user to run "
                f"`kith config set tool_sets default,{name}` and to reconnect.",
            }

        self.begin_set("", is_listed=True)
        self.add_tool(
            more_tools, title="List more tools", description=description, annotations=READS_ONLY
        )
