"""Measures how a piece overlaps a stored conversation."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from kith.ledger import alignment, pairing, shifts
from kith.ledger.rows import rows_of
from kith.ledger.shifts import Shifts
from kith.ledger.spool import Piece
from kith.ledger.voices import Voice
from kith.store import accounts, messages
from kith.store.accounts import SenderRow
from kith.store.database import Transaction
from kith.store.rows import WORDED, Row
from kith.store.scope import Scope
from kith.text.stamps import MINUTE

_DISTINCTIVE_KEPT = 3


@dataclass(slots=True)
class Overlap:
    conversation_id: int
    senders: dict[int, SenderRow] = field(default_factory=dict)
    shifts: Shifts = field(default_factory=Shifts)
    #: How often each voice said what each stored sender said, at the same time.
    votes: defaultdict[Voice, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    #: By stored sender, a few of the distinctive texts among those.
    distinctive: dict[int, set[str]] = field(default_factory=dict)
    share_a_beginning: bool = False
    #: Texts that only one side has, in a span that both cover.
    only_stored: int = 0
    only_incoming: int = 0

    @property
    def matched(self) -> int:
        return sum(votes.total() for votes in self.votes.values())


def measure(
    db: Transaction, piece: Piece, voices: list[Voice], conversation_id: int, *, loose: bool
) -> Overlap:
    senders = {sender.id: sender for sender in accounts.senders(db, conversation_id)}
    if loose:
        return _by_sequence(db, piece, voices, Overlap(conversation_id, senders))
    plain = _by_time(db, piece, voices, Overlap(conversation_id, senders))
    if plain.matched and not (plain.only_stored and plain.only_incoming):
        return plain
    if found := shifts.find(db, piece, conversation_id):
        shifted = _by_time(db, piece, voices, Overlap(conversation_id, senders, found))
        if shifted.matched > plain.matched and (found.written_alike or shifted.matched >= 3):
            return shifted
    return plain


def _incoming(piece: Piece, voices: list[Voice], shift: Shifts) -> Iterable[list[Row]]:
    """Rows whose `sender_id` is an index into `voices`."""
    numbers = {spelt: n for n, voice in enumerate(voices) for spelt in voice.signatures}
    return (rows_of(window, 0, numbers, shift) for window in piece.windows())


def _by_time(db: Transaction, piece: Piece, voices: list[Voice], overlap: Overlap) -> Overlap:
    span = messages.span(db, overlap.conversation_id)
    if span is None:
        return overlap
    stored_first, stored_last = (at // MINUTE for at in span)
    first, last = (overlap.shifts.apply(at) // MINUTE for at in (piece.first_at, piece.last_at))
    if first > stored_last or last < stored_first:
        return overlap
    overlap.share_a_beginning = first == stored_first
    # Every WhatsApp chat opens with the same notice, so notices count only where they are all.
    ignored = "notice" if any(voice.spoken for voice in voices) else None
    spare_old: Counter[int] = Counter()
    spare_new: Counter[int] = Counter()
    since = first * MINUTE
    for window in _incoming(piece, voices, overlap.shifts):
        until = (window[-1].at // MINUTE + 1) * MINUTE
        stored = messages.in_order(db, [overlap.conversation_id], Scope(None, since, until))
        old, new = _grouped(stored, ignored), _grouped(window, ignored)
        since = until
        for key in old.keys() | new.keys():
            _vote(overlap, voices, old.get(key, []), new.get(key, []))
            surplus = len(old.get(key, ())) - len(new.get(key, ()))
            minute, text = key
            if surplus and text is not None and stored_first <= minute <= stored_last:
                # An edit leaves one spare text on each side, and neither counts against them.
                edited = (old if surplus > 0 else new)[key][0].edited
                own, other = (spare_old, spare_new) if surplus > 0 else (spare_new, spare_old)
                (other if edited else own)[minute] += -abs(surplus) if edited else abs(surplus)
    # Each export may be cut in its first and last minute, and lack some of it.
    overlap.only_stored = sum(n for m, n in (+spare_old).items() if first < m < last)
    overlap.only_incoming = sum(
        n for m, n in (+spare_new).items() if stored_first < m < stored_last
    )
    if (first == last or stored_first == stored_last) and overlap.matched >= 3:
        return overlap  # Cut twice within a minute, so it may differ at both ends.
    for minute in {first} & {stored_first} | {last} & {stored_last}:
        conflicts = max(0, min(spare_old[minute], spare_new[minute]))
        overlap.only_stored += conflicts
        overlap.only_incoming += conflicts
    return overlap


def _grouped(rows: Iterable[Row], ignored: str | None) -> dict[tuple[int, Hashable], list[Row]]:
    groups: defaultdict[tuple[int, Hashable], list[Row]] = defaultdict(list)
    for row in rows:
        if row.kind != ignored:
            groups[row.at // MINUTE, None if row.kind == "media" else row.text].append(row)
    return groups


def _vote(overlap: Overlap, voices: list[Voice], old: list[Row], new: list[Row]) -> None:
    """For one text in one minute. Where several people said it, names tell who is who."""
    pairs = [(0, 0)] if old and new else []
    if pairs and len(old) + len(new) > 2:
        pairs = alignment.by_occurrence(
            enumerate(overlap.senders[row.sender_id].name for row in old),
            enumerate(voices[row.sender_id].name for row in new),
        )
        old_left = sorted(set(range(len(old))) - {i for i, _ in pairs})
        new_left = sorted(set(range(len(new))) - {j for _, j in pairs})
        speakers = {old[i].sender_id for i in old_left}, {new[j].sender_id for j in new_left}
        if len(old_left) == len(new_left) or max(map(len, speakers)) == 1:
            pairs += zip(old_left, new_left, strict=False)
    for i, j in pairs:
        overlap.votes[voices[new[j].sender_id]][old[i].sender_id] += 1
        if old[i].kind in WORDED and pairing.is_distinctive(old[i].text):
            texts = overlap.distinctive.setdefault(old[i].sender_id, set())
            if len(texts) < _DISTINCTIVE_KEPT:
                texts.add(old[i].text)


def _by_sequence(db: Transaction, piece: Piece, voices: list[Voice], overlap: Overlap) -> Overlap:
    stored = list(messages.in_order(db, [overlap.conversation_id], Scope()))
    incoming = [row for window in _incoming(piece, voices, overlap.shifts) for row in window]
    if any(row.from_screen for rows in (incoming, stored) for row in rows):
        from kith.ledger import rereading

        found = rereading.pair(stored, incoming, lambda row: None, may_replace=False)
        pairs = alignment.in_step(found.pairs)
    else:
        pairs = pairing.by_sequence(stored, incoming, lambda row: None)
    for i, j in pairs:
        _vote(overlap, voices, [stored[i]], [incoming[j]])
    if pairs:
        (i_first, j_first), (i_last, j_last) = pairs[0], pairs[-1]
        overlap.share_a_beginning = pairs[0] == (0, 0)
        # Where both go on beyond the shared part, they go on differently.
        apart = min(i_first, j_first) + min(len(stored) - 1 - i_last, len(incoming) - 1 - j_last)
        overlap.only_stored = max(0, i_last - i_first + 1 - len(pairs)) + apart
        overlap.only_incoming = j_last - j_first + 1 - len(pairs) + apart
    return overlap
