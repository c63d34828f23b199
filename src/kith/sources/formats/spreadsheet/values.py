"""What the short cells of a row mean: who sent it, and on which platform."""

from kith.errors import InputError
from kith.sources.tables import Row
from kith.text import wordlists
from kith.text.names import name_key

_LISTS = wordlists.beside(__file__)
_DIRECTIONS = dict.fromkeys(_LISTS["sent"], True) | dict.fromkeys(_LISTS["received"], False)
_ANSWERS = _DIRECTIONS | dict.fromkeys(_LISTS["yes"], True) | dict.fromkeys(_LISTS["no"], False)
_PLATFORMS = {word: platform for platform in ("wechat", "wecom") for word in _LISTS[platform]}
_DEFAULT_PLATFORM = "spreadsheet"


def is_mine(row: Row) -> bool | None:
    """None where the row does not say."""
    # A direction of 1 is "received" in some programs and "sent" in others, so it is refused.
    for column, meanings, expected in (
        ("is_me", _ANSWERS, "yes or no"),
        ("direction", _DIRECTIONS, "sent or received (if 1 is you, use --columns is_me=HEADING)"),
    ):
        if written := row.code(column):
            if name_key(written) not in meanings:
                cause = f"'{written[:40]}' does not say whether you sent it; write {expected}"
                raise InputError(cause, place=row.place)
            return meanings[name_key(written)]
    # Backups of text messages keep the direction under "Type".
    return _DIRECTIONS.get(name_key(row["type"])) if row["type"] else None


def is_direction(cell: str) -> bool:
    return name_key(cell) in _DIRECTIONS


def platform_of(row: Row) -> str:
    written = name_key(row["platform"]) if row["platform"] else ""
    return _PLATFORMS.get(written, written) or _DEFAULT_PLATFORM
