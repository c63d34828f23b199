"""An HTML body as the plain text that its sender's program would have written beside it."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from kith.sources import html_page

_UNSEEN = frozenset(("head", "script", "style", "title", "template", "noscript"))
_PARAGRAPHS = frozenset(("p", "h1", "h2", "h3", "h4", "h5", "h6"))
_BLOCKS = _PARAGRAPHS | {"div", "blockquote", "pre", "li", "tr", "table", "hr", "ul", "ol"}
_SPACES = re.compile(r"[ \t\r\n\f]+")
_SIGNATURE_MARKS = {"gmail_signature", "moz-signature", "Signature", "AppleMailSignature"}


class _Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.quote_depth = 0
        self.pre_depth = 0
        self._pieces: list[str] = []

    def write(self, text: str) -> None:
        if not self.pre_depth:
            self._pieces.append(text)
            return
        for index, line in enumerate(text.split("\n")):
            if index:
                self.end_line(even_if_empty=True)
            self._pieces.append(line.replace(" ", "\xa0"))

    def end_line(self, *, even_if_empty: bool = False) -> None:
        line = _SPACES.sub(" ", "".join(self._pieces)).strip(" ")
        self._pieces.clear()
        if line or even_if_empty:
            line = line.replace("\xa0", " ").rstrip(" ")
            # Only the first level of a quote is kept, so deeper ones need not be told apart.
            self.lines.append("> " * min(self.quote_depth, 2) + ("-- " if line == "--" else line))

    def end_paragraph(self) -> None:
        self.end_line(even_if_empty=bool(self.lines and self.lines[-1].strip("> ")))


def as_text(html: str) -> str:
    if html_page.is_too_deep(html):
        raise ValueError("nested too deeply")
    writer = _Writer()
    # Not recursive, since a page may nest deeper than Python's calls.
    pending: list[tuple[LexborNode | None, bool]] = [(LexborHTMLParser(html).body, True)]
    while pending:
        node, entering = pending.pop()
        if node is None:
            continue
        if node.is_text_node:
            writer.write(node.text_content or "")
        elif node.is_element_node and node.tag not in _UNSEEN:
            style = (node.attributes.get("style") or "").replace(" ", "").lower()
            if "display:none" in style:
                continue
            _cross(writer, node, style, entering=entering)
            if entering:
                pending.append((node, False))
                pending += [(child, True) for child in node.iter(include_text=True)][::-1]
    writer.end_line()
    return "\n".join(writer.lines)


def _cross(writer: _Writer, node: LexborNode, style: str, *, entering: bool) -> None:
    """Writes what the start or the end of an element stands for."""
    step = 1 if entering else -1
    marks = {*(node.attributes.get("class") or "").split(), node.attributes.get("id")}
    if node.tag in _BLOCKS:
        writer.end_line()
    # Word writes every line as a paragraph without margins.
    if node.tag in _PARAGRAPHS and "MsoNormal" not in marks:
        writer.end_paragraph()
    elif node.tag == "br" and entering:
        writer.end_line(even_if_empty=True)
    elif node.tag in ("td", "th"):
        writer.write(" ")
    elif node.tag == "pre":
        writer.pre_depth += step
    # Gmail indents the sender's own words with a blockquote that has no border.
    elif node.tag == "blockquote" and not ("border:none" in style and "40px" in style):
        writer.quote_depth += step
    if entering and marks & _SIGNATURE_MARKS:
        writer.end_line()
        writer.write("--")
        writer.end_line()
