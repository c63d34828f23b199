"""While a server runs, reads what has arrived, and keeps the files of preferences up to date."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from kith import config
from kith.api.kith import Kith
from kith.errors import KithError

INTERVAL_SECONDS = 60.0


@contextmanager
def running(kith: Kith, interval: float = INTERVAL_SECONDS) -> Iterator[None]:
    stopping = threading.Event()
    # A call that is under way must not keep the process alive; its job stays due.
    threading.Thread(target=_keep_up, args=(kith, interval, stopping), daemon=True).start()
    try:
        yield
    finally:
        stopping.set()


def _keep_up(kith: Kith, interval: float, stopping: threading.Event) -> None:
    upkeep = Upkeep(kith)
    while not stopping.wait(interval):
        upkeep.take_turn()


class Upkeep:
    """A turn comes each minute. With nothing new, what fades or has failed waits for longer."""

    def __init__(self, kith: Kith) -> None:
        self._kith = kith
        self._seen: tuple[int, config.Settings] | None = None
        self._idle_seconds = 0.0

    def take_turn(self) -> None:
        kith, state = self._kith, None
        self._idle_seconds += INTERVAL_SECONDS
        with _logged():
            kith.catch_up()
            state = kith.revision(), kith.config.get()
        if state is None or (
            state == self._seen and self._idle_seconds < state[1].rebuild_interval_secs
        ):
            return
        self._seen, self._idle_seconds = state, 0
        if state[1].preferences_enabled and config.is_set_up(kith.home):
            with _logged():
                kith.preferences.rebuild()
                kith.preferences.readers.keep_up()
        with _logged():
            kith.jobs.keep_up()


@contextmanager
def _logged() -> Iterator[None]:
    try:
        yield
    except KithError as error:
        logging.getLogger("kith").warning("Reading in the background failed: %s", error)
