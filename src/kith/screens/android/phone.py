"""All that Kith asks of a phone: its views, a screenshot, its clock and a vertical swipe."""

import os
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from subprocess import SubprocessError
from typing import Any

import adbutils
from PIL.Image import Image

from kith.errors import CaptureError, InputError
from kith.screens import images
from kith.screens.android import tree
from kith.screens.screen import Box

_USUAL_PORT = 5037
# uiautomator waits up to 10 s for the screen to be still.
_SECONDS_FOR_A_COMMAND = 30
_DUMP_FILE = "/data/local/tmp/kith-views.xml"
# A failed dump exits with 0 and leaves an old file, and a new one holds the chat's words.
_DUMP = f"rm -f {_DUMP_FILE}; uiautomator dump {_DUMP_FILE}; cat {_DUMP_FILE}; rm -f {_DUMP_FILE}"
_TRIES = 2
# Slow enough that the list does not coast on.
_SWIPE_MILLISECONDS = 1200
# A shorter swipe could be taken for a tap or a long press.
_SHORTEST_SWIPE = 100
_REMEDIES = {
    "unauthorized": "has not allowed this computer. Unlock it and accept the USB debugging prompt",
    "offline": "is offline. Plug it in again",
    "no": "may not be opened by this user. Check the system's udev rules",
}


class _Client(adbutils.AdbClient):  # type: ignore[misc]
    def __init__(self, port: int | None) -> None:
        super().__init__(port=port)
        # adbutils leaves a connection open when the server refuses a request.
        self.connections = ExitStack()

    def make_connection(self, timeout: float | None = None) -> Any:
        # When nothing answers, adbutils starts a server on the usual port, whichever was meant.
        if self.port != _USUAL_PORT:
            socket.create_connection((self.host, self.port), _SECONDS_FOR_A_COMMAND).close()
        return self.connections.enter_context(super().make_connection(_SECONDS_FOR_A_COMMAND))


class Phone:
    """Raises CaptureError unless exactly one phone is meant and ready.

    `serial` and `port` default to ANDROID_SERIAL and ANDROID_ADB_SERVER_PORT, as for adb itself.
    """

    def __init__(self, serial: str | None = None, *, port: int | None = None) -> None:
        with _explained("adb cannot be reached", "Install Android's platform tools, and start it"):
            self._client = client = _Client(port)
            states = {device.serial: device.state for device in client.list()}
        self.serial = _chosen(serial or os.environ.get("ANDROID_SERIAL"), states)
        self._device = client.device(self.serial)

    def views(self) -> tree.Node | None:
        """None if the screen is never still, or the app hides its views."""
        dumps = (self._run(_DUMP).decode(errors="replace") for _ in range(_TRIES))
        return next(filter(None, map(tree.parse, dumps)), None)

    def screenshot(self) -> Image:
        for _ in range(_TRIES):
            try:
                return images.load(self._run("screencap -p")).image
            except InputError:
                continue
        raise CaptureError("The phone gave no screenshot. Unlock it, and open the chat.")

    def clock(self) -> datetime | None:
        """Time labels follow the phone's own zone, which need not be this computer's."""
        try:
            return datetime.fromisoformat(self._run("date +%Y-%m-%dT%H:%M:%S").decode().strip())
        except ValueError:
            return None

    def scroll(self, pane: Box, pixels: int) -> None:
        """Moves the view down the list by about so many pixels, or up if they are negative."""
        half = max(abs(pixels), _SHORTEST_SWIPE) // 2 * (1 if pixels > 0 else -1)
        x, y = (pane.left + pane.right) // 2, (pane.top + pane.bottom) // 2
        if self._run(f"input swipe {x} {y + half} {x} {y - half} {_SWIPE_MILLISECONDS}").count(
            b"Exception"
        ):
            raise CaptureError(
                "The phone does not let adb scroll. In its developer options, allow simulated "
                "input, which some makers call USB debugging (security settings)."
            )

    def _run(self, command: str) -> bytes:
        with (
            _explained("The phone stopped answering", "Check its cable, and try again"),
            self._client.connections,
        ):
            output: bytes = self._device.shell(
                command, encoding=None, timeout=_SECONDS_FOR_A_COMMAND
            )
        return output


def _chosen(serial: str | None, states: dict[str, str]) -> str:
    if not states:
        raise CaptureError("No phone is connected. Plug it in, with USB debugging turned on.")
    if serial is None and len(states) > 1:
        raise CaptureError(f"Several phones are connected. Choose one: {', '.join(states)}.")
    serial = serial or next(iter(states))
    if serial not in states:
        raise CaptureError(f"No phone has the serial {serial}. Choose one: {', '.join(states)}.")
    if (state := states[serial]) != "device":
        remedy = _REMEDIES.get(state, f"is not ready ({state}). Start it as usual")
        raise CaptureError(f"The phone {serial} {remedy}.")
    return serial


@contextmanager
def _explained(what: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except (adbutils.AdbError, OSError, ValueError, SubprocessError) as error:
        raise CaptureError(f"{what} ({error}). {remedy}.") from error
