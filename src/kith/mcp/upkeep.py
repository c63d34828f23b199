"""While a server runs, reads what has arrived: by the rules, and by the model if one is set up."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from kith.api.kith import Kith
from kith.errors import KithError

INTERVAL_SECONDS = 60.0
# What is still due when nothing new has come, such as what failed, waits for so many turns.
_TURNS_BETWEEN_RETRIES = 30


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
    seen, turns = None, 0
    while not stopping.wait(interval):
        try:
            state, turns = (kith.revision(), kith.config.get()), turns + 1
            if state != seen or turns >= _TURNS_BETWEEN_RETRIES:
                seen, turns = state, 0
                kith.jobs.keep_up()
        except KithError as error:
            logging.getLogger("kith").warning("Reading in the background failed: %s", error)
