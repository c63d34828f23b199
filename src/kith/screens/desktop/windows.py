"""The titles and places of the windows on show, from the system's own library."""

import ctypes
import plistlib
import sys
from ctypes import byref, c_long, c_ulong, c_void_p
from ctypes.util import find_library

from kith.errors import CaptureError
from kith.screens.screen import Box


def shown() -> list[tuple[str, Box]]:
    if sys.platform == "win32":
        return _on_windows()
    elif sys.platform == "darwin":  # noqa: RET505
        return _on_macos()
    else:
        from kith.screens.desktop import x11

        return x11.shown(_library("X11"))


def _library(name: str) -> ctypes.CDLL:
    path = find_library(name)
    if path is None:
        raise CaptureError(f"Finding a window needs the {name} library. Give a region instead.")
    return ctypes.CDLL(path)


def _on_macos() -> list[tuple[str, Box]]:
    on_screen_only, without_desktop, binary_format = 1, 16, 200
    graphics, core = _library("CoreGraphics"), _library("CoreFoundation")
    graphics.CGWindowListCopyWindowInfo.restype = c_void_p
    core.CFPropertyListCreateData.restype = core.CFDataGetBytePtr.restype = c_void_p
    core.CFDataGetLength.restype = c_long
    listing = c_void_p(graphics.CGWindowListCopyWindowInfo(on_screen_only | without_desktop, 0))
    if not listing:
        return []
    data = c_void_p(
        core.CFPropertyListCreateData(None, listing, c_long(binary_format), c_ulong(0), None)
    )
    entries = plistlib.loads(
        ctypes.string_at(core.CFDataGetBytePtr(data), core.CFDataGetLength(data))
    )
    core.CFRelease(data)
    core.CFRelease(listing)
    found = []
    for entry in entries:
        if entry["kCGWindowLayer"] == 0:
            bounds = entry["kCGWindowBounds"]
            x, y, width, height = (round(bounds[side]) for side in ("X", "Y", "Width", "Height"))
            name = entry.get("kCGWindowName") or entry.get("kCGWindowOwnerName", "")
            found.append((name, Box(x, y, x + width, y + height)))
    return found


if sys.platform == "win32":
    from ctypes import wintypes

    def _on_windows() -> list[tuple[str, Box]]:
        user = ctypes.WinDLL("user32")
        found = []

        def note(handle: int, _: int) -> bool:
            window = wintypes.HWND(handle)
            if user.IsWindowVisible(window) and not user.IsIconic(window):
                name, size, corner = (
                    ctypes.create_unicode_buffer(512),
                    wintypes.RECT(),
                    wintypes.POINT(),
                )
                user.GetWindowTextW(window, name, len(name))
                user.GetClientRect(window, byref(size))
                user.ClientToScreen(window, byref(corner))
                box = Box(corner.x, corner.y, corner.x + size.right, corner.y + size.bottom)
                found.append((name.value, box))
            return True

        user.EnumWindows(ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)(note), 0)
        return found
