"""Bars, columns, a ring, a curve and a star of contacts, each drawn below a chart's heading."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from kith.insights.charts.drawing import (
    FAINT,
    INK,
    PAPER,
    RULE,
    Anchor,
    Area,
    Disc,
    Drawing,
    Label,
    Line,
    Point,
    box,
    fitted,
    width_of,
)

BLUE, PALE_BLUE = "#2f6fb3", "#dbe8f6"
MARGIN, TOP, ROW = 36, 100, 30
_SIZE = 15


class Datum(NamedTuple):
    name: str
    value: float
    #: The value in words.
    caption: str
    colour: str = BLUE


def bars(drawing: Drawing, data: Sequence[Datum], top: float = TOP) -> None:
    names = [fitted(one.name, _SIZE, drawing.width / 4) for one in data]
    left = MARGIN + max(width_of(name, _SIZE) for name in names) + 12
    room = drawing.width - MARGIN - left - max(width_of(one.caption, 14) for one in data) - 8
    most = max(one.value for one in data) or 1
    row = min(1.6 * ROW, (drawing.height - top - MARGIN / 2) / len(data))
    for number, (name, one) in enumerate(zip(names, data, strict=True)):
        y, length = top + (number + 0.5) * row, room * max(0, one.value) / most
        drawing.add(
            Label((left - 12, y), name, _SIZE, "end"),
            box(left, y - row * 0.33, length, row * 0.66, one.colour),
            Label((left + length + 8, y), one.caption, 14, colour=FAINT),
        )


def columns(drawing: Drawing, data: Sequence[Datum]) -> None:
    floor, most = drawing.height - 60, max(one.value for one in data) or 1
    step = (drawing.width - 2 * MARGIN) / len(data)
    for number, one in enumerate(data):
        x, height = MARGIN + (number + 0.5) * step, (floor - TOP - 30) * one.value / most
        drawing.add(
            box(x - step * 0.3, floor - height, step * 0.6, height, one.colour),
            Label((x, floor - height - 14), one.caption, 14, "middle", FAINT),
            Label((x, floor + 22), one.name, _SIZE, "middle"),
        )
    drawing.add(Line([(MARGIN, floor), (drawing.width - MARGIN, floor)]))


def ring(drawing: Drawing, data: Sequence[Datum]) -> None:
    radius = (drawing.height - TOP - MARGIN) / 2
    centre, total, angle = (MARGIN * 2 + radius, TOP + radius), sum(one.value for one in data), 0.0
    for number, one in enumerate(data):
        sweep = math.tau * one.value / total
        if sweep:
            arc = (_towards(centre, radius, angle + sweep * n / 120) for n in range(121))
            drawing.add(Area([centre, *arc], one.colour))
        angle += sweep
        x, y = centre[0] + radius + 70, centre[1] + (number - (len(data) - 1) / 2) * 44
        drawing.add(
            box(x, y - 9, 18, 18, one.colour),
            Label((x + 30, y), one.name, 17),
            Label((x + 120, y), one.caption, 17, colour=FAINT),
        )
    drawing.add(Disc(centre, radius * 0.58, PAPER))


def curve(drawing: Drawing, data: Sequence[Datum]) -> None:
    left, right, floor = MARGIN + 50, drawing.width - MARGIN - 30, drawing.height - 60
    most = max(1, *(one.value for one in data))
    magnitude = 10 ** max(0, math.floor(math.log10(most / 4)))
    tick = next(n * magnitude for n in (1, 2, 5, 10) if n * magnitude * 4 >= most)
    ticks = math.ceil(most / tick)
    unit = (floor - TOP - 10) / (ticks * tick)
    step = (right - left) / max(1, len(data) - 1)
    points = [(left + n * step, floor - one.value * unit) for n, one in enumerate(data)]
    drawing.add(Area([(left, floor), *points, (points[-1][0], floor)], PALE_BLUE))
    for value in range(0, ticks * tick + 1, tick):
        y = floor - value * unit
        drawing.add(
            Line([(left, y), (right, y)]), Label((left - 10, y), f"{value:,}", 13, "end", FAINT)
        )
    drawing.add(
        Line(points, BLUE, 2.5), *(Disc(one, 3.5, BLUE) for one in points if len(data) < 40)
    )
    for number in range(0, len(data), math.ceil(110 / step)):
        x = points[number][0]
        drawing.add(Line([(x, floor), (x, floor + 6)], FAINT))
        drawing.add(Label((x, floor + 22), data[number].name, 13, "middle", FAINT))


def star(drawing: Drawing, me: str, data: Sequence[Datum]) -> None:
    """A disc's area is in proportion to its value."""
    centre = drawing.width / 2, (drawing.height + TOP) / 2 - 10
    reach, most = (drawing.height - TOP) / 2 - 90, max(one.value for one in data) or 1
    for number, one in enumerate(data):
        angle = math.tau * (number / len(data) + (0.25 if len(data) < 3 else 0))
        share = math.sqrt(one.value / most)
        radius, at = max(4, 40 * share), _towards(centre, reach, angle)
        x, y = _towards(centre, reach + radius + 10, angle)
        side = math.sin(angle)
        anchor: Anchor = "middle" if abs(side) < 0.2 else "start" if side > 0 else "end"
        y += -math.cos(angle) * 20
        name = fitted(one.name, _SIZE, 130)
        drawing.add(Line([centre, at], RULE, 1 + 5 * share), Disc(at, radius, one.colour))
        for text, size, colour, shift in ((name, _SIZE, INK, -10), (one.caption, 13, FAINT, 10)):
            drawing.add(Label((x, y + shift), text, size, anchor, colour))
    drawing.add(Disc(centre, 28, INK), Label(centre, me, 17, "middle", PAPER))


def _towards(centre: Point, distance: float, angle: float) -> Point:
    """Clockwise from the top."""
    return centre[0] + distance * math.sin(angle), centre[1] - distance * math.cos(angle)
