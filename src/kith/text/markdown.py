"""Puts what people wrote into Markdown as text."""

import re

_SPECIAL = re.compile(r"[\\`*_\[\]<>|#~&$!]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]|:(?=//)|(?<=www)\.")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202d\u202e]")


def inline(text: str) -> str:
    """On one line, with nothing that makes a link, a picture, a tag or a heading."""
    return _SPECIAL.sub(r"\\\g<0>", " ".join(_CONTROL.sub("", text).split()))
