"""How much it shows that two screens have these bubbles in the same place."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from kith.screens import labels, pieces
from kith.screens.screen import Bubble
from kith.screens.strips import Item, Strip, edge_offsets
from kith.text import slips, wordlists

#: Evidence is counted in characters. One 好的 or one picture is a hint; two make it sure.
HINT = 2
SURE = 4
_MOST_FOR_A_MESSAGE = 12
_SAME_LABEL = 3
_MISREAD = -1
_OTHER_WORDS = -5
CONFLICT = -12
# Characters by which slips may shift a text.
_LEEWAY = 6

_VOICE, _PICTURE = "[语音]", "[图片]"
#: Only an outline tells these apart, and a wallpaper or an edge may hide or feign one.
_UNFRAMED = {_PICTURE, "[表情]"}
_STOCK = re.compile("|".join(wordlists.beside(__file__)["stock"]))


def of_pairs(matched: Sequence[tuple[Item, Item]], *strips: Strip) -> float:
    score = 0.0
    for a, b in matched:
        words = of_words(a, b)
        # What a chat is seen to repeat says little about where in it a screen lies.
        repeated = any(len(s.places.get(key, ())) > 1 for s in strips for key in (a.key, b.key))
        score += min(words, HINT) if repeated else words
        if a.label and b.label:
            clocks = {labels.clock_of(a.label.text), labels.clock_of(b.label.text)}
            if None not in clocks:
                score += _SAME_LABEL if len(clocks) == 1 else CONFLICT
        names = a.bubble.sender, b.bubble.sender
        if all(names) and {*names[0]}.isdisjoint(names[1]):
            score += _OTHER_WORDS
    return score


def is_voice_and_its_words(a: Item, b: Item) -> bool:
    """The edge often falls between a voice message and its transcript."""
    return any(x.bubble.transcribed and y.bubble.text == _VOICE for x, y in ((a, b), (b, a)))


def are_unframed(a: Item, b: Item) -> bool:
    return all(x.bubble.kind == "media" and x.bubble.text in _UNFRAMED for x in (a, b))


def are_pictures(a: Item, b: Item) -> bool:
    return all(x.bubble.kind == "media" and x.bubble.text == _PICTURE for x in (a, b))


def are_one_picture(a: Item, b: Item) -> bool | None:
    """Photographs from one camera all have one size, so only their pixels tell them apart."""
    if not (are_pictures(a, b) and a.shading and b.shading and edge_offsets(a, b)):
        return None
    if a.estimated or b.estimated:
        return None
    from_top = not (a.bubble.cut_above or b.bubble.cut_above)
    return a.shading.shows_the_same(b.shading, from_top=from_top)


def of_words(a: Item, b: Item) -> float:
    ours, theirs = a.bubble, b.bubble
    cut = ours.partial or theirs.partial
    if "media" in (ours.kind, theirs.kind):
        if (is_same := are_one_picture(a, b)) is not None:
            # What passes for a picture may be a sticker in play, so a difference is no conflict.
            return HINT + 1 if is_same else 0
        if a.key == b.key:
            return HINT if abs(a.width - b.width) <= max(a.width, b.width) / 10 else 0
        if is_voice_and_its_words(a, b):
            return HINT
        if are_unframed(a, b):
            return HINT / 2
        return 0 if cut or ours.kind == theirs.kind else _OTHER_WORDS
    if a.key and (a.key == b.key or slips.alike(ours.text, theirs.text)):
        return worth(a.key)
    if cut:
        return _of_cut_words(a, b)
    # Something may cover part of a bubble without the reader seeing that it is cut.
    low, high = sorted((a, b), key=lambda item: item.height)
    is_an_end = high.key.startswith(low.key) or high.key.endswith(low.key)
    if is_an_end and low.height < 0.9 * high.height and low.width > 0.9 * high.width:
        return HINT
    if re.sub(r"\D", "", a.key) != re.sub(r"\D", "", b.key):
        return CONFLICT
    likeness = SequenceMatcher(None, a.key, b.key, autojunk=False).ratio()
    if likeness >= 0.8 and slips.weight(a.key) >= _MOST_FOR_A_MESSAGE:
        return HINT
    return _MISREAD if likeness >= 0.5 else _OTHER_WORDS


def _of_cut_words(a: Item, b: Item) -> float:
    for part, whole in ((a, b), (b, a)):
        if part.bubble.partial and slips.is_part(part.bubble.text, _at_its_end(part, whole)):
            return worth(part.key)
    if shared := max(_shared(a.bubble, b.bubble), _shared(b.bubble, a.bubble)):
        return min(max(shared, SURE), 3 * _MOST_FOR_A_MESSAGE)
    # Half a line reads as anything, but whole lines at the same end should have agreed.
    much = min(slips.weight(a.key), slips.weight(b.key)) > 2 * _MOST_FOR_A_MESSAGE
    return _OTHER_WORDS if much and edge_offsets(a, b) else 0


def _at_its_end(part: Item, whole: Item) -> str:
    """A bubble cut only below shows how the message begins, and one cut only above how it ends."""
    reach = len(part.key) + _LEEWAY
    if not part.bubble.cut_above:
        return whole.key[:reach]
    return whole.key if part.bubble.cut_below else whole.key[-reach:]


def _shared(upper: Bubble, lower: Bubble) -> float:
    seam = pieces.seam(upper.text, lower.text)
    if seam is None:
        return 0
    above = seam.upper - seam.lower
    below = (len(lower.text) - seam.lower) - (len(upper.text) - seam.upper)
    # Neither may go on past an end that the other shows.
    is_too_long = (
        (abs(above) > _LEEWAY and not lower.cut_above)
        or (below > _LEEWAY and not upper.cut_below)
        or (-below > _LEEWAY and not lower.cut_below)
    )
    return 0 if is_too_long else seam.shared


def worth(key: str) -> float:
    if not _STOCK.sub("", key):
        # Two stock phrases together are rarer than either.
        return HINT + (slips.weight(key) >= 4)
    return max(HINT, min(slips.weight(key) + 1, _MOST_FOR_A_MESSAGE))
