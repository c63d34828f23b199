"""Reads a watched area's frames into one capture, or into one for each chat that is visited."""

import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from kith.errors import InputError, KithError
from kith.screens import titles
from kith.screens.capture import Capture, Reader, Shot
from kith.screens.desktop.areas import Area
from kith.screens.desktop.camera import Camera
from kith.screens.desktop.selecting import SETTLED
from kith.screens.desktop.visits import Visits
from kith.screens.joining import Ending, Joiner
from kith.screens.limits import DEFAULT, LimitReached, Limits


def watch(
    area: Area,
    reader: Reader,
    names: Sequence[str] = (),
    *,
    is_group: bool | None = None,
    limits: Limits = DEFAULT,
    progress: Callable[[int, int], None] | None = None,
) -> Capture:
    """One chat, until a limit, an idle time or Ctrl-C. `progress` hears screens and messages.

    Ctrl-C stops the grabbing, and the frames in hand are still read. A second one drops them.
    """
    joiner = Joiner(names, is_group=is_group, order="live")
    new_screens = 0
    with _watching(area, reader, limits) as run:
        for shot, shown in run.shots(joiner.miss):
            if not shot.screen.bubbles and shown < SETTLED:
                joiner.miss("no message had showed yet")
            if joiner.add(shot):
                new_screens += 1
                run.note_progress()
                if progress:
                    progress(new_screens, joiner.messages)
            if reached := limits.reached(new_screens, 0):
                run.abandon("limit", reached)
            if joiner.refused:
                break
        if run.failure:
            joiner.fail(run.failure)
        return joiner.finish(*run.ending)


def follow(area: Area, reader: Reader, *, limits: Limits = DEFAULT) -> Iterator[Capture]:
    """A capture for each visit, when the next begins. The limit on screens is for each visit."""
    visits = Visits(limits)
    with _watching(area, reader, limits) as run:
        for shot, shown in run.shots(visits.miss):
            ended = visits.see(shot, shown)
            if visits.progressed:
                run.note_progress()
            if ended:
                yield ended
    yield visits.finish(*run.ending, run.failure)


class _Run:
    def __init__(self, camera: Camera, reader: Reader, limits: Limits) -> None:
        self._camera, self._reader, self._limits = camera, reader, limits
        self._abandoned: tuple[Ending, str] | None = None
        self._failure = ""
        self._progress_at = self._frame_at = time.monotonic()

    @property
    def ending(self) -> tuple[Ending, str]:
        return self._abandoned or self._camera.ending or ("stopped", "")

    @property
    def failure(self) -> str:
        return self._failure or self._camera.failure

    def note_progress(self) -> None:
        self._progress_at = self._frame_at

    def abandon(self, ending: Ending, cause: str) -> None:
        self._abandoned = self._abandoned or (ending, cause)
        self._camera.stop(ending, cause)

    def interrupt(self, *signal_and_frame: object) -> None:
        if self._camera.ending:
            self.abandon("stopped", "interrupted before every screen was read")
        self._camera.stop("stopped", "interrupted")

    def shots(self, miss: Callable[[str], None]) -> Iterator[tuple[Shot, float]]:
        """Each with the seconds for which it stayed on show."""
        in_step = False
        for frame in self._camera.frames():
            if self._abandoned:
                return
            # A frame's own time counts, since the reading may be far behind.
            self._frame_at = frame.since + frame.shown if frame else time.monotonic()
            if self._frame_at - self._progress_at > self._limits.idle_seconds:
                self._camera.stop(
                    "stopped", f"nothing new for {self._limits.idle_seconds:g} seconds"
                )
            if frame is None:
                continue
            image = frame.image()
            try:
                screen = self._reader(image)
            except InputError as error:
                in_step = False
                miss(error.cause)
            except LimitReached as limit:
                self.abandon("limit", str(limit))
            except KithError as error:
                self._failure = str(error)
                return
            else:
                shot = titles.shot_of(image, screen, frame.taken)
                yield replace(shot, moved=frame.moved if in_step else None), frame.shown
                in_step = True


@contextmanager
def _watching(area: Area, reader: Reader, limits: Limits) -> Iterator[_Run]:
    with Camera(area, limits) as camera:
        run = _Run(camera, reader, limits)
        # Only the main thread may handle signals, and only it is interrupted.
        handles_signals = threading.current_thread() is threading.main_thread()
        before = signal.signal(signal.SIGINT, run.interrupt) if handles_signals else None
        try:
            yield run
        finally:
            if before is not None:
                signal.signal(signal.SIGINT, before)
