"""Grabs an area of the desktop in a thread of its own, so that slow reading loses no frame."""

import queue
import threading
import time
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Self

import mss
import numpy as np
from PIL import Image

from kith.errors import CaptureError
from kith.screens import limits
from kith.screens.desktop.areas import Area, locate
from kith.screens.desktop.selecting import Selector, View
from kith.screens.joining import Ending

_BETWEEN_GRABS = 0.04
_BETWEEN_LOOKS_FOR_THE_AREA = 1.0
_BETWEEN_LOOKS_AT_THE_QUEUE = 0.1

_Grab = tuple[mss.ScreenShot, datetime]


@dataclass(frozen=True)
class Frame:
    packed: bytes
    size: tuple[int, int]
    taken: datetime
    #: When it appeared, by the monotonic clock, and for how many seconds it stayed.
    since: float
    shown: float
    moved: int | None

    def image(self) -> Image.Image:
        return Image.frombytes("RGB", self.size, zlib.decompress(self.packed), "raw", "BGRX")


class Camera:
    """A context manager. Entering raises CaptureError if the area cannot be grabbed."""

    def __init__(self, area: Area, bounds: limits.Limits) -> None:
        self._area, self._limits = area, bounds
        self._frames: queue.SimpleQueue[Frame | None] = queue.SimpleQueue()
        # Each is written by one thread only.
        self._bytes_in = self._bytes_out = 0
        self._started = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._error: Exception | None = None
        #: Why it stopped, once it has.
        self.ending: tuple[Ending, str] | None = None
        #: What broke after it had begun to work.
        self.failure = ""

    def __enter__(self) -> Self:
        self._thread.start()
        self._started.wait()
        if self._error:
            raise self._error
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop("stopped", "")
        self._thread.join()

    def stop(self, ending: Ending, cause: str) -> None:
        self.ending = self.ending or (ending, cause)

    def frames(self) -> Iterator[Frame | None]:
        """Every chosen frame, until it has stopped and none is left. None while there is none."""
        while True:
            try:
                frame = self._frames.get(timeout=_BETWEEN_LOOKS_AT_THE_QUEUE)
            except queue.Empty:
                yield None
                continue
            if frame is None:
                return
            self._bytes_out += len(frame.packed)
            yield frame

    def _run(self) -> None:
        selector: Selector[_Grab] = Selector()
        try:
            with mss.MSS() as desktop:
                self._grab(desktop, selector)
        except Exception as error:
            # Whatever ends this thread must reach the one that reads.
            failure = error if isinstance(error, CaptureError) else _cannot_grab(error)
            if self._started.is_set():
                self.failure = str(failure)
            else:
                self._error = failure
        finally:
            self._queue(selector.flush())
            self._frames.put(None)
            self._started.set()

    def _grab(self, desktop: mss.MSS, selector: Selector[_Grab]) -> None:
        box = locate(self._area, desktop.monitors)
        began = located = time.monotonic()
        while True:
            grab, now = desktop.grab(box), time.monotonic()
            self._started.set()
            pixels = np.frombuffer(grab.raw, np.uint8).reshape(grab.height, grab.width, 4)
            self._queue(selector.see((grab, datetime.now()), pixels[:, :, 1].copy(), now))
            if reached := self._limits.reached(0, now - began):
                self.stop("limit", reached)
            if self._bytes_in - self._bytes_out > limits.BACKLOG_BYTES:
                self.stop("limit", "more screens were waiting to be read than memory is kept for")
            if self.ending:
                return
            time.sleep(_BETWEEN_GRABS)
            if now - located > _BETWEEN_LOOKS_FOR_THE_AREA:
                box, located = locate(self._area, desktop.monitors), now

    def _queue(self, views: Iterable[View[_Grab]]) -> None:
        for view in views:
            grab, taken = view.frame
            packed = zlib.compress(grab.raw, 1)
            self._bytes_in += len(packed)
            size = grab.width, grab.height
            self._frames.put(Frame(packed, size, taken, view.since, view.shown, view.moved))


def _cannot_grab(error: Exception) -> CaptureError:
    return CaptureError(
        f"The desktop cannot be grabbed ({error}). Linux needs an X11 session, and macOS "
        "the permission to record the screen. Screenshots can be read instead."
    )
