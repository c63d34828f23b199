"""A chat in the fewest strokes, as a mock-up has it: no tails, and perhaps no bars or avatars."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from tests.screens.render import art
from tests.screens.render.looks import Look

WIDTH, HEIGHT, FONT = 375, 520, 16


@dataclass(frozen=True)
class Sketch:
    radius: int = 4
    padding: int = 10
    gap: int = 14
    title: str = ""
    #: The colour of lettered avatars, if there are any.
    avatars: str = ""
    #: The strength of the noise that is its wallpaper.
    grain: int = 0
    #: The height at which a floating ball lies at the right.
    ball: int | None = None

    def of(self, *said):
        """Each of `said` is whether it is mine, and one line of words."""
        look = Look(scale=2)
        canvas = art.Canvas(look, WIDTH, HEIGHT, "#ededed")
        if self.grain:
            shape = (*canvas.image.size[::-1], 3)
            noise = np.random.default_rng(0).normal((170, 190, 200), self.grain, shape)
            canvas.paste(Image.fromarray(noise.clip(0, 255).astype(np.uint8)), 0, 0)
        if self.title:
            canvas.rectangle((0, 0, WIDTH, 50), "#ffffff")
            canvas.text(WIDTH / 2, 25, self.title, FONT + 1, "#000000", "mm")
        inset = 60 if self.avatars else 14
        for index, (is_me, words) in enumerate(said):
            y = 64 + index * (38 + self.gap)
            width = art.width_of(look, words, FONT) + 2 * self.padding
            x = WIDTH - inset - width if is_me else inset
            canvas.rectangle((x, y, x + width, y + 38), "#95ec69" if is_me else "#fff", self.radius)
            canvas.text(x + self.padding, y + 18, words, FONT, "#000000")
            if self.avatars:
                x = WIDTH - 50 if is_me else 12
                canvas.rectangle((x, y, x + 38, y + 38), self.avatars)
                canvas.text(x + 19, y + 19, "我" if is_me else "李", FONT, "#000000", "mm")
        if self.ball is not None:
            canvas.ellipse((WIDTH - 48, self.ball, WIDTH - 4, self.ball + 44), "#5a5a5a")
            canvas.text(WIDTH - 26, self.ball + 22, "A", FONT, "#ffffff", "mm")
        return canvas.image.convert("RGB")
