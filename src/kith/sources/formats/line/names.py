"""Finds where names end in the desktop export, which has only a space before the text."""

from collections.abc import Iterable
from itertools import takewhile

from kith.sources.formats.line import wording

_MOST_WORDS = 4


class Names:
    """A name is what stands before a media label, or what all of a speaker's rows start with."""

    def __init__(self, rests: Iterable[str], title: str) -> None:
        self._names = {title}
        first_rows: dict[str, str] = {}
        shared: dict[str, list[str]] = {}
        for rest in rests:
            words = rest.split(" ", _MOST_WORDS)[:-1]
            if not words:
                continue
            if first_rows.setdefault(words[0], rest) != rest:
                so_far = shared.get(words[0]) or first_rows[words[0]].split(" ", _MOST_WORDS)[:-1]
                pairs = takewhile(lambda pair: pair[0] == pair[1], zip(so_far, words, strict=False))
                shared[words[0]] = [word for word, _ in pairs]
            name, _, label = rest.partition(" [")
            if wording.is_media_label(f"[{label}") and _could_be_name(name.split(" ")):
                self._names.add(name)
        certain = {name.partition(" ")[0] for name in self._names}
        for first, *others in shared.values():
            if first not in certain:
                self._names.add(" ".join([first, *takewhile(_could_continue_name, others)]))

    def split(self, rest: str) -> tuple[str, str]:
        """The sender and the text; no sender for a notice."""
        words = rest.split(" ", _MOST_WORDS)
        if len(words) == 1 or not words[0]:
            return ("", rest.lstrip(" ")) if rest not in self._names else (rest, "")
        lengths = range(min(len(words), _MOST_WORDS), 1, -1)
        length = next((n for n in lengths if " ".join(words[:n]) in self._names), 1)
        return " ".join(words[:length]), " ".join(words[length:])


def _could_be_name(words: list[str]) -> bool:
    return len(words) <= _MOST_WORDS and all(map(_could_continue_name, words[1:]))


def _could_continue_name(word: str) -> bool:
    return word.replace("-", "").isalpha() and not word[0].islower() and word != "I"
