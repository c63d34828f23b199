"""What programs call: the JSON API, MCP and JSON-RPC. The guard gives them the agent's view."""

from fastapi import FastAPI

from kith.web.programs import managing, memory, pushing, rpc
from kith.web.programs.agents import Agents


def install(app: FastAPI) -> None:
    app.state.push_turns = pushing.Turns()
    for module in (pushing, memory, managing, rpc):
        app.include_router(module.routes)
    app.add_route("/mcp", Agents(), methods=["POST"], include_in_schema=False)  # type: ignore[arg-type]
