"""Drawn screens that their words alone cannot join, or would join wrongly."""

from dataclasses import replace

import pytest

from kith.screens import titles
from kith.screens.joining import join
from kith.screens.screen import Bubble, Screen, Title
from tests.screens.render import Conversation, Look, Message, Scroll, art
from tests.screens.scrolls import texts

LOOK = Look(device="desktop4", scale=1, jpeg=80)
PHOTO = Message(False, "", "picture")
FILE = Message(True, "报价单.pdf|236.5 KB", "file")


@pytest.fixture(autouse=True)
def _photographs_of_one_size(monkeypatch):
    monkeypatch.setattr(art, "picture", lambda look, seed, words: art.photo(seed, (150, 200)))


def typed(first, count):
    return [Message(n % 2 == 0, f"第{n}批瓷砖已经到了") for n in range(first, first + count)]


def faultlessly_read(shot):
    bubbles = tuple(
        Bubble(
            is_me=seen.message.is_me,
            text=seen.text,
            kind="text" if seen.message.kind == "text" else "media",
            box=seen.box,
            cut_above=seen.cut_above,
            cut_below=seen.cut_below,
        )
        for seen in shot.visible
        if seen.text and seen.box.height > 20
    )
    screen = Screen(title=Title(state="absent"), bubbles=bubbles, discards=(), pane=shot.pane)
    return titles.shot_of(shot.image, screen)


def joined(messages, offsets, look=LOOK):
    scroll = Scroll(Conversation("李先生", tuple(messages)), look)
    capture = join([faultlessly_read(scroll.shot(offset)) for offset in offsets])
    return texts(capture), capture.gaps


def said(messages):
    return [message.text for message in messages]


@pytest.mark.parametrize("theme", ["light", "wallpaper"])
def test_a_run_of_photographs_of_one_size_is_joined_by_what_they_show(theme):
    messages = [*typed(0, 2), *[PHOTO] * 7, *typed(2, 2)]
    look = Look(device="desktop4", theme=theme, scale=1, jpeg=80)
    assert joined(messages, [760, 0, 1290, 510, 250, 1020], look) == (said(messages), 0)


def test_two_photographs_at_the_ends_of_screens_that_do_not_overlap_stay_two():
    messages = [*typed(0, 5), PHOTO, *typed(5, 3), PHOTO, *typed(8, 4)]
    assert joined(messages, [0, 660]) == (said([*messages[:6], *messages[9:]]), 1)


def test_screens_that_share_only_the_middle_of_a_photograph_are_joined():
    messages = [*typed(0, 6), PHOTO, *typed(6, 5)]
    assert joined(messages, [390, 0]) == (said(messages), 0)


@pytest.mark.parametrize("look", [LOOK, Look(scale=1, ball=True, seed=3)], ids=["plain", "ball"])
def test_what_is_made_of_a_cut_bubble_does_not_part_screens_that_look_alike(look):
    messages = typed(0, 20)
    scroll = Scroll(Conversation("李先生", tuple(messages)), look)
    first = scroll.shot().visible[-4].box.top - scroll.shot().pane.top + 10
    upper, lower = (faultlessly_read(scroll.shot(offset)) for offset in (0, first))
    cut, *rest = lower.screen.bubbles
    wrong = replace(cut, kind="media", text="[表情]", box=cut.box._replace(bottom=rest[0].box.top))
    blurred = replace(
        rest[0], text="厂", cut_below=True, box=rest[0].box._replace(top=wrong.box.bottom + 12)
    )
    lower = replace(lower, screen=replace(lower.screen, bubbles=(wrong, blurred, *rest[1:])))
    found = texts(join([lower, upper]))
    assert found == said(messages)[: len(found)]


def test_screens_that_look_alike_but_for_a_figure_are_not_joined():
    asked = [Message(False, "一共多少钱"), Message(True, "一共是15万，不含家具和电器")]
    again = [asked[0], Message(True, "一共是18万，不含家具和电器")]
    messages = [*typed(0, 5), FILE, *asked, FILE, *again, *typed(5, 5)]
    assert joined(messages, [10, 498]) == (said(messages), 1)


def test_one_sticker_joins_a_screen_that_has_no_short_bubble_to_measure_by():
    long = [Message(True, f"第{n}批" + "瓷砖已经到了，" * 12) for n in range(4)]
    messages = [*typed(0, 6), Message(False, "", "sticker"), *long]
    found, gaps = joined(messages, [0, 345], replace(LOOK, jpeg=None))
    assert (found[:9], gaps) == (said(messages)[:9], 0)


def test_a_file_sent_twice_is_told_apart_by_what_is_around_it():
    noticed = Message(True, FILE.words, "file", notice="你撤回了一条消息")
    dated = Message(True, FILE.words, "file", time_label="昨天 14:30")
    messages = [*typed(0, 6), dated, *typed(6, 3), noticed, *typed(9, 6)]
    assert joined(messages, [0, 645, 335]) == (said(messages), 0)
