"""Puts what people wrote into Markdown as text."""

import re

from kith.text import unprintable

_SPECIAL = re.compile(r"[\\`*_\[\]<>|#~&$!]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]|:(?=//)|(?<=www)\.")
#: What begins a tag, or the address of a link or a picture. "[name]: 3 messages" is none.
LIVE = re.compile(r"<(?=[A-Za-z/!?])|(?<=\])(?:\(|:(?! [0-9]+ \w))")
_LIVE_OR_ENTITY = re.compile(rf"{LIVE.pattern}|&(?=#[0-9]+;)")
_FENCE = re.compile(r"^([\s>*+\-0-9.)]*+)([`~])(?=\2\2)")
_ENTITY = re.compile(f"&#({'|'.join(str(ord(one)) for one in '<(:&`~')});")


def inline(text: str) -> str:
    """On one line, with nothing that makes a link, a picture, a tag or a heading."""
    plain = unprintable.ANY.sub("", " ".join(text.split()))
    return _SPECIAL.sub(r"\\\g<0>", plain.strip())


def inert(line: str) -> str:
    """For a file that is also read as plain text: changes only what could load, run or hide."""
    line = _LIVE_OR_ENTITY.sub(lambda found: f"&#{ord(found[0])};", line)
    return _FENCE.sub(lambda found: f"{found[1]}&#{ord(found[2])};", line)


def as_it_was(line: str) -> str:
    """Undoes `inert`."""
    return _ENTITY.sub(lambda found: chr(int(found[1])), line)
