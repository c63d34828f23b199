"""Reads out of a sentence whom it puts each quote down to."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kith.groups import cues
from kith.groups.draft import CITED, TOKEN
from kith.text.folding import fold
from kith.text.words import HAS_HAN, is_stop_word

_SENTENCE_END = re.compile(r"[。！？]|[.!?](?= |$)")
_CLAUSE_END = re.compile(r"[，,；;。！？]|[.!?] |(?<=_) and ")
_CAPITALISED = re.compile(r"\b([A-Z][a-z]+) (?:also |then |later )?$")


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
        named = _credited(before, after) or _nearest(_SENTENCE_END.split(before)[-1])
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
        or cues.phrases("according").ending_at(folded, 0, found.start())
    ]


def strangers(text: str) -> Iterator[str]:
    """What looks like the name of someone who is said to speak, and is no member's."""
    prose = _without_quotes(text)
    for verb in cues.phrases("speech").finditer(fold(prose)):
        lead = _CLAUSE_END.split(prose[: verb.start()])[-1]
        if TOKEN.search(lead):
            continue
        if HAS_HAN.match(verb[0]):
            import rjieba

            yield from (word for word, tag in rjieba.tag(lead)[-2:] if tag == "nr" and word[1:])
        elif name := _CAPITALISED.search(lead):
            word = name[1].casefold()
            if not (is_stop_word(word) or word in cues.listed("anyone")):
                yield name[1]


def parts(text: str) -> Iterator[tuple[int, str]]:
    """Each clause that begins with a name, with the nameless ones after it, and whose it is."""
    who, told = None, ""
    for clause in _CLAUSE_END.split(_without_quotes(text)):
        if TOKEN.search(clause):
            if who is not None:
                yield who, told
            who, told = (doers[0] if len(set(doers := agents(clause))) == 1 else None), ""
        told += f" {clause}"
    if who is not None:
        yield who, told


def is_twisted(quote: str, said: str) -> bool:
    """Whether it is only there as the tail of a word or of a denial, as 同意 is in 不同意."""
    folded = fold(said)
    return all(
        cues.phrases("negations").ending_at(folded, 0, found.start())
        or re.fullmatch("[a-z]{2}", folded[max(0, found.start() - 1) : found.start() + 1])
        for found in re.finditer(re.escape(quote), said)
    )


def _credited(before: str, after: str) -> list[int]:
    """The name that follows a quote with which a clause begins."""
    name = TOKEN.search(after)
    if name is None or TOKEN.search(_CLAUSE_END.split(before)[-1]):
        return []
    between = fold(after[: name.start()]).strip(" ,")
    found = cues.phrases("credits").match(between)
    return [int(name[1])] if found and found.end() == len(between) else []


def _nearest(text: str) -> list[int]:
    return next(filter(None, map(agents, reversed(_CLAUSE_END.split(text)))), [])


def _without_quotes(text: str) -> str:
    return CITED.sub(lambda cited: "_" * len(cited[0]), text)
