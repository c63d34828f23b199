from itertools import pairwise

import numpy as np
import pytest

from kith.screens.desktop.selecting import Selector

TICK = 0.05
PANE = 300


def noise(seed, *shape):
    return np.random.default_rng(seed).integers(0, 256, shape, dtype=np.uint8)


def window(offset, chat=0):
    """A still list and title around a pane that scrolls."""
    frame = noise(99, PANE + 40, 160)
    frame[40:, 60:] = noise(chat, 3000, 100)[offset : offset + PANE]
    return frame


def chosen(frames):
    """From `(name, pixels)`, one for each grab."""
    selector = Selector()
    views = [v for at, frame in enumerate(frames) for v in selector.see(*frame, at * TICK)]
    return [*views, *selector.flush()]


def names(frames):
    return [view.frame for view in chosen(frames)]


def test_a_blinking_caret_is_no_change():
    lit = window(0)
    lit[300:320, 80:82] = 0
    assert names([(at, lit if at // 10 % 2 else window(0)) for at in range(80)]) == [0]


@pytest.mark.parametrize("speed", [9, 30, 70, 150])
def test_of_a_scroll_that_never_rests_just_enough_is_kept(speed):
    offsets = [*range(1500, 0, -speed), 0]
    views = chosen([(offset, window(offset)) for offset in offsets])
    steps = [after.frame - before.frame for before, after in pairwise(views)]
    assert (views[0].frame, views[-1].frame) == (1500, 0)
    assert steps == [view.moved for view in views[1:]]
    assert all(-0.6 * PANE < step < 0 for step in steps)
    assert len(views) <= 13


def test_the_point_at_which_a_scroll_turns_back_is_kept():
    assert 400 in names([(offset, window(offset)) for offset in (500, 450, 400, 450, 500, 550)])


def test_a_half_drawn_frame_is_skipped():
    torn = window(0, chat=1)
    torn[170:] = window(0)[170:]
    frames = [("a", window(0))] * 5 + [("torn", torn)] + [("b", window(0, chat=1))] * 5
    assert names(frames) == ["a", "b"]


@pytest.mark.parametrize("grabs_a_frame", [1, 5])
def test_a_playing_sticker_neither_hides_a_chat_nor_floods_the_reader(grabs_a_frame):
    def playing(at):
        frame = window(0, chat=1)
        frame[100:130, 70:100] = noise(at // grabs_a_frame % 4, 30, 30)
        return "b", frame

    kept = names([("a", window(0))] * 5 + [*map(playing, range(200)), ("c", window(0, chat=2))])
    assert 1 <= kept.count("b") <= 4
