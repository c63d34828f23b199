"""Makes a title safe to use in a file's name, on every system."""

import re

_UNSAFE = re.compile(r'[/\\:*?"<>|\x00-\x1f\x7f]')
# File systems allow 255 bytes, and a name needs room for more than the title.
_MOST_BYTES = 150


def safe_part(title: str) -> str:
    part = _UNSAFE.sub("_", title).encode()[:_MOST_BYTES].decode(errors="ignore")
    return part.rstrip(". ") or "_"
