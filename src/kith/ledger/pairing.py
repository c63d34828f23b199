"""Decides which incoming messages are ones that the conversation already has."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from kith.ledger import alignment
from kith.ledger.alignment import Pair, Run
from kith.store.rows import LOOSE, WORDED, Row
from kith.text.stamps import DAY, MINUTE, SECOND
from kith.text.tokens import width

# About three English words or six Chinese characters: too long to be said twice by chance.
_DISTINCTIVE_WIDTH = 12
_COMPARED_CHARS = 500
# Looking for edits compares every unpaired message with every other of its minute.
_MOST_COMPARISONS = 10_000


def is_distinctive(text: str) -> bool:
    return width(text[:_DISTINCTIVE_WIDTH]) >= _DISTINCTIVE_WIDTH


@dataclass(frozen=True, slots=True)
class Edges:
    """Whether a minute is the first or last of either side, where an export may be cut."""

    incoming_starts: bool
    incoming_ends: bool
    stored_starts: bool
    stored_ends: bool

    @property
    def is_junction(self) -> bool:
        """One side leaves off where the other begins, so neither has the whole minute."""
        onward = self.incoming_starts and self.stored_ends and not self.stored_starts
        backward = self.incoming_ends and self.stored_starts and not self.incoming_starts
        return onward or backward


class TimedPairing:
    """Pairs messages minute by minute, since a minute is all that every format agrees on."""

    def __init__(self, stored: Sequence[Row], incoming: Sequence[Row], speakers: Mapping[int, int]):
        self._speakers = speakers
        self._ids_confirmed, self._ids_differ = self._compare_ids(stored, incoming)

    def in_minute(self, stored: Sequence[Row], incoming: Sequence[Row], edges: Edges) -> list[Pair]:
        to_second = all(map(_has_seconds, stored)) and all(map(_has_seconds, incoming))
        old = {i: self._key(row, to_second) for i, row in enumerate(stored)}
        new = {j: self._key(row, to_second) for j, row in enumerate(incoming)}
        pairs: list[Pair] = []

        def settle(found: list[Pair]) -> None:
            pairs.extend(found)
            for i, j in found:
                del old[i], new[j]

        if not self._ids_differ:
            settle(
                alignment.by_occurrence(
                    ((i, (stored[i].external_id, key)) for i, key in old.items()),
                    ((j, (id_, key)) for j, key in new.items() if (id_ := incoming[j].external_id)),
                )
            )
        if not (old and new):
            return pairs
        all_have_ids = all(stored[i].external_id for i in old) and all(
            incoming[j].external_id for j in new
        )
        may_be_cut = edges.incoming_starts or edges.incoming_ends
        if self._ids_differ or not (all_have_ids and may_be_cut):
            settle(_by_content(old, new, edges))
        if len(old) * len(new) <= _MOST_COMPARISONS:
            for j in list(new):
                variants = (i for i in old if self._is_variant(stored[i], incoming[j], edges))
                settle([(i, j) for i in list(variants)[:1]])
        return pairs

    def _key(self, row: Row, to_second: bool) -> Hashable:
        speaker = None if row.kind == "notice" else self._speakers[row.sender_id]
        return speaker, row.text, _second(row) if to_second else None

    def _compare_ids(self, stored: Sequence[Row], incoming: Sequence[Row]) -> tuple[bool, bool]:
        """Whether equal messages have equal ids, and whether they have different ones.

        Ids that are row numbers, or another tool's, must not keep equal messages apart.
        """
        ids: defaultdict[Hashable, set[str]] = defaultdict(set)
        for row in stored:
            if row.external_id and row.kind in WORDED:
                ids[row.at // MINUTE, self._key(row, _has_seconds(row))].add(row.external_id)
        confirmed, renumbered = False, set()
        for row in incoming if ids else ():
            known = ids.get((row.at // MINUTE, self._key(row, _has_seconds(row))))
            known = known or ids.get((row.at // MINUTE, self._key(row, False)))
            if known and row.external_id in known:
                confirmed = True
            elif known and row.external_id:
                renumbered.add((row.at // MINUTE, row.text))
        # A short text at either end can be a real repeat that fell on the other side of a cut.
        ends = incoming[0].at // MINUTE, incoming[-1].at // MINUTE
        return confirmed, len(renumbered) >= 2 + confirmed or any(
            minute not in ends or is_distinctive(text) for minute, text in renumbered
        )

    def _is_variant(self, old: Row, new: Row, edges: Edges) -> bool:
        """Whether two texts are one message: edited since, or a label in other words."""
        both_notices = old.kind == new.kind == "notice"
        if not both_notices and self._speakers[old.sender_id] != self._speakers[new.sender_id]:
            return False
        to_second = _has_seconds(old) and _has_seconds(new)
        if to_second and _second(old) != _second(new):
            return False
        if old.external_id and new.external_id and not self._ids_differ:
            sure = old.edited or new.edited or self._ids_confirmed or old.kind != new.kind
            sure = sure or new.text.startswith(old.text) or old.text.startswith(new.text)
            return old.external_id == new.external_id and bool(sure or _likeness(old, new) >= 0.8)
        if old.kind != new.kind:
            return False
        if old.kind not in WORDED:
            return to_second or not edges.is_junction
        is_edit = bool(old.edited or new.edited)
        return is_edit and (to_second or not edges.is_junction or _likeness(old, new) >= 0.6)


def _by_content(old: dict[int, Hashable], new: dict[int, Hashable], edges: Edges) -> list[Pair]:
    old_at, new_at = list(old), list(new)
    found = _equal_keys(list(old.values()), list(new.values()), edges)
    return [(old_at[i], new_at[j]) for i, j in found]


def _equal_keys(old: list[Hashable], new: list[Hashable], edges: Edges) -> list[Pair]:
    if old == new:
        return Run(0, 0, len(old)).pairs()
    # At a cut, "ok, b" followed by "b, ok" is three messages: only the overlap is shared.
    onward = alignment.tail_to_head(old, new) if edges.incoming_starts else 0
    backward = alignment.tail_to_head(new, old) if edges.stored_starts else 0
    onward *= edges.stored_ends or onward == len(new)
    backward *= edges.incoming_ends or backward == len(old)
    if edges.is_junction:
        earlier, later = (old, new) if edges.incoming_starts else (new, old)
        if earlier[-1] not in later and later[0] not in earlier:
            return []
    cut = Run(len(old) - onward, 0, onward)
    cut = cut if onward >= backward else Run(0, len(new) - backward, backward)
    if cut.length and edges.is_junction:
        return cut.pairs()
    # Exports may also order the messages of one minute differently.
    runs = list(alignment.runs(old, new))
    if cut.length >= max([2, *(run.length for run in runs)]):
        return cut.pairs()
    found = alignment.longest_first(runs)
    old_taken, new_taken = {i for i, _ in found}, {j for _, j in found}
    found += alignment.by_occurrence(
        (item for item in enumerate(old) if item[0] not in old_taken),
        (item for item in enumerate(new) if item[0] not in new_taken),
    )
    return cut.pairs() if cut.length * 2 > len(found) else found


def by_sequence(
    stored: Sequence[Row],
    incoming: Sequence[Row],
    speaker_of: Callable[[Row], Hashable],
    words_of: Callable[[str], str] = str,
) -> list[Pair]:
    """Pairs by runs of equal messages, for where one side has no times to rely on."""

    def key(row: Row) -> Hashable:
        return speaker_of(row), words_of(row.text) if row.kind in WORDED else row.kind

    def convinces(run: Run) -> bool:
        pairs = [(stored[i], incoming[j]) for i, j in run.pairs()]
        if run.length >= 3 or any(_same_minute(old, new) for old, new in pairs):
            return True
        telling = any(new.kind in WORDED and is_distinctive(new.text) for _, new in pairs)
        if not run.is_flush(len(stored), len(incoming)):
            return telling and run.length == 2
        timed = any(old.written is not None and new.written is not None for old, new in pairs)
        return telling or timed or run.length == 2 or run.length == len(incoming)

    candidates = alignment.runs(
        list(map(key, stored)),
        list(map(key, incoming)),
        lambda i, j: times_fit(stored[i], incoming[j]),
    )
    return alignment.longest_first(filter(convinces, candidates))


def times_fit(old: Row, new: Row) -> bool:
    if old.written is None or new.written is None:
        return True
    if old.time_basis not in LOOSE and new.time_basis not in LOOSE:
        return _same_minute(old, new)
    # An approximate time has a guessed date, but its time of day was on the screen.
    vague = "day" in (old.precision, new.precision) or old.from_screen or new.from_screen
    return vague or any(
        (first // MINUTE - second // MINUTE) % (DAY // MINUTE) == 0
        for first, second in ((old.written, new.written), (old.at, new.at))
    )


def _same_minute(old: Row, new: Row) -> bool:
    if old.written is None or new.written is None or "day" in (old.precision, new.precision):
        return False
    return old.at // MINUTE == new.at // MINUTE or old.written // MINUTE == new.written // MINUTE


def _has_seconds(row: Row) -> bool:
    return row.precision in ("second", "millisecond")


def _second(row: Row) -> int:
    return (row.written or 0) // SECOND % 60


def _likeness(old: Row, new: Row) -> float:
    return SequenceMatcher(None, old.text[:_COMPARED_CHARS], new.text[:_COMPARED_CHARS]).ratio()
