"""Makes a title safe to use in a file's name, on every system."""

import re
import sys

from kith.text.unprintable import CONTROLS, DIRECTIONS

_UNSAFE = re.compile(rf'[/\\:*?"<>|\t\n{CONTROLS}{DIRECTIONS}]')
# Windows takes these for devices, whatever follows the dot.
_DEVICE = re.compile(
    r"\A(?:CON(?:IN\$|OUT\$)?|PRN|AUX|NUL|(?:COM|LPT)[0-9¹²³]) *(?=\.)", re.IGNORECASE
)
# File systems allow 255 bytes, and a name needs room for more than the title.
_MOST_BYTES = 150


def safe_part(title: str) -> str:
    # Under a locale such as GBK, a name cannot hold every character.
    encoding = sys.getfilesystemencoding()
    part = _UNSAFE.sub("_", title.encode(encoding, "replace").decode(encoding))
    part = _DEVICE.sub(r"\g<0>_", part)
    part = part.encode()[:_MOST_BYTES].decode(errors="ignore")
    return part.rstrip(". ") or "_"
