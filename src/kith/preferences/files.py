"""The files that hold the managed blocks, and what the user has changed in them by hand.

What was last written is remembered beside the store and not in it, because a file that has been
written stays so when a transaction is rolled back. It is remembered in digests, and holds no words.
Whoever changes any of this holds the store's write lock.
"""

import os
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from kith import config
from kith.errors import StoreError
from kith.preferences import blocks, rendering, wordings
from kith.preferences.blocks import Document
from kith.preferences.observation import KEY, LONGEST_VALUE, digest
from kith.preferences.rendering import BLOCKS, Entry, Renderer
from kith.preferences.scoring import Belief

_TITLE = "# User Profile\n"
_STAMP = re.compile(r"<!-- kith:(\w+) -->")
_UNDECODED = re.compile("[\udc80-\udcff]")


class _Line(Struct, frozen=True, array_like=True):
    #: The digests of its facet's names, and of its key and value as they were shown.
    marks: tuple[str, ...]
    shown: str
    is_pinned: bool


class _Block(Struct):
    lines: list[_Line] = []
    #: In a named file, this tells the block from an older copy that version control put back.
    stamp: str = ""
    #: The digest of what was about to be written. To find that there is no edit.
    pending: str = ""


class _Memory(Struct):
    #: By path; the profile's is empty, since the home may move.
    files: dict[str, dict[str, _Block]] = {}
    #: The digests of the facets that were active at the last rebuild.
    active: list[str] = []
    #: The mail in which the LinkedIn address was found.
    linkedin_mail: int | None = None


class Edit(NamedTuple):
    action: str
    #: For a line that was there before: the digests of its facet's names.
    marks: tuple[str, ...] = ()
    #: For a line that the user wrote.
    facet: str = ""
    value: str = ""
    #: Kith never wrote this block, so it may be older than the user's decisions.
    is_adopted: bool = False


class Files:
    def __init__(self, home: Path) -> None:
        self.profile = home / config.PROFILE
        self.warnings: list[str] = []
        self._path = home / config.PROFILE_MEMORY
        try:
            self.memory = msgspec.json.decode(self._path.read_bytes(), type=_Memory)
        except (FileNotFoundError, ValueError, RecursionError):
            self.memory = _Memory()
        except OSError as error:
            raise StoreError(f"cannot read {self._path}: {error.strerror}") from None
        self.memory.files.setdefault("", {})

    @property
    def paths(self) -> list[Path]:
        return [self._path_of(name) for name in self.memory.files]

    @property
    def out_of_reach(self) -> list[Path]:
        """The files whose blocks cannot be rewritten."""
        readable = dict(self._documents())
        paths = {name: self._path_of(name).resolve() for name in self.memory.files}
        return [
            path
            for name, path in paths.items()
            if name not in readable or (readable[name] and not os.access(path.parent, os.W_OK))
        ]

    def save(self) -> None:
        config.write_whole(self._path, msgspec.json.encode(self.memory))

    def edits(self) -> list[Edit]:
        """Once this is saved, they are edits no more. Deletions come first."""
        found: list[Edit] = []
        for name, document in self._documents():
            for block in BLOCKS:
                lines = document.lines(_marker(block)) if document else None
                if document and lines is not None and _marker(block) not in document.mended:
                    found += self._edits_in(name, block, lines)
        return sorted(found, key=lambda edit: edit.action != "forget")

    def is_current(self, beliefs: Sequence[Belief], renderer: Renderer) -> bool:
        return all(
            document is not None
            and not document.mended
            and self.memory.files[name].get(block) == written
            and document.lines(_marker(block)) == lines
            for name, document in self._documents()
            for block, written, lines in _rendered(beliefs, renderer, is_stamped=bool(name))
        )

    def write(self, beliefs: Sequence[Belief], renderer: Renderer) -> None:
        """A file that cannot be written gives a warning, and the others are written."""
        for name, found in self._documents():
            document, known = found or Document("" if name else _TITLE), self.memory.files[name]
            before = found and found.as_read
            rendered = list(_rendered(beliefs, renderer, is_stamped=bool(name)))
            for block, _, lines in rendered:
                known.setdefault(block, _Block()).pending = digest("\n".join(lines))
                document.put(_marker(block), lines)
            if document.text != before:
                self.save()
                try:
                    blocks.write(self._path_of(name), document)
                except StoreError as error:
                    self.warnings.append(str(error))
                    continue
            known.update((block, written) for block, written, _ in rendered)
        self.save()

    def add(self, path: Path) -> None:
        self._read(str(path))
        self.memory.files.setdefault(str(path), {})

    def take_named_from(self, other: "Files | None") -> None:
        """For a restore: the files outside the home do not go back in time."""
        named = other.memory.files if other else {}
        self.memory.files = named | {"": self.memory.files[""]}
        self.save()

    def remove(self, path: Path) -> None:
        if document := self._read(str(path)):
            for block in reversed(BLOCKS):
                document.remove(_marker(block))
            blocks.write(path, document)
        del self.memory.files[str(path)]

    def put_text(self, name: str, lines: list[str]) -> None:
        """A block of free text in the profile. It is never read as preferences."""
        document = blocks.read(self.profile) or Document(_TITLE)
        if lines:
            document.put(f"kith:{name}", lines)
        else:
            document.remove(f"kith:{name}")
        blocks.write(self.profile, document)

    def text(self, name: str) -> list[str]:
        document = blocks.read(self.profile)
        return (document and document.lines(f"kith:{name}")) or []

    def _path_of(self, name: str) -> Path:
        return Path(name) if name else self.profile

    def _documents(self) -> Iterator[tuple[str, Document | None]]:
        for name in self.memory.files:
            try:
                yield name, self._read(name)
            except StoreError as error:
                self.warnings.append(str(error))

    def _read(self, name: str) -> Document | None:
        path = self._path_of(name)
        if (document := blocks.read(path)) is None:
            return None
        for block in BLOCKS:
            known = self.memory.files.get(name, {}).get(block, _Block())
            document.mend(_marker(block), partial(_is_as_written, block, known))
            if any(map(_UNDECODED.search, document.lines(_marker(block)) or ())):
                raise StoreError(f"{path} was left as it is: save it as UTF-8")
        return document

    def _edits_in(self, name: str, block: str, lines: list[str]) -> Iterator[Edit]:
        known, facet_class = self.memory.files[name].get(block), BLOCKS[block]
        stamp = _STAMP.search("\n".join(lines))
        if known is None and name:
            return
        if known and (
            known.pending == digest("\n".join(lines)) or (stamp and stamp[1] != known.stamp)
        ):
            return
        unseen = {line.shown: line for line in known.lines} if known else {}
        kept: list[_Line] = []
        for entry in dict.fromkeys(rendering.entries(lines, facet_class)):
            if old := unseen.pop(_shown(entry), None):
                kept.append(_Line(old.marks, old.shown, entry.is_pinned))
                if entry.is_pinned != old.is_pinned:
                    yield Edit("pin" if entry.is_pinned else "unpin", old.marks)
            elif key := _key(entry):
                facet = f"{facet_class}/{key}"
                kept.append(_Line((digest(facet),), _shown(entry), entry.is_pinned))
                value = entry.value[:LONGEST_VALUE]
                yield Edit("set", facet=facet, value=value, is_adopted=known is None)
        yield from (Edit("forget", line.marks) for line in unseen.values())
        self.memory.files[name][block] = _Block(kept, known.stamp if known else "")


def _is_as_written(block: str, known: _Block, line: str) -> bool:
    if rendering.is_frame(block, line) or _STAMP.fullmatch(line.strip()):
        return True
    found = rendering.entries([line], BLOCKS[block])
    return any(_shown(entry) == one.shown for entry in found for one in known.lines)


def _key(entry: Entry) -> str:
    if entry.key and KEY.fullmatch(entry.key):
        return entry.key
    return wordings.key_for(entry.key or entry.value) or digest(entry.value)[:8]


def _marker(block: str) -> str:
    return f"openhuman:{block}"


def _shown(entry: Entry) -> str:
    return digest(f"{entry.key}\n{entry.value}")


def _rendered(
    beliefs: Sequence[Belief], renderer: Renderer, *, is_stamped: bool
) -> Iterator[tuple[str, _Block, list[str]]]:
    for block, facet_class in BLOCKS.items():
        active = [b for b in beliefs if b.state == "active" and b.facet_class == facet_class]
        entries = list(map(renderer.entry, active))
        written = [
            _Line(tuple(map(digest, belief.names)), _shown(entry), entry.is_pinned)
            for belief, line in zip(active, entries, strict=True)
            for entry in rendering.entries([line], facet_class)
        ]
        stamp = digest("\n".join(entries))[:8] if is_stamped else ""
        lines = renderer.block(block, entries) + [f"<!-- kith:{stamp} -->"] * is_stamped
        yield block, _Block(written, stamp), lines
