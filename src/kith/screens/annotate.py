"""Draws what was read on a copy of a screenshot."""

from PIL import Image, ImageDraw, ImageFont

from kith.screens.images import as_rgb
from kith.screens.screen import Box, Bubble, Screen

MINE, THEIRS, DOUBTED, DISCARDED, FRAME = "#007a33", "#1554d1", "#e07000", "#d01818", "#9030c0"


def annotated(image: Image.Image, screen: Screen) -> Image.Image:
    """Captions are in English, which Pillow's built-in font can write."""
    copy = as_rgb(image).copy()
    draw = ImageDraw.Draw(copy)
    size = max(11, min(copy.size) // 45)
    font = ImageFont.load_default(size)

    def mark(box: Box, colour: str, caption: str) -> None:
        corner = max(box.left, box.right - 1), max(box.top, box.bottom - 1)
        draw.rectangle((box[:2], corner), outline=colour, width=max(2, size // 7))
        x = max(0, min(box.left, copy.width - draw.textlength(caption, font)))
        y = max(0, box.top - size - 2)
        draw.rectangle((x, y, x + draw.textlength(caption, font), y + size + 2), colour)
        draw.text((x, y), caption, "white", font)

    mark(screen.pane, FRAME, "pane")
    if screen.title.box:
        mark(screen.title.box, FRAME, f"title: {screen.title.state}")
    for discard in screen.discards:
        mark(discard.box, DISCARDED, discard.reason)
    for number, bubble in enumerate(screen.bubbles, 1):
        colour = DOUBTED if bubble.doubt else MINE if bubble.is_me else THEIRS
        mark(bubble.box, colour, f"{number} {_caption(bubble)}")
    return copy


def _caption(bubble: Bubble) -> str:
    notes = {
        "me" if bubble.is_me else "them": True,
        "media": bubble.kind == "media",
        "transcribed": bubble.transcribed,
        "reply": bubble.quote is not None,
        "partial": bubble.partial,
        "held for review": bool(bubble.doubt),
    }
    return ", ".join(note for note, applies in notes.items() if applies)
