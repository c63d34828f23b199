"""Decides which patches are messages, of what form, and whose."""

from collections.abc import Sequence
from dataclasses import replace

from kith.screens.pixels.anchors import FULL_CONTRAST, weight
from kith.screens.pixels.bitmap import area, relative, share_inside, union
from kith.screens.pixels.ink import Contents, contents_of
from kith.screens.pixels.margins import has_covered_end, side_of
from kith.screens.pixels.patches import WHITE, Patch, Side
from kith.screens.pixels.places import Form, Place, Stage
from kith.screens.screen import Box

GREEN_AT_LEFT = "it is green like mine, but stands at their margin"
PLAIN_AT_RIGHT = "it stands at my margin, but is not green"


def find_bubbles(stage: Stage, patches: Sequence[Patch], avatars: Sequence[Box]) -> list[Place]:
    """From top to bottom."""
    placed = [(patch, side) for patch in patches if (side := side_of(stage, patch, avatars))]
    has_tails = sum(patch.tail is not None for patch, _ in placed) > 0.5 * len(placed)
    places: list[Place] = []
    for patch, side in placed:
        has_avatar = any(
            stage.is_beside(a, patch.box) and stage.side_of(a) == side for a in avatars
        )
        if any(_holds(stage, other, patch, has_avatar) for other, _ in placed):
            continue
        above = places[-1] if places else None
        hangs = above is not None and not has_avatar and _hangs_under(stage, patch, above)
        place = _place(
            stage, patch, above.side if above and hangs else side, has_tails and not hangs
        )
        if place is None or (patch.is_round and _may_be_a_ball(stage, place, has_avatar)):
            continue
        if above and hangs and above.form == "voice" and place.kind == "text":
            places[-1] = replace(
                above,
                form="transcript",
                box=union([above.box, place.box]),
                cut_below=place.cut_below,
                contents=place.contents,
            )
        elif (
            not has_avatar and place.form == "words" and _is_under_cut(stage, patch, above, avatars)
        ):
            places.append(
                replace(place, form="transcript", is_me=side == "right", cut_above=True, doubt="")
            )
        elif not hangs or (not avatars and _has_their_fill(stage, patch)):
            places.append(place)
    return places


def _holds(stage: Stage, outer: Patch, inner: Patch, has_avatar: bool) -> bool:
    """Whether one is a part of the other, and not a bubble on a flat part of the wallpaper."""
    if has_avatar and weight(inner) >= 2 and weight(outer) < 1:
        return False
    mine = stage.columns.mine
    if has_avatar and mine and inner.fill.is_near(mine) and outer.fill.is_grey:
        # Compression can draw one grey outline around my voice message and its transcript.
        return False
    return area(outer.box) > area(inner.box) and share_inside(inner.box, outer.box) > 0.8


def _hangs_under(stage: Stage, patch: Patch, above: Place) -> bool:
    """A transcript or a quote is closer to its message than the next message is."""
    shift = stage.margin(patch.box, above.side) - stage.margin(above.box, above.side)
    is_close = patch.box.top - above.box.bottom < 0.62 * stage.em and abs(shift) < 0.5 * stage.em
    may_hang = above.form == "voice" or patch.contrast <= FULL_CONTRAST
    return is_close and may_hang and not (patch.tail or patch.fill.is_green)


def _may_be_a_ball(stage: Stage, place: Place, has_avatar: bool) -> bool:
    if place.box.width > 1.4 * place.box.height:
        return False
    offset = stage.columns.offset(place.box, place.side)
    is_in_line = offset is not None and abs(offset) < 0.25 * stage.em
    return bool(place.doubt) or not (has_avatar or is_in_line)


def _is_under_cut(stage: Stage, patch: Patch, above: Place | None, avatars: Sequence[Box]) -> bool:
    """Whether it hangs from a voice message of which too little shows to be known."""
    top, em = patch.box.top, stage.em
    if above and not (above.cut_above and above.box.height < 1.6 * em):
        return False
    is_bare = bool(avatars) and not (patch.tail or patch.fill.is_green or stage.cuts(patch.box)[0])
    is_near = top - stage.pane.top < 0.62 * em or any(
        stage.cuts(avatar)[0] and 0 <= top - avatar.bottom < 0.62 * em for avatar in avatars
    )
    # The sliver of my voice message may show too little to be found at all.
    is_mine = stage.side_of(patch.box) == "right" and top - stage.pane.top < 2 * em
    return is_bare and (is_near or is_mine)


def _has_their_fill(stage: Stage, patch: Patch) -> bool:
    theirs, ground, fill = stage.columns.theirs, stage.ground, patch.fill
    if theirs:
        return fill.is_near(theirs, 5)
    if not fill.is_grey or ground is None or not ground.is_grey:
        return fill.is_grey and (fill.luma > 245 or fill.luma < 70)
    # A bubble is lighter than the ground, unless that is all but white. A quote is duller.
    if ground.luma < 100:
        return 14 < fill.luma - ground.luma < 60
    return fill.luma > (215 if ground.luma > 247 else min(249, ground.luma + 12))


def _cuts(stage: Stage, patch: Patch) -> tuple[bool, bool]:
    """Whether the bubble goes on above what is seen of it, and below."""
    box, pane, em = patch.box, stage.pane, stage.em
    padding = box._replace(left=round(box.left + 0.2 * em), right=round(box.left + 0.4 * em) + 1)

    def goes_on(to_edge: Box, clearance: int) -> bool:
        # Text right at the rim means that something, such as a banner, lies over the rest.
        if to_edge.height < 4.5 * em and clearance < 0.12 * em:
            return True
        # Half a line of text can part a strip of the bubble from the rest.
        return 0 < to_edge.height < 1.3 * em and stage.bitmap.colour_of(to_edge).is_near(patch.fill)

    above, below = stage.cuts(box)
    over = padding._replace(top=pane.top, bottom=box.top)
    under = padding._replace(top=box.bottom, bottom=pane.bottom)
    return (
        above or goes_on(over, patch.written.top),
        below or goes_on(under, box.height - patch.written.bottom),
    )


def _place(stage: Stage, patch: Patch, side: Side, expects_tail: bool) -> Place | None:
    box, em, mine = patch.box, stage.em, stage.columns.mine
    above, below = _cuts(stage, patch)
    is_green = patch.fill.is_green and (not mine or patch.fill.is_near(mine, 8, 10))
    if not (is_green or patch.fill.is_orange or _has_their_fill(stage, patch)):
        return None
    contents = contents_of(stage.bitmap, patch, em, (above, below))
    form = _form(patch, contents, em, above or below)
    if form == "words" and not _is_set_like_a_message(
        patch, contents, em, expects_tail, above, below
    ):
        return None
    if form is None:
        return None
    if form == "words" and below and not is_green and _may_be_top_of_card(box, contents, em):
        return None
    if form == "voice":
        below = below or _has_cut_transcript(stage, box, side)
    is_me, doubt = side == "right", ""
    if form == "words" and side == "right" and not is_green and (above or below) and not patch.tail:
        # My transcripts and cards are not green, and what would tell which it is may be hidden.
        form = "transcript" if above else "card"
    if form in ("words", "voice") and is_green != is_me:
        is_me, doubt = is_green, GREEN_AT_LEFT if is_green else PLAIN_AT_RIGHT
    is_covered = contents.is_covered or has_covered_end(stage, patch, side)
    return Place(
        box=box,
        is_me=is_me,
        side=side,
        form=form,
        cut_above=above,
        cut_below=below or (form == "words" and is_covered),
        doubt=doubt,
        contents=contents,
    )


def _form(patch: Patch, contents: Contents, em: float, is_cut: bool) -> Form | None:
    is_card_sized = 11 * em < patch.box.width < 22 * em and (is_cut or patch.box.height > 3.5 * em)
    if patch.fill.is_orange:
        return "payment" if is_card_sized and patch.box.height < 7.5 * em else None
    if contents.has_voice_sign:
        return "voice"
    if patch.fill.is_green:
        return None if contents.blocks else "words"
    whole = [line for line in contents.lines if not line.is_cut]
    # Links in a message are paler than its words too, but they are no smaller.
    strongest = 255 - patch.fill.luma if patch.fill.luma < 128 else patch.fill.luma
    faint = [
        line
        for line in whole
        if line.contrast < 0.45 * strongest and line.box.height < 0.9 * em < line.box.width / 2
    ]
    if contents.blocks or (faint and is_card_sized and (len(faint) < len(whole) or is_cut)):
        return "card" if is_card_sized else None
    return "words"


def _has_cut_transcript(stage: Stage, voice: Box, side: Side) -> bool:
    em = stage.em
    x = round(voice.left + 0.3 * em if side == "left" else voice.right - 0.5 * em)
    under = Box(x, round(voice.bottom + 0.3 * em), x + max(2, round(0.2 * em)), stage.pane.bottom)
    if not 0 < under.height < 2.5 * em:
        return False
    fill = stage.bitmap.colour_of(under._replace(bottom=min(under.bottom, under.top + 3)))
    return fill.is_near(stage.columns.theirs or WHITE)


def _may_be_top_of_card(box: Box, contents: Contents, em: float) -> bool:
    """A card's heading is set like a message, but need not fill the card's width."""
    ends = [line.box.right for line in contents.lines if not line.is_cut]
    unfilled = box.right - max(ends, default=box.left) > 2.2 * em
    return unfilled and 11 * em < box.width < 19 * em and box.height < 4.2 * em


def _is_set_like_a_message(
    patch: Patch, contents: Contents, em: float, expects_tail: bool, above: bool, below: bool
) -> bool:
    """Tells a bubble from a picture of writing on the same colour."""
    if patch.tail:
        return True
    box = patch.box
    written = (
        relative(union(line.box for line in contents.lines), box)
        if contents.lines
        else patch.written
    )
    heights = [line.box.height for line in contents.lines if not line.is_cut]
    tallest = max(heights, default=em)
    is_small_print = patch.text_height < 0.55 * em and patch.written.height > 3 * em
    if tallest > 1.45 * em or is_small_print or (len(heights) > 2 and tallest < 0.7 * em):
        return False
    # It may be a voice message whose sign was not made out.
    if box.height < 3.1 * em and not (above or below):
        return min(written.left, box.width - written.right) < 2 * em
    inset = (written.left if written.width > 2 * em else written.left - 0.4 * em) / em
    padded = (above or 0.2 * em < written.top < 1.5 * em) and (
        below or 0.2 * em < box.height - written.bottom < 1.7 * em
    )
    if inset > 1.35 or not padded:
        return False
    return above or below or not expects_tail or weight(patch) >= 1
