"""Looks up fixed words in a TOML file that has a table for each language."""

from typing import Any, Literal, cast

from kith.text import wordlists

Language = Literal["zh", "en"]


def tables_beside(module_file: str) -> dict[str, dict[str, Any]]:
    return cast(dict[str, dict[str, Any]], wordlists.beside(module_file))


class WordingTable:
    def __init__(self, module_file: str, language: Language) -> None:
        self.language = language
        self._table = tables_beside(module_file)[language]

    def __call__(self, key: str, turn: int = 0, /, **values: object) -> str:
        """`KEY_one` serves where `n` is 1. Several ways to say a thing take turns."""
        forms = self._table.get(f"{key}_one") if values.get("n") == 1 else None
        forms = forms or self._table[key]
        form: str = forms if isinstance(forms, str) else forms[turn % len(forms)]
        return form.format(**values)
