"""Checks parsed JSON against a declared shape, and names the path of what does not fit."""

import re
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec

from kith.errors import InputError
from kith.sources.json_document import LongArray

T = TypeVar("T")

_INNER_PATH = re.compile(r" - at `\$([^`]*)`$")


def is_array(value: object) -> bool:
    """Use this, not `isinstance(value, list)`: a long array is kept on disk."""
    return isinstance(value, list | LongArray)


def first_row(value: Any) -> dict[str, Any]:
    """The first item of an array of objects, for recognising a format; else an empty dict."""
    first = next(iter(value), None) if is_array(value) else None
    return first if isinstance(first, dict) else {}


def convert(value: Any, shape: type[T], path: str) -> T:
    """`value` as `shape`, usually a `msgspec.Struct`. Numbers written as strings are accepted.

    Declare an array that may be very long as `Any`, and read it with `rows`.
    """
    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError as error:
        if "LongArray" in str(error):
            return convert(_in_memory(value), shape, path)
        raise misfit(error, path) from None


def rows(array: Any, shape: type[T], path: str) -> Iterator[tuple[str, T]]:
    """Each item of `array` as `shape`, with its JSON path for use in errors."""
    if not is_array(array):
        raise InputError("expected an array", place=path)
    for index, item in enumerate(array):
        place = f"{path}[{index}]"
        yield place, convert(item, shape, place)


def misfit(error: msgspec.DecodeError, place: str) -> InputError:
    """Moves the path inside msgspec's message into the error's place."""
    message = str(error)
    if inner := _INNER_PATH.search(message):
        message = message[: inner.start()]
        place += inner[1] if place.startswith("$") else f", ${inner[1]}"
    message = message.replace("`", "'").replace("JSON is malformed", "not valid JSON")
    return InputError(message[0].lower() + message[1:], place=place)


def _in_memory(value: Any) -> Any:
    if is_array(value):
        return [_in_memory(item) for item in value]
    if isinstance(value, dict):
        return {key: _in_memory(item) for key, item in value.items()}
    return value
