"""Tells what the user typed from what they pasted or quoted."""

import re

from kith.preferences.reading import lexicon
from kith.text.folding import fold
from kith.text.tokens import width

#: Stands for each character of a quotation, which is a part of its clause but says nothing.
QUOTED = "\u2591"

# People state a preference before or after what they paste, and briefly.
_END_CHARS = 1500
_LONGEST_LINE = 1200
_NAME_WIDTH = 14

_BLOCK = re.compile(
    r"(```|~~~|\"\"\").*?(?:\1|\Z)"
    r"|^<([a-z][\w\-]{1,40})(?: [^<>\n]{0,200})?>.*?(?:</\2[^<>\n]{0,80}>|\Z)"
    r"|<([a-z][\w\-]{1,40})(?: [^<>\n]{0,200})?>(?:[^<]*+</\3[^<>\n]{0,80}>)",
    re.DOTALL | re.MULTILINE,
)
_NOT_PROSE = re.compile(
    r"^(?:[ \t]*(?:>|\$ |//|/\*|#|\||\+\+\+|@@|\[?\d\d+[:\-/]\d\d)| {4}|\t).*"
    r"|^.*(?:[{}]|\);|\):)[ \t\r]*$|^[ \t]*[\w.\[\]]+ ?[:+]?= ?\S.*",
    re.MULTILINE,
)
_QUOTATION = re.compile(
    r'"[^"\n]{1,600}"|“[^“”]{1,600}”|「[^「」]{1,600}」|『[^『』]{1,600}』|`[^`\n]{1,600}`'
    r"|(?<![a-z0-9])'(?:[^'\n]|(?<=[a-z])'(?=[a-z])){2,300}'(?![a-z0-9])"
)
_NEXT = re.compile(r"\S")
_LEAD_IN = re.compile(r"([^\n.!?。:]{2,120}+)(?::(?!//|\d)|[.?。]?[ \t\r]{0,40}+\n)")


def of(text: str) -> str:
    """The text folded, with line breaks for what is pasted. Every place stays the same."""
    if len(text) > 2 * _END_CHARS:
        return _at_the_ends(text)
    return _without_quotations(_without_pasted(fold(text)))


def _at_the_ends(text: str) -> str:
    """Of a long message, the first and the last paragraph."""
    kept = _BLOCK.sub(_blank, fold(text))
    words = kept.strip()
    start = kept.index(words[:1])
    first, last = words.partition("\n\n")[0], words.rpartition("\n\n")[2]
    if len(words) > 2 * _END_CHARS:
        head = first[:_END_CHARS]
        tail = last if len(last) <= _END_CHARS else ""
        words = head + "\n" * (len(words) - len(head) - len(tail)) + tail
    return _without_quotations(_without_pasted(("\n" * start + words).ljust(len(text), "\n")))


def _without_pasted(folded: str) -> str:
    kept = _NOT_PROSE.sub(_blank, _BLOCK.sub(_blank, folded))
    for lead in _LEAD_IN.finditer(kept):
        # Where the pasted part has marks of its own, it is gone already.
        following = _NEXT.search(folded, lead.end())
        is_marked = following and kept[following.start()] == "\n"
        cue = "hands_over" if lead[0].endswith(":") else "hands_over_below"
        if not is_marked and lexicon.find(cue, lead[1]) and not lexicon.find("lasting", lead[1]):
            kept = kept[: lead.end()].ljust(len(kept), "\n")
            break
    lines = kept.split("\n")
    return "\n".join("\n" * len(line) if len(line) > _LONGEST_LINE else line for line in lines)


def _without_quotations(kept: str) -> str:
    def hidden(quotation: re.Match[str]) -> str:
        inner = quotation[0][1:-1]
        is_name = width(inner) <= _NAME_WIDTH and not re.search("[ ,.!?。我]", inner)
        is_mentioned = lexicon.find(
            "mentions_words", kept[max(quotation.start() - 20, 0) : quotation.start()]
        )
        return f" {inner} " if is_name and not is_mentioned else QUOTED * len(quotation[0])

    return _QUOTATION.sub(hidden, kept)


def _blank(found: re.Match[str]) -> str:
    return "\n" * len(found[0])
