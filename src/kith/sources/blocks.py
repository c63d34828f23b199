"""What the line-based formats share: a header line, then a body up to the next header."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import dropwhile
from typing import Generic, TypeVar

from kith.errors import InputError
from kith.sources import limits

H = TypeVar("H")


@dataclass(slots=True)
class Block(Generic[H]):
    line: int
    header: H
    #: The lines after the header, blank ones included.
    body: list[str]

    @property
    def place(self) -> str:
        return f"line {self.line}"


def blocks(
    lines: Iterable[tuple[int, str]], header_of: Callable[[str], H | None]
) -> Iterator[Block[H]]:
    """Cuts numbered lines at each one that `header_of` accepts. A preamble is passed over."""
    block: Block[H] | None = None
    chars = 0
    for number, line in lines:
        header = header_of(line)
        if header is not None:
            if block:
                yield block
            block, chars = Block(number, header, []), 0
        elif block:
            block.body.append(line)
            chars += len(line) + 1
            if chars > limits.MESSAGE_CHARS:
                raise too_long(block.place)
    if block:
        yield block


def joined(lines: Iterable[str]) -> str:
    """The lines as one text, less the blank lines around it."""
    kept = list(dropwhile(_is_blank, lines))
    while kept and _is_blank(kept[-1]):
        kept.pop()
    return "\n".join(kept)


def _is_blank(line: str) -> bool:
    return not line.strip(" \t")


def too_long(place: str) -> InputError:
    cause = f"a message is longer than the limit of {limits.MESSAGE_CHARS:,} characters"
    return InputError(cause, place=place)
