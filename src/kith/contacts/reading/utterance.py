"""One message, cut into clauses."""

import re
from functools import cached_property
from typing import NamedTuple

from kith.contacts.reading.lexicon import LEXICON
from kith.text.folding import fold
from kith.text.words import EMOJI_CODE, HAN, LINK

#: Of a longer message, only the beginning is read. It is a pasted text more often than not.
MOST_CHARS = 2_000

_UNIT = "[万块元到至]|平(?![时层])|方(?![案便])|个(?!人)|(?<![0-9]{2} )[室房厅](?![屋子])"
_BREAK = re.compile(
    rf"[^\w '+\-~.,&$¥£€%㎡:/、]|[,.:](?![0-9])|(?<![0-9])[,.:]|~(?![0-9一二两三四五六七八九十])"
    rf"|/(?![平方月年天米mp])"
    # In Chinese a space is a pause, unless it parts a number from its unit or sets off a word.
    rf"|(?<=[{HAN}]) (?![a-z]{{2}}|[\-~])|(?<![a-z]{{2}})(?<![0-9\-~]) (?=[{HAN}])"
    rf"|(?<=[0-9]) (?=[{HAN}])(?!{_UNIT})|(?<=[0-9wk㎡]) (?=[0-9])(?![0-9]+[万wk])"
)
# In "1.柳州 2.121平 3.三房" the area is 121.
_ITEM = re.compile(r"(?<!\S)[1-9]\.(?![0-9]{1,2}(?![0-9平]))")
_LINE = re.compile(r"[^\n ](?:[^\n]*[^\n ])?")
_QUESTION_MARK = re.compile(r"[^\w]*\?")


class Clause(NamedTuple):
    start: int
    end: int


class Utterance:
    """Every place in `text` is the same place in the message."""

    def __init__(self, message: str) -> None:
        folded = fold(message[:MOST_CHARS])
        if "[" in folded:
            folded = EMOJI_CODE.sub(_blanked, folded).replace("[ok]", " ok ")
        if "/" in folded or "@" in folded:
            folded = LINK.sub(_blanked, folded)
        if "2." in folded and len(_ITEM.findall(folded)) > 2:
            folded = _ITEM.sub(_blanked, folded)
        self.message = message
        self.folded = folded
        #: One clause a line.
        self.text = _BREAK.sub("\n", folded).replace("\n ", "\n\n").replace(" \n", "\n\n")
        if joints := list(LEXICON.joints.finditer(self.text)):
            for joint in joints:
                self.text = self.text[: joint.start()] + _blanked(joint) + self.text[joint.end() :]

    @cached_property
    def clauses(self) -> list[Clause]:
        return [Clause(*line.span()) for line in _LINE.finditer(self.text)]

    def clause_at(self, start: int, end: int) -> Clause:
        """The clause, or the clauses, that a span lies in."""
        text = self.text
        stop = text.find("\n", end)
        first, last = text.rfind("\n", 0, start) + 1, len(text) if stop < 0 else stop
        while first < start and text[first] == " ":
            first += 1
        while last > end and text[last - 1] == " ":
            last -= 1
        return Clause(first, last)

    def before(self, clause: Clause) -> Clause | None:
        end = len(self.text[: clause.start].rstrip())
        return self.clause_at(end - 1, end) if end else None

    def after(self, clause: Clause) -> Clause | None:
        line = _LINE.search(self.text, clause.end)
        return Clause(*line.span()) if line else None

    def is_question(self, clause: Clause) -> bool:
        return bool(
            _QUESTION_MARK.match(self.folded, clause.end)
            or LEXICON.question.search(self.text, *clause)
            # 面积呢 asks, and 还没交呢 tells.
            or (
                self.text.endswith("呢", *clause) and not LEXICON.ongoing.search(self.text, *clause)
            )
        )


def _blanked(match: re.Match[str]) -> str:
    return "\n" * len(match[0])
