"""The fixed words of digests and profiles, in Chinese and in English."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, cast

from kith.text import wordlists
from kith.text.words import HAS_HAN

Language = Literal["zh", "en"]

_TABLES = cast(dict[str, dict[str, Any]], wordlists.beside(__file__))
_SAMPLE = 500


class Wording:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._table = _TABLES[language]

    def __call__(self, key: str, turn: int = 0, /, **values: object) -> str:
        """Where there are several ways to say it, they take turns."""
        forms = self._table.get(f"{key}_one") if values.get("n") == 1 else None
        forms = forms or self._table[key]
        form: str = forms if isinstance(forms, str) else forms[turn % len(forms)]
        return form.format(**values)

    def listed(self, items: Sequence[str]) -> str:
        return self("and").join(filter(None, (self("comma").join(items[:-1]), *items[-1:])))


def in_any_language(key: str) -> list[str]:
    return [table[key] for table in _TABLES.values()]


def language_of(texts: Iterable[str]) -> Language:
    """Chinese talk is full of English words, so a quarter of the lines is enough."""
    worded = [text for text in texts if text][:_SAMPLE]
    return "zh" if 4 * sum(bool(HAS_HAN.search(text)) for text in worded) > len(worded) else "en"
