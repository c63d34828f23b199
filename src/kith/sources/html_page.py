"""Parses an HTML page and takes the words out of it. Nothing in a page is run or fetched."""

import io
import re
from collections import Counter
from typing import TYPE_CHECKING

from kith.errors import InputError
from kith.sources import limits
from kith.sources.files import InputFile

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_CHUNK_CHARS = 2**20
_LONGEST_MARK = 200
_SPACE = " \t\n"
_BLOCK_TAGS = ("div", "p", "li")
# The others have no end tag, or are ended by the next of their kind.
_NESTING_TAG = re.compile(
    r"<(/?)(?!(?:br|hr|img|meta|link|input|wbr|col|source|p|li|d[dt]|t[dhr]|option|a)\b)([a-z]\w*)",
    re.IGNORECASE,
)


def is_page_with(file: InputFile, mark: re.Pattern[str]) -> bool:
    """Whether the file is markup that holds `mark`. Styles and images may push it far down."""
    if not file.head.lstrip().startswith("<"):
        return False
    with io.TextIOWrapper(file.open(), file.encoding, "replace") as stream:
        tail = ""
        while chunk := stream.read(_CHUNK_CHARS):
            if mark.search(tail + chunk):
                return True
            tail = chunk[-_LONGEST_MARK:]
    return False


def parse(file: InputFile) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborHTMLParser

    if file.size > limits.WHOLE_FILE_BYTES:
        raise InputError(
            f"larger than the limit of {limits.WHOLE_FILE_BYTES // 2**20} MB for a page; "
            "export a shorter period, or as JSON"
        )
    with file.text() as stream:
        html = stream.read()
    if is_too_deep(html):
        raise InputError(f"nested deeper than the limit of {limits.HTML_DEPTH:,} elements")
    page = LexborHTMLParser(html)
    page.strip_tags(["script", "style"])
    return page


def is_too_deep(html: str) -> bool:
    """Judged from the tags alone, before a parser is given them."""
    still_open: list[str] = []
    counts: Counter[str] = Counter()
    for tag in _NESTING_TAG.finditer(html):
        name = tag[2].lower()
        if not tag[1]:
            still_open.append(name)
            counts[name] += 1
            if len(still_open) > limits.HTML_DEPTH:
                return True
        elif counts[name]:
            while (closed := still_open.pop()) != name:
                counts[closed] -= 1
            counts[name] -= 1
    return False


def text_of(node: "LexborNode | None") -> str:
    """The words in `node`, with a line end for each <br> and between blocks."""
    if node is None:
        return ""
    lines: list[list[str]] = [[]]
    for inner in node.traverse(include_text=True):
        if inner.is_text_node:
            lines[-1].append(inner.text_content or "")
        elif inner.tag == "br" or (inner.tag in _BLOCK_TAGS and any(map(str.strip, lines[-1]))):
            lines.append([])
    return "\n".join(_without_indentation("".join(line)) for line in lines).strip("\n")


def _without_indentation(line: str) -> str:
    """Space at either end was typed, unless it holds a line end of the page's source."""
    words = line.strip(_SPACE)
    if not words:
        return ""
    before, _, after = line.partition(words)
    return ("" if "\n" in before else before) + words + ("" if "\n" in after else after)
