"""Words, emoji and scripts, as a reader would count them."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import accumulate

import regex

from kith.text import wordlists

_LISTS = wordlists.beside(__file__)
_STOP_WORDS = frozenset(_LISTS["stop_words"])

HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HAS_HAN = re.compile(f"[{HAN}]")
EMOJI_CODE = re.compile(rf"\[(?:[{HAN}]{{1,4}}|{'|'.join(_LISTS['english_codes'])})\]")
_ONE_PICTURE = r"\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]*+"
#: A whole grapheme: a flag, a keycap, or pictures with their tones and joiners. © and the like
#: count only where they are asked to look like emoji.
EMOJI = regex.compile(
    rf"\p{{Regional_Indicator}}{{2}}|[0-9#*]\ufe0f?\u20e3"
    rf"|(?![©®™‼⁉ℹ↔-↪](?!\ufe0f)){_ONE_PICTURE}(?:\u200d{_ONE_PICTURE})*+"
)

_ASCII_WORD = re.compile(r"[a-z]+(?:['\-][a-z]+)*")
_LETTERS = r"[\p{L}--\p{Han}][[\p{L}\p{M}]--[\p{Han}\ufe00-\ufe0f\u20e3]]*+"
_HAN_OR_WORD = regex.compile(rf"(\p{{Han}}+)|({_LETTERS}(?:['’\-]{_LETTERS})*+)", regex.V1)
LINK = re.compile(r"https?://[!-~]+|www\.[!-~]+|@[!-~]+")
_ASCII_LETTER = re.compile("[A-Za-z]")
_LATIN = frozenset({"Latin"})
_SCRIPT_NAMES = {"CJK": "Han", "HIRAGANA": "Kana", "KATAKANA": "Kana", "IDEOGRAPHIC": "Han"}


def words(text: str) -> list[str]:
    """In lower case. Chinese is segmented; digits and emoji codes are not words."""
    if "[" in text:
        text = EMOJI_CODE.sub(" ", text)
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    found: list[str] = []
    for han, word in _HAN_OR_WORD.findall(text.casefold()):
        if han:
            # Guessing at unknown words would glue a particle to the word before it.
            found += _segmenter()(han, False)
        else:
            found.append(word)
    return found


def segmented(chinese: str) -> list[str]:
    return _segmenter()(chinese, False)


def word_edges(text: str) -> set[int]:
    """The places in a Chinese text at which a word begins or ends."""
    return {0, *accumulate(map(len, _segmenter()(text, False)))}


@cache
def _segmenter() -> Callable[[str, bool], list[str]]:
    import rjieba  # Loads its dictionary, which English does without.

    cut: Callable[[str, bool], list[str]] = rjieba.cut
    return cut


def is_stop_word(word: str) -> bool:
    return word.replace("’", "'") in _STOP_WORDS


class _Scripts(dict[str, str | None]):
    def __missing__(self, character: str) -> str | None:
        plain = unicodedata.normalize("NFKC", character)[0]
        name = unicodedata.name(plain, "").partition(" ")[0]
        is_letter = unicodedata.category(character) in ("Ll", "Lu", "Lo") and name
        self[character] = script = _SCRIPT_NAMES.get(name, name.title()) if is_letter else None
        return script


_SCRIPT_OF = _Scripts()


def scripts(text: str) -> frozenset[str]:
    """The scripts that it is written in. Links, @names and emoji codes are in none."""
    if "[" in text or "/" in text or "@" in text or "www." in text:
        text = EMOJI_CODE.sub(" ", LINK.sub(" ", text))
    if text.isascii():
        return _LATIN if _ASCII_LETTER.search(text) else frozenset()
    found = frozenset(filter(None, map(_SCRIPT_OF.__getitem__, text)))
    # Japanese is written in both at once.
    return found - {"Kana", "Han"} | {"Japanese"} if "Kana" in found else found
