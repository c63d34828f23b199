"""Weaves an import's messages into a conversation: what is new goes in, in its place."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter

from kith.ledger import alignment, pairing, readings
from kith.ledger.alignment import Pair
from kith.ledger.rows import parts_of
from kith.store import captures, imports, message_writes, messages
from kith.store.database import Transaction
from kith.store.rows import LOOSE, Row
from kith.store.scope import Scope
from kith.text.stamps import DAY, MINUTE

_instant = attrgetter("at")


@dataclass(slots=True)
class Counts:
    added: int = 0
    duplicates: int = 0
    updated: int = 0
    #: For a capture: how many were added under each sender row.
    added_by: Counter[int] = field(default_factory=Counter)
    #: Each message in doubt that is not stored yet, with the ids of its neighbours.
    in_doubt: list[tuple[Row, int | None, int | None]] = field(default_factory=list)


class Weaver:
    """For one piece. `speakers` gives equal numbers to sender rows that are one person."""

    def __init__(
        self,
        db: Transaction,
        import_id: int,
        conversation_id: int,
        speakers: Mapping[int, int],
        counts: Counts,
    ) -> None:
        self._db = db
        self._import_id = import_id
        self._conversation_id = conversation_id
        self._speakers = speakers
        self._counts = counts
        self._stored_span = messages.span(db, conversation_id)
        self._stored_rows_changed = False

    def by_time(self, window: list[Row], *, is_first: bool, is_last: bool) -> None:
        """For a batch of whole minutes, oldest first."""
        incoming = self._without_repeated_rows(window)
        first, last = _minute(incoming[0]), _minute(incoming[-1])
        if self._stored_span is None or not messages.any_between(
            self._db, self._conversation_id, first * MINUTE, (last + 1) * MINUTE
        ):
            self._store(incoming, [])
            return
        minutes = _by_minute(incoming)
        stored = messages.in_minutes(self._db, self._conversation_id, minutes)
        stored_minutes = _by_minute(stored)
        pairer = pairing.TimedPairing(stored, incoming, self._speakers)
        stored_first, stored_last = (at // MINUTE for at in self._stored_span)
        woven: list[Row] = []
        same: list[tuple[Row, Row]] = []
        for minute, new in minutes.items():
            old = stored_minutes.get(minute)
            if not old:
                woven += new
                continue
            edges = pairing.Edges(
                incoming_starts=is_first and minute == first,
                incoming_ends=is_last and minute == last,
                stored_starts=minute == stored_first,
                stored_ends=minute == stored_last,
            )
            pairs = pairer.in_minute(old, new, edges)
            leads_in = edges.incoming_ends and not edges.incoming_starts
            woven += _interleaved(old, new, pairs, incoming_first=leads_in)
            same += ((old[i], new[j]) for i, j in pairs)
        self._store(woven, same)

    def by_sequence(self, rows: list[Row], *, may_replace: bool) -> None:
        """For a whole piece, where either side has times that cannot be relied on."""
        incoming = self._without_repeated_rows(rows)
        stored = list(messages.in_order(self._db, [self._conversation_id], Scope()))
        if any(row.from_screen for side in (incoming, stored) for row in side):
            self._reread(stored, incoming, may_replace=may_replace)
            return
        pairs = pairing.by_sequence(stored, incoming, self._speaker_of)
        same = [(stored[i], incoming[j]) for i, j in pairs]
        self._store(_interleaved(stored, incoming, pairs, incoming_first=False), same)

    def as_new(self, rows: list[Row], between: tuple[int | None, int | None]) -> None:
        """For a few messages that are known to repeat none."""
        after, before = (messages.by_id(self._db, filter(None, [key])) for key in between)
        for row in rows if after or before else ():
            row.at = (after or before)[0].at
        stored = messages.in_minutes(self._db, self._conversation_id, _by_minute(rows))
        if after or before:
            place = [row.id for row in stored].index((after or before)[0].id) + bool(after)
            self._store([*stored[:place], *rows, *stored[place:]], [])
        else:
            self._store(_interleaved(stored, rows, [], incoming_first=False), [])

    def _reread(self, stored: list[Row], incoming: list[Row], *, may_replace: bool) -> None:
        from kith.ledger import rereading  # Slow to load, and few imports meet a screen.

        found = rereading.pair(stored, incoming, self._speaker_of, may_replace=may_replace)
        settled = captures.settled_messages(self._db)
        same, misattributed = [], []
        for old, new in ((stored[i], incoming[j]) for i, j in found.pairs):
            if parts_of(new.parts).in_doubt:
                same.append((old, old))
                continue
            is_surer = not new.from_screen or (may_replace and old.id not in settled)
            if old.from_screen and is_surer and self._speaker_of(old) != self._speaker_of(new):
                misattributed.append((old, new.sender_id))
            same.append((old, rereading.as_later_reading(old, new, may_replace=may_replace)))
        phantoms = [stored[i] for i in found.phantoms if stored[i].id not in settled]
        message_writes.delete(self._db, phantoms)
        message_writes.reattribute(self._db, misattributed)
        self._counts.updated += len(phantoms) + len(misattributed)
        self._stored_rows_changed |= bool(phantoms or misattributed)
        gone = {row.id for row in phantoms}
        woven = _interleaved(stored, incoming, found.pairs, incoming_first=False)
        woven = [row for row in woven if row.id not in gone]
        doubtful = {id(row) for row in woven if not row.id and parts_of(row.parts).in_doubt}
        if sure := [row for row in woven if id(row) not in doubtful]:
            self._store(sure, same)
        for place, row in enumerate(woven) if doubtful else ():
            if id(row) in doubtful:
                after = next((one.id for one in reversed(woven[:place]) if one.id), None)
                before = next((one.id for one in woven[place:] if one.id), None)
                self._counts.in_doubt.append((row, after, before))

    def _speaker_of(self, row: Row) -> int:
        return self._speakers[row.sender_id]

    def finish(self) -> None:
        if self._stored_rows_changed:
            message_writes.recount(self._db, self._conversation_id)
        message_writes.link_replies(self._db, self._conversation_id)

    def _without_repeated_rows(self, rows: list[Row]) -> list[Row]:
        """An archive may list one message twice, under one id."""
        ids = [row.external_id for row in rows if row.external_id]
        if len(set(ids)) == len(ids):
            return rows
        distinct = {
            (row.external_id, row.written, row.sender_id, row.text) if row.external_id else n: row
            for n, row in enumerate(rows)
        }
        self._counts.duplicates += len(rows) - len(distinct)
        return list(distinct.values())

    def _store(self, woven: list[Row], same: list[tuple[Row, Row]]) -> None:
        places = {row.id: (row.at, row.seq) for row in woven if row.id}
        retimed = set()
        for stored, incoming in same:
            if readings.time_rank(incoming) > readings.time_rank(stored):
                stored.at = incoming.at
                retimed.add(stored.id)
        if places:
            _pull_back_loose_times(woven, retimed)
        _number(woven)
        moved = [row for row in woven if row.id and places[row.id] != (row.at, row.seq)]
        new = [row for row in woven if not row.id] if places else woven
        message_writes.move(self._db, moved)
        message_writes.insert(self._db, new)
        reread = readings.add(self._db, self._import_id, same) if same else []
        if reread:
            self._counts.updated += readings.show_best(self._db, reread)
        self._stored_rows_changed |= bool(moved or reread)
        held = list(_ranges(sorted(stored.id for stored, _ in same)))
        held += [range(new[0].id, new[-1].id + 1)] if new else []
        imports.hold(self._db, self._import_id, held)
        self._counts.added += len(new)
        self._counts.duplicates += len(same)
        if new and new[0].from_screen:
            self._counts.added_by.update(row.sender_id for row in new)


def _minute(row: Row) -> int:
    return row.at // MINUTE


def _by_minute(rows: Iterable[Row]) -> dict[int, list[Row]]:
    return {minute: list(group) for minute, group in groupby(rows, _minute)}


def _interleaved(
    stored: Sequence[Row], incoming: Sequence[Row], pairs: list[Pair], *, incoming_first: bool
) -> list[Row]:
    """The stored rows in their order, with each new row between the same neighbours as it had."""
    if len(pairs) == len(incoming):
        return list(stored)
    paired = {j for _, j in pairs}
    woven: list[Row] = []
    i_from = j_from = 0
    for i, j in [*alignment.in_step(pairs), (len(stored), len(incoming))]:
        new = [incoming[n] for n in range(j_from, j) if n not in paired]
        sides = (new, stored[i_from:i]) if incoming_first else (stored[i_from:i], new)
        woven += heapq.merge(*sides, key=_instant)
        woven += stored[i : i + 1]
        i_from, j_from = i + 1, j + 1
    return woven


def _pull_back_loose_times(woven: list[Row], retimed: set[int]) -> None:
    """A guessed time gives way to what is known to come after it."""
    latest = woven[-1].at
    for row in reversed(woven):
        if row.at > latest and row.time_basis in LOOSE and row.id not in retimed:
            if row.id or row.written is None or row.precision == "day":
                row.at = latest
            else:
                days = -((latest - row.at) // DAY) * DAY
                row.at, row.written = row.at - days, row.written - days
        latest = row.at


def _number(woven: list[Row]) -> None:
    """Makes (at, seq) rise along the rows."""
    at, seq = woven[0].at, -1
    for row in woven:
        if row.at > at:
            at, seq = row.at, 0
        else:
            row.at = at
            seq += 1
        row.seq = seq


def _ranges(ids: list[int]) -> Iterator[range]:
    for _, group in groupby(enumerate(ids), lambda item: item[1] - item[0]):
        consecutive = [message_id for _, message_id in group]
        yield range(consecutive[0], consecutive[-1] + 1)
