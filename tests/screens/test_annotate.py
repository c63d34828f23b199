from PIL import Image, ImageColor

from kith.screens import annotate
from kith.screens.screen import Box, Bubble, Discard, Screen, Title


def test_speakers_doubts_and_discards_have_their_own_colours_on_a_copy():
    image = Image.new("RGB", (400, 500), "white")
    boxes = [Box(50, top, 200, top + 40) for top in (100, 200, 300, 400)]
    screen = Screen(
        title=Title(state="read", text="李先生", box=Box(150, 20, 250, 50)),
        bubbles=(
            Bubble(is_me=True, text="好的", box=boxes[0]),
            Bubble(is_me=False, text="在吗", box=boxes[1]),
            Bubble(is_me=False, text="嗯", box=boxes[2], doubt="the witnesses disagree"),
        ),
        discards=(Discard(text="14:30", reason="time label", box=boxes[3]),),
        pane=Box(0, 60, 400, 500),
    )
    copy = annotate.annotated(image, screen)
    colours = annotate.MINE, annotate.THEIRS, annotate.DOUBTED, annotate.DISCARDED
    drawn = [copy.getpixel((box.left, box.top + 20)) for box in boxes]
    assert drawn == [ImageColor.getrgb(colour) for colour in colours]
    assert image.getcolors() == [(400 * 500, (255, 255, 255))]
