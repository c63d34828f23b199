"""The fixed words of findings, reports and charts, in Chinese and in English."""

from typing import Literal, cast

from kith.text import wordlists

Language = Literal["zh", "en"]

_TABLES = cast(dict[str, dict[str, str]], wordlists.beside(__file__))


class Wording:
    def __init__(self, language: Language) -> None:
        self._table = _TABLES[language]

    def __call__(self, key: str, /, **values: object) -> str:
        singular = self._table.get(f"{key}_one") if values.get("n") == 1 else None
        return (singular or self._table[key]).format(**values)

    def label(self, name: str) -> str:
        """For an intent or the like, of which a file may have its own."""
        known = self._table.get(name, name)
        return name if "{" in known else known
