"""A whole conversation, and pictures of any part of it."""

import io
import random
from dataclasses import dataclass

from PIL import Image

from kith.screens.screen import Box
from tests.screens.render import art, frames, rows
from tests.screens.render.looks import Look, any_look
from tests.screens.render.script import Conversation, Message, conversation


@dataclass(frozen=True)
class Seen:
    """A message of which at least a sliver is visible."""

    #: Its place in the conversation.
    index: int
    message: Message
    #: The visible part, in the picture's pixels.
    box: Box
    cut_above: bool
    cut_below: bool
    #: The lines that are wholly visible, or the label of media.
    text: str

    @property
    def partial(self):
        return self.cut_above or self.cut_below


@dataclass(frozen=True)
class Shot:
    image: Image.Image
    pane: Box
    visible: tuple[Seen, ...]
    chat: Conversation
    look: Look


class Scroll:
    """Offsets are in pixels, from 0 at the beginning to `last_offset` at the newest message."""

    def __init__(self, chat, look=None):
        self.chat = chat
        self.look = look = look or Look()
        sizes = look.sizes
        self._pane_points = sizes.height - sizes.status - sizes.title - sizes.input
        self.pane_height = look.px(self._pane_points)
        self._strips, self._rows = [], []
        y = look.px(sizes.gap)
        if chat.beginning:
            self._strips.append((y, rows.notice_row(look, chat.beginning)))
            y += self._strips[0][1].height
        for index, message in enumerate(chat.messages):
            row = rows.message_row(look, message, chat.title, f"{look.seed} {index}")
            self._strips.append((y, row.image))
            self._rows.append((y, row))
            y += row.image.height
        self.height = y
        self.last_offset = max(0, y - self.pane_height)

    def offsets(self, overlap=0.3):
        """From the top to the bottom, each screen sharing that much with the one before."""
        step = round(self.pane_height * (1 - overlap))
        return [*range(0, self.last_offset, step), self.last_offset]

    def shot(self, offset=0):
        return self._shot(offset, self._pane_points)

    def long(self):
        """Everything in one scrolled-long screenshot."""
        return self._shot(0, max(self._pane_points, self.height / self.look.scale))

    def _shot(self, offset, points):
        look = self.look
        canvas, left, top = frames.frame(look, self.chat, points)
        pane = art.Canvas(look, look.sizes.width, points, look.colours.ground)
        if look.theme == "wallpaper":
            pane.paste(art.wallpaper(look, look.sizes.width, points), 0, 0)
        for y, strip in self._strips:
            if -strip.height < y - offset < pane.image.height:
                pane.image.alpha_composite(strip, (0, max(0, y - offset)), (0, max(0, offset - y)))
        if look.ball:
            _ball(pane, points)
        canvas.paste(pane.image, left, top)
        x, y = look.px(left), look.px(top)
        box = Box(x, y, x + pane.image.width, y + pane.image.height)
        image = _compressed(canvas.image.convert("RGB"), look.jpeg)
        return Shot(image, box, tuple(self._visible(box, offset)), self.chat, look)

    def _visible(self, pane, offset):
        for index, (y, row) in enumerate(self._rows):
            shift = pane.top + y - offset
            top, bottom = row.box.top + shift, row.box.bottom + shift
            if bottom <= pane.top or top >= pane.bottom:
                continue
            message = self.chat.messages[index]
            whole = "".join(
                text
                for above, below, text in row.lines
                if above + shift >= pane.top and below + shift <= pane.bottom
            )
            left, right = pane.left + row.box.left, pane.left + row.box.right
            box = Box(left, max(top, pane.top), right, min(bottom, pane.bottom))
            text = whole.strip() if row.lines else message.text
            yield Seen(index, message, box, top < pane.top, bottom > pane.bottom, text)


def any_shot(seed, look=None):
    """One screen of a conversation, with everything about it chosen by the seed."""
    rng = random.Random(f"shot {seed}")
    language = "en" if rng.random() < 0.25 else "zh"
    chat = conversation(
        seed, 14, language=language, group=rng.random() < 0.3, beginning=rng.random() < 0.3
    )
    scroll = Scroll(chat, look or any_look(seed))
    return scroll.shot(0 if rng.random() < 0.2 else rng.randint(0, scroll.last_offset))


def _ball(pane, height):
    rng = random.Random(pane.look.seed)
    x = rng.choice([4, pane.look.sizes.width - 50])
    y = rng.uniform(20, height - 70)
    pane.ellipse((x, y, x + 46, y + 46), rng.choice(["#606060", "#3478f6", "#ffffff", "#2bb24c"]))
    pane.text(x + 23, y + 23, rng.choice("AK译"), 20, "#c8c8c8", "mm")


def _compressed(image, quality):
    if quality is None:
        return image
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality)
    return Image.open(buffer).convert("RGB")
