"""Cuts imessage-exporter's text into entries, and an entry into a message and its thread."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass

from kith.errors import InputError
from kith.sources.blocks import Block, blocks
from kith.text.names import clean_name

TIME_LINE = re.compile(
    r"(?P<time>[A-Z][a-z]{2} \d{1,2}, \d{4}\s{1,2}\d{1,2}:\d\d:\d\d\s?[AP]M)"
    r"(?:\s\((?:Read|Delivered) [^\n]{1,200}\))?(?:\s*$|\s(?P<announcement>\S))"
)
_INDENT = " " * 4

#: A time as written and a sender, which is all that the two copies of a reply share.
Key = tuple[str, str]


@dataclass(slots=True)
class Entry:
    line: int
    time: str
    #: Empty for an announcement.
    sender: str
    body: list[str]

    @property
    def key(self) -> Key:
        return self.time, self.sender


class _Headers:
    """A time starts an entry only after a blank line: an edited text starts with one too."""

    def __init__(self) -> None:
        self._may_start = True
        self._started = False

    def __call__(self, line: str) -> re.Match[str] | None:
        header = TIME_LINE.match(line) if self._may_start else None
        self._started = self._started or header is not None
        is_announcement = bool(header and header["announcement"])
        self._may_start = not self._started or is_announcement or not line.strip()
        return header


def entries(lines: Iterable[tuple[int, str]]) -> Iterator[Entry]:
    held: Entry | None = None
    for block in blocks(lines, _Headers()):
        if entry := _entry(block):
            if held:
                yield held
            held = entry
        elif held and block.body:
            held.body += [block.header.string, *block.body]
        else:
            raise InputError("the sender is missing after this time", place=block.place)
    if held:
        yield held


def _entry(block: Block[re.Match[str]]) -> Entry | None:
    """None for a paragraph that only starts with a time."""
    header, body = block.header, block.body
    time = clean_name(header["time"])
    if header["announcement"]:
        if any(line.strip() for line in body):
            return None
        return Entry(block.line, time, "", [header.string[header.start("announcement") :]])
    sender = clean_name(body[0]) if body else ""
    return Entry(block.line, time, sender, body[1:]) if sender else None


def split_thread(entry: Entry, copies: Mapping[Key, Container[str]]) -> tuple[Entry, list[Entry]]:
    """The message itself, and the replies that are printed under it.

    Only the first line of a reply's text is indented, and the next part of the parent can follow
    it. `copies` has the lines of replies where they stand by themselves, which tells whose is what.
    """
    parent = current = Entry(entry.line, entry.time, entry.sender, [])
    replies = []
    lines = enumerate(entry.body)
    for index, line in lines:
        if reply := _reply_at(entry, index):
            replies.append(current := reply)
            next(lines)
        elif current is parent:
            parent.body.append(line)
        elif line.strip() and line[0] != " " and line not in copies.get(current.key, (line,)):
            current = parent
            parent.body.append(line)
        else:
            current.body.append(line.removeprefix(_INDENT))
    return parent, replies


def _reply_at(entry: Entry, index: int) -> Entry | None:
    line = entry.body[index]
    header = TIME_LINE.match(line.lstrip(" ")) if line.startswith(_INDENT) else None
    if header is None or header["announcement"] or index + 1 == len(entry.body):
        return None
    sender = entry.body[index + 1]
    if not sender.startswith(_INDENT) or not sender.strip():
        return None
    return Entry(entry.line + 2 + index, clean_name(header["time"]), clean_name(sender), [])
