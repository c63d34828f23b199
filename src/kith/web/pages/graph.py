"""Who talks with whom, laid out as a ring around me."""

import math
from typing import NamedTuple
from unicodedata import east_asian_width

from starlette.responses import Response

from kith.types import Talker, TalkGraph, Tie
from kith.web.pages import waiting
from kith.web.pages.page import CurrentPage
from kith.web.pages.refusing import router

routes = router()

_WIDTH, _RADIUS, _MARGIN = 640, 240, 16
_ROW, _LEAST_HEIGHT = 54, 360
#: A Chinese character takes two.
_LABEL_COLUMNS = 14
#: How far a line between two others bends towards the middle, to keep off their neighbours.
_BEND = 0.3


class Node(NamedTuple):
    person: Talker
    label: str
    x: int
    y: int


class Line(NamedTuple):
    tie: Tie
    path: str
    width: float


@routes.get("/brain/graph")
def graph(page: CurrentPage, group: str = "") -> Response:
    kith = page.kith
    found = waiting.patiently(kith, ("graph", group), lambda: kith.people.graph(group=group))
    others = [one for one in found.people if not one.is_me]
    height = max(_LEAST_HEIGHT, _ROW * math.ceil(len(others) / 2))
    places = dict(zip(others, _ring(len(others), height), strict=True))
    middle = _WIDTH // 2, _MARGIN + height // 2
    nodes = {
        one.person_id: Node(one, _label(one.name), *places.get(one, middle)) for one in found.people
    }
    return page.render(
        "brain_graph",
        graph=found,
        nodes=nodes,
        lines=_lines(found, nodes, middle),
        box=f"0 0 {_WIDTH} {height + 3 * _MARGIN}",
        group=group,
        groups=[one for one in kith.conversations.list() if one.is_group],
    )


def _ring(count: int, height: int) -> list[tuple[int, int]]:
    """Down the right and up the left, in even rows, so that no two labels meet."""
    places = []
    for side, rows in ((1, math.ceil(count / 2)), (-1, count // 2)):
        for row in range(rows):
            down = side * ((2 * row + 1) / rows - 1)
            x = _WIDTH / 2 + side * _RADIUS * math.sqrt(1 - down**2)
            places.append((round(x), round(_MARGIN + height * (1 + down) / 2)))
    return places


def _lines(found: TalkGraph, nodes: dict[str, Node], middle: tuple[int, int]) -> list[Line]:
    most_direct = max((one.direct_messages for one in found.ties), default=0)
    most_exchanges = max((one.group_exchanges for one in found.ties), default=0)
    lines = []
    for tie in reversed(found.ties):
        one, other = (nodes[key] for key in tie.person_ids)
        x, y = (one.x + other.x) / 2, (one.y + other.y) / 2
        x, y = x + _BEND * (middle[0] - x), y + _BEND * (middle[1] - y)
        if not (one.person.is_me or other.person.is_me) and math.dist((x, y), middle) < _ROW:
            y = middle[1] + math.copysign(2 * _ROW, y - middle[1])  # It must not seem to end at me.
        share = (
            tie.direct_messages / most_direct
            if tie.direct_messages
            else tie.group_exchanges / most_exchanges
        )
        path = f"M{one.x} {one.y}Q{x:.0f} {y:.0f} {other.x} {other.y}"
        lines.append(Line(tie, path, round(1 + 4 * share, 1)))
    return lines


def _label(name: str) -> str:
    columns = 0
    for place, character in enumerate(name):
        columns += 2 if east_asian_width(character) in "WF" else 1
        if columns > _LABEL_COLUMNS:
            return f"{name[: place - 1]}…"
    return name
