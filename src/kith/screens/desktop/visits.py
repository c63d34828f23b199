"""Parts the screens of a window into visits, as the user clicks from chat to chat."""

from dataclasses import dataclass, field, replace

from kith.screens import titles
from kith.screens.capture import Capture, Shot
from kith.screens.desktop.selecting import SETTLED
from kith.screens.joining import Ending, Joiner
from kith.screens.limits import Limits
from kith.text import slips


@dataclass
class _Visit:
    #: The first screen that showed its name.
    titled: Shot | None
    repeats_title: bool = False
    joiner: Joiner = field(default_factory=lambda: Joiner(order="live"))
    #: The latest screen with messages, and the seconds for which it stayed.
    last: Shot | None = None
    shown: float = 0
    new_screens: int = 0
    limit: str = ""


class Visits:
    """Holds only the visit in progress and the one before it."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._visit: _Visit | None = None
        self._before: _Visit | None = None
        self._in_step = False
        self._miss = ""
        #: Whether the latest screen showed anything new.
        self.progressed = False

    def see(self, shot: Shot, shown: float) -> Capture | None:
        """Returns the capture of the visit that this screen ends, if it ends one."""
        shot = shot if self._in_step else replace(shot, moved=None)
        visit, ended = self._visit, None
        if visit is None or not _has_title_of(visit, shot):
            lagged = visit is not None and _title_lagged(visit, shot, shown)
            ended = None if lagged else self._end()
            visit = self._visit = _Visit(None)
        elif (
            visit.last
            and shot.screen.bubbles
            and not visit.limit
            and not visit.joiner.continues(shot)
        ):
            ended = self._end()
            visit = self._visit = _Visit(None, repeats_title=bool(visit.titled and _name(shot)))
        self._add(visit, shot, shown)
        self.progressed |= ended is not None
        return ended

    def miss(self, cause: str) -> None:
        self._in_step, self._miss = False, cause
        if self._visit:
            self._visit.joiner.miss(cause)

    def finish(self, ending: Ending, cause: str, failure: str) -> Capture:
        if self._visit is None:
            return Capture(outcome="failed", cause=failure or self._miss or "no screen was read")
        if failure:
            self._visit.joiner.fail(failure)
        return _capture_of(self._visit, ending, cause)

    def _end(self) -> Capture | None:
        if self._visit is None:
            return None
        self._before = self._visit if self._visit.last else self._before
        return _capture_of(self._visit, "stopped", "")

    def _add(self, visit: _Visit, shot: Shot, shown: float) -> None:
        self._in_step = self.progressed = False
        if visit.limit:
            return
        if visit.titled:
            # It is one title, however it was read this time.
            shot = replace(shot, screen=replace(shot.screen, title=visit.titled.screen.title))
        elif _name(shot):
            visit.titled = shot
        if not visit.last and self._before and _is_left_over(self._before, shot, shown):
            visit.joiner.miss("the pane still showed the messages of the chat before")
            shot = replace(
                shot, screen=replace(shot.screen, bubbles=(), discards=(), shows_beginning=False)
            )
        elif not shot.screen.bubbles and shown < SETTLED:
            visit.joiner.miss("the chat was left before any message showed")
        self.progressed = visit.joiner.add(shot)
        if shot.screen.bubbles:
            visit.last, visit.shown, self._in_step = shot, shown, True
        visit.new_screens += self.progressed
        visit.limit = self._limits.reached(visit.new_screens, 0)


def _capture_of(visit: _Visit, ending: Ending, cause: str) -> Capture:
    capture = visit.joiner.finish("limit" if visit.limit else ending, visit.limit or cause)
    return replace(capture, repeats_title=visit.repeats_title)


def _name(shot: Shot) -> str:
    return titles.name_in(shot.screen.title)


def _has_title_of(visit: _Visit, shot: Shot) -> bool:
    """A title with no name in it, as while they type, leaves the matter to the overlap."""
    if not _name(shot):
        return True
    if visit.titled is None:
        return False
    if shot.title_png and shot.title_png == visit.titled.title_png:
        return True
    return slips.key(_name(visit.titled)) == slips.key(_name(shot))


def _title_lagged(visit: _Visit, shot: Shot, shown: float) -> bool:
    """The visit was only the next chat's messages, a moment before their own title came."""
    only_screen = visit.last if visit.new_screens == 1 else None
    if only_screen is None or _pane(only_screen) != _pane(shot):
        return False
    return (visit.repeats_title or not visit.titled) and visit.shown < min(shown, SETTLED)


def _is_left_over(before: _Visit, shot: Shot, shown: float) -> bool:
    """The title has changed, and the pane has not yet."""
    if not (before.last and shot.screen.bubbles):
        return False
    if _pane(before.last) == _pane(shot):
        return True
    return shown < SETTLED and before.joiner.continues(replace(shot, moved=None))


def _pane(shot: Shot) -> list[tuple[object, ...]]:
    return [(b.is_me, slips.key(b.text), b.time_label) for b in shot.screen.bubbles]
