"""One file of an import, wherever it lies, with the views of it that formats share."""

import io
import json
import posixpath
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import IO, Any, TypeVar

import msgspec

from kith.errors import InputError
from kith.sources import json_document, limits
from kith.sources.json_rows import misfit

T = TypeVar("T")

_HEAD_BYTES = 256 * 1024
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "gb18030", "big5", "cp1252")
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:\{\s*["}]|\]\s*$))')
_JSON_LINES_START = re.compile(r'(?:\s*#.*\n)*\s*\{\s*"')
_SCRATCH_IN_MEMORY = 4 * 2**20


class InputFile:
    """A file on disk, in a ZIP or from standard input. Only the importer makes these."""

    def __init__(
        self,
        label: str,
        size: int,
        opener: Callable[[], IO[bytes]],
        find: Callable[[str], "InputFile | None"],
        neighbours: "list[InputFile]",
    ) -> None:
        #: The path as shown to the user, with forward slashes. A ZIP counts as a folder.
        self.path = label
        self.size = size
        #: The files of the same import in the same folder, this one included.
        self.neighbours = neighbours
        #: What the user should know about how the file was read: guesses, skipped rows.
        self.warnings: list[str] = []
        #: Room for what several files of one export need, such as a table of users.
        self.memo: dict[str, Any] = {}
        #: Another file's reader asked for it, so it is a part of the export.
        self.was_looked_up = False
        self._opener = opener
        self._find = find
        self._scratch: IO[bytes] | None = None
        self._stream: IO[bytes] | None = None

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    @property
    def stem(self) -> str:
        return posixpath.splitext(self.name)[0]

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def relative(self, path: str) -> "InputFile | None":
        """Another file of the same import, from this file's folder. Nothing outside is found."""
        folder = posixpath.dirname(self.path)
        found = self._find(posixpath.normpath(posixpath.join(folder, path.replace("\\", "/"))))
        if found:
            found.was_looked_up = True
        return found

    def open(self) -> IO[bytes]:
        self._stream = self._opener()
        return self._stream

    def read_bytes(self) -> bytes:
        """The whole file, for a format that cannot be streamed."""
        if self.size > limits.WHOLE_FILE_BYTES:
            raise InputError(
                f"larger than the limit of {limits.WHOLE_FILE_BYTES // 2**20} MB for this format; "
                "export a shorter period, or as JSON",
                file=self.path,
            )
        with self.open() as stream:
            return stream.read()

    @cached_property
    def head_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read(_HEAD_BYTES)

    @cached_property
    def encoding(self) -> str | None:
        """None for a file that is not text."""
        unicode_form = json.detect_encoding(self.head_bytes)
        if _JSON_START.match(self.head_bytes[:1024].decode(unicode_form, "replace")):
            return unicode_form

        import chardet  # Slow to load, and JSON does without it.

        found = chardet.detect(
            self._telling_bytes(),
            max_bytes=2 * _HEAD_BYTES,
            compat_names=False,
            include_encodings=_ENCODINGS,
            no_match_encoding="utf-8",
        )["encoding"]
        return "utf-8" if found == "ascii" else found

    @cached_property
    def head(self) -> str:
        """The first 256 KB as text with LF line ends; empty for a file that is not text."""
        if self.encoding is None:
            return ""
        head = self.head_bytes.decode(self.encoding, "replace")
        return head.replace("\r\n" if "\n" in head else "\r", "\n")

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """The file as a text stream. Its line ends are untouched, unless all are a lone CR."""
        encoding = self.encoding or "utf-8"
        if not encoding.startswith("utf"):
            self.warn(f"not Unicode, so it was read as {encoding}")
        try:
            newline = "\n" if b"\n" in self.head_bytes else None
            with io.TextIOWrapper(self.open(), encoding, newline=newline) as stream:
                yield stream
        except UnicodeError:
            raise InputError(
                f"not valid {encoding} text; save it again as UTF-8",
                file=self.path,
                place=f"line {self._first_undecodable_line(encoding)}",
            ) from None

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number and without its LF or CRLF. Nothing else ends a line."""
        with self.text() as stream:
            number = 0
            while line := stream.readline(limits.LINE_CHARS):
                number += 1
                if line[-1] == "\n":
                    yield number, line[:-2] if line[-2:-1] == "\r" else line[:-1]
                elif len(line) < limits.LINE_CHARS:
                    yield number, line
                else:
                    cause = f"longer than the limit of {limits.LINE_CHARS:,} characters"
                    raise InputError(cause, file=self.path, place=f"line {number}")

    @cached_property
    def first_record(self) -> dict[str, Any]:
        """The first line of JSON Lines, for recognising a format; else an empty dict."""
        if not _JSON_LINES_START.match(self.head):
            return {}
        try:
            return next(self.records(dict[str, Any]))[1]
        except InputError:
            return {}

    def records(self, shape: type[T]) -> Iterator[tuple[int, T]]:
        """Each line of JSON Lines as `shape`, with its number. Blank and # lines are skipped."""
        decode = msgspec.json.Decoder(shape, strict=False).decode
        for number, line in self.lines():
            try:
                record = decode(json_document.without_half_characters(line))
            except msgspec.DecodeError as error:
                if line.lstrip()[:1] in ("", "#"):
                    continue
                fault = misfit(error, f"line {number}")
                fault.file = self.path
                raise fault from None
            except RecursionError:
                place = f"line {number}"
                raise InputError("nested too deeply", file=self.path, place=place) from None
            yield number, record

    @cached_property
    def json(self) -> Any:
        """The file as one JSON document; None if it is something else, JSON Lines included.

        Fractions are `Decimal`, and long arrays stay on disk: see `is_array` and `rows`.
        """
        if not _JSON_START.match(self.head) or (self.first_record and self._has_second_line()):
            return None
        self._scratch = tempfile.SpooledTemporaryFile(_SCRATCH_IN_MEMORY)  # noqa: SIM115
        try:
            with self.text() as stream:
                return json_document.parse(stream, self._scratch)
        except InputError as error:
            error.file = self.path
            self._scratch.close()  # Another source may ask, and get a new one.
            raise

    @property
    def json_object(self) -> dict[str, Any]:
        """The document if it is an object, for recognising a format; else an empty dict."""
        return self.json if isinstance(self.json, dict) else {}

    def bytes_read(self) -> int:
        """How far the current pass over the file has come."""
        return self.size if self._stream is None or self._stream.closed else self._stream.tell()

    def release(self) -> None:
        """Frees the cached views. They are made again if asked for."""
        for view in ("head_bytes", "head", "first_record", "json"):
            self.__dict__.pop(view, None)
        if self._scratch:
            self._scratch.close()

    def _telling_bytes(self) -> bytes:
        """The first lines that are not plain ASCII, which fits every encoding and drowns them."""
        if b"\0" in self.head_bytes:
            return self.head_bytes  # UTF-16, or no text at all.
        with self.open() as stream:
            # To the end of a line, so that no character is cut in two.
            while stretch := stream.read(_HEAD_BYTES) + stream.readline(_HEAD_BYTES):
                if not stretch.isascii():
                    return b"".join(line for line in io.BytesIO(stretch) if not line.isascii())
        return self.head_bytes

    def _has_second_line(self) -> bool:
        filled = (line for _, line in self.lines() if line.strip())
        next(filled)
        return next(filled, None) is not None

    def _first_undecodable_line(self, encoding: str) -> int:
        number = 1
        with io.TextIOWrapper(self.open(), encoding, "replace", newline="\n") as stream:
            while chunk := stream.read(_HEAD_BYTES):
                before, fault, _ = chunk.partition("\ufffd")
                number += before.count("\n")
                if fault:
                    break
        return number
