"""Checks what a vision model says of a screen against the bubbles that its pixels show."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Literal

import msgspec

from kith.screens.pixels import Layout, Place
from kith.screens.screen import Box, Bubble, Discard
from kith.sources.wechat_text import named_quote
from kith.text import slips

# What each disagreement costs when messages are matched with bubbles.
_OTHER_SPEAKER = _OTHER_KIND = 1.0
_UNMATCHED, _UNMATCHED_SLIVER = 1.5, 0.2
# Words that would take this many times the ink in their bubble, or so small a part, are not its.
_MISFIT = 2.5


class Told(msgspec.Struct):
    """A message as the model gave it."""

    speaker: Literal["me", "them"]
    text: str = ""
    kind: str = "text"
    sender: str = ""
    time_label: str = ""
    quote: str = ""

    @property
    def is_worded(self) -> bool:
        return self.kind in ("text", "transcript")


def witnessed(messages: Sequence[Told], layout: Layout) -> tuple[list[Bubble], list[Discard]]:
    """The messages in their bubbles, and the whole bubbles that the model passed over."""
    bubbles: list[Bubble] = []
    unread = []
    bottom = layout.pane.top
    for message, place in _matched(messages, layout):
        if message:
            nowhere = Box(layout.pane.left, bottom, layout.pane.right, bottom + 1)
            bubbles.append(_bubble(message, place, nowhere, layout.em))
        elif place and not (place.cut_above or place.cut_below):
            unread.append(
                Discard(text="", reason="a bubble that the model did not read", box=place.box)
            )
        bottom = place.box.bottom if place else bottom + 1
    return bubbles, unread


def _bubble(message: Told, place: Place | None, nowhere: Box, em: float) -> Bubble:
    is_me = place.is_me if place else message.speaker == "me"
    return Bubble(
        is_me=is_me,
        text=message.text,
        box=place.box if place else nowhere,
        kind="text" if message.is_worded else "media",
        sender="" if is_me else message.sender.strip(),
        cut_above=bool(place and place.cut_above),
        cut_below=bool(place and place.cut_below),
        transcribed=message.kind == "transcript",
        quote=named_quote(message.quote) if message.quote.strip() else None,
        time_label=message.time_label.strip(),
        doubt=_doubt(message, place, em),
    )


def _doubt(message: Told, place: Place | None, em: float) -> str:
    if place is None:
        return "the model gave a message that no bubble holds"
    if place.is_me != (message.speaker == "me"):
        return "the model and the bubble disagree on who said it"
    if message.is_worded and place.kind == "media":
        return "the model gave words where there is a picture or a card"
    if _misfit(message, place, em) > math.log(_MISFIT):
        return "the model's words do not fit the bubble"
    return place.doubt


def _misfit(message: Told, place: Place, em: float) -> float:
    if not (message.is_worded and place.kind == "text" and place.contents):
        return 0
    boxes = [*(line.box for line in place.contents.lines), *place.contents.emoji]
    ink = sum(box.width for box in boxes) / em
    return abs(math.log((slips.weight(message.text) + 2) / (ink + 2)))


def _matched(messages: Sequence[Told], layout: Layout) -> list[tuple[Told | None, Place | None]]:
    """The cheapest way to pair the two in their order, leaving some of either unpaired."""
    places = layout.bubbles

    @cache
    def best(told: int, placed: int) -> tuple[float, int, int]:
        """The cost from here on, and how many of each the next step takes."""
        steps = []
        if told < len(messages) and placed < len(places):
            steps.append((_cost(messages[told], places[placed], layout.em), 1, 1))
        if told < len(messages):
            steps.append((_UNMATCHED, 1, 0))
        if placed < len(places):
            is_cut = places[placed].cut_above or places[placed].cut_below
            steps.append((_UNMATCHED_SLIVER if is_cut else _UNMATCHED, 0, 1))
        totals = [(cost + best(told + a, placed + b)[0], a, b) for cost, a, b in steps]
        return min(totals, default=(0, 0, 0))

    pairs = []
    told = placed = 0
    while told < len(messages) or placed < len(places):
        _, a, b = best(told, placed)
        pairs.append((messages[told] if a else None, places[placed] if b else None))
        told, placed = told + a, placed + b
    return pairs


def _cost(message: Told, place: Place, em: float) -> float:
    return (
        _OTHER_SPEAKER * (place.is_me != (message.speaker == "me"))
        + _OTHER_KIND * (message.is_worded != (place.kind == "text"))
        + min(_misfit(message, place, em), _UNMATCHED)
    )
