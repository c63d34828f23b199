"""Screens on which several things must coincide, to the pixel, to mislead the reader."""

from dataclasses import replace

import pytest

from kith.screens import pixels
from tests.screens.render import Scroll, any_look, conversation

#: The seed of the look and the chat, the chat's other settings, which messages, and the offset.
MISHAPS = {
    "a cut lettered avatar beside cards": (2001, {}, slice(29, 35), 27),
    "every bubble touches a line of its colour": (
        2003,
        {"language": "en", "group": True},
        slice(52, 56),
        168,
    ),
    "JPEG outlines my voice message and its transcript": (2014, {}, slice(21, 28), 41),
    "a ball lies where a transcript's avatar would": (2024, {"group": True}, slice(0, 5), -111),
    "a ball joins two avatars": (2025, {}, slice(53, 62), 91),
    "a quote shows under the sliver of its message": (2026, {}, slice(8, 16), 256),
    "a quote and that sliver make one shape": (2030, {"group": True}, slice(55, 62), 215),
}


@pytest.mark.parametrize(("seed", "settings", "shown", "offset"), MISHAPS.values(), ids=MISHAPS)
def test_each_message_is_found_once_with_its_speaker(seed, settings, shown, offset):
    chat = conversation(seed, shown.stop, **settings)
    shot = Scroll(replace(chat, messages=chat.messages[shown]), any_look(seed)).shot(offset)
    found = []
    for place in pixels.layout(shot.image).bubbles:
        x, y = (place.box.left + place.box.right) / 2, (place.box.top + place.box.bottom) / 2
        (seen,) = (one for one in shot.visible if one.box.top <= y <= one.box.bottom)
        assert seen.box.left < x < seen.box.right
        assert (place.is_me, place.doubt) == (seen.message.is_me, "")
        found.append(seen.index)
    assert len(found) == len({*found})
    assert {seen.index for seen in shot.visible if not seen.partial} <= {*found}
