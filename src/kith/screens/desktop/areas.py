"""The part of the desktop to watch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from kith.errors import CaptureError
from kith.screens.desktop import windows
from kith.screens.screen import Box
from kith.text.names import name_key


@dataclass(frozen=True)
class Region:
    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True)
class Monitor:
    #: Counted from 1.
    number: int = 1


@dataclass(frozen=True)
class Window:
    #: The whole title, or a part that only one window has.
    title: str


Area: TypeAlias = Region | Monitor | Window


def locate(area: Area, monitors: Sequence[dict[str, Any]]) -> Box:
    """`monitors` are mss's: the whole desktop, and then each monitor."""
    desktop, *each = (
        Box(m["left"], m["top"], m["left"] + m["width"], m["top"] + m["height"]) for m in monitors
    )
    if isinstance(area, Monitor):
        if not 1 <= area.number <= len(each):
            raise CaptureError(f"There is no monitor {area.number}. Choose from 1 to {len(each)}.")
        return each[area.number - 1]
    if isinstance(area, Window):
        box = _window(area.title)
    else:
        box = Box(area.left, area.top, area.left + area.width, area.top + area.height)
    seen = Box(*map(max, box[:2], desktop[:2]), *map(min, box[2:], desktop[2:]))
    if seen.right <= seen.left or seen.bottom <= seen.top:
        raise CaptureError(
            f"The area to watch is empty or off the desktop, which runs from "
            f"{desktop.left},{desktop.top} to {desktop.right},{desktop.bottom}. Choose one on it."
        )
    return seen


def _window(title: str) -> Box:
    wanted = name_key(title)
    shown = [(name_key(name), box) for name, box in windows.shown()]
    found = [box for name, box in shown if name == wanted]
    found = found or [box for name, box in shown if wanted in name]
    if not found:
        raise CaptureError(
            f'No window on show is called "{title}". Bring it into view, or give a region.'
        )
    if len(found) > 1:
        raise CaptureError(
            f'{len(found)} windows have "{title}" in their titles. Give more of it, or a region.'
        )
    return found[0]
