"""The route by which devices and bots hand in messages."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import anyio
from fastapi import Request, Response

from kith.errors import BusyError
from kith.types import Pushed, PushedMessage
from kith.web.programs.routing import Body, Caller, as_json, router

_WAIT_SECONDS = 20

routes = router("messages")


class Batch(Body):
    messages: list[PushedMessage]


class Turns:
    """A queue for each home. SQLite's waiters poll, so one can starve, and each holds a thread."""

    def __init__(self) -> None:
        self._locks: defaultdict[Path, anyio.Lock] = defaultdict(anyio.Lock)

    @asynccontextmanager
    async def at(self, home: Path) -> AsyncIterator[None]:
        lock = self._locks[home]
        with anyio.move_on_after(_WAIT_SECONDS) as waiting:
            await lock.acquire()
        if waiting.cancelled_caught:
            raise BusyError("too many pushes are waiting; nothing was stored, so try again")
        try:
            yield
        finally:
            lock.release()


@routes.post("/messages", response_model=Pushed)
async def push_messages(request: Request, caller: Caller, batch: Batch) -> Response:
    """Stores 1 to 500 messages. Sending them again adds nothing. Check each receipt's status."""
    async with request.app.state.push_turns.at(caller.kith.home):
        pushed = await anyio.to_thread.run_sync(
            # The upkeep writes the files, within a minute.
            lambda: caller.kith.messages.push(batch.messages, refresh_files=False)
        )
    return as_json(pushed)
