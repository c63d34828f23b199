"""Views that take long the first time, such as the cards after a large import.

A page waits a moment for one. After that it says that Kith is still reading, and asks again.
"""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, Literal, TypeVar
from weakref import WeakKeyDictionary

from kith.api.kith import Kith
from kith.errors import KithError

Result = TypeVar("Result")

_PATIENCE_SECONDS = 0.6
# A page that waits asks again sooner than this, so an older result is nobody's.
_FRESH_SECONDS = 3

_views: WeakKeyDictionary[Kith, dict[Hashable, Future[tuple[Any, float]]]] = WeakKeyDictionary()
_turns: WeakKeyDictionary[Kith, dict[str, threading.Lock]] = WeakKeyDictionary()
_lock = threading.Lock()


class StillReading(Exception):
    pass


def patiently(kith: Kith, key: Hashable, work: Callable[[], Result]) -> Result:
    """`key` names the view and its arguments, so that asking again starts no second reading."""
    with _lock:
        views = _views.setdefault(kith, {})
        for stale in [name for name, one in views.items() if _is_stale(one)]:
            del views[stale]
        if key not in views:
            views[key] = _started(work)
        future = views[key]
    if wait([future], _PATIENCE_SECONDS).not_done:
        raise StillReading
    with _lock:
        views.pop(key, None)
    outcome, _ = future.result()
    if isinstance(outcome, Exception):
        raise outcome
    result: Result = outcome
    return result


def in_turn(kith: Kith, of: Literal["due", "cards"], work: Callable[[], Result]) -> Result:
    """For a view of everyone. The second to ask finds done what the first has read."""
    with _lock:
        turn = _turns.setdefault(kith, {}).setdefault(of, threading.Lock())
    with turn:
        return work()


def forget(kith: Kith) -> None:
    """Before a change, so that nothing which was read before it is shown after it."""
    with _lock:
        _views.pop(kith, None)


def warm(kith: Kith) -> None:
    """Reads ahead for the pages that are opened first, and returns at once."""

    def read() -> None:
        with suppress(KithError):
            if kith.conversations.list():
                in_turn(kith, "due", kith.replies.due)
                in_turn(kith, "cards", kith.contacts.cards)

    _started(read)


def _started(work: Callable[[], object]) -> Future[tuple[Any, float]]:
    future: Future[tuple[Any, float]] = Future()

    def run() -> None:
        try:
            outcome = work()
        except Exception as error:
            outcome = error
        future.set_result((outcome, time.monotonic()))

    # It only reads, so the server need not wait for it to stop.
    threading.Thread(target=run, daemon=True).start()
    return future


def _is_stale(future: Future[tuple[Any, float]]) -> bool:
    return future.done() and time.monotonic() - future.result()[1] > _FRESH_SECONDS
