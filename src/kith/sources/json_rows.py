"""Checks parsed JSON against a declared shape, and names the path of what does not fit."""

import re
from collections.abc import Iterator
from decimal import Decimal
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


def is_generic(row: dict[str, Any]) -> bool:
    """A message of generic JSON may carry any other format's keys besides its own."""
    return row.keys() >= {"sender", "text", "timestamp"}


def convert(value: Any, shape: type[T], path: str) -> T:
    """`value` as `shape`, usually a `msgspec.Struct`. Numbers written as strings are accepted.

    Declare an array that may be very long as `Any`, and read it with `rows`.
    """
    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError as error:
        if "LongArray" in str(error):
            return convert(_in_memory(value), shape, path)
        if "got `decimal`" in str(error):
            return _convert_whole_numbers(value, shape, path)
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


def _convert_whole_numbers(value: Any, shape: type[T], path: str) -> T:
    try:
        return msgspec.convert(_with_whole_numbers(value), shape, strict=False)
    except msgspec.ValidationError as error:
        raise misfit(error, path) from None


def _with_whole_numbers(value: Any) -> Any:
    """Data frames write the id 5 as 5.0. One too long for a float has lost digits, and is left."""
    if isinstance(value, Decimal) and -(2**53) < value < 2**53 and value == int(value):
        return int(value)
    if isinstance(value, list):
        return [_with_whole_numbers(item) for item in value]
    if isinstance(value, dict):
        return {key: _with_whole_numbers(item) for key, item in value.items()}
    return value


def _in_memory(value: Any) -> Any:
    if is_array(value):
        return [_in_memory(item) for item in value]
    if isinstance(value, dict):
        return {key: _in_memory(item) for key, item in value.items()}
    return value
