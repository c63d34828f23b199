"""Reads a screenshot of a chat.

`layout` works from pixels alone. It finds the flat rectangles that hold ink (`patches`), takes
the plainest bubbles among them as the measure of everything else (`anchors`), grows the pane
around those (`pane`, `header`), and fills in the other messages (`bubbles`, `media`). `read` then
recognises the lines inside the bubbles, and sorts the text outside them (`surroundings`).

Lengths are in ems, the size of the text in bubbles, so that no rule depends on the scaling.
"""

from kith.screens.pixels.arrangement import NotAChatError, layout
from kith.screens.pixels.places import Layout, Place
from kith.screens.pixels.reader import read

__all__ = ["Layout", "NotAChatError", "Place", "layout", "read"]
