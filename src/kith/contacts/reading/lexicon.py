"""The function words that the reader knows. `lexicon.toml` holds them."""

from kith.text import wordlists
from kith.text.phrases import Phrases

_LISTS = wordlists.beside(__file__)


class _Lexicon:
    """Each list is an attribute, compiled when it is first used."""

    def __getattr__(self, name: str) -> Phrases:
        setattr(self, name, phrases := Phrases(_LISTS[name.rstrip("_")], _LISTS))
        return phrases


LEXICON = _Lexicon()


def consists_of(text: str, start: int, end: int, *kinds: Phrases) -> bool:
    """Whether a stretch of text holds nothing but phrases of these kinds."""
    while start < end:
        found = (kind.match(text, start, end) for kind in kinds)
        furthest = max((match.end() for match in found if match), default=start)
        if furthest == start and text[start].isalnum():
            return False
        start = max(furthest, start + 1)
    return True


def real(kind: Phrases, unless: Phrases, text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Where `kind` is found, outside any phrase of `unless`."""
    found = [match.span() for match in kind.finditer(text, start, end)]
    if not found:
        return found
    masks = [match.span() for match in unless.finditer(text, max(0, start - 8), end + 8)]
    return [(a, b) for a, b in found if not any(x < b and a < y for x, y in masks)]
