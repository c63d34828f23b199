"""A digest as one long PNG, for a phone."""

import io
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from PIL import Image, ImageDraw
from PIL.ImageFont import FreeTypeFont

from kith.errors import InvalidArgumentError
from kith.groups.files.saved import BULLET, Line
from kith.groups.pages import fonts
from kith.text.words import EMOJI

_WIDTH, _MARGIN, _INDENT, _TALLEST = 1080, 64, 36, 40_000
_PAPER, _INK, _SOFT, _ACCENT, _TINT = "#fdfcf9", "#23272b", "#7b8288", "#1b6b50", "#e4f1ea"
#: For each role: the size of its letters, and the space above it.
_STYLES = {
    "title": (48, 0),
    "heading": (40, 44),
    "statistics": (40, 44),
    "member": (35, 10),
    "footer": (26, 44),
}
_BODY, _BLANK, _LEADING = (34, 6), 16, 1.6
# A line breaks between these: a Latin word or one other character, with the marks that cling to it.
_UNIT = re.compile(r"[「《“（(]*(?:[!-~À-ɏ’]{1,30}|.)[」》”）)，。、；：！？…,.]* ?")


class _Row(NamedTuple):
    line: Line
    top: int
    font: FreeTypeFont
    text: str
    is_first: bool


def of(lines: list[Line], font_file: str | None) -> bytes:
    face = fonts.find("".join(one.text for one in lines), font_file, _BODY[0])
    rows = list(_rows(lines, face))
    height = rows[-1].top + 2 * _MARGIN
    if height > _TALLEST:
        raise InvalidArgumentError(
            f"the picture would be {height:,} pixels long, and the limit is {_TALLEST:,}; "
            "shorten the digest with --portraits N"
        )
    image = Image.new("RGB", (_WIDTH, height), _PAPER)
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, _WIDTH, 14), _ACCENT)
    most = max((one.number for one in lines if one.role == "rank"), default=1) or 1
    in_quote = False
    for row in rows:
        in_quote = _draw(draw, row, most, in_quote=in_quote and not row.is_first)
    out = io.BytesIO()
    image.quantize(64, Image.Quantize.MAXCOVERAGE).save(out, "PNG")
    return out.getvalue()


def _rows(lines: list[Line], face: FreeTypeFont) -> Iterator[_Row]:
    sized = cache(lambda size: face.font_variant(size=size))
    drawable = cache(lambda character: fonts.can_draw(face, character))
    top = _MARGIN + 14
    for line in lines:
        if line.role == "blank":
            top += _BLANK
            continue
        size, above = _STYLES.get(line.role, _BODY)
        text = BULLET.sub("", line.text, count=1) if line.role == "bullet" else line.text
        # Text fonts have no emoji, and an empty box in their place would look like a fault.
        text = " ".join("".join(filter(drawable, EMOJI.sub("", text))).split())
        top += above
        room = _WIDTH - 2 * _MARGIN - _indent(line)
        for number, piece in enumerate(_wrapped(text, cache(sized(size).getlength), room)):
            yield _Row(line, top, sized(size), piece, not number)
            top += round(size * _LEADING)


def _wrapped(text: str, length: Callable[[str], float], room: int) -> Iterator[str]:
    piece, used = "", 0.0
    for unit in _UNIT.findall(text):
        if piece and used + length(unit.rstrip()) > room:
            yield piece
            piece, used = "", 0.0
        piece, used = piece + unit, used + length(unit)
    yield piece


def _indent(line: Line) -> int:
    return (
        0
        if line.role in ("title", "text", "member", "footer") and line.section != "bot"
        else _INDENT
    )


def _draw(draw: ImageDraw.ImageDraw, row: _Row, most: int, *, in_quote: bool) -> bool:
    """Returns whether a quote runs on into the next row."""
    role, size = row.line.role, row.font.size
    left, middle = float(_MARGIN + _indent(row.line)), row.top + size * _LEADING / 2
    if role in ("heading", "statistics") and row.is_first:
        draw.rounded_rectangle((_MARGIN, middle - 20, _MARGIN + 10, middle + 20), 5, _ACCENT)
    elif role == "bullet" and row.is_first:
        draw.circle((_MARGIN + 10, middle), 5, _SOFT)
    elif role == "field":
        draw.rectangle((_MARGIN, row.top - 6, _MARGIN + 6, row.top + size * _LEADING), _TINT)
    elif role == "rank" and row.is_first:
        end = _MARGIN + max(20, (_WIDTH - 2 * _MARGIN) * row.line.number // most)
        draw.rounded_rectangle((_MARGIN, middle - 25, end, middle + 25), 8, _TINT)
    is_bold = role in _STYLES and role != "footer"
    for run in filter(None, re.split("(?=[「“])|(?<=[」”])", row.text)):
        in_quote = in_quote or run[0] in "「“"
        colour = _SOFT if role == "footer" else _ACCENT if in_quote else _INK
        draw.text((left, middle), run, colour, row.font, "lm", stroke_width=0.6 * is_bold)
        left += row.font.getlength(run)
        in_quote = in_quote and run[-1] not in "」”"
    return in_quote
