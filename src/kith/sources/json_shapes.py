"""Lists every way in which parsed JSON departs from a shape, where msgspec stops at the first."""

import json
import math
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from kith.text.quotes import clipped
from kith.types import Violation

#: Given a value and its path.
Shape: TypeAlias = Callable[[Any, str], Iterator[Violation]]

_SHOWN_CHARS = 40


def is_number(value: object) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))


def below(path: str, key: str) -> str:
    return f"{path}.{key}" if key.isidentifier() else f"{path}[{shown(key)}]"


def shown(value: object) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "an array"
    text = json.dumps(value, ensure_ascii=False, default=str)
    text = text.encode(errors="replace").decode()
    return clipped(text, _SHOWN_CHARS)


def value_that(is_right: Callable[[Any], object], expected: str) -> Shape:
    def check(value: Any, path: str) -> Iterator[Violation]:
        if not is_right(value):
            yield Violation(path=path, message=f"must be {expected}, but is {shown(value)}")

    return check


def one_of(*words: str) -> Shape:
    return value_that(words.__contains__, f"one of {', '.join(words)}")


def or_null(shape: Shape) -> Shape:
    return lambda value, path: iter(()) if value is None else shape(value, path)


def array_of(item: Shape, *, may_be_empty: bool = True) -> Shape:
    def check(value: Any, path: str) -> Iterator[Violation]:
        if not isinstance(value, list):
            yield from _ARRAY(value, path)
            return
        if not value and not may_be_empty:
            yield Violation(path=path, message="must not be empty")
        for index, one in enumerate(value):
            yield from item(one, f"{path}[{index}]")

    return check


def map_of(item: Shape) -> Shape:
    def check(value: Any, path: str) -> Iterator[Violation]:
        yield from _OBJECT(value, path)
        for key, one in value.items() if isinstance(value, dict) else ():
            yield from item(one, below(path, key))

    return check


def record(required: dict[str, Shape], **optional: Shape) -> Shape:
    """Other fields are let be."""
    fields = required | optional

    def check(value: Any, path: str) -> Iterator[Violation]:
        yield from _OBJECT(value, path)
        for key, shape in fields.items() if isinstance(value, dict) else ():
            if key in value:
                yield from shape(value[key], f"{path}.{key}")
            elif key in required:
                yield Violation(path=f"{path}.{key}", message="is missing")

    return check


_ARRAY = value_that(lambda value: isinstance(value, list), "an array")
_OBJECT = value_that(lambda value: isinstance(value, dict), "an object")
