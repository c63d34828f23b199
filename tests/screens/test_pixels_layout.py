"""Where things are and whose, from pixels alone."""

import random

import pytest
from PIL import Image

from kith.errors import InputError
from kith.screens import pixels
from tests.screens.render import (
    DEVICES,
    Conversation,
    Look,
    Message,
    Scroll,
    any_shot,
    art,
    conversation,
)
from tests.screens.render.others import NOT_CHATS

LONG = "我们的预算大概是300万，最好离地铁站近一点，我和家里人商量后答复你。"


def shot_of(*messages, look=None, offset=0):
    return Scroll(Conversation("李先生", messages), look or Look(scale=1.5)).shot(offset)


def is_close(one, other):
    return all(abs(a - b) <= 4 for a, b in zip(one, other, strict=True))


@pytest.mark.parametrize("device", ["desktop3", "desktop4"])
@pytest.mark.parametrize(("theme", "scale"), [("light", 1), ("dark", 1.5), ("light", 2)])
def test_the_pane_is_found_inside_a_window(device, theme, scale):
    look = Look(device=device, theme=theme, scale=scale, window=True, draft="还没发出去的话")
    shot = Scroll(conversation(5, 4, kinds=["text"]), look).shot()
    layout = pixels.layout(shot.image)
    assert is_close(layout.pane, shot.pane)
    assert [place.is_me for place in layout.bubbles] == [s.message.is_me for s in shot.visible]


def test_a_window_is_found_on_a_desktop():
    shot = Scroll(conversation(5, 4, kinds=["text"]), Look("desktop3", scale=1, window=True)).shot()
    desktop = Image.new("RGB", (1600, 1000), "#2a5d8f")
    desktop.paste(shot.image, (300, 120))
    left, top, right, bottom = shot.pane
    assert is_close(pixels.layout(desktop).pane, (left + 300, top + 120, right + 300, bottom + 120))


@pytest.mark.parametrize("tails", [True, False])
def test_long_bubbles_that_cross_the_midline_keep_their_speaker(tails):
    shot = shot_of(Message(True, LONG), Message(False, LONG), look=Look(scale=1.5, tails=tails))
    places = pixels.layout(shot.image).bubbles
    assert [(place.is_me, place.doubt) for place in places] == [(True, ""), (False, "")]
    assert all(is_close(p.box, seen.box) for p, seen in zip(places, shot.visible, strict=True))


@pytest.mark.parametrize("words", ["好的", LONG])
@pytest.mark.parametrize("is_me", [True, False])
def test_colour_against_margin_is_doubted(is_me, words):
    odd = Message(is_me, words, miscoloured=True)
    places = pixels.layout(
        shot_of(Message(False, "在吗"), odd, Message(True, "收到")).image
    ).bubbles
    assert [bool(place.doubt) for place in places] == [False, True, False]
    assert (places[1].is_me, places[1].side) == (not is_me, "right" if is_me else "left")


@pytest.mark.parametrize("device", DEVICES)
def test_a_bubble_taller_than_the_pane_is_cut_at_both_ends(device):
    look = Look(device=device, scale=1.25, window=device.startswith("desktop"))
    words = LONG * (15 if look.is_phone else 22)
    (place,) = pixels.layout(shot_of(Message(False, words), look=look, offset=90).image).bubbles
    assert (place.is_me, place.kind, place.cut_above, place.cut_below) == (
        False,
        "text",
        True,
        True,
    )


@pytest.mark.parametrize("theme", ["light", "dark", "wallpaper"])
def test_a_screen_of_pictures_alone_is_a_chat(theme):
    sent = [Message(is_me, "", "picture") for is_me in (False, True, False)]
    places = pixels.layout(shot_of(*sent, look=Look(theme=theme, scale=1.5)).image).bubbles
    assert [(place.is_me, place.kind) for place in places] == [(m.is_me, "media") for m in sent]


def test_a_picture_of_another_chat_is_one_picture():
    shot = shot_of(Message(True, "你看"), Message(False, "", "picture"), Message(True, "收到"))
    box = shot.visible[1].box
    inner = Scroll(conversation(2, 8, kinds=["text"]), Look("desktop3", scale=1)).shot().image
    shot.image.paste(inner.resize((box.width, box.height)), box[:2])
    assert [place.kind for place in pixels.layout(shot.image).bubbles] == ["text", "media", "text"]


def test_a_white_bubble_is_found_on_a_wallpaper_that_is_white_behind_it(tmp_path):
    wallpaper = Image.new("RGB", (390, 663), "#5577aa")
    wallpaper.paste("white", (0, 60, 390, 200))
    wallpaper.save(tmp_path / "wallpaper.png")
    look = Look(theme="wallpaper", wallpaper=str(tmp_path / "wallpaper.png"), scale=1.5)
    sent = [Message(True, "在吗"), Message(False, LONG), Message(True, "收到")]
    places = pixels.layout(shot_of(*sent, look=look).image).bubbles
    assert [(p.is_me, p.kind) for p in places] == [(m.is_me, "text") for m in sent]
    assert len(places[1].contents.lines) == 3


def test_a_bubble_on_a_green_part_of_the_wallpaper_is_still_words(tmp_path):
    wallpaper = art.photo(3, (390, 663))
    wallpaper.paste("#6fbf4a", (230, 55, 385, 125))
    wallpaper.save(tmp_path / "wallpaper.png")
    look = Look(theme="wallpaper", wallpaper=str(tmp_path / "wallpaper.png"), scale=1.5)
    sent = [Message(False, "这套房子还在吗"), Message(True, "好的"), Message(True, LONG)]
    places = pixels.layout(shot_of(*sent, look=look).image).bubbles
    assert [(p.is_me, p.kind) for p in places] == [(m.is_me, "text") for m in sent]


def test_a_bubble_that_touches_a_line_of_its_own_colour_is_found():
    look = Look(device="desktop4", theme="dark", scale=1.5)
    scroll = Scroll(Conversation("李先生", (Message(False, "这套房子还在吗"),) * 12), look)
    last = scroll.shot().visible[-2]
    shot = scroll.shot(last.box.bottom + look.px(2 * 54) - scroll.shot().pane.bottom - 2)
    assert shot.visible[-1].cut_below
    assert is_close(pixels.layout(shot.image).bubbles[-1].box, shot.visible[-1].box)


def test_compression_does_not_make_a_picture_of_closely_set_lines(monkeypatch):
    look = Look(device="desktop3", scale=1.25, jpeg=30)
    monkeypatch.setattr(Look, "sizes", look.sizes._replace(pitch=16))
    sent = [Message(True, "你看"), Message(False, LONG * 4), Message(True, "收到了，谢谢")]
    places = pixels.layout(shot_of(*sent, look=look).image).bubbles
    assert [place.form for place in places] == ["words"] * 3


def test_a_senders_name_at_the_top_of_a_crop_is_no_title():
    look = Look(device="desktop3", theme="dark", scale=1, cropped=True)
    sent = Message(False, LONG, sender="Sam Lee", time_label="11:25")
    for offset in range(16, 40, 4):
        shot = shot_of(sent, *[Message(True, LONG)] * 9, look=look, offset=offset)
        assert pixels.layout(shot.image).title is None


def test_a_picture_on_a_wallpaper_is_found_after_its_avatar_has_scrolled_away():
    sent = [Message(False, "", "picture"), *[Message(False, LONG)] * 8]
    shot = shot_of(*sent, look=Look(theme="wallpaper", scale=1.5, seed=2), offset=85)
    first = pixels.layout(shot.image).bubbles[0]
    assert (first.form, first.is_me, first.cut_above) == ("picture", False, True)


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("draw", NOT_CHATS)
def test_an_image_that_is_no_chat_is_refused(draw, theme):
    with pytest.raises(pixels.NotAChatError, match="does not show a WeChat chat"):
        pixels.read(draw(Look(theme=theme, scale=1.25)))


def test_any_crop_is_laid_out_or_refused():
    rng = random.Random(1)
    laid_out = 0
    for seed in range(4):
        image = any_shot(seed, Look(device=DEVICES[seed], scale=1, seed=seed)).image
        for _ in range(12):
            left, right = sorted(rng.sample(range(image.width), 2))
            top, bottom = sorted(rng.sample(range(image.height), 2))
            part = image.crop(
                (rng.choice([0, left]), top, rng.choice([right, image.width]), bottom)
            )
            try:
                places = pixels.layout(part).bubbles
            except InputError:
                continue
            laid_out += 1
            assert all(0 <= p.box.top < p.box.bottom <= part.height for p in places)
    assert laid_out > 5
