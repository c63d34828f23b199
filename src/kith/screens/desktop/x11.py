"""The windows of an X11 display, through Xlib."""

import ctypes
from collections.abc import Iterator
from ctypes import POINTER, byref, c_int, c_long, c_ubyte, c_uint, c_ulong, c_void_p

from kith.errors import CaptureError
from kith.screens.screen import Box

_VIEWABLE = 2
# A window manager wraps each window in a frame or two.
_DEPTH = 3
# Without a handler, Xlib ends the process when a window closes while it is being asked about.
_IGNORE = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)(lambda display, error: 0)


class _Attributes(ctypes.Structure):
    """XWindowAttributes."""

    _fields_ = (
        *((name, c_int) for name in ("x", "y", "width", "height", "border_width", "depth")),
        ("visual", c_void_p),
        ("root", c_ulong),
        *((name, c_int) for name in ("kind", "bit_gravity", "win_gravity", "backing_store")),
        ("backing_planes", c_ulong),
        ("backing_pixel", c_ulong),
        ("save_under", c_int),
        ("colormap", c_ulong),
        ("map_installed", c_int),
        ("map_state", c_int),
        *((name, c_long) for name in ("all_event_masks", "your_event_mask", "do_not_propagate")),
        ("override_redirect", c_int),
        ("screen", c_void_p),
    )


def shown(xlib: ctypes.CDLL) -> list[tuple[str, Box]]:
    xlib.XOpenDisplay.restype = xlib.XSetErrorHandler.restype = c_void_p
    xlib.XDefaultRootWindow.restype = xlib.XInternAtom.restype = c_ulong
    display = c_void_p(xlib.XOpenDisplay(None))
    if not display:
        raise CaptureError("The X11 display cannot be opened. Check DISPLAY.")
    handler = c_void_p(xlib.XSetErrorHandler(_IGNORE))
    try:
        return list(_named(xlib, display, c_ulong(xlib.XDefaultRootWindow(display)), _DEPTH))
    finally:
        xlib.XCloseDisplay(display)
        xlib.XSetErrorHandler(handler)


def _named(
    xlib: ctypes.CDLL, display: c_void_p, parent: c_ulong, depth: int
) -> Iterator[tuple[str, Box]]:
    for window in _children(xlib, display, parent):
        seen = _Attributes()
        if not xlib.XGetWindowAttributes(display, window, byref(seen)):
            continue
        if seen.map_state != _VIEWABLE:
            continue
        name = _text(xlib, display, window, b"_NET_WM_NAME") or _text(
            xlib, display, window, b"WM_NAME"
        )
        if name:
            x, y = c_int(), c_int()
            xlib.XTranslateCoordinates(
                display, window, c_ulong(seen.root), 0, 0, byref(x), byref(y), byref(c_ulong())
            )
            yield name, Box(x.value, y.value, x.value + seen.width, y.value + seen.height)
        elif depth > 1:
            yield from _named(xlib, display, window, depth - 1)


def _children(xlib: ctypes.CDLL, display: c_void_p, window: c_ulong) -> list[c_ulong]:
    children, count = POINTER(c_ulong)(), c_uint()
    xlib.XQueryTree(
        display, window, byref(c_ulong()), byref(c_ulong()), byref(children), byref(count)
    )
    if not children:
        return []
    found = [c_ulong(children[at]) for at in range(count.value)]
    xlib.XFree(children)
    return found


def _text(xlib: ctypes.CDLL, display: c_void_p, window: c_ulong, name: bytes) -> str:
    value, length = POINTER(c_ubyte)(), c_ulong()
    asked = c_ulong(xlib.XInternAtom(display, name, 0)), c_long(0), c_long(256), 0, c_ulong(0)
    answers = c_ulong(), c_int(), length, c_ulong(), value
    xlib.XGetWindowProperty(display, window, *asked, *map(byref, answers))
    if not value:
        return ""
    text = ctypes.string_at(value, length.value).decode(errors="replace")
    xlib.XFree(value)
    return text
