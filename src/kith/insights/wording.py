"""The fixed words of findings, reports and charts, in Chinese and in English."""

from kith.text.wording import Language, WordingTable


class Wording(WordingTable):
    def __init__(self, language: Language) -> None:
        super().__init__(__file__, language)

    def label(self, name: str) -> str:
        """For an intent or the like, of which a file may have its own."""
        known: str = self._table.get(name, name)
        return name if "{" in known else known
