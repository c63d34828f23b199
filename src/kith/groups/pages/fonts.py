"""Finds a font on this computer that can draw a text."""

import os
from collections.abc import Iterator
from pathlib import Path

from PIL import ImageFont
from PIL.ImageFont import FreeTypeFont

from kith.errors import InvalidArgumentError
from kith.text import wordlists
from kith.text.words import HAS_HAN

_LISTS = wordlists.beside(__file__)


def find(text: str, given: str | None, size: int) -> FreeTypeFont:
    needs_chinese = HAS_HAN.search(text) is not None
    for path in [Path(given)] if given else _installed():
        try:
            faces = list(_faces(path, size))
        except OSError:
            faces = []
        # A collection has a face for each region, and their characters differ in shape.
        faces.sort(key=lambda face: " SC" not in str(face.getname()[0]))
        if faces and (not needs_chinese or can_draw(faces[0], "群")):
            return faces[0]
    if given:
        raise InvalidArgumentError(f"{given} is not a font that can draw this digest; name another")
    built_in = ImageFont.load_default(size)
    if needs_chinese or not isinstance(built_in, FreeTypeFont):
        raise InvalidArgumentError(
            "the picture needs a font with Chinese characters, and none was found; install one "
            "(such as fonts-noto-cjk), or give its file with --font"
        )
    return built_in


def can_draw(font: FreeTypeFont, character: str) -> bool:
    """A font draws whatever it lacks as it draws a character that does not exist."""
    return character.isspace() or bytes(font.getmask(character)) != bytes(
        font.getmask("\U0010ffff")
    )


def _faces(path: Path, size: int) -> Iterator[FreeTypeFont]:
    yield FreeTypeFont(path, size)
    for index in range(1, 10):
        try:
            yield FreeTypeFont(path, size, index)
        except OSError:
            return


def _installed() -> list[Path]:
    folders = (Path(os.path.expandvars(one)).expanduser() for one in _LISTS["folders"])
    found = {
        file.name.lower(): file for folder in folders for file in folder.rglob("*.[toTO][tT][cfCF]")
    }
    return [found[name.lower()] for name in _LISTS["files"] if name.lower() in found]
