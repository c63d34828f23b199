"""Chats that lack most of what WeChat draws around its bubbles."""

import pytest

from kith.screens import pixels
from kith.screens.capture import Shot
from kith.screens.joining import join
from tests.screens.render.sketch import Sketch

TALK = [
    (False, "这套房子还在吗"),
    (False, "1"),
    (True, "明天下午三点可以吗"),
    (True, "？"),
    (False, "嗯"),
    (False, "停车位另外算钱吗"),
]


def said_in(image):
    bubbles = pixels.read(image).bubbles
    assert not any(bubble.doubt or bubble.partial for bubble in bubbles)
    return [(bubble.is_me, bubble.text) for bubble in bubbles]


@pytest.mark.parametrize(
    "sketch",
    [
        Sketch(radius=0),
        Sketch(radius=14, avatars="#c88c5a"),
        Sketch(padding=5),
        Sketch(padding=5, avatars="#ffffff"),
        Sketch(padding=5, avatars="#95ec69"),
        Sketch(gap=6, avatars="#c88c5a", grain=25),
        Sketch(grain=50, title="李先生"),
    ],
    ids=repr,
)
def test_every_bubble_is_read_and_no_avatar(sketch):
    assert said_in(sketch.of(*TALK)) == TALK


@pytest.mark.parametrize("is_me", [True, False])
@pytest.mark.parametrize("sketch", [Sketch(ball=300), Sketch(grain=25, title="李先生")], ids=repr)
def test_one_bubble_is_a_chat(sketch, is_me):
    assert said_in(sketch.of((is_me, "首付可以准备120万"))) == [(is_me, "首付可以准备120万")]


def test_my_only_bubble_is_not_taken_for_an_avatar_because_it_is_square():
    said = [(False, "这套房子还在吗"), (True, "嗯"), (False, "停车位另外算钱吗")]
    assert said_in(Sketch().of(*said)) == said


def test_a_bubble_whose_end_a_ball_hides_is_partial():
    said = [(True, "明天下午三点可以吗"), (True, "那我先跟房东沟通一下")]
    first, second = pixels.read(Sketch(ball=100).of(*said)).bubbles
    assert (first.text, first.partial) == (said[0][1], False)
    assert (second.is_me, second.text[:6], second.partial) == (True, "那我先跟房东", True)


@pytest.mark.parametrize("shared", [[(True, "周六见")], [(True, "可以"), (False, "1")]])
def test_screens_with_room_to_spare_join_on_little(shared):
    before = [(False, "这套房子还在吗"), (True, "明天下午三点可以吗")]
    after = [(False, "停车位另外算钱吗"), (True, "物业费另算")]
    images = Sketch().of(*shared, *after), Sketch().of(*before, *shared)
    capture = join([Shot(pixels.read(image)) for image in images])
    joined = [(message.reading.is_me, message.reading.text) for message in capture.messages]
    assert (joined, capture.gaps) == ([*before, *shared, *after], 0)
