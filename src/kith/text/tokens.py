"""Turns text into the tokens of the search index.

Scripts without spaces, and emoji, give one token a character, so that a phrase query finds any
substring. Everything else gives words, folded for case, width and accents. The index then splits
at ASCII spaces and punctuation and applies Porter's stemmer.
"""

import re
import unicodedata

#: Rows leave the index by their tokens, so a change in these rules or in Unicode rebuilds it.
VERSION = f"1/{unicodedata.unidata_version}"

#: Stands where punctuation parts two single characters, so that 火锅 does not match 上火，锅.
BREAK = "\ue000"

_OPEN, _CLOSE = "\x01", "\x02"
_PARTED = re.compile(f"{_CLOSE} +{_OPEN}")
_DIGIT = re.compile("[0-9]")
_NUMBER = re.compile("[0-9]+")
_TOKEN = re.compile("[0-9a-z\x80-\U0010ffff]+")
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uac00-\ud7ff\uf900-\ufaff"
    "\U0001f000-\U0003ffff]"
)
# Accents, joiners and presentation selectors, which people do not type when they search.
_IGNORED = re.compile("[\xad\u0300-\u036f\u200c\u200d\u2060\u20e3\ufe00-\ufe0f]")


class _Folding(dict[int, str]):
    """A table for `str.translate` that works out each character when it first appears."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        # A symbol such as ™ would turn into letters and stick to the word before it.
        is_symbol = unicodedata.category(character) == "So"
        plain = character if is_symbol else unicodedata.normalize("NFKC", character).casefold()
        self[code] = folded = "".join(map(_fold, plain))
        return folded


def _fold(character: str) -> str:
    category = unicodedata.category(character)
    if _IGNORED.match(character):
        return ""
    if category in ("So", "Cn") or (_UNSPACED.match(character) and category[0] in "LMNS"):
        return _OPEN + character + _CLOSE
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category[0] in "LMN":
        return _IGNORED.sub("", unicodedata.normalize("NFD", character))
    return " "


_FOLDING = _Folding()


def index_text(text: str) -> str:
    """`text` as the index's tokenizer should see it."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_FOLDING)
        text = _PARTED.sub(f" {BREAK} ", text)
    if _DIGIT.search(text):
        text = _NUMBER.sub(r" \g<0> ", text)  # iPhone15 and 15w are two tokens each.
    return text


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(index_text(text).lower())


def stands_alone(token: str) -> bool:
    """Whether a token is one character of a script without spaces, or an emoji."""
    return len(token) == 1 and _FOLDING[ord(token)].startswith(_OPEN)


def width(text: str) -> int:
    """A length that is fair to both languages: a Chinese character counts as two letters."""
    return (len(text.encode()) + len(text)) // 2
