"""The parents that the source itself gives: reply links, quote boxes and sign-up lists."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kith.groups.threads.lines import Line
from kith.text.folding import fold

# Folding turns … into 。.
_CUT = re.compile(r"(?<![.。])[.。]+\Z")
_PLACEHOLDER = re.compile(r"\[[^\[\]]{1,20}\]")
#: A quote box may hold only the start of a line, so lines are looked up by this many characters.
_START = 6
#: Of the lines that start alike, the latest few are compared.
_ALIKE = 20
_LONGEST_COMPARED = 200
_ITEM = re.compile(r"^(\d{1,3})[.、．](?!\d)", re.MULTILINE)


class Link(NamedTuple):
    parent: int
    #: No other line could be meant.
    is_certain: bool


def given_parents(lines: Sequence[Line]) -> dict[int, Link]:
    wanted = {_uncut(line.quoted)[:_START] for line in lines if line.quoted}
    wanted.discard("")
    starts: dict[str, list[tuple[int, str]]] = {}
    parents: dict[int, Link] = {}
    for index, line in enumerate(lines):
        if line.kind == "notice":
            continue
        link = line.reply_to
        if link is not None and 0 <= link < index and lines[link].kind != "notice":
            parents[index] = Link(link, True)
        elif line.quoted and (quoted := _quoted(line.quoted, starts)):
            parents[index] = quoted
        if wanted:
            text = _plain(line.text)
            for start in wanted.intersection(text[:n] for n in range(1, _START + 1)):
                alike = starts.setdefault(start, [])
                alike.append((index, text))
                del alike[:-_ALIKE]
    return parents


def sign_up_parents(lines: Sequence[Line]) -> dict[int, int]:
    """In a 接龙 each person sends the whole numbered list again. Each copy answers the first."""
    lists: dict[str, tuple[int, int]] = {}
    parents: dict[int, int] = {}
    for index, line in enumerate(lines):
        items = list(_ITEM.finditer(line.text)) if "\n" in line.text else []
        if not items or line.kind != "text":
            continue
        heading = _plain(line.text[: items[1].start()] if len(items) > 1 else line.text)
        first, length = lists.get(heading, (index, 0))
        # People cross and drop out, but a list that has shrunk by half is the next day's.
        if first != index and 2 * len(items) > length and len(items) > 1:
            parents[index] = first
        lists[heading] = (parents.get(index, index), len(items))
    return parents


def _quoted(quoted: str, starts: dict[str, list[tuple[int, str]]]) -> Link | None:
    quote = _uncut(quoted)
    alike = starts.get(quote[:_START], [])
    found = [index for index, text in alike if _CUT.sub("", text) == quote]
    if not found and (len(quote) >= _START or quote != _plain(quoted)):
        found = [index for index, text in alike if text.startswith(quote)]
    if not found:
        return None
    return Link(found[-1], len(found) == 1 and not _PLACEHOLDER.fullmatch(quote))


def _uncut(quoted: str) -> str:
    return _CUT.sub("", _plain(quoted))


def _plain(text: str) -> str:
    return "".join(fold(text[:_LONGEST_COMPARED]).split())
