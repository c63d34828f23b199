"""Display names: how they are tidied and compared."""

import unicodedata

DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"
_WITHOUT_MARKS = str.maketrans("", "", DIRECTION_MARKS)


def clean_name(name: str) -> str:
    """Drops direction marks and turns every run of odd spaces into one plain space."""
    return " ".join(name.translate(_WITHOUT_MARKS).split())


def name_key(name: str) -> str:
    """What two spellings of one name have in common: no case, width or spacing."""
    return clean_name(unicodedata.normalize("NFKC", name)).casefold()
