"""Runs the app on a port."""

import errno
import ipaddress
import os
import re
import socket
from collections.abc import Callable, Collection
from pathlib import Path

import uvicorn

from kith.errors import InvalidArgumentError
from kith.web import app, signing_in

_LAST_REQUESTS_SECONDS = 5


class Server(uvicorn.Server):
    """Takes the port at once. `serve_until_stopped` calls `on_ready` when it answers there."""

    def __init__(
        self, home: Path, *, host: str = "127.0.0.1", port: int = 0, names: Collection[str] = ()
    ) -> None:
        names = list(map(_host_name, names))
        self._socket = _listening(host, port)
        bound, self.port = self._socket.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        self.is_loopback = address.is_loopback
        own = f"[{bound}]" if address.version == 6 else bound
        if address.is_unspecified:
            own = "[::1]" if address.version == 6 else "127.0.0.1"
        elif ":" not in host:
            own = host.lower()
        try:
            # Behind a proxy, visitors are not at this computer.
            self.app = app.create(
                home,
                hosts=names if own in ("127.0.0.1", "localhost", "[::1]") else [*names, own],
                is_local=self.is_loopback and not names,
            )
        except BaseException:
            self._socket.close()
            raise
        self.url = f"http://{own}:{self.port}"
        self.token: str = self.app.state.access.owner_token
        self.sign_in_url = f"{self.url}{signing_in.PATH}?token={self.token}"
        self._on_ready: Callable[[], None] = lambda: None
        options = uvicorn.Config(
            self.app,
            log_config=None,
            # It would hold query strings, and so searches and tokens.
            access_log=False,
            server_header=False,
            ws="none",
            lifespan="on",
            timeout_graceful_shutdown=_LAST_REQUESTS_SECONDS,
        )
        super().__init__(options)

    def serve_until_stopped(self, on_ready: Callable[[], None]) -> None:
        self._on_ready = on_ready
        with self._socket:
            self.run([self._socket])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready()


def _host_name(name: str) -> str:
    if not re.fullmatch(r"[\w.-]+|\[[0-9a-fA-F:.]+\]", name, re.ASCII):
        raise InvalidArgumentError(
            f"--allow-host takes a name such as kith.example.com, with no scheme or port: '{name}'"
        )
    return name


def _listening(host: str, port: int) -> socket.socket:
    if not host.strip():
        raise InvalidArgumentError("--host is empty; for every address of this computer, 0.0.0.0")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host.strip("[]"), port), family=family)
    except (OSError, TypeError) as error:
        code = getattr(error, "errno", None) or 0
        if code == errno.EADDRINUSE:
            raise InvalidArgumentError(
                f"port {port} is in use, perhaps by another Kith; name another with --port, "
                "or 0 for any free one"
            ) from None
        cause = os.strerror(code) if code > 0 else "no such name"
        raise InvalidArgumentError(
            f"cannot listen on {host}, port {port} ({cause}); check --host and --port"
        ) from None
    # Connections inherit it. Without it, an answer's body waits for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
