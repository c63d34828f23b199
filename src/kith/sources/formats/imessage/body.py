"""Tells the words of an iMessage from the lines that the exporter adds."""

import re

from kith.sources.blocks import joined
from kith.sources.reading import Parts, Reading
from kith.text import wordlists

_LISTS = wordlists.beside(__file__)
_LONGEST_ADDED_LINE = 500
_EDIT = re.compile(r"Edited (?:\d+ (?:second|minute|hour|day|month|year)s?,? ){1,6}later: ")
_PATTERNS = {name: re.compile("|".join(patterns)) for name, patterns in _LISTS.items()}


def _is(list_name: str, line: str) -> bool:
    return len(line) <= _LONGEST_ADDED_LINE and bool(_PATTERNS[list_name].fullmatch(line.strip()))


def fill(reading: Reading, lines: list[str]) -> None:
    """Sets the kind, the text and the attachments."""
    lines = _without_reactions(lines)
    if lines and _is("apps", lines[0]):
        reading.kind, reading.text = "media", joined(lines)
        return
    words: list[str] = []
    labels: list[str] = []
    files: list[str] = []
    deleted = False
    for line in lines:
        if edit := _EDIT.match(line):
            # Every version is printed, the latest last.
            words, reading.edited = [line[edit.end() :]], 1
        elif _is("attachments", line):
            files.append(re.split(r"[/\\]", line.strip())[-1])
        elif _is("labels", line) or (files and line.startswith("Transcription: ")):
            labels.append(line)
        elif _is("deletions", line):
            labels.append(line)
            deleted = True
        elif not _is("effects", line):
            words.append(line)
    reading.text = joined(words)
    if not reading.text.strip():
        reading.kind, reading.text = "notice" if deleted else "media", joined(labels)
    if files:
        reading.parts = Parts(attachments=tuple(files))


def _without_reactions(lines: list[str]) -> list[str]:
    """A heading counts only with a reaction under it, and a reaction only under a heading."""
    kept = []
    reacting = False
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if _is("reaction_headings", line) and _is("reactions", following):
            reacting = True
        elif not reacting or (line.strip() and not _is("reactions", line)):
            reacting = False
            kept.append(line)
    return kept
