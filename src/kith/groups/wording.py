"""The fixed words of digests and profiles, in Chinese and in English."""

from collections.abc import Iterable, Sequence

from kith.text.wording import Language, WordingTable, tables_beside
from kith.text.words import HAS_HAN

_SAMPLE = 500


class Wording(WordingTable):
    def __init__(self, language: Language) -> None:
        super().__init__(__file__, language)

    def listed(self, items: Sequence[str]) -> str:
        return self("and").join(filter(None, (self("comma").join(items[:-1]), *items[-1:])))


def in_any_language(key: str) -> list[str]:
    return [table[key] for table in tables_beside(__file__).values()]


def language_of(texts: Iterable[str]) -> Language:
    """Chinese talk is full of English words, so a quarter of the lines is enough."""
    worded = [text for text in texts if text][:_SAMPLE]
    return "zh" if 4 * sum(bool(HAS_HAN.search(text)) for text in worded) > len(worded) else "en"
