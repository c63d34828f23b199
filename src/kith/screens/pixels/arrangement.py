"""Puts the pane, the title and the messages together, and judges whether they make a chat."""

from collections.abc import Sequence

from PIL import Image

from kith.errors import InputError
from kith.screens.images import check_size
from kith.screens.pixels.anchors import Columns, columns_of, em_of, facing, weight, without_avatars
from kith.screens.pixels.avatars import find_avatars
from kith.screens.pixels.bitmap import Bitmap, area, crop, off_centre, share_inside
from kith.screens.pixels.bubbles import find_bubbles
from kith.screens.pixels.header import Header, header_above, header_within
from kith.screens.pixels.media import find_media, stray_lines
from kith.screens.pixels.merged import merged_patches, patches_at_bars
from kith.screens.pixels.pane import (
    ends_around,
    ground_around,
    plain_colour,
    shows_through,
    sides_around,
)
from kith.screens.pixels.patches import Patch, find_patches, patches_within
from kith.screens.pixels.places import Layout, Place, Stage
from kith.screens.pixels.signs import has_input_bar, is_a_chat
from kith.screens.screen import Box

#: How many of the likeliest bubbles are each tried as the start of a pane.
_SEEDS = 5
#: A phone's screen is about this many ems wide, and a desktop window this many high.
_PHONE_WIDTH, _WINDOW_HEIGHT = 23.5, 48


class NotAChatError(InputError):
    def __init__(self, *, file: str | None = None) -> None:
        super().__init__(
            "the image does not show a WeChat chat. Open the chat and take a screenshot that "
            "shows its bubbles",
            file=file,
        )


def layout(image: Image.Image) -> Layout:
    """Where the pane, the title and the messages are, and whose each is. It runs no OCR."""
    check_size(image)
    return layout_of(Bitmap(image))


def layout_of(bitmap: Bitmap) -> Layout:
    patches = _without_panels_and_halos(find_patches(bitmap))
    found = _with_words(bitmap, patches) or _between_bars(bitmap, patches)
    if not found:
        raise NotAChatError
    return found


def _with_words(bitmap: Bitmap, patches: Sequence[Patch]) -> Layout | None:
    anchors = _anchors_of_one_pane(bitmap, without_avatars(patches, bitmap.box))
    return _around(bitmap, patches, anchors) if anchors else None


def _without_panels_and_halos(patches: list[Patch]) -> list[Patch]:
    """A panel holds bubbles. A halo is what compression leaves around the words in one."""
    likely = [patch for patch in patches if weight(patch) >= 1]

    def holds(outer: Patch, inner: Patch) -> bool:
        return area(outer.box) > area(inner.box) and share_inside(inner.box, outer.box) > 0.9

    def is_panel(outer: Patch) -> bool:
        return any(
            holds(outer, own)
            and not own.fill.is_near(outer.fill, 7, 16)
            and (
                own.box.height > 1.4 * outer.text_height or weight(outer) < min(2, weight(own) / 2)
            )
            for own in likely
        )

    rest = [patch for patch in patches if patch.tail or not is_panel(patch)]
    bubbles = [patch for patch in rest if patch in likely]
    return [
        patch
        for patch in rest
        if not any(
            holds(outer, patch) and patch.fill.is_near(outer.fill, 12, 16) for outer in bubbles
        )
    ]


def _anchors_of_one_pane(bitmap: Bitmap, patches: Sequence[Patch]) -> list[Patch]:
    """A window has other panels, and a chat may hold a picture of a chat with smaller text."""
    likely = [patch for patch in patches if weight(patch) >= 1]
    likely = likely or [patch for patch in patches if weight(patch) > 0]
    best: list[Patch] = []

    def merit(group: list[Patch]) -> float:
        return sum(weight(patch) * min(patch.text_height, 40) ** 2 for patch in group)

    for seed in sorted(likely, key=lambda patch: -weight(patch) * area(patch.box) ** 0.3)[:_SEEDS]:
        if seed in best:
            continue
        em = em_of([seed])
        left, right = sides_around(bitmap, seed.box, em)
        group = [
            patch
            for patch in likely
            if left <= patch.box.left < patch.box.right <= right and 0.7 < em_of([patch]) / em < 1.4
        ]
        best = max(best, group, key=merit)
    return best


def _around(bitmap: Bitmap, patches: Sequence[Patch], anchors: list[Patch]) -> Layout | None:
    em = em_of(anchors)
    left, right = sides_around(bitmap, max(anchors, key=weight).box, em)
    strip = bitmap.box._replace(left=left, right=right)
    columns = columns_of(anchors, strip, em)
    sure = [
        patch
        for patch in anchors
        if min(
            abs(patch.box.left - (columns.left or -em)),
            abs(patch.box.right - (columns.right or -em)),
        )
        < 0.4 * em
    ]
    # Keys and buttons can be in line by chance, but the surest bubbles are never outside the pane.
    sure = sure or anchors
    surest = max(map(weight, sure))
    boxes = [
        patch.box
        for patch in sure
        if weight(patch) >= min(surest, 2 if patch.written.width > 4 * em else max(2, surest / 2))
    ]
    ground = ground_around(bitmap, boxes, strip, em)
    pane = ends_around(bitmap, boxes, strip, ground, em)
    written_on = [patch.box for patch in patches if 0.6 * em < patch.text_height < 1.3 * em]
    if ground and not shows_through(bitmap, pane, ground, written_on, em):
        ground, pane = None, ends_around(bitmap, boxes, strip, None, em)
    columns = _columns_in(pane, anchors, patches, em)
    first = min(box.top for box in boxes)
    stage, header = _headed(Stage(bitmap, pane, ground, columns, em), first)
    places, avatars = _messages(stage, patches)
    is_chat = is_a_chat(stage, header, places, avatars, any(patch.tail for patch in sure))
    return _layout(stage, header, places, avatars) if is_chat else None


def _columns_in(pane: Box, anchors: list[Patch], patches: Sequence[Patch], em: float) -> Columns:
    anchors = [patch for patch in anchors if share_inside(patch.box, pane) > 0.9]
    inside = [patch for patch in patches if share_inside(patch.box, pane) > 0.9]
    more = facing(columns_of(anchors, pane, em), without_avatars(inside, pane), pane, em)
    return columns_of([*anchors, *more], pane, em)


def _between_bars(bitmap: Bitmap, patches: Sequence[Patch]) -> Layout | None:
    """Where no bubble leads to the pane, its bars and avatars must vouch for it."""
    whole = bitmap.box
    is_phone = whole.height > 1.3 * whole.width
    em = whole.width / _PHONE_WIDTH if is_phone else max(13, whole.height / _WINDOW_HEIGHT)
    x, y = round(0.66 * whole.width), round(0.42 * whole.height)
    seed = Box(x, y, x + 1, y + 1)
    left, right = (0, whole.right) if is_phone else sides_around(bitmap, seed, em)
    strip = whole._replace(left=left, right=right)
    middle = strip._replace(top=whole.height // 5, bottom=whole.height * 2 // 3)
    ground = plain_colour(crop(bitmap.soft, middle)[::4, ::4], 0.5)
    pane = ends_around(bitmap, [seed], strip, ground, em)
    if pane.width < 12 * em or pane.height < 0.35 * whole.height:
        return None
    stage, header = _headed(Stage(bitmap, pane, ground, Columns(), em), y)
    if header and header.has_menu and has_input_bar(stage):
        # The only bubbles may have run into lines of their colour, or lost to the Send button.
        inside = _without_panels_and_halos(patches_within(bitmap, stage.pane))
        if found := _with_words(bitmap, inside):
            return found
    return _without_words(stage, header, patches)


def _without_words(stage: Stage, header: Header | None, patches: Sequence[Patch]) -> Layout | None:
    """A chat that is empty, or shows only pictures."""
    pane, ground, em = stage.pane, stage.ground, stage.em
    places, avatars = _messages(stage, patches)
    has_bars = (
        header is not None and has_input_bar(stage) and (header.has_menu or header.has_writing)
    )
    with_avatar = sum(any(stage.is_beside(a, place.box) for a in avatars) for place in places)
    boxed = [p for p in patches if weight(p) >= 2 and p.box.height > 1.7 * em]
    if not with_avatar and any(share_inside(patch.box, pane) > 0.9 for patch in boxed):
        # Boxes of words that made no chat are buttons or cells.
        return None
    if ground is None:
        is_chat = has_bars and header is not None and header.has_menu
    else:
        explained = len(avatars) <= with_avatar + 2 and not stray_lines(stage, places, avatars)
        is_chat = explained and (has_bars or (ground.is_grey and with_avatar >= 2))
    return _layout(stage, header, places, avatars) if is_chat else None


def _headed(stage: Stage, first_bubble: int) -> tuple[Stage, Header | None]:
    bitmap, pane, em = stage.bitmap, stage.pane, stage.em
    header = header_above(bitmap, pane, em)
    if not (header and ((header.has_writing and pane.top > 3.4 * em) or header.has_menu)):
        # What was found may be only the status bar, with the title bar under it.
        lower = header_within(bitmap, pane, first_bubble, stage.ground, em)
        if lower and (not header or lower.has_menu or off_centre(lower.box, pane) < em):
            header = lower
    if header:
        pane = pane._replace(top=header.bottom)
    return Stage(bitmap, pane, stage.ground, stage.columns, em), header


def _messages(stage: Stage, patches: Sequence[Patch]) -> tuple[list[Place], list[Box]]:
    patches = [*patches, *patches_at_bars(stage, patches)]
    avatars = find_avatars(stage, patches)
    patches = [*patches, *merged_patches(stage, patches, avatars)]
    bubbles = find_bubbles(stage, sorted(patches, key=lambda patch: patch.box.top), avatars)
    places = [*bubbles, *find_media(stage, bubbles, avatars)]
    return sorted(places, key=lambda place: place.box.top), avatars


def _layout(stage: Stage, header: Header | None, places: list[Place], avatars: list[Box]) -> Layout:
    return Layout(
        pane=stage.pane,
        title=header.box if header else None,
        title_has_writing=header is not None and header.has_writing,
        bubbles=tuple(place for place in places if _shows_something(place)),
        avatars=tuple(avatars),
        has_wallpaper=stage.ground is None,
        em=stage.em,
    )


def _shows_something(place: Place) -> bool:
    """A bubble that is cut down to half a line has nothing to give."""
    contents = place.contents
    if place.form != "words" or contents is None:
        return True
    return bool(contents.emoji) or any(not line.is_cut for line in contents.lines)
