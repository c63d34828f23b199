"""A draft to a silent contact may quote their last line and ours, and nothing else."""

import re
from collections.abc import Iterable, Iterator, Sequence

from kith.text import tokens, wordlists, words
from kith.text.folding import fold

_LISTS = wordlists.beside(__file__)
_QUOTED = re.compile(
    r"""「([^」]*)」?|『([^』]*)』?|“([^”]*)”?|„([^“”]*)[“”]?|«([^»]*)»?|【([^】]{0,2000}+)】|`([^`]+)`
    |(?<![0-9])["＂]([^"＂]*)["＂]?
    |(?<![A-Za-z0-9])['‘]((?:[^'’\n]|(?<=[A-Za-z])['’](?=[A-Za-z])){1,2000})['’](?![A-Za-z])
    |^[ ]*>(.+)""",
    re.VERBOSE | re.MULTILINE,
)
_DOUBLED = re.compile(r"""(["'`])\1+""")
_ELLIPSIS = re.compile(r"…+|\.{3,}")
_REPORTED = re.compile(rf"(?:{'|'.join(_LISTS['reporting'])})[:, ]*([^,.!?;。\n]*)")
_FILLERS = frozenset(_LISTS["fillers"])
# A run so long is taken from a message. Our own stock phrases recur, so theirs are held tighter.
_RUN_WIDTH = {False: 14, True: 24}
_WORD_WIDTH = 3
_SHORTEST_WHOLE = 10


class Quotable:
    """`earlier` are the other messages with them, each with whether it is the user's."""

    def __init__(self, lines: Sequence[str], earlier: Iterable[tuple[str, bool]]) -> None:
        self._lines = [_spelled(_tokens(line)) for line in lines]
        self._earlier = list(earlier)

    def objection(self, draft: str) -> str | None:
        """The words of the draft that quote something else."""
        draft = _DOUBLED.sub(r"\1", draft)
        for match in _QUOTED.finditer(draft):
            quote = match[match.lastindex or 0]
            pieces = [_spelled(_tokens(piece)) for piece in _ELLIPSIS.split(quote)]
            if not any(all(piece in line for piece in pieces) for line in self._lines):
                return quote
        return self._reported(fold(_QUOTED.sub("。", draft))) or self._repeated(draft)

    def _reported(self, folded: str) -> str | None:
        """Reported speech needs no quotation marks."""
        for match in _REPORTED.finditer(folded):
            telling = [
                word
                for word in words.words(match[1])
                if not (words.is_stop_word(word) or word in _FILLERS)
            ]
            # By its beginning, so that "moving" is borne out by "move".
            stems = [_spelled(_tokens(w))[: 4 if w.isascii() else None] for w in telling]
            borne_out = sum(any(stem in line for line in self._lines) for stem in stems)
            if borne_out * 2 <= len(stems) and stems:
                return match[0]
        return None

    def _repeated(self, draft: str) -> str | None:
        its_tokens = _tokens(draft)
        runs = {
            is_mine: [
                run
                for run in _runs(its_tokens, width)
                if not any(run in line for line in self._lines)
            ]
            for is_mine, width in _RUN_WIDTH.items()
        }
        whole = _spelled(its_tokens)
        for text, is_mine in self._earlier:
            said = _tokens(text)
            spelled = _spelled(said)
            found = next((run for run in runs[is_mine] if run in spelled), None)
            is_whole = not is_mine and _width(said) >= _SHORTEST_WHOLE and spelled in whole
            if is_whole and not any(spelled in line for line in self._lines):
                found = spelled
            if found:
                return re.sub(r"(?<![ -~]) | (?![ -~])", "", found).strip()
        return None


def _tokens(text: str) -> list[str]:
    return [one for one in tokens.tokens(fold(text)) if one != tokens.BREAK]


def _spelled(its_tokens: Sequence[str]) -> str:
    """With a space at either end, so that no token is found inside another."""
    return " ".join(["", *its_tokens, ""])


def _width(its_tokens: Iterable[str]) -> float:
    return sum(2 if tokens.stands_alone(one) else _WORD_WIDTH for one in its_tokens)


def _runs(its_tokens: list[str], width: int) -> Iterator[str]:
    for start in range(len(its_tokens)):
        for end in range(start + 1, min(len(its_tokens), start + width) + 1):
            if _width(its_tokens[start:end]) >= width:
                yield _spelled(its_tokens[start:end])
                break
