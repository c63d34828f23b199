"""A drawing as SVG, in which text stays text."""

from xml.etree.ElementTree import Element, SubElement, tostring

from kith.insights.charts.drawing import MAKER, PAPER, Area, Disc, Drawing, Line, Point

_FONTS = "'Noto Sans CJK SC', 'PingFang SC', 'Microsoft YaHei', system-ui, sans-serif"
# Not every viewer knows `dominant-baseline`.
_MIDDLE_TO_BASELINE = 0.36


def encoded(drawing: Drawing) -> bytes:
    size = {"width": str(drawing.width), "height": str(drawing.height)}
    root = Element(
        "svg",
        {"xmlns": "http://www.w3.org/2000/svg", "data-maker": MAKER, "font-family": _FONTS} | size,
        viewBox=f"0 0 {drawing.width} {drawing.height}",
        role="img",
    )
    SubElement(root, "title").text = drawing.title
    SubElement(root, "rect", size, fill=PAPER)
    for shape in drawing.shapes:
        if isinstance(shape, Area):
            SubElement(root, "polygon", points=_listed(shape.corners), fill=shape.colour)
        elif isinstance(shape, Line):
            stroke = {"stroke": shape.colour, "stroke-width": f"{shape.width:.1f}"}
            SubElement(root, "polyline", stroke, points=_listed(shape.points), fill="none")
        elif isinstance(shape, Disc):
            x, y, radius = (f"{one:.1f}" for one in (*shape.centre, shape.radius))
            SubElement(root, "circle", cx=x, cy=y, r=radius, fill=shape.colour)
        else:
            x, y = f"{shape.at[0]:.1f}", f"{shape.at[1] + shape.size * _MIDDLE_TO_BASELINE:.1f}"
            style = {"font-size": str(shape.size), "text-anchor": shape.anchor}
            SubElement(root, "text", style, x=x, y=y, fill=shape.colour).text = shape.text
    return f"{tostring(root, encoding='unicode')}\n".encode()


def _listed(points: list[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
