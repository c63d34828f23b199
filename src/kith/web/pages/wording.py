"""What the pages say. Each entry in `words/` is a pair: English, then Chinese."""

import tomllib
from functools import cache
from pathlib import Path

from starlette.requests import Request

from kith.text.wording import Language

LANGUAGE_COOKIE = "kith_language"


@cache
def entries() -> dict[str, list[str]]:
    """By `file.key`."""
    return {
        f"{file.stem}.{key}": pair
        for file in Path(__file__).with_name("words").glob("*.toml")
        for key, pair in tomllib.loads(file.read_text(encoding="utf-8")).items()
    }


def language_of(request: Request) -> Language:
    chosen = request.cookies.get(LANGUAGE_COOKIE) or request.headers.get("accept-language", "")
    return "zh" if chosen.lower().startswith("zh") else "en"


class Wording:
    def __init__(self, language: Language) -> None:
        self.language = language

    def __call__(self, key: str, /, **values: object) -> str:
        """English may be `singular|plural`, which the value `n` chooses between."""
        forms = entries()[key][self.language == "zh"].split("|")
        shown = {name: f"{one:,}" if type(one) is int else one for name, one in values.items()}
        return forms[0 if values.get("n") == 1 else -1].format(**shown)
