"""Reads the names in WeChat's list of chats, from its top to its end."""

import time
from collections import Counter
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from kith.errors import CaptureError
from kith.screens import labels
from kith.screens.android import chat_views, tree
from kith.screens.android.phone import Phone
from kith.screens.limits import DEFAULT, LimitReached, Limits
from kith.screens.pixels import ocr
from kith.screens.screen import Box
from kith.text import names, wordlists

_CONTACTS_TAB = frozenset(wordlists.beside(__file__)["contacts_tab"])
_EMS_ACROSS = 24
_LEAST_CONFIDENCE = 0.6
_STRIDE = 0.6


@dataclass(frozen=True, slots=True)
class Listed:
    name: str
    #: Another chat in the list has the same name.
    is_duplicate: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class ChatList:
    #: From the top.
    chats: tuple[Listed, ...]
    is_whole: bool
    #: Why it is only a part.
    cause: str
    screens: int
    #: The views held no text, so the names may have slips, and no emoji.
    from_pixels: bool


class _Text(NamedTuple):
    text: str
    box: Box


class _Entry(NamedTuple):
    name: str
    #: When it was last written in, which tells two chats of one name apart.
    stamp: str


@dataclass(frozen=True)
class _Page:
    entries: list[_Entry]
    #: Where each is, since two pages may list the same chats a little apart.
    tops: list[int]
    pane: Box


def read_chat_list(phone: Phone, *, limits: Limits = DEFAULT) -> ChatList:
    """Raises CaptureError unless the list is on show. A later fault leaves a part of it."""
    walk = _Walk(phone, limits)
    page = walk.look()
    if page is None:
        raise CaptureError("The phone does not show WeChat's list of chats. Go back to it.")
    walk.entries = page.entries
    try:
        walk.to_the_end(walk.to_the_top(page))
    except CaptureError as error:
        walk.cause = str(error)
    except KeyboardInterrupt:
        walk.cause = "interrupted"
    counts = Counter(names.name_key(entry.name) for entry in walk.entries)
    return ChatList(
        chats=tuple(Listed(name, counts[names.name_key(name)] > 1) for name, _ in walk.entries),
        is_whole=not walk.cause,
        cause=walk.cause,
        screens=walk.screens,
        from_pixels=walk.from_pixels,
    )


@dataclass
class _Walk:
    phone: Phone
    limits: Limits
    began: float = field(default_factory=time.monotonic)
    entries: list[_Entry] = field(default_factory=list)
    screens: int = 0
    cause: str = ""
    from_pixels: bool = False

    def to_the_top(self, page: _Page) -> _Page:
        while (above := self._step(page, -1)) != page:
            if above is None:
                # Pulled past its top, the list uncovers the mini programs. This closes them.
                return self._required(self._step(page, 1))
            page = above
        return page

    def to_the_end(self, page: _Page) -> None:
        self.entries = page.entries
        while (below := self._required(self._step(page, 1))) != page:
            shared = SequenceMatcher(None, page.entries, below.entries, autojunk=False)
            at_old, at_new, size = shared.get_matching_blocks()[-2:][0]
            if size:
                kept = len(self.entries) - len(page.entries) + at_old
                self.entries = self.entries[:kept] + below.entries[at_new:]
            else:
                self.cause = "two screens of the list did not overlap"
                self.entries = self.entries + below.entries
            page = below

    def look(self) -> _Page | None:
        self.screens += 1
        root = self.phone.views()
        tree.require_wechat(root)
        if root and root.texts():
            is_in_a_chat = chat_views.message_list(root) and any(
                node.widget == "EditText" for node in root.walk()
            )
            texts = [_Text(node.text, node.box) for node in root.texts()]
            return None if is_in_a_chat else _page(texts, root.box)
        self.from_pixels = True
        pixels = np.asarray(self.phone.screenshot())
        height, width = pixels.shape[:2]
        read = (
            (ocr.recognise(pixels[box.top : box.bottom, box.left : box.right]), box)
            for box in ocr.find_lines(pixels, width / _EMS_ACROSS)
        )
        texts = [
            _Text(line.text, box) for line, box in read if line.confidence >= _LEAST_CONFIDENCE
        ]
        return _page(texts, Box(0, 0, width, height))

    def _step(self, page: _Page, direction: int) -> _Page | None:
        if reached := self.limits.reached(self.screens, time.monotonic() - self.began):
            raise LimitReached(reached)
        self.phone.scroll(page.pane, round(direction * _STRIDE * page.pane.height))
        return self.look()

    @staticmethod
    def _required(page: _Page | None) -> _Page:
        if page is None:
            raise CaptureError("The phone left the list of chats.")
        return page


def _page(texts: list[_Text], screen: Box) -> _Page | None:
    """A chat is a name with a time at the end of its line. Unread counts lie further left."""
    tabs = [
        t for t in texts if t.text.strip() in _CONTACTS_TAB and t.box.top > 0.85 * screen.bottom
    ]
    if not tabs:
        return None
    entries, tops = [], []
    for stamp in sorted(texts, key=lambda text: text.box.top):
        if stamp.box.right < 0.85 * screen.right or not labels.is_label(stamp.text):
            continue
        middle = (stamp.box.top + stamp.box.bottom) / 2
        beside = [
            text
            for text in texts
            if text.box.top <= middle <= text.box.bottom
            and 0.15 * screen.right < text.box.left < min(0.4 * screen.right, stamp.box.left)
        ]
        if beside:
            name = min(beside, key=lambda text: text.box.left)
            entries.append(_Entry(names.clean_name(name.text), "".join(stamp.text.split())))
            tops.append(stamp.box.top)
    pane = Box(screen.left, round(0.12 * screen.bottom), screen.right, round(0.88 * screen.bottom))
    return _Page(entries, tops, pane) if entries else None
