"""Drawing in points, and the painted things: photos, avatars, stickers and wallpaper."""

import random
import re
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from tests.screens.render.looks import NOTO

_SIMPLIFIED_CHINESE_FACE = 2
_UNBREAKABLE = re.compile(r"[!-~]+[，。？！]* *|.[，。？！]* *")


@cache
def _font(path, pixels):
    face = _SIMPLIFIED_CHINESE_FACE if path == NOTO else 0
    return ImageFont.truetype(path, pixels, index=face, layout_engine=ImageFont.Layout.BASIC)


class Canvas:
    def __init__(self, look, width, height, fill=None):
        self.look = look
        size = (look.px(width), look.px(height))
        self.image = Image.new("RGBA", size, fill or (0, 0, 0, 0))
        self.draw = ImageDraw.Draw(self.image)

    def _scaled(self, box):
        left, top, right, bottom = map(self.look.px, box)
        return left, top, max(left, right - 1), max(top, bottom - 1)

    def rectangle(self, box, fill, radius=0):
        self.draw.rounded_rectangle(self._scaled(box), self.look.px(radius), fill)

    def ellipse(self, box, fill=None, outline=None):
        self.draw.ellipse(self._scaled(box), fill, outline, self.look.px(1.4))

    def arc(self, box, start, end, fill, width=1.5):
        self.draw.arc(self._scaled(box), start, end, fill, self.look.px(width))

    def polygon(self, points, fill):
        self.draw.polygon([tuple(map(self.look.px, point)) for point in points], fill)

    def line(self, points, fill, width=1.0):
        scaled = [tuple(map(self.look.px, point)) for point in points]
        self.draw.line(scaled, fill, max(1, self.look.px(width)))

    def text(self, x, y, text, size, fill, anchor="lm"):
        font = _font(self.look.font, self.look.px(size))
        self.draw.text((self.look.px(x), self.look.px(y)), text, fill, font, anchor)

    def paste(self, image, x, y):
        self.image.alpha_composite(image.convert("RGBA"), (self.look.px(x), self.look.px(y)))


def width_of(look, text, size):
    return _font(look.font, look.px(size)).getlength(text.rstrip()) / look.scale


def wrapped(look, text, size, width):
    """The lines, which keep their spaces and line breaks so that they add up to the text."""
    lines = []
    for paragraph in text.splitlines(keepends=True):
        lines.append("")
        for piece in _UNBREAKABLE.findall(paragraph):
            if lines[-1] and width_of(look, lines[-1] + piece, size) > width:
                lines.append("")
            lines[-1] += piece
        lines[-1] += "\n" * paragraph.endswith("\n")
    return lines


def photo(seed, size):
    """Noise at several sizes, with hard-edged shapes in it."""
    rng = random.Random(seed)
    noise = np.random.default_rng(rng.getrandbits(32))
    small = (max(8, size[0] // 2), max(8, size[1] // 2))
    total = np.zeros((small[1], small[0], 3), np.float32) + noise.uniform(70, 190, 3)
    for cells, strength in ((3, 1.0), (9, 0.4), (40, 0.2), (160, 0.1)):
        layer = Image.fromarray(noise.integers(0, 256, (cells, cells, 3), dtype=np.uint8))
        total += strength * (np.asarray(layer.resize(small, Image.BICUBIC), np.float32) - 128)
    image = Image.fromarray(total.clip(0, 255).astype(np.uint8))
    draw = ImageDraw.Draw(image, "RGBA")
    for _ in range(6):
        corners = [(rng.randrange(small[0]), rng.randrange(small[1])) for _ in range(3)]
        draw.polygon(corners, (*rng.choices(range(256), k=3), 120))
    return image.resize(size, Image.BILINEAR)


def avatar(look, name, side):
    rng = random.Random(f"{look.seed} {name}")
    canvas = Canvas(look, side, side)
    fill = rng.choice(["#4a90d9", "#e2725b", "#07c160", "#95ec69", "#8e6bbf", "#ffffff", "#555555"])
    canvas.rectangle((0, 0, side, side), fill, 4)
    if look.lettered_avatars:
        ink = "#222222" if fill in ("#ffffff", "#95ec69") else "#ffffff"
        canvas.text(side / 2, side / 2, name[0], side * 0.45, ink, "mm")
    else:
        painted = photo(rng.random(), canvas.image.size)
        canvas.image.paste(painted, mask=canvas.image.getchannel("A"))
    return canvas.image


def picture(look, seed, words):
    """A photo, a flat poster or a page of writing."""
    rng = random.Random(seed)
    width, height = rng.choice([(150, 110), (110, 150), (140, 140), (180, 100)])
    style = rng.choice(["photo", "photo", "poster", "page"]) if words else "photo"
    fill = "#ffffff" if style == "page" else rng.choice(["#d94040", "#3060c0", "#8fe070"])
    canvas = Canvas(look, width, height, fill)
    if style == "photo":
        canvas.paste(photo(seed, canvas.image.size), 0, 0)
    if style == "page":
        for y in range(24, height - 12, 15):
            canvas.text(22, y, words, 9, "#222222")
    else:
        canvas.text(width / 2, height / 2, words, 20, rng.choice(["#ffffff", "#111111"]), "mm")
    corners = Canvas(look, width, height)
    corners.rectangle((0, 0, width, height), "#000000", 4)
    canvas.image.putalpha(corners.image.getchannel("A"))
    return canvas.image


def sticker(look, seed, words):
    canvas = Canvas(look, 100, 104 if words else 84)
    fill = random.Random(seed).choice(["#ffd23f", "#ff9aa2", "#8fd3f4", "#a0e070"])
    canvas.ellipse((8, 2, 92, 82), fill, "#553311")
    for x in (32, 60):
        canvas.ellipse((x, 26, x + 9, 38), "#553311")
    canvas.arc((30, 36, 70, 66), 20, 160, "#553311", 3)
    canvas.text(50, 92, words, 17, "#e0457b", "mm")
    return canvas.image


def wallpaper(look, width, height):
    canvas = Canvas(look, width, height)
    if look.wallpaper:
        with Image.open(look.wallpaper) as image:
            return ImageOps.fit(image.convert("RGBA"), canvas.image.size)
    rng = random.Random(look.seed)
    canvas.paste(photo(look.seed, canvas.image.size), 0, 0)
    x, y = rng.uniform(0, width - 150), rng.uniform(0, max(0, height - 200))
    canvas.ellipse((x, y, x + 190, y + 150), rng.choice(["#6fbf4a", "#86d95e", "#3d8f50"]))
    for words in ("岁月静好", "Keep going"):
        x, y = rng.uniform(60, width - 60), rng.uniform(0, height)
        canvas.text(x, y, words, rng.choice([17, 26]), rng.choice(["#ffffff", "#202020"]), "mm")
    return canvas.image
