"""Keeps what an import has read on disk, sorted by chat and time, until the ledger takes it.

Reading everything first means that a malformed file never touches the store, that the write lock
is not held while parsing, and that a chat can be looked at whole before it is matched.
"""

import heapq
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from itertools import chain, islice
from operator import attrgetter, itemgetter
from typing import IO, NamedTuple, TypeAlias

import msgspec

from kith.errors import InputError, StoreError
from kith.ledger.placement import Placement
from kith.sources import limits
from kith.sources.blocks import too_long
from kith.sources.reading import Chat, Reading, Time
from kith.text import zones
from kith.text.stamps import MINUTE

#: A reading with the instant by which it is ordered.
Placed: TypeAlias = tuple[int, Reading]
#: A sender as the file spells them: name and id.
Signature: TypeAlias = tuple[str, str | None]

_BUFFER_WEIGHT = 8_000_000
_READING_WEIGHT = 300
# Merging an unsorted file holds one block of every run at once, so blocks are small.
_BLOCK_READINGS = 250
_WINDOW_READINGS = 5_000
_IN_MEMORY_BYTES = 4 * 2**20

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(list[Placed]).decode
_instant = itemgetter(0)
signature = attrgetter("sender", "sender_id")


class _Block(NamedTuple):
    offset: int
    size: int


@dataclass(slots=True)
class _Run:
    """Blocks that follow each other in time."""

    blocks: list[_Block]
    first_at: int
    last_at: int


@dataclass(slots=True)
class Tally:
    #: Messages other than notices.
    spoken: int = 0
    marked_as_me: bool = False
    last_at: int = -(2**62)


@dataclass(eq=False, slots=True)
class Piece:
    """What one file holds of one chat."""

    chat: Chat
    format: str
    file_stem: str
    _scratch: IO[bytes]
    placement: Placement | None = None
    count: int = 0
    senders: dict[Signature, Tally] = field(default_factory=dict)
    #: The time bases of its readings; None for those without a time.
    bases: set[str | None] = field(default_factory=set)
    _runs: list[_Run] = field(default_factory=list)
    _previous_at: int | None = None

    @property
    def first_at(self) -> int:
        return min(run.first_at for run in self._runs)

    @property
    def last_at(self) -> int:
        return max(run.last_at for run in self._runs)

    @property
    def is_loosely_timed(self) -> bool:
        return not self.bases.isdisjoint({None, "approximate"})

    def __iter__(self) -> Iterator[Placed]:
        """Oldest first; ties in the order in which they were said."""
        runs = self._runs[::-1] if self.chat.newest_first else self._runs
        streams = [chain.from_iterable(map(self._load, run.blocks)) for run in runs]
        return streams[0] if len(streams) == 1 else heapq.merge(*streams, key=_instant)

    def windows(self) -> Iterator[list[Placed]]:
        """The same in batches, none of which ends within a minute."""
        stream = iter(self)
        window: list[Placed] = []
        while window := window + list(islice(stream, _WINDOW_READINGS)):
            next_minute = (window[-1][0] // MINUTE + 1) * MINUTE
            held_over = []
            for placed in stream:
                if placed[0] >= next_minute:
                    held_over.append(placed)
                    break
                window.append(placed)
            yield window
            window = held_over

    def _load(self, block: _Block) -> list[Placed]:
        self._scratch.seek(block.offset)
        return _decode(self._scratch.read(block.size))


class Spool:
    def __init__(self, zone: tzinfo, now: int) -> None:
        self.pieces: list[Piece] = []
        self.zone = zone
        self._wall_clock = zones.WallClock(zone)
        self._now = now
        self._scratch = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115

    def close(self) -> None:
        self._scratch.close()

    def take(
        self, readings: Iterable[tuple[Chat, Reading]], format_name: str, file_stem: str = ""
    ) -> Iterator[None]:
        """Takes one file's readings, pausing after each batch so that progress can be shown."""
        pieces: dict[Chat, Piece] = {}
        buffers: dict[Chat, list[Reading]] = {}
        weight = 0
        for chat, reading in readings:
            try:
                buffers[chat].append(reading)
            except KeyError:
                buffers[chat] = [reading]
                pieces.setdefault(chat, Piece(chat, format_name, file_stem, self._scratch))
            weight += len(reading.text) + _READING_WEIGHT
            if weight > _BUFFER_WEIGHT:
                self._flush(pieces, buffers)
                weight = 0
                yield
        self._flush(pieces, buffers)
        self.pieces += pieces.values()

    def rewritten(self, piece: Piece, kept: Iterable[Placed]) -> Piece | None:
        """A piece of the same chat with only these readings, which are oldest first."""
        chat = replace(piece.chat, newest_first=False)
        new = Piece(chat, piece.format, piece.file_stem, self._scratch, piece.placement)
        stream = iter(kept)
        while placed := list(islice(stream, _WINDOW_READINGS)):
            self._append(new, placed)
        return new if new.count else None

    def _append(self, piece: Piece, placed: list[Placed]) -> None:
        _tally(piece, placed)
        self._add_run(piece, _Run(self._write(placed), placed[0][0], placed[-1][0]))

    def _flush(self, pieces: dict[Chat, Piece], buffers: dict[Chat, list[Reading]]) -> None:
        for chat, readings in buffers.items():
            piece = pieces[chat]
            if chat.newest_first:
                readings.reverse()
            self._append(piece, sorted(self._place(piece, readings), key=_instant))
        buffers.clear()

    def _place(self, piece: Piece, readings: list[Reading]) -> Iterator[Placed]:
        """A reading without a time goes beside its neighbour, or else at the time of import."""
        at = piece._previous_at
        if at is None:
            first = next((reading.time for reading in readings if reading.time), None)
            at = self._instant(first) if first else self._now
        for reading in readings:
            time = reading.time
            if time is not None:
                at = time.ms if time.basis == "instant" else self._instant(time)
            if len(reading.text) > limits.MESSAGE_CHARS:
                raise too_long(f"the message from {reading.sender[:80]} at {zones.iso(at)}")
            yield at, reading
        piece._previous_at = at

    def _instant(self, time: Time) -> int:
        if time.basis == "instant":
            return time.ms
        return self._wall_clock.instant(time.ms) if time.offset is None else time.ms - time.offset

    def _write(self, placed: list[Placed]) -> list[_Block]:
        blocks = []
        for start in range(0, len(placed), _BLOCK_READINGS):
            try:
                content = _encode(placed[start : start + _BLOCK_READINGS])
                blocks.append(_Block(self._scratch.seek(0, 2), len(content)))
                self._scratch.write(content)
            except (UnicodeError, OverflowError) as error:
                raise InputError(f"holds a value that cannot be stored ({error})") from None
            except OSError as error:
                folder = tempfile.gettempdir()
                raise StoreError(f"cannot write to {folder}: {error.strerror}") from None
        return blocks

    @staticmethod
    def _add_run(piece: Piece, run: _Run) -> None:
        latest = piece._runs[-1] if piece._runs else None
        if latest and piece.chat.newest_first and run.last_at <= latest.first_at:
            latest.blocks[:0], latest.first_at = run.blocks, run.first_at
        elif latest and not piece.chat.newest_first and latest.last_at <= run.first_at:
            latest.blocks += run.blocks
            latest.last_at = run.last_at
        else:
            piece._runs.append(run)


def _tally(piece: Piece, placed: list[Placed]) -> None:
    instants, readings = zip(*placed, strict=True)
    traits = list(map(attrgetter("sender", "sender_id", "kind", "is_me"), readings))
    last_instants = dict(zip(traits, instants, strict=True))
    for trait, count in Counter(traits).items():
        name, sender_id, kind, is_me = trait
        tally = piece.senders.setdefault((name, sender_id), Tally())
        tally.spoken += count if kind != "notice" else 0
        tally.marked_as_me |= is_me
        tally.last_at = max(tally.last_at, last_instants[trait])
    piece.bases.update({reading.time and reading.time.basis for reading in readings})
    piece.count += len(readings)
