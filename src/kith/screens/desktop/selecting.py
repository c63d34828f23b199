"""Which of the many grabbed frames are worth reading."""

import zlib
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from kith.screens import motion
from kith.screens.motion import Grey

#: A view that has been still for this many seconds is what the user means to look at.
SETTLED = 1.0
# Shorter than this, a new view is a redraw in progress.
_GLIMPSE = 0.15
# A view that never rests, as with a playing sticker, is read as it is.
_RESTLESS = 0.6
# Of the height that scrolls. The rest is the overlap between one screen and the next.
_STRIDE = 0.55
_LARGE_SHARE = 0.15
_ANIMATION_FRAMES = 64

T = TypeVar("T")


@dataclass(eq=False)
class View(Generic[T]):
    frame: T
    grey: Grey = field(repr=False)
    since: float
    #: Seconds for which it stayed, as far as that was known when it was chosen.
    shown: float = 0
    #: How far down it lies from the view chosen before, if it is that one scrolled.
    moved: int | None = None


class Selector(Generic[T]):
    """Of a scroll it keeps its ends and just enough between them for each to overlap the next."""

    def __init__(self) -> None:
        self._current: View[T] | None = None
        self._chosen: View[T] | None = None
        # The farthest view that still overlaps the chosen one.
        self._farthest: View[T] | None = None
        self._in_step_at: float | None = None
        self._recent: deque[int] = deque(maxlen=_ANIMATION_FRAMES)

    def see(self, frame: T, grey: Grey, now: float) -> Iterator[View[T]]:
        current = self._current
        if current and not motion.differ(current.grey, grey):
            current.shown = now - current.since
            if current.shown >= SETTLED:
                yield from self.flush()
            return
        self._current = view = View(frame, grey, now)
        # What came by a leap is kept if it stayed, or if a scroll sets out from it.
        if (
            current
            and current not in (self._chosen, self._farthest)
            and (current.shown >= _GLIMPSE or motion.change(current.grey, grey).scroll)
        ):
            yield from self._leap_to(current)
        yield from self._follow(view)

    def flush(self) -> Iterator[View[T]]:
        """The view on show, unless it has been chosen already."""
        view = self._current
        if view and view is self._farthest:
            yield self._choose(view)
        elif view and view is not self._chosen:
            yield from self._leap_to(view)

    def _follow(self, view: View[T]) -> Iterator[View[T]]:
        change = self._change(view)
        if (farthest := self._farthest) and farthest.moved:
            onward = (change.scroll or 0) / farthest.moved >= 1
            if not onward or abs(change.scroll or 0) > _STRIDE * change.height:
                yield self._choose(farthest)
                change = self._change(view)
        if change.scroll is not None:
            view.moved = change.scroll
            self._farthest = view if change.scroll else None
            self._chosen = self._chosen if change.scroll else view
        if change.scroll is not None or change.share < _LARGE_SHARE or self._in_step_at is None:
            self._in_step_at = view.since
        elif view.since - self._in_step_at >= _RESTLESS:
            yield from self._leap_to(view)

    def _leap_to(self, view: View[T]) -> Iterator[View[T]]:
        if self._change(view).share >= _LARGE_SHARE:
            self._recent.clear()
        digest = zlib.crc32(view.grey.tobytes())
        if digest not in self._recent or view.shown >= SETTLED:
            self._recent.append(digest)
            yield self._choose(view)

    def _change(self, view: View[T]) -> motion.Change:
        if self._chosen is None:
            return motion.Change(1, len(view.grey), None)
        return motion.change(self._chosen.grey, view.grey)

    def _choose(self, view: View[T]) -> View[T]:
        self._chosen, self._farthest, self._in_step_at = view, None, None
        return view
