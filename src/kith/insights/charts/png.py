"""A drawing as PNG."""

from collections.abc import Callable
from functools import cache
from io import BytesIO

from PIL import Image, ImageDraw
from PIL.ImageFont import FreeTypeFont
from PIL.PngImagePlugin import PngInfo

from kith.insights.charts.drawing import MAKER, PAPER, Area, Disc, Drawing, Line, Point

# Pillow does not smooth edges, so it draws at four times the size and keeps twice.
_SCALE, _REDUCTION = 4, 2
_ANCHORS = {"start": "lm", "middle": "mm", "end": "rm"}


def encoded(drawing: Drawing, font: FreeTypeFont, can_draw: Callable[[str], bool]) -> bytes:
    """Characters that the font lacks, such as emoji in names, are left out."""
    image = Image.new("RGB", (drawing.width * _SCALE, drawing.height * _SCALE), PAPER)
    pen = ImageDraw.Draw(image)
    sized = cache(lambda size: font.font_variant(size=size * _SCALE))
    for shape in drawing.shapes:
        if isinstance(shape, Area):
            pen.polygon(list(map(_scaled, shape.corners)), shape.colour)
        elif isinstance(shape, Line):
            width = round(shape.width * _SCALE)
            pen.line(list(map(_scaled, shape.points)), shape.colour, width, joint="curve")
        elif isinstance(shape, Disc):
            pen.circle(_scaled(shape.centre), shape.radius * _SCALE, shape.colour)
        else:
            text = "".join(filter(can_draw, shape.text))
            pen.text(
                _scaled(shape.at), text, shape.colour, sized(shape.size), _ANCHORS[shape.anchor]
            )
    notes, out = PngInfo(), BytesIO()
    notes.add_text("Software", MAKER)
    image.reduce(_REDUCTION).save(out, "PNG", pnginfo=notes)
    return out.getvalue()


def _scaled(point: Point) -> Point:
    return point[0] * _SCALE, point[1] * _SCALE
