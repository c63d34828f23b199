"""What QQ and its exporter write into a message, and the accounts that are not people."""

import re

from kith.text import wordlists
from kith.types import Kind

PLATFORM = "qq"
SYSTEM_NAME = "系统消息"
SYSTEM_NUMBERS = ("10000", "1000000")
#: Everyone who posts anonymously in a group shares this number.
ANONYMOUS_NUMBER = "80000000"

_LISTS = wordlists.beside(__file__)
_LABELS = "|".join(_LISTS["placeholders"] + _LISTS["forwards"])
_BARE = re.compile(rf"\[(?:{_LABELS})\]")
_DETAILED = re.compile(rf"\[(?:{_LABELS})(?:[:： \d](?:[^\[\]\n]|\[\w{{0,20}}\]){{0,255}}+)?\]")
_FORWARD = re.compile(rf"\[(?:{'|'.join(_LISTS['forwards'])})[\]:：]")


def without_placeholders(text: str, *, detailed: bool) -> tuple[Kind, str]:
    """The typed words, or else the labels. The exporter adds details, as in [图片:a.jpg]."""
    words, found = (_DETAILED if detailed else _BARE).subn("", text)
    if words.strip():
        return "text", words.strip() if found else text
    return "forward" if _FORWARD.match(text) else "media", text


def is_notice(body: str, sender: str) -> bool:
    return any(body.rstrip("。") == notice.format(name=sender) for notice in _LISTS["notices"])


def is_group_folder(folder: str) -> bool:
    return folder in _LISTS["group_folders"]
