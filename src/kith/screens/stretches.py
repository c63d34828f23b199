"""Strips that overlap become one, and each that is left becomes a stretch of readings."""

import heapq
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from itertools import combinations, count, permutations

from kith.screens import labels
from kith.screens.capture import Captured, Stretch
from kith.screens.evidence import HINT, SURE
from kith.screens.overlaps import by_shading, overlaps, share_a_telling_message
from kith.screens.strips import Item, Overlap, Strip, merged
from kith.sources.reading import Parts, Reading, Time
from kith.sources.wechat_text import MY_NAME, UNNAMED_CONTACT

# Among more strips than this, some two ends would agree by chance.
_MOST_FOR_HINTS = 12


def joined(strips: Sequence[Strip]) -> list[Strip]:
    """The surest overlaps go first, so that a repeated message finds its rival's place taken."""
    # Comparing every two screens closely is slow, so the plain cases are settled first.
    strips = _joined(strips, share_a_telling_message, 3 * SURE)
    left = _joined(strips, lambda a, b: True, SURE)
    while hint := _best_hint(left):
        left = [*(strip for strip in left if strip not in hint[:2]), merged(*hint)]
    return sorted(left, key=lambda strip: strip.screens[0])


def _best_hint(strips: Sequence[Strip]) -> tuple[Strip, Strip, Overlap] | None:
    surest_first = partial(by_shading, exactly=True), partial(by_shading, exactly=False), overlaps
    return next(filter(None, (_unrivalled_hint(strips, ways) for ways in surest_first)), None)


def _unrivalled_hint(
    strips: Sequence[Strip], ways: Callable[[Strip, Strip], list[Overlap]]
) -> tuple[Strip, Strip, Overlap] | None:
    """One 好的 or picture will do, if the space around it agrees and no other end fits there."""
    hints = [
        (upper, lower, overlap)
        for upper, lower in permutations(strips if len(strips) <= _MOST_FOR_HINTS else (), 2)
        for overlap in {tuple(o.pairs): o for o in reversed(ways(upper, lower))}.values()
        if lower.top + overlap.offset > upper.top and _may_follow(upper, lower)
    ]
    for upper, lower, overlap in hints:
        is_enough = overlap.is_broad or overlap.score > HINT
        if is_enough and sum(a is upper or b is lower for a, b, _ in hints) == 1:
            return upper, lower, overlap
    return None


def _may_follow(upper: Strip, lower: Strip) -> bool:
    above, below = _ranks(upper, None), _ranks(lower, None)
    return not (above and below) or above[-1] <= below[0]


def _ranks(strip: Strip, taken: datetime | None) -> list[int]:
    found = (labels.rank(item.label, taken) for item in strip.items if item.label)
    return [rank for rank in found if rank is not None]


def _joined(
    strips: Sequence[Strip], worth_comparing: Callable[[Strip, Strip], bool], enough: float
) -> list[Strip]:
    left = dict.fromkeys(strips)
    queue: list[tuple[float, int, Strip, Strip, Overlap]] = []
    turn = count()

    def consider(a: Strip, b: Strip) -> None:
        for overlap in overlaps(a, b)[:1] if worth_comparing(a, b) else ():
            if overlap.score >= enough:
                heapq.heappush(queue, (-overlap.score, next(turn), a, b, overlap))

    for a, b in combinations(strips, 2):
        consider(a, b)
    while queue:
        *_, a, b, overlap = heapq.heappop(queue)
        if a in left and b in left:
            del left[a], left[b]
            both = merged(a, b, overlap)
            for other in left:
                consider(both, other)
            left[both] = None
    return list(left)


def by_labels(strips: Sequence[Strip], taken: datetime | None) -> list[Strip]:
    """Those with a time label change places among themselves. The others stay where they are."""
    ranks = {}
    for strip in strips:
        if known := _ranks(strip, taken):
            ranks[strip] = known[len(known) // 2]
    dated = iter(sorted(ranks, key=ranks.__getitem__))
    return [next(dated) if strip in ranks else strip for strip in strips]


def stretch_of(strip: Strip, contact: str, is_group: bool) -> Stretch:
    times = labels.times_under([item.label for item in strip.items])
    messages = (
        _captured(item, time, contact, is_group)
        for item, time in zip(strip.items, times, strict=True)
        if item.key or item.bubble.kind == "media"
    )
    return Stretch(tuple(messages), strip.screens)


def _captured(item: Item, time: Time | None, contact: str, is_group: bool) -> Captured:
    bubble = item.bubble
    sender = MY_NAME if bubble.is_me else bubble.sender if is_group else contact
    doubt = bubble.doubt or ("no name shows above it" if is_group and not sender else "")
    parts = Parts(quote=bubble.quote, transcribed=bubble.transcribed)
    reading = Reading(
        sender or UNNAMED_CONTACT,
        bubble.text,
        time,
        kind=bubble.kind,
        is_me=bubble.is_me,
        parts=None if parts == Parts() else parts,
        from_screen=True,
        partial=bubble.partial and not item.exact,
    )
    return Captured(reading=reading, doubt=doubt, screen=item.screen, box=bubble.box)
