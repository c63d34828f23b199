"""Cuts a digest into parts that are short enough to paste, each under the digest's title."""

import re
from collections.abc import Iterator

from kith.groups.files.saved import Line

# After a sentence that is not inside a quote.
_SENTENCES = re.compile(r"(?:「[^「」]*+」|“[^“”]*+”|[^。.])*+(?:[。.]+ ?|$)")
_TITLE_CHARS = 80


def of(lines: list[Line], most: int) -> list[str]:
    title = lines[0].text[:_TITLE_CHARS]
    room = most - len(f"{title} (00/00)\n\n\n")
    bodies = [""]
    for block in _blocks(lines[1:]):
        for piece in _fitting(block, room):
            if len((bodies[-1] + piece).strip("\n")) > room:
                bodies.append("")
            bodies[-1] += piece
    counted = (f" ({n}/{len(bodies)})" * (len(bodies) > 1) for n in range(1, len(bodies) + 1))
    return [
        f"{title}{count}\n\n{body.strip()}\n" for count, body in zip(counted, bodies, strict=True)
    ]


def _blocks(lines: list[Line]) -> Iterator[str]:
    """A heading stays with what follows it."""
    block, is_heading = "", False
    for line in lines:
        block += f"{line.text}\n"
        if line.role == "blank" and not is_heading:
            yield block
            block = ""
        is_heading = line.role == "heading"
    yield block


def _fitting(block: str, room: int) -> Iterator[str]:
    if len(block.strip("\n")) <= room:
        yield block
        return
    for line in block.splitlines(keepends=True):
        for piece in [line] if len(line) <= room else _SENTENCES.findall(line):
            yield from (piece[start : start + room] for start in range(0, len(piece), room))
