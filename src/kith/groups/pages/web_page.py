"""A digest as one HTML page that needs nothing else, and can run and load nothing."""

import re
from html import escape
from itertools import pairwise
from pathlib import Path
from string import Template

from kith.groups.excerpts import URL
from kith.groups.files.saved import BULLET, Line

_MARKED = re.compile(rf"(「[^「」]*」|(?<![^ (])“[^“”]*”)|({URL.pattern})", re.ASCII)
_TAGS = {"title": "h1", "heading": "h2", "statistics": "h2", "member": "h3", "footer": "footer"}


def of(lines: list[Line], language: str) -> str:
    most = max((one.number for one in lines if one.role == "rank"), default=1) or 1
    body = "\n".join(
        _element(one, most, is_first=before.role == "blank")
        for before, one in pairwise([lines[0], *lines])
        if one.role != "blank"
    )
    page = Template(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    return page.substitute(language=language, title=escape(lines[0].text), body=body)


def _element(line: Line, most: int, *, is_first: bool) -> str:
    text = line.text.strip()
    if line.role in _TAGS:
        return f"<{_TAGS[line.role]}>{escape(text)}</{_TAGS[line.role]}>"
    if line.role == "rank":
        return f'<p class="rank" style="--share:{100 * line.number // most}%">{escape(text)}</p>'
    if line.role == "bullet":
        text = BULLET.sub("", text, count=1)
    return f'<p class="{line.role}{" first" * is_first}">{_marked_up(text)}</p>'


def _marked_up(text: str) -> str:
    pieces: list[str] = []
    end = 0
    for found in _MARKED.finditer(text):
        shown = escape(found[0])
        link = f'<a href="{shown}" rel="noreferrer">{shown}</a>'
        pieces += (escape(text[end : found.start()]), f"<q>{shown}</q>" if found[1] else link)
        end = found.end()
    return "".join((*pieces, escape(text[end:])))
