"""Where two strips show the same messages, judged by their words and their places."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import product

from kith.screens import labels, pieces
from kith.screens.strips import Item, Overlap, Strip, edge_offsets
from kith.text import slips, wordlists

#: Evidence is counted in characters. One 好的 or one picture is a hint; two make it sure.
HINT = 2
SURE = 4
_MOST_FOR_A_MESSAGE = 12
_SAME_LABEL = 3
_MISSING = -4
_MISREAD = -1
_OTHER_WORDS = -5
_CONFLICT = -12

_STOCK = re.compile("|".join(wordlists.beside(__file__)["stock"]))
_AT_AN_END = 3
_OFFSETS_TRIED = 12


def overlaps(a: Strip, b: Strip) -> list[Overlap]:
    """Each way in which the two may overlap, the likeliest first."""
    offsets: defaultdict[int, float] = defaultdict(float)
    shifts: defaultdict[int, float] = defaultdict(float)
    for (at_a, at_b), vote in _anchors(a, b).items():
        shifts[at_a - at_b] += vote
        for offset in _offsets(a.items[at_a], b.items[at_b]):
            offsets[offset] += vote
    tried: list[int] = []
    for offset in sorted(offsets, key=offsets.__getitem__, reverse=True):
        if len(tried) < _OFFSETS_TRIED and all(abs(offset - old) > 2 for old in tried):
            tried.append(offset)
    found = [_by_place(a, b, offset) for offset in tried]
    if all(overlap.score < SURE for overlap in found):
        likeliest = sorted(shifts, key=shifts.__getitem__, reverse=True)[:_OFFSETS_TRIED]
        found += filter(None, (_by_words(a, b, shift) for shift in likeliest))
    return sorted((o for o in found if o.score >= HINT), key=lambda o: o.score, reverse=True)


def share_a_telling_message(a: Strip, b: Strip) -> bool:
    """A quick test that most overlapping screens pass, and few others."""
    return any(_worth(key) > SURE for key in a.places.keys() & b.places.keys())


def _anchors(a: Strip, b: Strip) -> dict[tuple[int, int], float]:
    """Pairs that may be one message: equal ones anywhere, and similar ones where strips meet.

    Each has a vote, which is small for one of a chat's many 好的.
    """
    votes = {}
    for key in sorted(a.places.keys() & b.places.keys()):
        for pair in product(a.places[key], b.places[key]):
            votes[pair] = 1 / (len(a.places[key]) * len(b.places[key]))
    in_a, in_b = range(len(a.items)), range(len(b.items))
    near = {
        *product(in_a[-_AT_AN_END:], in_b[:_AT_AN_END]),
        *product(in_a[:_AT_AN_END], in_b[-_AT_AN_END:]),
        *(product(in_a, in_b) if min(len(in_a), len(in_b)) <= 2 else ()),
    }
    for at_a, at_b in sorted(near):
        ours, theirs = a.items[at_a], b.items[at_b]
        if ours.bubble.is_me != theirs.bubble.is_me:
            continue
        if _share_a_run(ours.key, theirs.key) and _words_evidence(ours, theirs) > 0:
            votes[at_a, at_b] = 1
    return votes


def _share_a_run(a: str, b: str) -> bool:
    shorter, longer = sorted((a, b), key=len)
    size = min(len(shorter), 5)
    return bool(size) and any(
        shorter[start : start + size] in longer for start in range(len(shorter) - size + 1)
    )


def _offsets(a: Item, b: Item) -> list[int]:
    if exact := edge_offsets(a, b):
        return exact
    for upper, lower, sign in ((a, b, 1), (b, a, -1)):
        if lower.bubble.cut_above and (seam := pieces.seam(upper.bubble.text, lower.bubble.text)):
            return [sign * (_height_of(upper, seam.upper) - _height_of(lower, seam.lower))]
    # Cut alike, as when a screen is given twice.
    return [a.top - b.top] if a.key == b.key and a.height == b.height else []


def _height_of(item: Item, character: int) -> int:
    return item.top + item.height * character // len(item.bubble.text)


def _by_place(a: Strip, b: Strip, offset: int) -> Overlap:
    """Lays one over the other. What is in the part that both show must be in both."""
    top, bottom = max(a.top, b.top + offset), min(a.bottom, b.bottom + offset)
    tolerance = max(a.tolerance, b.tolerance)
    in_a, in_b = _within(a, top, bottom), _within(b, top - offset, bottom - offset)
    pairs: list[tuple[int, int]] = []
    at_a, at_b = in_a.start, in_b.start
    while at_a < in_a.stop and at_b < in_b.stop:
        ours, theirs = a.items[at_a], b.items[at_b]
        if ours.bottom <= theirs.top + offset:
            at_a += 1
        elif theirs.bottom + offset <= ours.top:
            at_b += 1
        else:
            pairs.append((at_a, at_b))
            at_a, at_b = at_a + 1, at_b + 1
    matched = [(a.items[at_a], b.items[at_b]) for at_a, at_b in pairs]
    fitting = [pair for pair in matched if _fits(*pair, offset, tolerance)]
    if 2 * len(fitting) < len(matched):
        return Overlap(pairs, offset, 0)
    score = _evidence(fitting, a, b) + _CONFLICT * (len(matched) - len(fitting))
    # The wordless sliver of a neighbour still has a side, a width and a place.
    score += sum(not (x.key and y.key) and abs(x.width - y.width) <= tolerance for x, y in fitting)
    lone_a = [a.items[at] for at in {*in_a} - {at for at, _ in pairs}]
    lone_b = [b.items[at].moved(offset) for at in {*in_b} - {at for _, at in pairs}]
    # A sliver at the edge is easily missed. Below the last message, more may have come since.
    missing = [
        item
        for item in (*lone_a, *lone_b)
        if min(item.bottom, bottom) - max(item.top, top) > 5 * tolerance
    ]
    end = min(a.items[-1].bottom, b.items[-1].bottom + offset)
    score += _MISSING * len({min(item.top, end) for item in missing})
    if len(fitting) == len(a.items) == len(b.items) and abs(offset) <= 1 and score > 0:
        score += SURE
    # Chats repeat themselves, so much agreement does not excuse much disagreement.
    against = len(matched) - len(fitting) + sum(_words_evidence(*pair) < 0 for pair in fitting)
    return Overlap(pairs, offset, score if 2 * against <= len(matched) else 0)


def _within(strip: Strip, top: int, bottom: int) -> range:
    return range(
        bisect_right(strip.items, top, key=lambda item: item.bottom),
        bisect_left(strip.items, bottom, key=lambda item: item.top),
    )


def _fits(a: Item, b: Item, offset: int, tolerance: int) -> bool:
    if a.bubble.is_me != b.bubble.is_me and abs(a.left - b.left) > tolerance:
        return False
    misses = [abs(edge - offset) > tolerance for edge in edge_offsets(a, b)]
    if a.estimated or b.estimated:
        return not misses or not all(misses)
    if a.bubble.partial or b.bubble.partial:
        return not any(misses)
    # An edge may run between a bubble's lines without the reader seeing that it is cut.
    return not all(misses) and abs(a.width - b.width) <= 2 * tolerance


def _by_words(a: Strip, b: Strip, shift: int) -> Overlap | None:
    """For screens that are laid out differently, as after resizing: every message must agree."""
    pairs = [
        (at, at - shift) for at in range(max(shift, 0), min(len(a.items), len(b.items) + shift))
    ]
    matched = [(a.items[at_a], b.items[at_b]) for at_a, at_b in pairs]
    if any(x.bubble.is_me != y.bubble.is_me or _words_evidence(x, y) < 0 for x, y in matched):
        return None
    score = _evidence(matched, a, b)
    resized = abs(a.width - b.width) > a.tolerance
    if score < 2 * SURE or (len(pairs) < 2 and not resized):
        return None
    ours, theirs = matched[0]
    return Overlap(pairs, next(iter(_offsets(ours, theirs)), ours.top - theirs.top), score / 2)


def _evidence(matched: Sequence[tuple[Item, Item]], *strips: Strip) -> float:
    score = 0.0
    for a, b in matched:
        words = _words_evidence(a, b)
        # What a chat is seen to repeat says little about where in it a screen lies.
        repeated = any(len(s.places.get(key, ())) > 1 for s in strips for key in (a.key, b.key))
        score += min(words, HINT) if repeated else words
        if a.label and b.label:
            clocks = {labels.clock_of(a.label.text), labels.clock_of(b.label.text)}
            if None not in clocks:
                score += _SAME_LABEL if len(clocks) == 1 else _CONFLICT
        names = a.bubble.sender, b.bubble.sender
        if all(names) and {*names[0]}.isdisjoint(names[1]):
            score += _OTHER_WORDS
    return score


def _words_evidence(a: Item, b: Item) -> float:
    ours, theirs = a.bubble, b.bubble
    cut = ours.partial or theirs.partial
    if "media" in (ours.kind, theirs.kind):
        if a.key == b.key:
            return HINT
        same_thing = cut or ours.transcribed or theirs.transcribed or ours.kind == theirs.kind
        return 0 if same_thing else _OTHER_WORDS
    if a.key and (a.key == b.key or slips.alike(ours.text, theirs.text)):
        return _worth(a.key)
    if cut:
        return _cut_evidence(a, b)
    if re.sub(r"\D", "", a.key) != re.sub(r"\D", "", b.key):
        return _CONFLICT
    likeness = SequenceMatcher(None, a.key, b.key, autojunk=False).ratio()
    if likeness >= 0.8 and slips.weight(a.key) >= _MOST_FOR_A_MESSAGE:
        return HINT
    return _MISREAD if likeness >= 0.5 else _OTHER_WORDS


def _cut_evidence(a: Item, b: Item) -> float:
    for part, whole in ((a, b), (b, a)):
        if part.bubble.partial and slips.is_part(part.bubble.text, whole.bubble.text):
            return _worth(part.key)
    seams = [
        pieces.seam(upper.bubble.text, lower.bubble.text)
        for upper, lower in ((a, b), (b, a))
        if lower.bubble.cut_above or upper.bubble.cut_below
    ]
    if shared := max((seam.shared for seam in seams if seam), default=0):
        return min(max(shared, SURE), 3 * _MOST_FOR_A_MESSAGE)
    # Half a line reads as anything, but whole lines at the same end should have agreed.
    much = min(slips.weight(a.key), slips.weight(b.key)) > 2 * _MOST_FOR_A_MESSAGE
    return _OTHER_WORDS if much and edge_offsets(a, b) else 0


def _worth(key: str) -> float:
    if not _STOCK.sub("", key):
        return HINT
    return max(HINT, min(slips.weight(key) + 1, _MOST_FOR_A_MESSAGE))
