"""Knows a mail file by its first bytes, and cuts an mbox into messages as it streams past."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass

from kith.errors import InputError
from kith.sources import limits
from kith.sources.files import InputFile

_SEPARATOR = re.compile(
    rb"From (?P<address>\S{0,320})[ \t]{1,8}(?P<date>(?:[A-Za-z]{3},? {1,2})?"
    rb"(?:[A-Za-z]{3} {1,2}\d\d?|\d\d? [A-Za-z]{3} \d{4}) {1,2}\d\d?:\d\d[ -~]{0,40})\s*$"
)
_FIELD = re.compile(rb"([A-Za-z][\w.\-]{0,80}):")
_ESCAPED = re.compile(rb">+From ")
_LONGEST_PIECE = 2**20


@dataclass(frozen=True, slots=True)
class Letter:
    """One message, not yet parsed."""

    line: int
    content: bytes
    #: The date on the mbox's separator line.
    delivered: str = ""


def _opening(file: InputFile) -> list[bytes]:
    return file.head_bytes.removeprefix(codecs.BOM_UTF8).lstrip(b"\r\n").split(b"\n", 2000)[:2000]


def _starts_message(line: bytes, following: bytes) -> bool:
    """Not every writer escapes "From " in a body, so the date and a header must be there."""
    if _SEPARATOR.match(line):
        return _FIELD.match(following) is not None
    # Recent versions of Thunderbird leave the date out.
    return line.rstrip() in (b"From", b"From -") and following.startswith(b"X-")


def _is_mbox(file: InputFile) -> bool:
    first, second = [*_opening(file), b""][:2]
    return _starts_message(first, second)


def recognises(file: InputFile) -> bool:
    if not _FIELD.search(file.head_bytes, 0, 1024):
        return False
    if _is_mbox(file):
        return True
    fields: dict[bytes, bytes] = {}
    name = b""
    for line in _opening(file):
        if field := _FIELD.match(line):
            name = field[1].lower()
        elif not (name and line.strip() and line[:1] in b" \t"):
            break
        fields[name] = fields.get(name, b"") + line
    # A saved web page (MHTML) has a From and a Date too, but no address and no id.
    return b"from" in fields and (
        not fields.keys().isdisjoint((b"message-id", b"received"))
        or (b"@" in fields[b"from"] and not fields.keys().isdisjoint((b"date", b"to", b"subject")))
    )


def letters(file: InputFile) -> Iterator[Letter]:
    if not _is_mbox(file):
        yield Letter(1, file.read_bytes().removeprefix(codecs.BOM_UTF8).lstrip(b"\r\n"))
        return
    content = bytearray()
    start, delivered = 0, ""
    for number, line, following in _lines(file):
        if line.startswith(b"From") and _starts_message(line, following):
            if start:
                yield Letter(start, bytes(content), delivered)
            separator = _SEPARATOR.match(line)
            start, delivered = number, separator["date"].decode().strip() if separator else ""
            content.clear()
        elif start:
            content += line[1:] if line[0] == ord(">") and _ESCAPED.match(line) else line
            if len(content) > limits.WHOLE_FILE_BYTES:
                megabytes = limits.WHOLE_FILE_BYTES // 2**20
                cause = f"a message is larger than the limit of {megabytes} MB"
                raise InputError(cause, place=f"line {start}")
    if start:
        yield Letter(start, bytes(content), delivered)


def _lines(file: InputFile) -> Iterator[tuple[int, bytes, bytes]]:
    """Each line with its number and the line after it. A very long one comes in pieces."""
    with file.open() as stream:
        number, line = 1, stream.readline(_LONGEST_PIECE).removeprefix(codecs.BOM_UTF8)
        while line:
            following = stream.readline(_LONGEST_PIECE)
            yield number, line, following
            number += line.endswith(b"\n")
            line = following
