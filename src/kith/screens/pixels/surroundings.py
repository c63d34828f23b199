"""Sorts the text outside the bubbles into time labels, names, quotes and discards."""

from collections import defaultdict
from dataclasses import dataclass, field

from kith.screens.pixels import ocr, wording
from kith.screens.pixels.bitmap import Bitmap, crop, grown, off_centre, share_inside
from kith.screens.pixels.loose_lines import lines_outside_bubbles
from kith.screens.pixels.places import Layout, Place
from kith.screens.pixels.prose import ReadLine, run_together, tidied
from kith.screens.screen import Box, Discard
from kith.sources.reading import Quote
from kith.sources.wechat_text import named_quote

#: Text in pictures and wallpaper is read only to be reported, so a page of it is not read through.
_LINES_READ_IN_A_PICTURE = 6
_LEAST_CONFIDENCE = 0.5
CUT = "cut by the edge"


@dataclass(slots=True)
class Surroundings:
    """Each dictionary is keyed by the index of a message in the layout."""

    time_labels: dict[int, str] = field(default_factory=dict)
    senders: dict[int, str] = field(default_factory=dict)
    quotes: dict[int, Quote] = field(default_factory=dict)
    discards: list[Discard] = field(default_factory=list)
    shows_beginning: bool = False

    def discard(self, line: ReadLine, reason: str) -> None:
        self.discards.append(Discard(text=line.text, reason=reason, box=line.box))


def read_surroundings(bitmap: Bitmap, layout: Layout) -> Surroundings:
    found = Surroundings()
    loose = []
    in_pictures: dict[int, int] = defaultdict(int)
    for box in lines_outside_bubbles(bitmap, layout):
        reason = _reason_by_position(box, layout)
        holder = _holder(box, layout)
        if holder is not None:
            in_pictures[holder] += 1
            reason = f"text in a {layout.bubbles[holder].form}"
        if reason == CUT or (holder is not None and in_pictures[holder] > _LINES_READ_IN_A_PICTURE):
            found.discard(ReadLine("", box), reason)
            continue
        words = ocr.recognise(crop(bitmap.rgb, box))
        if not words.text or words.confidence < _LEAST_CONFIDENCE:
            continue
        if reason:
            found.discard(ReadLine(words.text, box), reason)
        else:
            loose.append(ReadLine(words.text, box))
    _sort(_rejoined(loose, layout.em), layout, found)
    found.discards += _panels_beside(bitmap, layout)
    return found


def _panels_beside(bitmap: Bitmap, layout: Layout) -> list[Discard]:
    """A window's other panels are left unread: they hold the words of other chats."""
    whole, pane = bitmap.box, layout.pane
    panels = whole._replace(right=pane.left), whole._replace(left=pane.right)
    return [
        Discard(text="", reason="beside the chat pane", box=panel)
        for panel in panels
        if panel.width > 3 * layout.em
    ]


def _reason_by_position(box: Box, layout: Layout) -> str:
    pane, middle = layout.pane, (box.top + box.bottom) / 2
    if middle < pane.top:
        return "status bar" if layout.title and middle < layout.title.top else "title bar"
    if middle > pane.bottom:
        return "input box"
    if any(share_inside(box, grown(avatar, 0.2 * layout.em)) > 0.7 for avatar in layout.avatars):
        return "avatar or floating ball"
    if box.top <= pane.top or box.bottom >= pane.bottom:
        return CUT
    return ""


def _holder(box: Box, layout: Layout) -> int | None:
    inside = (
        index
        for index, place in enumerate(layout.bubbles)
        if share_inside(box, place.box) > 0.6 and not place.contents
    )
    return next(inside, None)


def _rejoined(lines: list[ReadLine], em: float) -> list[ReadLine]:
    """The finder may part a line at a space, as in 昨天 14:30."""
    whole: list[ReadLine] = []
    for line in sorted(lines, key=lambda line: line.box.left):
        for index, (text, box) in enumerate(whole):
            level = abs(box.top + box.bottom - line.box.top - line.box.bottom) < 0.6 * em
            if level and line.box.left - box.right < 1.1 * em:
                whole[index] = ReadLine(f"{text} {line.text}", box._replace(right=line.box.right))
                break
        else:
            whole.append(line)
    return sorted(whole, key=lambda line: line.box.top)


def _sort(lines: list[ReadLine], layout: Layout, found: Surroundings) -> None:
    places, em = layout.bubbles, layout.em
    quoted: dict[int, list[ReadLine]] = defaultdict(list)
    notices = []
    for line in lines:
        middle = (line.box.top + line.box.bottom) / 2
        following = sum(place.box.top < middle for place in places)
        above = places[following - 1] if following else None
        below = places[following] if following < len(places) else None
        in_own_row = above is None or middle > above.box.bottom
        is_centred = in_own_row and _is_centred(line.box, layout)
        quote = quoted[following - 1]
        if is_centred and wording.is_time_label(line.text):
            found.time_labels[following] = line.text
            found.discard(line, "time label")
        elif above and in_own_row and _is_quoted(line, above, quote, em):
            quote.append(line)
            found.discard(line, "quoted reply")
        elif below and _is_name(line.box, below, layout):
            found.senders[following] = tidied(line.text)
            found.discard(line, "sender's name")
        elif is_centred or wording.is_notice(line.text):
            notices.append(line.text)
            found.discard(line, "notice")
        else:
            at_rim = min(line.box.left - layout.pane.left, layout.pane.right - line.box.right)
            is_lettering = len(line.text) <= 2 and at_rim < 3.5 * em
            found.discard(line, "avatar or floating ball" if is_lettering else "outside any bubble")
    for index, own in quoted.items():
        if own:
            found.quotes[index] = named_quote(run_together([line.text for line in own]))
    found.shows_beginning = wording.is_beginning("".join(notices))


def _is_centred(box: Box, layout: Layout) -> bool:
    """A crop may have taken one avatar column away, which moves the middle."""
    return off_centre(box, layout.pane) < 2.6 * layout.em


def _indent(box: Box, place: Place) -> int:
    return box.left - place.box.left if place.side == "left" else place.box.right - box.right


def _is_name(box: Box, below: Place, layout: Layout) -> bool:
    """A name is level with the top of the avatar, where there is one to go by."""
    em, middle = layout.em, (box.top + box.bottom) / 2
    # A sticker's clear border hides where it begins.
    loosely = below.form == "sticker"
    aligned = -(3 if loosely else 0.7) * em < _indent(box, below) < 0.8 * em
    close = below.box.top - middle < (2.4 if loosely else 1.25) * em
    above_avatar = any(0 < avatar.top - middle < 1.4 * em for avatar in layout.avatars)
    return below.side == "left" and aligned and close and box.height < 1.6 * em and not above_avatar


def _is_quoted(line: ReadLine, above: Place, so_far: list[ReadLine], em: float) -> bool:
    box = line.box
    if so_far:
        last = so_far[-1].box
        aligned = min(abs(box.left - last.left), abs(box.right - last.right)) < 0.6 * em
        return aligned and box.top - last.bottom < 0.4 * em
    # A thumbnail may stand between a quote and my margin, and wrapped lines end raggedly.
    aligned = -0.5 * em < _indent(box, above) < (1.5 if above.side == "left" else 5) * em
    named = ":" in line.text[:40] or "：" in line.text[:40]
    return aligned and named and box.top - above.box.bottom < 1.5 * em
