"""The few shapes of which every chart is made, in pixels from the top left."""

import unicodedata
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

Point: TypeAlias = tuple[float, float]
Anchor = Literal["start", "middle", "end"]

#: Written into each file, so that a later chart may replace it unasked.
MAKER = "Kith chart"
INK, FAINT, RULE, PAPER = "#1f2933", "#66727f", "#dfe3e8", "#ffffff"


@dataclass(frozen=True, slots=True)
class Area:
    corners: list[Point]
    colour: str


@dataclass(frozen=True, slots=True)
class Line:
    points: list[Point]
    colour: str = RULE
    width: float = 1


@dataclass(frozen=True, slots=True)
class Disc:
    centre: Point
    radius: float
    colour: str


@dataclass(frozen=True, slots=True)
class Label:
    #: Half-way up the text.
    at: Point
    text: str
    size: int = 15
    anchor: Anchor = "start"
    colour: str = INK


Shape: TypeAlias = Area | Line | Disc | Label


@dataclass(slots=True)
class Drawing:
    width: int
    height: int
    title: str
    shapes: list[Shape] = field(default_factory=list)

    def add(self, *shapes: Shape) -> None:
        self.shapes += shapes

    def include(self, other: "Drawing", x: float, y: float) -> None:
        def moved(point: Point) -> Point:
            return point[0] + x, point[1] + y

        for shape in other.shapes:
            match shape:
                case Area():
                    self.add(replace(shape, corners=list(map(moved, shape.corners))))
                case Line():
                    self.add(replace(shape, points=list(map(moved, shape.points))))
                case Disc():
                    self.add(replace(shape, centre=moved(shape.centre)))
                case Label():
                    self.add(replace(shape, at=moved(shape.at)))


def box(left: float, top: float, width: float, height: float, colour: str) -> Area:
    right, bottom = left + width, top + height
    return Area([(left, top), (right, top), (right, bottom), (left, bottom)], colour)


def width_of(text: str, size: int) -> float:
    """Generous, since the reader's font is not known."""
    return size * sum(
        1 if unicodedata.east_asian_width(one) in "WF" else 0.75 if one.isupper() else 0.58
        for one in text
    )


def fitted(text: str, size: int, room: float) -> str:
    """On one line, without control characters, and cut to the room."""
    text = "".join(one for one in " ".join(text[:200].split()) if one.isprintable())
    if width_of(text, size) <= room:
        return text
    while text and width_of(f"{text}…", size) > room:
        text = text[:-1]
    return f"{text}…"
