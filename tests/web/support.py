"""A real server on the loopback, in a thread."""

import threading
from contextlib import ExitStack, contextmanager

import httpx2

from kith.web.serving import Server


class Site:
    """`url`, the owner's `token` and `sign_in_url`, the `app` and its `team`."""

    def __init__(self, server, closing):
        self.url, self.port = server.url, server.port
        self.token, self.sign_in_url = server.token, server.sign_in_url
        self.app, self.team = server.app, server.app.state.team
        self._closing = closing

    def stranger(self, **options):
        """A client with no token. It follows no redirect unless told to."""
        client = httpx2.Client(
            base_url=self.url, trust_env=False, verify=False, timeout=60, **options
        )
        self._closing.callback(client.close)
        return client

    def browser(self, token=None, **options):
        """A client that is signed in with a person's token, by default the owner's."""
        client = self.stranger(**options)
        signed = client.get(
            "/sign-in", params={"token": token or self.token}, follow_redirects=False
        )
        assert signed.status_code == 303
        return client

    def program(self, token=None):
        return self.stranger(headers={"Authorization": f"Bearer {token or self.token}"})

    def token_for(self, seat, kind="person", *, manager=False):
        """Adds the seat if it is new."""
        if seat not in [one.name for one in self.team.seats()]:
            self.team.add(seat, manager=manager)
        return self.team.tokens.issue(seat, kind).token

    def kith(self, seat="owner"):
        return self.team.open(self.team.seat(seat))


@contextmanager
def serving(home, **options):
    server, ready = Server(home, **options), threading.Event()
    thread = threading.Thread(target=server.serve_until_stopped, args=[ready.set], daemon=True)
    thread.start()
    try:
        assert ready.wait(60), "the server did not start"
        with ExitStack() as closing:
            yield Site(server, closing)
    finally:
        server.should_exit = True
        thread.join(30)
