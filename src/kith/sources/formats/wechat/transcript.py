"""Cuts plain text into messages where a header is no more than a name and perhaps a time."""

import re
from collections.abc import Callable, Iterable, Iterator

from kith.sources import limits
from kith.sources.blocks import Block, blocks, too_long
from kith.sources.files import InputFile
from kith.text import stamps
from kith.text.names import clean_name

#: Its header has the group `name`, and may have those of `stamps.DATE` and `stamps.CLOCK`.
Message = Block[re.Match[str]]
Lines = Iterable[tuple[int, str]]

_OPENING_LINES = 400
_LONGEST_HEADER = 1000
_FENCE = "```"


def opening(file: InputFile) -> list[tuple[int, str]]:
    """The first lines, for recognising a format."""
    lines = file.head.split("\n", _OPENING_LINES)[:_OPENING_LINES]
    return list(unfenced(enumerate(lines, 1)))


def unfenced(lines: Lines) -> Iterator[tuple[int, str]]:
    """Without the code fence that comes along when text is copied from a chat with an agent."""
    rest = iter(lines)
    first = next(((number, line) for number, line in rest if line.strip()), None)
    if first is None:
        return
    if not first[1].startswith(_FENCE):
        yield first
        yield from rest
        return
    held: list[tuple[int, str]] = []
    for number, line in rest:
        if line.strip():
            yield from held
            held = []
        if held or line.strip() == _FENCE:
            held.append((number, line))
        else:
            yield number, line


def candidates(lines: Lines, header: re.Pattern[str]) -> Iterator[Message]:
    """A block for each line that looks like a header."""
    return blocks(
        lines, lambda line: header.fullmatch(line) if len(line) < _LONGEST_HEADER else None
    )


def messages(
    found: Iterable[Message],
    is_header: Callable[[Message, Message], bool],
    warn: Callable[[str], None] | None = None,
) -> Iterator[Message]:
    """Gives a candidate back to the message before it unless `is_header(before, candidate)`."""
    current: Message | None = None
    returned_chars = 0
    returned_lines = []
    for candidate in found:
        if current is None or is_header(current, candidate):
            if current:
                yield current
            current, returned_chars = candidate, 0
            continue
        lines = [candidate.header.string, *candidate.body]
        current.body += lines
        returned_lines.append(candidate.line)
        returned_chars += sum(map(len, lines))
        if returned_chars > limits.MESSAGE_CHARS:
            raise too_long(current.place)
    if current:
        yield current
    if warn and returned_lines:
        warn(
            f"{len(returned_lines)} line(s), first line {returned_lines[0]}, look like the start "
            "of a message, but were kept as part of the message before them"
        )


def name_of(message: Message) -> str:
    return clean_name(message.header["name"])


def text_of(message: Message) -> str:
    """The body, less the blank lines around it."""
    filled = [index for index, line in enumerate(message.body) if line.strip()]
    return "\n".join(message.body[filled[0] : filled[-1] + 1]) if filled else ""


def has_body(message: Message) -> bool:
    return any(line.strip() for line in message.body)


def ends_in_blank_line(message: Message) -> bool:
    return bool(message.body) and not message.body[-1].strip()


def goes_back(before: Message, after: Message) -> bool:
    """Whether the headers show that `after` is older, as lines pasted into a message are."""
    earlier, later = _moment(before.header), _moment(after.header)
    return earlier is not None and later is not None and later < earlier


def lines_above(lines: Lines, first: Message) -> int:
    """How many lines with text stand before the first header."""
    return sum(1 for number, line in lines if number < first.line and line.strip())


def warn_of_lines_above(file: InputFile, first: Message) -> None:
    if count := lines_above(opening(file), first):
        file.warn(f"{count} line(s) above the first message have no sender, and were skipped")


def _moment(header: re.Match[str]) -> tuple[int, ...] | None:
    if len(header.groupdict().get("date_a") or "") != 4:
        return None
    try:
        return (*map(int, stamps.date_fields(header)), stamps.time_of_day(header))
    except ValueError:
        return None
