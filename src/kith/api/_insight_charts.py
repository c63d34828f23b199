"""Draws the charts of an analysis, and names their files."""

from functools import cache, partial
from pathlib import Path

import msgspec

from kith.errors import InputError, InvalidArgumentError
from kith.insights.charts import svg
from kith.insights.charts.drawing import MAKER, Drawing, Label
from kith.insights.charts.figures import Figures
from kith.insights.charts.layouts import ON_THEIR_OWN, Layouts
from kith.sources import assistant_files
from kith.sources.json_rows import misfit
from kith.types import ChartType

_HEAD_BYTES = 256


def figures_of(document: object, file: str | None) -> Figures:
    for fault in assistant_files.violations(document, "analysis"):
        # Shares are worked out from the counts, so wrong percentages do no harm.
        if "percentages" not in fault.path:
            raise InputError(f"{fault.message}; see `kith validate`", file=file, place=fault.path)
    try:
        return msgspec.convert(document, Figures)
    except msgspec.ValidationError as error:
        fault_in_shape = misfit(error, "$")
        fault_in_shape.file = file
        raise fault_in_shape from None


def pictures(figures: Figures, kind: ChartType, path: Path, font: str | None) -> dict[Path, bytes]:
    kinds = {path: kind}
    if kind == "dashboard":
        kinds |= {path.with_stem(f"{path.stem}_{one}"): one for one in ON_THEIR_OWN}
    drawings = {file: Layouts(figures).draw(one) for file, one in kinds.items()}
    if path.suffix.lower() == ".svg":
        return {file: svg.encoded(drawing) for file, drawing in drawings.items()}
    return _as_png(drawings, font)


def is_a_chart(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return MAKER.encode() in file.read(_HEAD_BYTES)
    except OSError:
        return False


def _as_png(drawings: dict[Path, Drawing], given: str | None) -> dict[Path, bytes]:
    from kith.groups.pages import fonts  # These load Pillow, which SVG does without.
    from kith.insights.charts import png

    shapes = (shape for drawing in drawings.values() for shape in drawing.shapes)
    try:
        font = fonts.find("".join(one.text for one in shapes if isinstance(one, Label)), given, 16)
    except InvalidArgumentError as error:
        cause = f"{given} is not a font that can draw this chart; name another" if given else error
        raise InvalidArgumentError(f"{cause}, or write an .svg") from None
    can_draw = cache(partial(fonts.can_draw, font))
    return {file: png.encoded(drawing, font, can_draw) for file, drawing in drawings.items()}
