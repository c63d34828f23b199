"""Pairs messages where either side was read from a screen, and says what the later one heals.

The contact's own words never become fewer through a shallower or a failed capture: only a good
one changes what is stored, only between messages that both have, and it takes away no whole
message of theirs.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import pairwise

from kith.ledger import alignment, pairing, readings
from kith.ledger.alignment import Pair
from kith.ledger.rows import parts_of
from kith.store.rows import WORDED, Row
from kith.text import slips

SpeakerOf = Callable[[Row], Hashable]

# Comparing closely costs the product of the two sides' lengths.
_MOST_COMPARISONS = 40_000
_REACH = 12
_FRAGMENT_CHARS = 1
_NEARLY_THE_SAME = 0.75


@dataclass(slots=True)
class Reread:
    pairs: list[Pair]
    #: Stored rows that the covered span shows to have been no messages.
    phantoms: list[int] = field(default_factory=list)


def pair(
    stored: Sequence[Row], incoming: Sequence[Row], speaker_of: SpeakerOf, *, may_replace: bool
) -> Reread:
    exact = pairing.by_sequence(stored, incoming, speaker_of, slips.key)
    anchors = alignment.in_step(exact) or _first_anchor(stored, incoming)
    found = Reread(sorted({*exact, *anchors}, key=lambda pair: pair[1]))
    if not anchors:
        return found
    old_taken, new_taken = (set(side) for side in zip(*found.pairs, strict=True))
    for old_span, new_span, is_covered in _spans(anchors, stored, incoming):
        old = [i for i in old_span if i not in old_taken]
        new = [j for j in new_span if j not in new_taken]
        close = _aligned(old, new, lambda i, j: _likeness(stored[i], incoming[j], speaker_of))
        if is_covered:
            close += _in_the_same_place(
                old, new, close, stored, incoming, speaker_of, is_sure=may_replace
            )
        else:
            leads_in = new_span.start == 0 and anchors[0][1] > 0
            close = _adjoining(close, old, new, leads_in=leads_in)
            for i, j in _outwards(old_span, new_span, incoming, leads_in=leads_in):
                if (i, j) in close or (i, j) in found.pairs:
                    continue
                is_free = i in old and j in new and _keeps_order((i, j), close)
                if not (is_free and _nearly_one(stored[i], incoming[j], speaker_of)):
                    break
                close.append((i, j))
        if is_covered and may_replace:
            left = set(old) - {i for i, _ in close}
            found.phantoms += (i for i in sorted(left) if _is_phantom(stored, i))
        found.pairs += close
    found.pairs.sort(key=lambda pair: pair[1])
    return found


def as_later_reading(stored: Row, incoming: Row, *, may_replace: bool) -> Row:
    """What a capture adds to an earlier one's reading of a message."""
    if not (stored.from_screen and incoming.from_screen):
        return incoming
    is_fuller = stored.partial and (not incoming.partial or len(incoming.text) > len(stored.text))
    words = incoming if is_fuller or (may_replace and not incoming.partial) else stored
    time = incoming if readings.time_rank(incoming) > readings.time_rank(stored) else stored
    content = words.content._replace(
        written=time.written, time_basis=time.time_basis, precision=time.precision
    )
    return incoming.showing(content)


def _spans(
    anchors: list[Pair], stored: Sequence[Row], incoming: Sequence[Row]
) -> Iterator[tuple[range, range, bool]]:
    """What lies before, between and after the anchors, and whether the capture shows all of it."""
    (i, j), (last_i, last_j) = anchors[0], anchors[-1]
    yield range(max(0, i - j - _REACH), i), range(j), False
    for (i, j), (next_i, next_j) in pairwise(anchors):
        if next_i - i > 1:
            has_gap = any(parts_of(row.parts).after_gap for row in incoming[j + 1 : next_j + 1])
            yield range(i + 1, next_i), range(j + 1, next_j), not has_gap
    beyond = min(len(stored), last_i + len(incoming) - last_j + _REACH)
    yield range(last_i + 1, beyond), range(last_j + 1, len(incoming)), False


def _first_anchor(stored: Sequence[Row], incoming: Sequence[Row]) -> list[Pair]:
    """Where slips have left no run of equal messages, one long message that is alike will do."""
    telling = [j for j, row in enumerate(incoming) if pairing.is_distinctive(row.text)]
    ends = {*range(min(len(stored), _REACH)), *range(max(0, len(stored) - 4 * _REACH), len(stored))}
    found = (
        (i, j)
        for j in {*telling[:_REACH], *telling[-_REACH:]}
        for i in ends
        if pairing.times_fit(stored[i], incoming[j]) and _are_one(stored[i], incoming[j])
        if _have_a_like_neighbour(stored, incoming, i, j)
    )
    return sorted(found)[:1]


def _have_a_like_neighbour(stored: Sequence[Row], incoming: Sequence[Row], i: int, j: int) -> bool:
    """Or none to compare: a greeting that we send every week stands among other words."""
    beside = [
        (stored[i + step], incoming[j + step])
        for step in (-1, 1)
        if 0 <= i + step < len(stored) and 0 <= j + step < len(incoming)
    ]
    return not beside or any(_are_one(old, new) for old, new in beside)


def _are_one(old: Row, new: Row) -> bool:
    if old.kind not in WORDED and new.kind not in WORDED:
        return old.kind == new.kind
    if old.kind not in WORDED or new.kind not in WORDED:
        return parts_of(old.parts).transcribed or parts_of(new.parts).transcribed
    return (
        slips.alike(old.text, new.text)
        or (old.partial and slips.is_part(old.text, new.text))
        or (new.partial and slips.is_part(new.text, old.text))
    )


def _likeness(old: Row, new: Row, speaker_of: SpeakerOf) -> int:
    """0 for two messages. The same words under another speaker may be a speaker misread."""
    if not (old.from_screen or new.from_screen) or not _are_one(old, new):
        return 0
    if speaker_of(old) == speaker_of(new) or parts_of(new.parts).in_doubt:
        return 2
    return int(old.kind in WORDED and new.kind in WORDED)


def _aligned(old: list[int], new: list[int], likeness: Callable[[int, int], int]) -> list[Pair]:
    """The pairs, in step, of the greatest likeness in all."""
    if not old or not new or len(old) * len(new) > _MOST_COMPARISONS:
        return []
    best: list[tuple[int, tuple[Pair, ...]]] = [(0, ())] * (len(new) + 1)
    for i in old:
        row = best[:1]
        for place, j in enumerate(new):
            options = [best[place + 1], row[place]]
            if score := likeness(i, j):
                options.append((best[place][0] + score, (*best[place][1], (i, j))))
            row.append(max(options, key=lambda option: option[0]))
        best = row
    return list(best[-1][1])


def _adjoining(close: list[Pair], old: list[int], new: list[int], *, leads_in: bool) -> list[Pair]:
    """Beyond the anchors, only what carries their run on: a 好的 further off is another one."""
    if not close:
        return close
    i, j = (old[-1] + 1, new[-1] + 1) if leads_in else (old[0] - 1, new[0] - 1)
    kept = []
    for next_i, next_j in reversed(close) if leads_in else close:
        if abs(next_i - i) + abs(next_j - j) > 3:
            break
        kept.append((i := next_i, j := next_j))
    return kept


def _outwards(old: range, new: range, incoming: Sequence[Row], *, leads_in: bool) -> Iterator[Pair]:
    """The messages of both sides, abreast, from the anchor as far as a gap."""
    step = -1 if leads_in else 1
    for i, j in zip(old[::step], new[::step], strict=False):
        if parts_of(incoming[j + leads_in].parts).after_gap:
            return
        yield i, j


def _keeps_order(pair: Pair, others: list[Pair]) -> bool:
    return all((pair[0] - i) * (pair[1] - j) > 0 for i, j in others)


def _nearly_one(old: Row, new: Row, speaker_of: SpeakerOf) -> bool:
    is_comparable = (old.from_screen or new.from_screen) and speaker_of(old) == speaker_of(new)
    return bool(is_comparable and (_are_one(old, new) or _ratio(old, new) >= _NEARLY_THE_SAME))


def _ratio(old: Row, new: Row) -> float:
    return SequenceMatcher(None, old.text[:500], new.text[:500], autojunk=False).ratio()


def _in_the_same_place(
    old: list[int],
    new: list[int],
    close: list[Pair],
    stored: Sequence[Row],
    incoming: Sequence[Row],
    speaker_of: SpeakerOf,
    *,
    is_sure: bool,
) -> list[Pair]:
    """Two readings too unlike for a slip, such as 15万 and 18万, beside the same neighbours."""

    def likeness(i: int, j: int) -> int:
        one, other = stored[i], incoming[j]
        is_free = _keeps_order((i, j), close)
        is_read = one.from_screen or other.from_screen
        if not (is_free and is_read and speaker_of(one) == speaker_of(other)):
            return 0
        ratio = _ratio(one, other)
        if is_sure and one.from_screen:
            return 1 + int(10 * ratio) if ratio >= 0.5 or len(old) == len(new) else 0
        return 1 + int(10 * ratio) if ratio >= _NEARLY_THE_SAME else 0

    return _aligned(old, new, likeness)


def _is_phantom(stored: Sequence[Row], index: int) -> bool:
    """A stray letter, a picture that was none, or a piece of the message beside it."""
    row = stored[index]
    if not row.from_screen:
        return False
    letters = slips.key(row.text)
    is_stray = len(letters) <= _FRAGMENT_CHARS and letters.isascii() and letters.isalpha()
    beside = (*stored[max(0, index - 1) : index], *stored[index + 1 : index + 2])
    is_piece = row.partial and any(slips.is_part(row.text, other.text) for other in beside)
    return bool(row.kind == "notice" or is_stray or is_piece)
