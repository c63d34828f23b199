"""What LINE itself writes into an export, in the phone's language."""

import re

from kith.text import wordlists
from kith.text.names import clean_name
from kith.types import Kind

TAG = "[LINE]"

_LISTS = wordlists.beside(__file__)
_WEEKDAYS = {word: day for day, words in enumerate(_LISTS["weekdays"]) for word in words.split()}
_MEDIA = frozenset(f"[{label}]".casefold() for label in _LISTS["media"])
_CARDS = tuple(f"[{label}]" for label in _LISTS["cards"])
_CALL = re.compile(rf"☎.{{0,30}}(?:{'|'.join(_LISTS['call_words'])}).{{0,30}}", re.IGNORECASE)
_NOTICE = re.compile("|".join(_LISTS["notices"]))
_LONGEST_NOTICE = 300


def weekday(word: str) -> int | None:
    """0 for Monday."""
    return _WEEKDAYS.get(word.casefold())


def title(line: str) -> tuple[str, bool] | None:
    """The chat's name in a title line, and whether it is worded as a group's."""
    line = clean_name(line[:_LONGEST_NOTICE]).removeprefix(TAG).lstrip()
    for list_name in ("private_titles", "group_titles"):
        for pattern in _LISTS[list_name]:
            if match := re.fullmatch(pattern, line):
                return match[1], list_name == "group_titles"
    return None


def is_media_label(text: str) -> bool:
    return text.strip().casefold() in _MEDIA


def kind_of(sender: str, text: str, *, desktop: bool) -> Kind:
    if not sender or _is_notice(sender, text, desktop=desktop):
        return "notice"
    is_label = is_media_label(text) or (desktop and text in _LISTS["desktop_media"])
    if is_label or not text.strip() or text.startswith(_CARDS) or _CALL.fullmatch(text):
        return "media"
    return "text"


def _is_notice(sender: str, text: str, *, desktop: bool) -> bool:
    """Only the sender's own name counts: "My mum joined the group." is someone's news."""
    if len(text) > _LONGEST_NOTICE:
        return False
    text = clean_name(text)
    if text in _LISTS["nameless_notices"] or (desktop and _NOTICE.fullmatch(f" {text}")):
        return True
    return text.startswith(sender) and _NOTICE.fullmatch(text, len(sender)) is not None
