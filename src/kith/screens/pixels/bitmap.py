"""An image as arrays, and the geometry of boxes on it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from kith.screens.images import as_rgb
from kith.screens.screen import Box

Array = NDArray[Any]


class Colour(NamedTuple):
    """In YCrCb, because JPEG keeps brightness well and smears the other two."""

    luma: int
    red: int
    blue: int

    @property
    def is_grey(self) -> bool:
        return abs(self.red - 128) <= 6 and abs(self.blue - 128) <= 6

    @property
    def is_green(self) -> bool:
        return self.luma >= 70 and self.red <= 112 and self.blue <= 134

    @property
    def is_orange(self) -> bool:
        return self.luma >= 90 and self.red >= 142 and self.blue <= 108

    def is_near(self, other: "Colour", luma: int = 4, chroma: int = 8) -> bool:
        hue = max(abs(self.red - other.red), abs(self.blue - other.blue))
        return abs(self.luma - other.luma) <= luma and hue <= chroma


class Bitmap:
    def __init__(self, image: Image.Image) -> None:
        self.rgb: Array = np.asarray(as_rgb(image))
        self.luma: Array = cv2.cvtColor(self.rgb, cv2.COLOR_RGB2GRAY)
        #: YCrCb, with the speckle of compression removed.
        self.soft: Array = cv2.medianBlur(cv2.cvtColor(self.rgb, cv2.COLOR_RGB2YCrCb), 3)
        self.box = Box(0, 0, *image.size)

    def colour_of(self, box: Box) -> Colour:
        step = max(1, min(box.width, box.height) // 24)
        return median_colour(crop(self.soft, box)[::step, ::step])


def median_colour(pixels: Array) -> Colour:
    return Colour(*map(int, np.median(pixels.reshape(-1, 3), axis=0)))


def near(pixels: Array, colour: Colour, luma: int, chroma: int) -> Array:
    """255 where the pixels have about that colour, and 0 elsewhere."""
    if not pixels.size:
        return np.zeros(pixels.shape[:2], np.uint8)
    reach = np.array([luma, chroma, chroma])
    return cv2.inRange(pixels, np.array(colour) - reach, np.array(colour) + reach)


def crop(pixels: Array, box: Box) -> Array:
    left, top, right, bottom = (max(0, side) for side in box)
    return pixels[top:bottom, left:right]


def runs(flags: Array) -> list[tuple[int, int]]:
    """The start and the end of each stretch of true values."""
    changes = np.flatnonzero(np.diff(flags.astype(bool), prepend=False, append=False)).tolist()
    return list(zip(changes[::2], changes[1::2], strict=True))


def longest_run(flags: Array) -> tuple[int, int]:
    return max(runs(flags), key=lambda run: run[1] - run[0], default=(0, 0))


def morphed(mask: Array, operation: int, width: float, height: float) -> Array:
    # A kernel of even size would shift the result.
    kernel = np.ones((int(height) | 1, int(width) | 1), np.uint8)
    if operation != cv2.MORPH_CLOSE:
        return cv2.morphologyEx(mask.astype(np.uint8), operation, kernel)
    # OpenCV would also close the gap between a shape and the border.
    y, x = kernel.shape
    return cv2.morphologyEx(np.pad(mask.astype(np.uint8), ((y, y), (x, x))), operation, kernel)[
        y:-y, x:-x
    ]


def blobs(mask: Array, within: Box | None = None) -> list[Box]:
    """The boxes of a mask's outermost parts. `within` is where in the image the mask lies."""
    contours, _ = cv2.findContours(
        mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    left, top = within[:2] if within else (0, 0)
    return [
        Box(left + x, top + y, left + x + width, top + y + height)
        for x, y, width, height in map(cv2.boundingRect, contours)
    ]


def extent(mask: Array) -> Box:
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return Box(x, y, x + width, y + height)


def moved(box: Box, x: int, y: int) -> Box:
    return Box(box.left + x, box.top + y, box.right + x, box.bottom + y)


def relative(box: Box, to: Box) -> Box:
    return moved(box, -to.left, -to.top)


def grown(box: Box, by: float) -> Box:
    step = round(by)
    return Box(box.left - step, box.top - step, box.right + step, box.bottom + step)


def union(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def common(one: Box, other: Box) -> Box:
    left, top = max(one.left, other.left), max(one.top, other.top)
    right, bottom = min(one.right, other.right), min(one.bottom, other.bottom)
    return Box(left, top, max(left, right), max(top, bottom))


def area(box: Box) -> int:
    return box.width * box.height


def share_inside(box: Box, other: Box) -> float:
    return area(common(box, other)) / max(1, area(box))


def off_centre(box: Box, within: Box) -> float:
    return abs(box.left + box.right - within.left - within.right) / 2
