"""The reasons for a draft's score and the names of habits, in English and in Chinese."""

from kith.text import wordlists
from kith.text.wording import Language

_PAIRS = wordlists.beside(__file__)


class Wording:
    def __init__(self, language: Language = "en") -> None:
        self._is_chinese = language == "zh"

    def __call__(self, key: str, /, **values: object) -> str:
        return _PAIRS[key][self._is_chinese].format(**values)

    def habit(self, phrase: str) -> str:
        return _PAIRS[phrase][0] if self._is_chinese else phrase
