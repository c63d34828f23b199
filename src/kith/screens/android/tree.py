"""The views on a phone's screen, as `uiautomator dump` writes them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree import ElementTree

from kith.errors import CaptureError
from kith.screens.screen import Box

WECHAT = "com.tencent.mm"

_BOUNDS = re.compile(r"\[(-?\d{1,10}),(-?\d{1,10})\]" * 2)
# Some versions write an emoji as two references to surrogates, which XML does not allow.
_SURROGATES = re.compile(r"(?:&#5[5-7]\d{3};)+")
_DEEPEST = 200
#: Of any phone or tablet. Boxes are cut out of a screenshot, which Pillow pads to their size.
_LONGEST_SIDE = 4096


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    #: The last part of the class's name, such as TextView.
    widget: str
    package: str
    text: str
    description: str
    #: Only the part that shows. The text is whole all the same.
    box: Box
    long_clickable: bool
    children: tuple["Node", ...]

    def walk(self) -> Iterator["Node"]:
        """Itself and all that it holds, in the order of drawing."""
        yield self
        for child in self.children:
            yield from child.walk()

    def texts(self) -> list["Node"]:
        return [node for node in self.walk() if node.text.strip()]


def parse(dump: str) -> Node | None:
    """None if the output holds no whole tree."""
    start, end = dump.find("<hierarchy"), dump.rfind("</hierarchy>")
    if not 0 <= start < end:
        return None
    try:
        root = ElementTree.fromstring(_SURROGATES.sub(_character, dump[start:end]) + "</hierarchy>")
    except ElementTree.ParseError:
        return None
    return next(_nodes(root, _DEEPEST), None)


def _character(references: re.Match[str]) -> str:
    halves = "".join(chr(int(number)) for number in re.findall(r"\d+", references[0]))
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _nodes(parent: ElementTree.Element, depth: int) -> Iterator[Node]:
    for element in parent if depth else ():
        bounds = _BOUNDS.fullmatch(element.get("bounds", ""))
        box = Box(*map(_on_screen, bounds.groups())) if bounds else Box(0, 0, 0, 0)
        if box.width > 0 and box.height > 0:
            yield Node(
                element.get("class", "").rpartition(".")[2],
                element.get("package", ""),
                element.get("text", ""),
                element.get("content-desc", ""),
                box,
                element.get("long-clickable") == "true",
                tuple(_nodes(element, depth - 1)),
            )


def _on_screen(edge: str) -> int:
    return min(max(int(edge), 0), _LONGEST_SIDE)


def require_wechat(root: Node | None) -> None:
    """Nothing of another app is read or swiped."""
    if root and root.package != WECHAT:
        raise CaptureError("WeChat is not in front on the phone. Unlock it, and open WeChat.")
