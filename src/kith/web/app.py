"""The server: pages for people, and the JSON API, MCP and JSON-RPC for programs."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, closing, suppress
from importlib import metadata
from pathlib import Path

import anyio
from fastapi import FastAPI

from kith.api.team import Team
from kith.errors import StoreError
from kith.web import failures, pages, programs, signing_in
from kith.web.access import Access
from kith.web.guard import Guard

_SWEEP_SECONDS = 5


def create(home: Path, *, hosts: Collection[str] = (), is_local: bool = True) -> FastAPI:
    """`hosts` are the names that it answers to besides the loopback's.

    `app.state.access.owner_token` signs the owner in.
    """
    access = Access(Team(home))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with closing(access):
            access.start()
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(_sweep, access)
                yield
                tasks.cancel_scope.cancel()

    app = FastAPI(
        title="Kith",
        version=metadata.version("kith-memory"),
        openapi_url="/api/v1/openapi.json",
        # Those pages load their scripts from elsewhere.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        lifespan=lifespan,
    )
    app.state.access, app.state.team, app.state.is_local = access, access.team, is_local
    failures.install(app)
    app.include_router(signing_in.routes)
    programs.install(app)
    pages.install(app)
    # The last to be added is the outermost.
    app.add_middleware(Guard, access=access, hosts=hosts)
    return app


async def _sweep(access: Access) -> None:
    while True:
        await anyio.sleep(_SWEEP_SECONDS)
        with suppress(StoreError):
            await anyio.to_thread.run_sync(access.leave_removed)
