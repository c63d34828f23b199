"""Reads the chat that is open on the phone, scrolling up from where it stands."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kith.errors import CaptureError, InputError, KithError
from kith.screens import motion, titles
from kith.screens.android import chat_views, tree
from kith.screens.android.phone import Phone
from kith.screens.capture import Capture, Reader, Shot
from kith.screens.joining import Ending, Joiner
from kith.screens.limits import DEFAULT, LimitReached, Limits

# Of the pane's height. What is left is the overlap, less what the list coasts.
_STRIDE, _SHORTEST_STRIDE = 0.6, 0.2
#: Seconds for WeChat to fetch older messages, before a list that does not move is tried again.
PAUSE = 1.0
_TRIES_AT_THE_TOP, _TRIES_WHILE_LOADING = 2, 8


@dataclass(frozen=True)
class _Look:
    shot: Shot
    pane: motion.Grey
    is_loading: bool


def read_chat(
    phone: Phone,
    reader: Reader,
    names: Sequence[str] = (),
    *,
    is_group: bool | None = None,
    limits: Limits = DEFAULT,
    progress: Callable[[int, int], None] | None = None,
) -> Capture:
    """`reader` is for screens whose views hold no text. `progress` hears screens and messages."""
    joiner = Joiner(names, is_group=is_group, order="upward")
    ending: tuple[Ending, str] = "stopped", "interrupted"
    try:
        ending = _Climb(phone, reader, joiner, progress).to_the_top(limits)
    except KeyboardInterrupt:
        pass
    except LimitReached as limit:
        ending = "limit", str(limit)
    except KithError as error:
        joiner.fail(error.cause if isinstance(error, InputError) else str(error))
    return joiner.finish(*ending)


@dataclass
class _Climb:
    phone: Phone
    reader: Reader
    joiner: Joiner
    progress: Callable[[int, int], None] | None
    stride: float = _STRIDE

    def to_the_top(self, limits: Limits) -> tuple[Ending, str]:
        began, stalls = time.monotonic(), 0
        look = self._look(None)
        self._add(look)
        while not self.joiner.refused:
            screen = look.shot.screen
            if screen.shows_beginning or not (screen.bubbles or screen.discards or look.is_loading):
                return "complete", ""
            if reached := limits.reached(self.joiner.screens, time.monotonic() - began):
                return "limit", reached
            before, look = look, self._step(look)
            if not _is_same(before, look):
                stalls = 0
                self._add(look)
                continue
            stalls += 1
            if stalls < (_TRIES_WHILE_LOADING if look.is_loading else _TRIES_AT_THE_TOP):
                time.sleep(PAUSE)
            elif look.is_loading or any(bubble.cut_above for bubble in screen.bubbles):
                raise CaptureError("The chat scrolls no further, though it has more. Try again.")
            else:
                return "complete", ""
        return "stopped", ""

    def _step(self, before: _Look) -> _Look:
        pane = before.shot.screen.pane
        distance = round(self.stride * pane.height)
        self.phone.scroll(pane, -distance)
        look = self._look(before)
        overshot = not (_is_same(before, look) or self.joiner.continues(look.shot))
        names = {titles.name_in(seen.shot.screen.title) for seen in (before, look)} - {""}
        if overshot and len(names) <= 1 and before.shot.screen.bubbles and look.shot.screen.bubbles:
            self.stride = max(self.stride / 2, _SHORTEST_STRIDE)
            self.phone.scroll(pane, distance // 2)
            look = self._look(before)
        return look

    def _add(self, look: _Look) -> None:
        self.joiner.add(look.shot)
        if self.progress:
            self.progress(self.joiner.screens, self.joiner.messages)

    def _look(self, before: _Look | None) -> _Look:
        # The dump waits for the screen to be still, so the screenshot comes after it.
        root = self.phone.views()
        tree.require_wechat(root)
        image = self.phone.screenshot()
        from_views = chat_views.read(root, image) if root else None
        screen = from_views or self.reader(image)
        pane = np.asarray(image.crop(screen.pane).getchannel("G"))
        moved = motion.change(before.pane, pane).scroll if before else None
        shot = titles.shot_of(image, screen, self.phone.clock())
        shot = replace(shot, exact=from_views is not None, moved=moved)
        return _Look(shot, pane, root is not None and chat_views.is_loading(root))


def _is_same(before: _Look, after: _Look) -> bool:
    """A sticker may play in a list that has not moved, and a tall bubble may move unseen."""
    ours, theirs = before.shot.screen, after.shot.screen
    if titles.name_in(theirs.title) not in ("", titles.name_in(ours.title)):
        return False
    if ours.bubbles != theirs.bubbles or ours.shows_beginning != theirs.shows_beginning:
        return False
    if any(bubble.cut_above and bubble.cut_below for bubble in ours.bubbles):
        return not motion.differ(before.pane, after.pane)
    return not after.shot.moved
