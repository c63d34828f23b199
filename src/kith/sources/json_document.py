"""Parses a JSON document of any size in flat memory, by keeping its long arrays on disk."""

import pickle
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any

import ijson

from kith.errors import InputError
from kith.sources import limits

_CHUNK_CHARS = 64 * 1024
# A value weighs its characters plus this much for the Python object around them.
_VALUE_WEIGHT = 50
_BLOCK_WEIGHT = 100_000
_HALF_CHARACTER = re.compile(
    r"(?P<sound>\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f][\da-f]{2}", re.IGNORECASE
)


@dataclass(slots=True)
class _Spilled:
    """Where the blocks of a long array lie in the scratch file."""

    offsets: list[int] = field(default_factory=list)
    length: int = 0


class LongArray:
    """A JSON array that is read back from disk. It can be iterated, counted, and nothing else."""

    def __init__(self, scratch: IO[bytes], spilled: _Spilled) -> None:
        self._scratch = scratch
        self._spilled = spilled

    def __len__(self) -> int:
        return self._spilled.length

    def __iter__(self) -> Iterator[Any]:
        for offset in self._spilled.offsets:
            self._scratch.seek(offset)
            yield from _BlockReader(self._scratch).load()


class _BlockWriter(pickle.Pickler):
    def persistent_id(self, obj: Any) -> Any:
        return obj._spilled if type(obj) is LongArray else None


class _BlockReader(pickle.Unpickler):
    """Only ever reads the unnamed scratch file that this module wrote."""

    def __init__(self, scratch: IO[bytes]) -> None:
        super().__init__(scratch)
        self._scratch = scratch

    def persistent_load(self, pid: Any) -> LongArray:
        return LongArray(self._scratch, pid)


@dataclass(slots=True)
class _Open:
    """An object or array whose end has not been read yet."""

    value: Any
    key: str | None = None
    weight: int = 0
    spilled: _Spilled | None = None


class _Builder:
    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._stack = [_Open({}, key="document")]

    @property
    def document(self) -> Any:
        return self._stack[0].value["document"]

    @property
    def path(self) -> str:
        steps = [
            f"[{len(level.value) + (level.spilled.length if level.spilled else 0)}]"
            if level.key is None
            else f".{level.key}".rstrip(".")
            for level in self._stack[1:]
        ]
        return "$" + "".join(steps)

    def take(self, events: list[tuple[str, Any]]) -> None:
        stack = self._stack
        top = stack[-1]
        for event, scalar in events:
            if event == "map_key":
                top.key = scalar
                continue
            value, weight = scalar, _VALUE_WEIGHT
            if event == "string":
                weight += len(scalar)
            elif event == "start_map" or event == "start_array":
                if len(stack) > limits.JSON_DEPTH:
                    raise InputError(f"nested deeper than the limit of {limits.JSON_DEPTH} levels")
                top = _Open({}, key="") if event == "start_map" else _Open([])
                stack.append(top)
                continue
            elif event == "end_map" or event == "end_array":
                value = stack.pop().value
                if top.spilled:
                    value = LongArray(self._scratch, self._spill(top))
                weight += top.weight
                top = stack[-1]
            top.weight += weight
            if top.key is not None:
                top.value[top.key] = value
            else:
                top.value.append(value)
                if top.weight > _BLOCK_WEIGHT:
                    self._spill(top)

    def _spill(self, array: _Open) -> _Spilled:
        spilled = array.spilled = array.spilled or _Spilled()
        spilled.offsets.append(self._scratch.tell())
        spilled.length += len(array.value)
        _BlockWriter(self._scratch).dump(array.value)
        array.value, array.weight = [], 0
        return spilled


def parse(text: IO[str], scratch: IO[bytes]) -> Any:
    """The document, with `LongArray` for long arrays and `Decimal` for fractions."""
    builder = _Builder(scratch)
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events)
    silent_chars, held_back = 0, ""
    try:
        # The parser starts a long value afresh with each chunk, so the chunks grow with it.
        while chunk := text.read(max(_CHUNK_CHARS, silent_chars // 2)):
            # No escape runs on past a quotation mark or a comma.
            pending = held_back + chunk
            cut = max(pending.rfind('"'), pending.rfind(",")) + 1
            held_back = pending[cut:]
            if cut:
                parser.send(without_half_characters(pending[:cut]).encode())
            silent_chars = 0 if events else silent_chars + len(chunk)
            if silent_chars > limits.LINE_CHARS:
                cause = f"a value is longer than the limit of {limits.LINE_CHARS:,} characters"
                raise InputError(cause, place=builder.path)
            builder.take(events)
            events.clear()
        if held_back:
            parser.send(held_back.encode())
        parser.close()
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        if isinstance(error, UnicodeDecodeError) and error.encoding != "utf-8":
            raise
        builder.take(events)
        cause = f"not valid JSON ({_first_line(error)}); mend the file or export it again"
        raise InputError(cause, place=builder.path) from None
    except SystemError as error:
        # Where Python refuses an integer's length, ijson leaves a broken event: none may be read.
        if not isinstance(error.__cause__, ValueError):
            raise
        cause = "a number has thousands of digits; mend the file or export it again"
        raise InputError(cause, place=f"after {builder.path}") from None
    builder.take(events)
    return builder.document


def without_half_characters(json_text: str) -> str:
    """JavaScript leaves half of an emoji behind where it shortens a text."""
    if "\\ud" not in json_text and "\\uD" not in json_text:
        return json_text
    return _HALF_CHARACTER.sub(lambda escape: escape["sound"] or "\ufffd", json_text)


def _first_line(error: Exception) -> str:
    detail = error.args[0] if isinstance(error, ijson.JSONError) else error
    text = detail.decode(errors="replace") if isinstance(detail, bytes) else str(detail)
    return text.partition("\n")[0].rstrip(".")
