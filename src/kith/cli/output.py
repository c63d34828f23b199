"""Prints JSON, tables and lines. What people wrote is shown as text, never as terminal codes."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from kith.text import unprintable

T = TypeVar("T")

# Apps put these around numbers and mentions, so they go without a sign. An override leaves one.
_EMBEDDING = re.compile("[\u202a-\u202c\u2066-\u2069]")
_PIPED_WIDTH = 200
_WARNINGS_SHOWN = 30


def printable(text: str) -> str:
    return unprintable.ANY.sub("\ufffd", _EMBEDDING.sub("", text.replace("\r\n", "\n")))


def on_one_line(text: str) -> str:
    return " ".join(text.split())


def show(value: T, as_json: bool, render: Callable[[T], None]) -> None:
    if as_json:
        json_value(value)
    else:
        render(value)


def json_value(value: object) -> None:
    print(_json(value))


def json_array(items: Iterable[object]) -> None:
    """One array, written as its items come."""
    opener = "["
    for item in items:
        sys.stdout.write(f"{opener}\n  {_json(item, indent=0)}")
        opener = ","
    print("[]" if opener == "[" else "\n]")


def _json(value: object, indent: int = 2) -> str:
    import msgspec

    text = msgspec.json.format(msgspec.json.encode(value), indent=indent).decode()
    return unprintable.ANY.sub(unprintable.as_escape, text)


def line(text: str = "", *, bold: bool = False, dim: bool = False) -> None:
    text = printable(text)
    if (bold or dim) and sys.stdout.isatty():
        import typer

        typer.secho(text, bold=bold or None, dim=dim or None)
    else:
        print(text)


def warn(warnings: Iterable[str]) -> None:
    listed = list(warnings)
    for warning in listed[:_WARNINGS_SHOWN]:
        print(f"Warning: {printable(warning)}", file=sys.stderr)
    if len(listed) > _WARNINGS_SHOWN:
        print(f"… and {len(listed) - _WARNINGS_SHOWN} more warnings", file=sys.stderr)


def table(headings: Sequence[str], rows: Sequence[Sequence[str | int]], *, empty: str) -> None:
    if not rows:
        line(empty)
        return

    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading, first in zip(headings, rows[0], strict=True):
        is_number = isinstance(first, int)
        whole = is_number or heading == "Id"
        grid.add_column(
            heading, justify="right" if is_number else "left", no_wrap=whole, overflow="fold"
        )
    for first, *others in rows:
        # A break in the first column would begin what looks like another row.
        row = (first if isinstance(first, int) else on_one_line(first), *others)
        grid.add_row(*(Text(f"{c:,}" if isinstance(c, int) else printable(c)) for c in row))
    Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH).print(grid)


@contextmanager
def counting(noun: str) -> Iterator[Callable[[int], None]]:
    """Shows a count on a terminal, for work whose end is not known."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return

    from rich.console import Console

    with Console(stderr=True).status("Reading") as status:
        yield lambda done: status.update(f"Reading: {counted(done, noun)}")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
