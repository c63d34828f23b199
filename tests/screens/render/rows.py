"""Draws one message, with its avatar and labels, on a clear strip as wide as the pane."""

from dataclasses import dataclass, field

from PIL import Image

from kith.screens.screen import Box
from tests.screens.render import art

_TALLEST_ROW = 900
_SMALL = 12


@dataclass
class Row:
    """Places are in pixels from the top of the strip."""

    image: Image.Image
    box: Box
    #: The top, bottom and text of each line of the sender's words.
    lines: list[tuple[int, int, str]] = field(default_factory=list)


def notice_row(look, text):
    canvas = art.Canvas(look, look.sizes.width, 120)
    return _trimmed(canvas, _centred(canvas, 0, text))


def message_row(look, message, contact, seed):
    return _RowPainter(look, message).paint(contact, seed)


def _trimmed(canvas, bottom):
    return canvas.image.crop((0, 0, canvas.image.width, canvas.look.px(bottom)))


def _centred(canvas, y, text):
    look = canvas.look
    middle = look.sizes.width / 2
    for line in art.wrapped(look, text, _SMALL + 1, look.sizes.width - 90):
        ink = look.colours.faint
        if look.theme == "wallpaper":
            half = art.width_of(look, line, _SMALL + 1) / 2 + 6
            canvas.rectangle((middle - half, y + 2, middle + half, y + 22), "#ffffffa0", 4)
            ink = "#444444"
        canvas.text(middle, y + 12, line.strip(), _SMALL + 1, ink, "mm")
        y += 20
    return y + 4 + look.sizes.gap


class _RowPainter:
    def __init__(self, look, message):
        self.look, self.message = look, message
        self.sizes, self.colours = look.sizes, look.colours
        self.canvas = art.Canvas(look, self.sizes.width, _TALLEST_ROW)
        self.inset = self.sizes.margin + self.sizes.avatar + 10
        self.widest = self.sizes.width - 2 * self.inset if look.is_phone else self.sizes.width * 0.6
        green = message.is_me != message.miscoloured
        self.fill = self.colours.mine if green else self.colours.theirs
        self.ink = "#101810" if green else self.colours.ink
        self.lines = []

    def paint(self, contact, seed):
        message, sizes, y = self.message, self.sizes, 0
        for text in filter(None, (message.time_label, message.notice)):
            y = _centred(self.canvas, y, text)
        name = "我" if message.is_me else message.sender or contact
        x = sizes.width - sizes.margin - sizes.avatar if message.is_me else sizes.margin
        self.canvas.paste(art.avatar(self.look, name, sizes.avatar), x, y)
        if message.sender:
            ink = "#ffffff" if self.look.theme == "wallpaper" else "#8a8a8a"
            self.canvas.text(self.inset + 2, y + 7, message.sender, _SMALL, ink)
            y += 19
        box = self._body(y, seed)
        bottom = self._quote(box[3] + 5) if message.quote else box[3]
        image = _trimmed(self.canvas, bottom + sizes.gap)
        return Row(image, Box(*map(self.look.px, box)), self.lines)

    def _body(self, y, seed):
        kind, words = self.message.kind, self.message.words
        if kind == "text":
            return self._words(y, self.fill, self.ink)
        if kind == "voice":
            return self._voice(y, words)
        if kind == "transcribed":
            voice = self._voice(y, f'{min(59, 2 + len(words) // 4)}"')
            box = self._words(voice[3] + 4, self.colours.theirs, self.colours.ink, tail=False)
            return min(voice[0], box[0]), y, max(voice[2], box[2]), box[3]
        if kind == "call":
            return self._call(y, words)
        if kind in ("picture", "sticker"):
            image = getattr(art, kind)(self.look, seed, words)
            box = self._placed(y, *(side / self.look.scale for side in image.size))
            self.canvas.paste(image, box[0], y)
            return box
        return self._card(y, kind, words.split("|"))

    def _placed(self, y, width, height):
        left = self.sizes.width - self.inset - width if self.message.is_me else self.inset
        return left, y, left + width, y + height

    def _bubble(self, y, width, height, fill, tail=True):
        box = self._placed(y, width, height)
        self.canvas.rectangle(box, fill, 4)
        if tail and self.look.tails:
            x, reach = (box[2] - 1, 6) if self.message.is_me else (box[0], -5)
            middle = y + self.sizes.avatar / 2
            self.canvas.polygon([(x, middle - 6), (x + reach, middle), (x, middle + 6)], fill)
        return box

    def _words(self, y, fill, ink, tail=True):
        look, sizes = self.look, self.sizes
        lines = art.wrapped(look, self.message.words, sizes.font, self.widest - 2 * sizes.padding)
        width = max(art.width_of(look, line, sizes.font) for line in lines) + 2 * sizes.padding
        box = self._bubble(y, width, sizes.avatar + sizes.pitch * (len(lines) - 1), fill, tail)
        for index, line in enumerate(lines):
            middle = y + sizes.avatar / 2 + index * sizes.pitch
            self.canvas.text(box[0] + sizes.padding, middle - 0.5, line.rstrip(), sizes.font, ink)
            half = sizes.font / 2
            self.lines.append((look.px(middle - half), look.px(middle + half), line))
        return box

    def _voice(self, y, length):
        box = self._bubble(y, 76 + 2 * int(length[:-1]), self.sizes.avatar, self.fill)
        middle, mine = y + self.sizes.avatar / 2, self.message.is_me
        x, facing = (box[2] - 13, 180) if mine else (box[0] + 13, 0)
        for radius, width in ((3, 3), (7.5, 1.5), (12, 1.5)):
            circle = (x - radius, middle - radius, x + radius, middle + radius)
            self.canvas.arc(circle, facing - 45, facing + 45, self.ink, width)
        x, anchor = (x - 20, "rm") if mine else (x + 20, "lm")
        self.canvas.text(x, middle, length, self.sizes.font - 1, self.ink, anchor)
        return box

    def _call(self, y, words):
        sizes, mine = self.sizes, self.message.is_me
        width = art.width_of(self.look, words, sizes.font) + 2 * sizes.padding + 28
        box = self._bubble(y, width, sizes.avatar, self.fill)
        middle = y + sizes.avatar / 2
        x = box[2] - sizes.padding - 21 if mine else box[0] + sizes.padding
        self.canvas.arc((x, middle - 4, x + 21, middle + 12), 190, 350, self.ink, 4)
        x = box[0] + sizes.padding + (0 if mine else 28)
        self.canvas.text(x, middle, words, sizes.font, self.ink)
        return box

    def _card(self, y, kind, lines):
        canvas, font = self.canvas, self.sizes.font
        if kind in ("link", "file"):
            box = left, _, right, _ = self._bubble(y, 236, 88, self.colours.theirs)
            canvas.text(left + 12, y + 20, lines[0], font - 1, self.colours.ink)
            canvas.text(left + 12, y + 46, lines[1], _SMALL, self.colours.faint)
            if kind == "link":
                canvas.paste(art.photo(1, (self.look.px(42),) * 2), right - 54, y + 36)
            else:
                canvas.rectangle((right - 48, y + 14, right - 12, y + 58), "#e5484d", 2)
            return box
        box = left, _, _, _ = self._bubble(y, 236, 86, "#fa9d3b")
        if kind == "transfer":
            canvas.ellipse((left + 12, y + 14, left + 48, y + 50), outline="#ffffff")
        else:
            canvas.rectangle((left + 14, y + 12, left + 46, y + 52), "#e8483c", 3)
        canvas.text(left + 58, y + 23, lines[0], font - 1, "#ffffff")
        canvas.text(left + 58, y + 44, lines[1], _SMALL, "#ffffff")
        canvas.text(left + 12, y + 74, lines[2], _SMALL - 1, "#ffffff")
        return box

    def _quote(self, y):
        look, quote = self.look, self.message.quote
        colon = ": " if quote.text.isascii() else "："
        lines = art.wrapped(look, quote.sender + colon + quote.text, _SMALL, self.widest - 20)
        width = max(art.width_of(look, line, _SMALL) for line in lines) + 20
        box = self._placed(y, width, 10 + 17 * len(lines))
        self.canvas.rectangle(box, self.colours.quote, 3)
        if self.colours.quote == self.colours.ground:
            x = box[2] - 2 if self.message.is_me else box[0]
            self.canvas.rectangle((x, y + 4, x + 2, box[3] - 4), self.colours.rule)
        for index, line in enumerate(lines):
            self.canvas.text(box[0] + 10, y + 13 + 17 * index, line.rstrip(), _SMALL, "#7c7c7c")
        return box[3]
