"""Whether what was found in an image is enough to call it a chat."""

from kith.screens.pixels.anchors import WIDEST_INSET
from kith.screens.pixels.bitmap import Colour, crop, longest_run, near
from kith.screens.pixels.header import Header
from kith.screens.pixels.media import stray_lines
from kith.screens.pixels.places import Place, Stage
from kith.screens.screen import Box

#: My bubbles, in light mode and in dark.
_GREENS = (Colour(195, 95, 77), Colour(138, 74, 116))


def is_a_chat(
    stage: Stage, header: Header | None, places: list[Place], avatars: list[Box], has_tail: bool
) -> bool:
    """The more signs of a chat there are, the more writing may be left unexplained."""
    em, columns = stage.em, stage.columns
    worded = [place for place in places if place.contents]
    if not worded:
        return False
    has_avatar = any(stage.is_beside(a, place.box) for a in avatars for place in worded)
    witnesses = (
        has_avatar
        + has_tail
        + (columns.mine is not None)
        + (len({round(place.box.width / em) for place in worded}) > 1)
        + bool(header and header.has_menu)
        + bool(header and header.has_writing and has_input_bar(stage))
    )
    tolerated = (-1, 0, 2, 4 + len(places))[witnesses] if witnesses < 4 else 10 + 2 * len(places)
    strays = stray_lines(stage, places, avatars)
    if not (has_avatar or has_tail or columns.mine) and not any(
        _keeps_to_a_margin(stage, place) and _is_snug(place, em) for place in worded
    ):
        return False
    if witnesses >= 2:
        return strays <= tolerated
    if stage.ground and (has_avatar or columns.mine):
        return not strays
    # Bare bubbles will do, if they keep to a margin and nothing else is written.
    at_margin = all(_keeps_to_a_margin(stage, place) for place in worded)
    has_title = bool(header and header.has_writing)
    is_vouched_for = _has_own_colours(stage) or has_title or len(worded) > 2
    return (
        at_margin
        and any(_is_snug(place, em) for place in worded)
        and not strays
        and bool(is_vouched_for)
    )


def _keeps_to_a_margin(stage: Stage, place: Place) -> bool:
    """As against a row of a list, a button in the middle, or a cell with others beside it."""
    box, pane, em = place.box, stage.pane, stage.em
    own = stage.margin(box, place.side)
    if own > WIDEST_INSET * em or pane.width - box.width - 2 * own < 2.5 * em:
        return False
    start = box.right + round(em) if place.side == "left" else box.left - round(5 * em)
    beside = crop(stage.bitmap.soft, box._replace(left=start, right=start + round(4 * em)))
    is_alone = (
        stage.ground is None or not beside.size or near(beside, stage.ground, 6, 12).mean() > 200
    )
    return bool(is_alone)


def _is_snug(place: Place, em: float) -> bool:
    """Unlike a form's field it is as wide as its words, and unlike a table it has no columns."""
    lines = place.contents.lines if place.contents else ()
    blanks = (longest_run(line.picture.min(axis=0) > 100) for line in lines)
    if any(end - start > 2.2 * em for start, end in blanks):
        return False
    return any(place.box.right - line.box.right < 2.2 * em for line in lines)


def _has_own_colours(stage: Stage) -> bool:
    mine, theirs, ground = stage.columns.mine, stage.columns.theirs, stage.ground
    if mine:
        return any(mine.is_near(green, 8, 8) for green in _GREENS)
    if not (theirs and ground and ground.is_grey):
        return False
    return (theirs.luma > 250 and 228 < ground.luma < 248) or ground.luma < 32 < theirs.luma < 60


def has_input_bar(stage: Stage) -> bool:
    return stage.bitmap.box.bottom - stage.pane.bottom > 2 * stage.em
