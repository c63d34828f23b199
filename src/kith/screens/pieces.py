"""The text of a bubble that no one screen shows whole."""

from difflib import SequenceMatcher
from typing import NamedTuple

from kith.text import slips

_LEAST_SHARED = 6
# A line that the edge runs through is misread, so this much may differ at each cut end.
_LINE = 60


class Seam(NamedTuple):
    #: A place in each text at which the two show the same character.
    upper: int
    lower: int
    #: How much they share, by `slips.weight`.
    shared: float


def seam(upper: str, lower: str) -> Seam | None:
    """Where `lower` takes up `upper`: it begins inside it, and goes on to the end of either."""
    matcher = SequenceMatcher(None, upper, lower, autojunk=False)
    blocks = [block for block in matcher.get_matching_blocks() if block.size >= 3]
    if not blocks:
        return None
    longest = max(blocks, key=lambda block: block.size)
    drift = 3 + len(lower) // 50
    blocks = [b for b in blocks if abs((b.a - b.b) - (longest.a - longest.b)) <= drift]
    first, last = blocks[0], blocks[-1]
    in_upper, in_lower = upper[first.a : last.a + last.size], lower[first.b : last.b + last.size]
    loose_ends = (first.b, min(len(upper) - last.a, len(lower) - last.b) - last.size)
    shared = slips.weight(in_upper)
    if shared < _LEAST_SHARED or max(loose_ends) > min(_LINE, len(in_upper)):
        return None
    if not slips.alike(in_upper, in_lower):
        return None
    middle = longest.size // 2
    return Seam(longest.a + middle, longest.b + middle, shared / (2 if any(loose_ends) else 1))


def pieced(upper: str, lower: str) -> str | None:
    found = seam(upper, lower)
    return upper[: found.upper] + lower[found.lower :] if found else None
