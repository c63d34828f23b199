"""A Markdown file with managed blocks. Whatever lies outside them is kept byte for byte."""

import re
import stat
from collections.abc import Callable, Iterator
from itertools import pairwise, takewhile
from pathlib import Path
from typing import NamedTuple

from kith import scratch
from kith.errors import StoreError

_MARKER = re.compile(
    r"^\ufeff?[ \t]*<!--[ \t]*(\w+:[\w\-]+):(start|end)[ \t]*-->[ \t]*(?:\r?\n|\Z)", re.MULTILINE
)
_LARGEST = 8 * 2**20


class _Block(NamedTuple):
    name: str
    #: With its markers, and without.
    outer: slice
    inner: slice


class Document:
    def __init__(self, text: str) -> None:
        self.text = self.as_read = text
        #: The blocks that got back a marker which they had lost.
        self.mended: set[str] = set()

    def lines(self, name: str) -> list[str] | None:
        """None where there is no such block."""
        block = next(self._blocks(name), None)
        return block and re.split(r"\r?\n", self.text[block.inner])[:-1]

    def put(self, name: str, lines: list[str]) -> None:
        """Fills every block of that name, or appends one."""
        newline = self._newline
        inner = "".join(line + newline for line in lines)
        found = list(self._blocks(name))
        for block in reversed(found):
            self.text = self.text[: block.inner.start] + inner + self.text[block.inner.stop :]
        if not found:
            while self.text and not self.text.endswith(newline * 2):
                self.text += newline
            self.text += f"<!-- {name}:start -->{newline}{inner}<!-- {name}:end -->{newline}"

    def remove(self, name: str) -> None:
        """With the blank line that was put before it."""
        for block in reversed(list(self._blocks(name))):
            before = re.sub(r"(?<=\n)\r?\n\Z", "", self.text[: block.outer.start])
            self.text = before + self.text[block.outer.stop :]

    def mend(self, name: str, is_kiths: Callable[[str], bool]) -> None:
        """Gives a lone marker its partner again, just beyond Kith's own lines beside it.

        Else those would pass for the user's text, and outlive every forget and erasure.
        """
        paired = {at for one in self._blocks(name) for at in (one.outer.start, one.inner.stop)}
        for marker in reversed(list(_MARKER.finditer(self.text))):
            if marker[1] != name or marker.start() in paired:
                continue
            is_start = marker[2] == "start"
            beside = self.text[marker.end() :] if is_start else self.text[: marker.start()]
            lines = re.findall(r".*\n", beside)[:: 1 if is_start else -1]
            run = "".join(takewhile(lambda line: not line.strip() or is_kiths(line), lines))
            if run.strip():
                at = marker.end() + len(run) if is_start else marker.start() - len(run)
                lost = f"<!-- {name}:{'end' if is_start else 'start'} -->{self._newline}"
                self.text = self.text[:at] + lost + self.text[at:]
                self.mended.add(name)

    @property
    def _newline(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    def _blocks(self, name: str) -> Iterator[_Block]:
        """A marker without a partner is the user's text, like all that follows it."""
        markers = list(_MARKER.finditer(self.text))
        for first, last in pairwise(markers):
            if first.groups() == (name, "start") and last.groups() == (name, "end"):
                yield _Block(
                    name, slice(first.start(), last.end()), slice(first.end(), last.start())
                )


def defused(markdown: str) -> list[str]:
    """Free text as the lines of a block, in which nothing is a marker."""
    # With a NUL in it, the file would no longer be taken for text.
    return markdown.replace("\0", "").replace("<!--", "&lt;!--").strip().splitlines()


def read(path: Path) -> Document | None:
    try:
        facts = path.stat()
        is_fit = stat.S_ISREG(facts.st_mode) and facts.st_size <= _LARGEST
        content = path.read_bytes() if is_fit else b"\0"
    except FileNotFoundError:
        return None
    except ValueError:
        raise StoreError(f"no file can have the name {path.name!r}") from None
    except OSError as error:
        raise StoreError(f"cannot read {path}: {error.strerror}") from None
    if b"\0" in content:
        raise StoreError(f"{path} is not a Markdown file in UTF-8 of at most 8 MB")
    return Document(content.decode(errors="surrogateescape"))


def write(path: Path, document: Document) -> None:
    """Through a link, as from CLAUDE.md to AGENTS.md, and with the mode that it had."""
    try:
        real = path.resolve()
        mode = stat.S_IMODE(real.stat().st_mode) if real.exists() else None
        with scratch.replacing(real) as out:
            out.write(document.text.encode(errors="surrogateescape"))
        if mode is not None:
            real.chmod(mode)
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror}") from None
