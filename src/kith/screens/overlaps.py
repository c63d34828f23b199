"""Where two strips show the same messages, judged by their words and their places."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import replace
from itertools import product

from kith.screens import evidence, pieces
from kith.screens.evidence import CONFLICT, HINT, SURE
from kith.screens.strips import Item, Overlap, Strip, edge_offsets

_MISSING, _MISSING_AT_AN_EDGE, _BLURRED = -4, -0.5, -0.5
# In tolerances: about three one-line bubbles.
_BROAD = 20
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
    found = [at_offset(a, b, offset) for offset in tried]
    if all(overlap.score < SURE for overlap in found):
        likeliest = sorted(shifts, key=shifts.__getitem__, reverse=True)[:_OFFSETS_TRIED]
        found += filter(None, (_by_words(a, b, shift) for shift in likeliest))
    return sorted((o for o in found if o.score >= HINT / 2), key=lambda o: o.score, reverse=True)


def by_shading(upper: Strip, lower: Strip, *, exactly: bool) -> list[Overlap]:
    """Where the end of one looks like the start of the other, and the words allow it."""
    seam = upper.foot.seam_with(lower.head) if upper.foot and lower.head else None
    if seam is None or seam.is_exact != exactly:
        return []
    overlap = at_offset(upper, lower, upper.bottom - seam.rows - lower.top)
    matched = [(upper.items[at_a], lower.items[at_b]) for at_a, at_b in overlap.pairs]
    if seam.is_exact and seam.rows >= _BROAD * min(upper.tolerance, lower.tolerance):
        # The pixels outweigh whatever was made of a cut bubble, but not a figure that differs.
        whole = [pair for pair in matched if not any(item.bubble.partial for item in pair)]
        overlap = replace(overlap, score=evidence.of_pairs(whole), is_broad=True)
    pictures = [evidence.are_one_picture(*pair) for pair in matched if evidence.are_pictures(*pair)]
    if not matched or overlap.score < 0 or False in pictures:
        return []
    return [replace(overlap, score=max(overlap.score, HINT + 1)) if pictures else overlap]


def share_a_telling_message(a: Strip, b: Strip) -> bool:
    """A quick test that most overlapping screens pass, and few others."""
    return any(evidence.worth(key) > SURE for key in a.places.keys() & b.places.keys())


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
        may_be = (
            _share_a_run(ours.key, theirs.key)
            or evidence.is_voice_and_its_words(ours, theirs)
            or evidence.are_unframed(ours, theirs)
        )
        if may_be and evidence.of_words(ours, theirs) > 0:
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
    if a.exact and b.exact and a.key == b.key:
        # The whole text tells nothing of which part shows, so the parts are laid end to end.
        if not (a.bubble.cut_above and b.bubble.cut_below):
            return [a.bottom - 1 - b.top]
        return [
            a.top - b.top if a.bubble.cut_below and b.bubble.cut_above else a.top + 1 - b.bottom
        ]
    for upper, lower, sign in ((a, b, 1), (b, a, -1)):
        if lower.bubble.cut_above and (seam := pieces.seam(upper.bubble.text, lower.bubble.text)):
            return [sign * (_height_of(upper, seam.upper) - _height_of(lower, seam.lower))]
    # Cut alike, as when a screen is given twice.
    return [a.top - b.top] if a.key == b.key and a.height == b.height else []


def _height_of(item: Item, character: int) -> int:
    return item.top + item.height * character // len(item.bubble.text)


def at_offset(a: Strip, b: Strip, offset: int) -> Overlap:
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
    blurred = [pair for pair in matched if _are_blurred(*pair, offset, tolerance)]
    matched = [pair for pair in matched if pair not in blurred]
    fitting = [pair for pair in matched if _fits(*pair, offset, tolerance)]
    if 2 * len(fitting) < len(matched):
        return Overlap(pairs, offset, CONFLICT)
    score = evidence.of_pairs(fitting, a, b) + CONFLICT * (len(matched) - len(fitting))
    # The wordless sliver of a neighbour still has a side, a width and a place.
    score += sum(not (x.key and y.key) and abs(x.width - y.width) <= tolerance for x, y in fitting)
    lone_a = [a.items[at] for at in {*in_a} - {at for at, _ in pairs}]
    lone_b = [b.items[at].moved(offset) for at in {*in_b} - {at for _, at in pairs}]
    # What the edge cuts is easily missed. Below the last message, more may have come since.
    start = max(a.items[0].top, b.items[0].top + offset)
    end = min(a.items[-1].bottom, b.items[-1].bottom + offset)
    missing = {
        # The blank above a screen's first message counts once, however much it would hold.
        max(item.top, start - 1): _MISSING
        if start <= item.top and item.bottom <= bottom
        else _MISSING_AT_AN_EDGE
        for item in (*lone_a, *lone_b)
        if item.top < end and min(item.bottom, bottom) - max(item.top, top) > 6 * tolerance
    }
    score += sum(missing.values()) + _BLURRED * len(blurred)
    if len(fitting) == len(a.items) == len(b.items) and abs(offset) <= 1 and score > 0:
        score += SURE
    # Chats repeat themselves, so much agreement does not excuse much disagreement.
    against = len(matched) - len(fitting) + sum(evidence.of_words(*pair) < 0 for pair in fitting)
    return Overlap(
        pairs,
        offset,
        score if 2 * against <= len(matched) else CONFLICT,
        min(bottom, end + _BROAD * tolerance // 2) - top >= _BROAD * tolerance,
    )


def _within(strip: Strip, top: int, bottom: int) -> range:
    return range(
        bisect_right(strip.items, top, key=lambda item: item.bottom),
        bisect_left(strip.items, bottom, key=lambda item: item.top),
    )


def _are_blurred(a: Item, b: Item, offset: int, tolerance: int) -> bool:
    """A sticker has no frame, so its edges are read differently each time."""
    if not (a.bubble.kind == b.bubble.kind == "media" and a.bubble.is_me == b.bubble.is_me):
        return False
    shared = min(a.bottom, b.bottom + offset) - max(a.top, b.top + offset)
    return shared > min(a.height, b.height) / 2 and not _fits(a, b, offset, tolerance)


def _fits(a: Item, b: Item, offset: int, tolerance: int) -> bool:
    if a.bubble.is_me != b.bubble.is_me and abs(a.left - b.left) > tolerance:
        return False
    misses = [abs(edge - offset) > tolerance for edge in edge_offsets(a, b)]
    if a.estimated or b.estimated or a.bubble.transcribed or b.bubble.transcribed:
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
    if any(x.bubble.is_me != y.bubble.is_me or evidence.of_words(x, y) < 0 for x, y in matched):
        return None
    score = evidence.of_pairs(matched, a, b)
    resized = abs(a.width - b.width) > a.tolerance
    if score < 2 * SURE or (len(pairs) < 2 and not resized):
        return None
    ours, theirs = matched[0]
    return Overlap(pairs, next(iter(_offsets(ours, theirs)), ours.top - theirs.top), score / 2)
