"""The cue phrases in cues.toml, by the name of their list."""

from functools import cache

from kith.text import wordlists
from kith.text.folding import fold
from kith.text.phrases import Phrases


def listed(name: str) -> list[str]:
    return wordlists.beside(__file__)[name]


@cache
def phrases(name: str) -> Phrases:
    return Phrases(listed(name))


def has(name: str, text: str) -> bool:
    return phrases(name).search(fold(text)) is not None
