"""Display names: how they are tidied and compared."""

import unicodedata
from collections.abc import Iterable

DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"
_WITHOUT_MARKS = str.maketrans("", "", DIRECTION_MARKS)


def clean_name(name: str) -> str:
    """Drops direction marks and turns every run of odd spaces into one plain space."""
    return " ".join(name.translate(_WITHOUT_MARKS).split())


def name_key(name: str) -> str:
    """What two spellings of one name have in common: no case, width or spacing."""
    return clean_name(unicodedata.normalize("NFKC", name)).casefold()


def has_part(names: Iterable[str], part: str | None) -> bool:
    """Whether any of the names holds `part`. Without a part, they do."""
    return not part or any(name_key(part) in name_key(name) for name in names)
