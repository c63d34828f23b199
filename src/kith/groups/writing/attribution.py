"""Reads out of a sentence whom it puts each quote down to."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kith.groups import cues
from kith.groups.draft import CITED, TOKEN
from kith.text.folding import fold

_SENTENCE_END = re.compile(r"[。！？]|[.!?](?= |$)")
_CLAUSE_END = re.compile(r"[，,；;。！？]|[.!?] ")


class Citation(NamedTuple):
    words: str
    #: The title of something shared, not words that were typed.
    is_title: bool
    #: None where the sentence leaves it open.
    speaker: int | None


def citations(text: str, subject: int | None) -> Iterator[Citation]:
    """`subject` is whom the sentence is about if it names nobody, as in a portrait."""
    prose = _without_quotes(text)
    for cited in CITED.finditer(text):
        before, after = prose[: cited.start()], prose[cited.end() :]
        named = _nearest(_SENTENCE_END.split(before)[-1])
        if not named and subject is None:
            named = agents(_SENTENCE_END.split(after)[0])[:1] or _nearest(before)
        speaker = subject if not named else named[0] if len(set(named)) == 1 else None
        yield Citation(cited[1] or cited[2] or "", cited[2] is not None, speaker)


def agents(text: str) -> list[int]:
    """Those who are named as saying or doing something, not as being spoken to."""
    prose = _without_quotes(text)
    folded, towards = fold(prose), cues.phrases("towards")
    return [
        int(found[1])
        for found in TOKEN.finditer(prose)
        if not towards.ending_at(folded, 0, found.start())
    ]


def _nearest(text: str) -> list[int]:
    return next(filter(None, map(agents, reversed(_CLAUSE_END.split(text)))), [])


def _without_quotes(text: str) -> str:
    return CITED.sub(lambda cited: "_" * len(cited[0]), text)
