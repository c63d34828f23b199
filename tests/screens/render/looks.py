"""The sizes and colours of each device. Sizes are in points, before scaling."""

import random
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pytest

DEVICES = ("ios", "android", "desktop3", "desktop4")
NOTO = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"
if not Path(NOTO).exists():
    pytest.skip("drawing screens needs fonts-noto-cjk", allow_module_level=True)


class Sizes(NamedTuple):
    width: int
    height: int
    status: int
    title: int
    input: int
    margin: int
    avatar: int
    font: int
    pitch: int
    padding: int
    gap: int


class Colours(NamedTuple):
    ground: str
    theirs: str
    mine: str
    ink: str
    faint: str
    quote: str
    bar: str
    rule: str


_SIZES = {
    "ios": Sizes(390, 844, 47, 44, 90, 12, 40, 17, 22, 12, 14),
    "android": Sizes(393, 852, 32, 48, 56, 12, 39, 16, 23, 12, 13),
    "desktop3": Sizes(640, 680, 0, 62, 140, 30, 34, 14, 20, 10, 15),
    "desktop4": Sizes(700, 700, 24, 46, 150, 20, 36, 14, 21, 12, 18),
}
_LIGHT = Colours(
    "#ededed", "#ffffff", "#95ec69", "#191919", "#a0a0a0", "#e1e1e1", "#f7f7f7", "#d6d6d6"
)
_DARK = Colours(
    "#111111", "#2c2c2c", "#3eb575", "#d5d5d5", "#6b6b6b", "#1f1f1f", "#1e1e1e", "#232323"
)
_OWN_COLOURS = {
    ("desktop3", False): _LIGHT._replace(
        ground="#f5f5f5", quote="#e8e8e8", bar="#f5f5f5", rule="#e7e7e7"
    ),
    ("desktop4", False): _LIGHT._replace(
        ground="#fafafa", theirs="#eeeef0", mine="#9df29f", quote="#fafafa", bar="#fafafa"
    ),
    ("desktop4", True): _DARK._replace(
        ground="#1e1e1f", theirs="#2f2f30", mine="#35d28d", quote="#1e1e1f", rule="#303030"
    ),
}


@dataclass(frozen=True)
class Look:
    device: str = "ios"
    #: light, dark or wallpaper.
    theme: str = "light"
    scale: float = 2
    #: A JPEG quality, or None for no compression.
    jpeg: int | None = None
    #: On a desktop, the sidebar and the chat list too.
    window: bool = False
    #: The names in the chat list, where they matter.
    chat_list: tuple[str, ...] = ()
    #: The pane alone, with no title bar or input box.
    cropped: bool = False
    #: shown, blank, covered (by a solid block) or smeared.
    title: str = "shown"
    ball: bool = False
    lettered_avatars: bool = False
    tails: bool = True
    #: Typed into the input box and not sent.
    draft: str = ""
    font: str = NOTO
    #: The file of a picture to use as wallpaper, in place of a painted one.
    wallpaper: str = ""
    seed: int = 0

    @property
    def is_phone(self):
        return self.device in ("ios", "android")

    @property
    def sizes(self):
        return _SIZES[self.device]

    @property
    def colours(self):
        dark = self.theme == "dark"
        return _OWN_COLOURS.get((self.device, dark), _DARK if dark else _LIGHT)

    def px(self, points):
        return round(points * self.scale)


def any_look(seed):
    rng = random.Random(f"look {seed}")
    device = rng.choice(DEVICES)
    phone = device in ("ios", "android")
    cropped = rng.random() < 0.15
    return Look(
        device=device,
        theme=rng.choice(["light", "dark", "wallpaper" if phone else "light"]),
        scale=rng.choice([1.5, 2, 2.75, 3] if phone else [1, 1.25, 1.5, 2]),
        jpeg=rng.choice([None, None, 90, 80, 70]),
        window=not phone and not cropped and rng.random() < 0.5,
        cropped=cropped,
        ball=phone and rng.random() < 0.3,
        lettered_avatars=rng.random() < 0.4,
        tails=rng.random() < 0.85,
        draft=rng.choice(["", "", "还没发出去的话"]),
        seed=seed,
    )
