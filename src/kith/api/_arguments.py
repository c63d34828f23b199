"""Checks of arguments that several parts of the API take."""

import os
import re
from datetime import date, datetime
from pathlib import Path

from kith.errors import InvalidArgumentError
from kith.text import stamps

_QUERY_CHARS = 2_000
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def as_day(value: date | str | None) -> date | None:
    if not value:
        return None
    try:
        day = value if isinstance(value, date) else stamps.day_typed(value)
    except ValueError:
        raise InvalidArgumentError(f"'{value}' is not a date like 2025-03-14") from None
    if not 1900 <= day.year < 2200:
        raise InvalidArgumentError(f"the year {day.year} is out of range")
    return day.date() if isinstance(day, datetime) else day


def checked_query(text: str, what: str) -> str:
    return checked_text(text, what, _QUERY_CHARS)


def checked_text(text: str, what: str, most: int) -> str:
    if not text.strip():
        raise InvalidArgumentError(f"the {what} is empty")
    if len(text) > most:
        raise InvalidArgumentError(f"the {what} is longer than {most:,} characters")
    if _HALF_CHARACTER.search(text):
        raise InvalidArgumentError(f"the {what} is not valid Unicode text")
    return text


def checked_limit(limit: int, most: int = 1_000_000) -> int:
    if not 1 <= limit <= most:
        raise InvalidArgumentError(f"the limit must be from 1 to {most:,}")
    return limit


def as_path(path: str | os.PathLike[str]) -> Path:
    if not os.fspath(path):
        raise InvalidArgumentError("the path is empty")
    if "\0" in os.fspath(path):
        raise InvalidArgumentError("the path holds a NUL character")
    # Unlike `Path.expanduser`, this leaves a name such as ~$notes.xlsx alone.
    return Path(os.path.expanduser(path))  # noqa: PTH111


def as_destination(path: str | os.PathLike[str], home: Path) -> Path:
    destination = as_path(path).absolute()
    if destination.resolve().parent == home.resolve():
        raise InvalidArgumentError(f"{destination} is among Kith's own files; choose another place")
    return destination
