"""Passes lists into SQL as one JSON parameter, and reads JSON columns back."""

from collections.abc import Iterable

import msgspec

#: Use as `column IN {EACH}`, with `as_json(values)` as its parameter.
EACH = "(SELECT value FROM json_each(?))"


def as_json(values: Iterable[int | str]) -> str:
    return msgspec.json.encode(list(values)).decode()


def strings(column: str) -> tuple[str, ...]:
    return () if column == "[]" else msgspec.json.decode(column, type=tuple[str, ...])
