"""Whether a screen's title is the intended chat's."""

import io
import re
from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from kith.screens.capture import Shot, Verdict
from kith.screens.screen import Box, Screen, Title
from kith.text import slips, wordlists

if TYPE_CHECKING:
    from PIL.Image import Image

_TYPING = frozenset(map(slips.key, wordlists.beside(__file__)["typing"]))
_MEMBER_COUNT = re.compile(r"(?<=\S)\s*[(（]\s*(\d{1,4})\s*[)）]\s*$")
_ELLIPSIS = re.compile(r"[…⋯]+[.·]*|[.。·]{2,}")
# WeChat shortens only titles that fill the bar, so 李… is not a shortened 李先生.
_LEAST_SHOWN = 4


def parse(text: str) -> Title:
    """A title from its exact words."""
    count = _MEMBER_COUNT.search(text)
    if count:
        return Title(state="read", text=text[: count.start()].strip(), members=int(count[1]))
    return Title(state="read", text=text.strip()) if text.strip() else Title(state="blank")


def name_in(title: Title) -> str:
    """Empty where the title names nobody."""
    return title.text if title.state == "read" and slips.key(title.text) not in _TYPING else ""


def check(title: Title, names: Sequence[str]) -> Verdict:
    if title.state != "read":
        return title.state
    # A person may be called "Li (2)", and a group may be given with its count.
    spellings = [title.text, *([f"{title.text}({title.members})"] if title.members else [])]
    wanted = [*names, *(parse(name).text for name in names if title.members)]
    if any(_is_name(seen, name) for seen in spellings for name in wanted):
        return "same"
    return "another" if name_in(title) else "typing"


def shot_of(image: "Image", screen: Screen, taken: datetime | None = None, name: str = "") -> Shot:
    """The screen with its title cropped, so that the image need not be kept."""
    from kith.screens.shading import Shading

    pane = screen.pane
    box = screen.title.box or Box(pane.left, 0, pane.right, pane.top)
    png = io.BytesIO()
    if screen.title.state != "absent" and box.right > box.left and box.bottom > box.top:
        image.crop(box).convert("RGB").save(png, "PNG")
    return Shot(screen, taken, name, png.getvalue(), shading=Shading.of(image, pane))


def _is_name(seen: str, name: str) -> bool:
    # No wrong character is allowed for: one is all that parts 王先生 from 李先生.
    whole = _key(name)
    if _key(seen) == whole:
        return True
    head, *rest = _ELLIPSIS.split(seen, maxsplit=1)
    if not rest or slips.weight(head) < _LEAST_SHOWN:
        return False
    head, tail = _key(head), _key(rest[0])
    return len(head + tail) < len(whole) and whole.startswith(head) and whole.endswith(tail)


def _key(name: str) -> str:
    return slips.key(name).translate(slips.LOOK_ALIKES)
