"""What is embedded of a message."""

import re

from kith.store.rows import WORDED, Row
from kith.text.tokens import width

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？\n])")
# Less than this means little alone, and joins what follows.
_NARROWEST = 30
# About what a small model reads of a text; it ignores the rest.
_WIDEST = 500
_MOST_PASSAGES = 16
_MOST_CHARS = _WIDEST * _MOST_PASSAGES


def of(row: Row, text: str) -> list[str]:
    """The text and then, since one message may touch on several things, its sentences."""
    text = text.strip()[:_MOST_CHARS]
    if row.kind not in WORDED or not text:
        return []
    sentences = _sentences(text)
    parts = _joined(sentences, max(_NARROWEST, width(" ".join(sentences)) // _MOST_PASSAGES))
    return [text[: 2 * _WIDEST], *(parts if len(parts) > 1 else ())]


def _sentences(text: str) -> list[str]:
    found = []
    for sentence in filter(None, map(str.strip, _SENTENCE_END.split(text))):
        step = _WIDEST * len(sentence) // width(sentence)
        found += [sentence[start : start + step] for start in range(0, len(sentence), step)]
    return found


def _joined(sentences: list[str], narrowest: int) -> list[str]:
    parts: list[str] = []
    for sentence in sentences:
        if parts and width(parts[-1]) < narrowest:
            parts[-1] += f" {sentence}"
        else:
            parts.append(sentence)
    if len(parts) > 1 and width(parts[-1]) < _NARROWEST:
        parts[-2:] = [" ".join(parts[-2:])]
    return parts
