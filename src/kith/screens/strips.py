"""A strip is screens laid over each other, as one tall screen."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from kith.screens import labels, pieces
from kith.screens.capture import Shot
from kith.screens.labels import Label
from kith.screens.screen import Bubble
from kith.text import slips

if TYPE_CHECKING:
    from kith.screens.shading import Shading


@dataclass(frozen=True, slots=True)
class Item:
    """One message, as well as it is known from every screen that showed it."""

    bubble: Bubble
    key: str
    #: In the strip's own pixels, down from the top of its first screen.
    top: int
    bottom: int
    #: From the pane's left edge.
    left: int
    width: int
    screen: int
    label: Label | None
    exact: bool
    #: Its height was worked out from its text.
    estimated: bool = False
    #: Of media, as much as shows.
    shading: "Shading | None" = None

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def moved(self, by: int) -> "Item":
        return replace(self, top=self.top + by, bottom=self.bottom + by)


@dataclass(frozen=True, eq=False)
class Strip:
    items: Sequence[Item]
    top: int
    bottom: int
    width: int
    screens: tuple[int, ...]
    #: Of its highest screen and its lowest.
    head: "Shading | None" = None
    foot: "Shading | None" = None

    @classmethod
    def of(cls, shot: Shot, number: int) -> "Strip":
        pane, shading = shot.screen.pane, shot.shading
        items = [
            Item(
                bubble,
                slips.key(bubble.text),
                bubble.box.top - pane.top,
                bubble.box.bottom - pane.top,
                bubble.box.left - pane.left,
                bubble.box.right - bubble.box.left,
                number,
                Label(bubble.time_label, shot.taken) if bubble.time_label else None,
                shot.exact,
                shading=shading.inside(bubble.box, pane)
                if shading and bubble.kind == "media"
                else None,
            )
            for bubble in shot.screen.bubbles
        ]
        return cls(items, 0, pane.height, pane.width, (number,), shading, shading)

    @cached_property
    def places(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for place, item in enumerate(self.items):
            if item.key:
                found[item.key].append(place)
        return dict(found)

    @cached_property
    def tolerance(self) -> int:
        """How far two screens may disagree on an edge: a sixth of a one-line bubble."""
        whole = [item.height for item in self.items if not item.bubble.partial]
        return max(4, min(min(whole, default=self.width), self.width // 8) // 6)


@dataclass(frozen=True, slots=True)
class Overlap:
    #: The places of the same messages in the first strip and in the second.
    pairs: Sequence[tuple[int, int]]
    #: Where the second strip's pixels begin among the first's.
    offset: int
    #: The evidence for it, less the evidence against.
    score: float
    #: The two share much more than the height of one message.
    is_broad: bool = False


def merged(a: Strip, b: Strip, overlap: Overlap) -> Strip:
    items: list[Item] = []
    next_a = next_b = 0
    offset = first_offset = overlap.offset
    for at_a, at_b in overlap.pairs:
        ours, theirs = a.items[at_a], b.items[at_b]
        # Each pair sets the offset afresh, since the two may be laid out differently.
        offset = next(iter(edge_offsets(ours, theirs)), offset)
        first_offset = first_offset if items else offset
        between = [*a.items[next_a:at_a], *(item.moved(offset) for item in b.items[next_b:at_b])]
        items += sorted(between, key=lambda item: item.top)
        items.append(_combined(ours, theirs.moved(offset)))
        offset = (edge_offsets(ours, theirs) or [offset])[-1]
        next_a, next_b = at_a + 1, at_b + 1
    rest = [*a.items[next_a:], *(item.moved(offset) for item in b.items[next_b:])]
    items += sorted(rest, key=lambda item: item.top)
    top, bottom = min(a.top, b.top + first_offset), max(a.bottom, b.bottom + offset)
    head, foot = (a if top == a.top else b).head, (a if bottom == a.bottom else b).foot
    return Strip(items, top, bottom, a.width, tuple(sorted({*a.screens, *b.screens})), head, foot)


def edge_offsets(a: Item, b: Item) -> list[int]:
    """The offsets that would line up their tops and their bottoms, where both show them."""
    offsets = []
    if not (a.bubble.cut_above or b.bubble.cut_above):
        offsets.append(a.top - b.top)
    if not (a.bubble.cut_below or b.bubble.cut_below):
        offsets.append(a.bottom - b.bottom)
    return offsets


def _combined(a: Item, b: Item) -> Item:
    best, other = sorted((a, b), key=_merit, reverse=True)
    if best.bubble.partial:
        best = _extended(best, other)
    ours, theirs = best.bubble, other.bubble
    doubt = ours.doubt
    if ours.is_me != theirs.is_me and not (ours.doubt or theirs.doubt or theirs.partial):
        doubt = "two screens disagree on who said it"
    bubble = replace(
        ours,
        doubt=doubt,
        sender=max(ours.sender, theirs.sender, key=len),
        quote=max(ours.quote, theirs.quote, key=lambda quote: len(quote.text) if quote else -1),
    )
    return replace(best, bubble=bubble, label=max(a.label, b.label, key=_label_merit))


def _merit(item: Item) -> tuple[object, ...]:
    bubble = item.bubble
    shown = item.height if bubble.partial else 0
    worded = bubble.kind == "text"
    wholeness = not bubble.partial, item.exact, shown, not item.estimated
    return bubble.transcribed, *wholeness, worded, not bubble.doubt, len(item.key)


def _label_merit(label: Label | None) -> tuple[bool, bool, int]:
    if label is None:
        return False, False, 0
    return labels.resolve(label) is not None, labels.is_label(label.text), len(label.text)


def _extended(best: Item, other: Item) -> Item:
    """Adds what the other shows beyond a cut end."""
    if best.bubble.cut_above and other.top < best.top:
        upper, lower = other, max(best, other, key=lambda item: item.bottom)
    elif best.bubble.cut_below and other.bottom > best.bottom:
        upper, lower = best, other
    else:
        return best
    text: str | None = best.bubble.text
    if upper is not lower and not best.exact and "text" in (best.bubble.kind, other.bubble.kind):
        text = pieces.pieced(upper.bubble.text, lower.bubble.text)
    if text is None:
        return _without_a_seam(best, upper, lower)
    bubble = replace(
        best.bubble, text=text, cut_above=upper.bubble.cut_above, cut_below=lower.bubble.cut_below
    )
    return replace(
        best, bubble=bubble, key=slips.key(text), top=upper.top, bottom=lower.bottom, estimated=True
    )


def _without_a_seam(best: Item, upper: Item, lower: Item) -> Item:
    """Both pieces are kept, and stay partial, since a line between them may be missing."""
    above, below = upper.bubble, lower.bubble
    if above.kind != below.kind or not upper.key or slips.is_part(above.text, below.text):
        return best
    if not lower.key or slips.is_part(below.text, above.text):
        return best
    bubble = replace(best.bubble, text=f"{above.text}\n{below.text}")
    return replace(best, bubble=bubble, key=slips.key(bubble.text))
