"""Cuts a message into clauses, and tells of each whose it is, whether it is meant, and how long."""

import re
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from kith.preferences.reading import lexicon, own_words

_MOST_SENTENCES = 40
_SENTENCE = re.compile(
    r"(?:[^\n.!?;。]|\.(?=[a-z0-9/])|(?<=\b(?:dr|mr|ms|st|vs))\."
    r"|(?<=\b(?:mrs|e\.g|i\.e))\.)++[.!?;。]*"
)
_BREAK = re.compile(
    r",(?!\d{3})|:(?![\d/])|[()~]| -+ |--|(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff]{2})"
    r"| (?=(?:but|so(?! (?:much|many|long|far|wordy|verbose))|because|since i|though|although)\b)"
    r"| (?=and (?:i|i'm|my|please|never|don't|do not|always|no|stop"
    r"|also|keep|skip|use|give|just|would|prefer|want"
    r"|get|be|stick|put|answer|reply|stay|talk|leave|drop|avoid)\b)"
    r"|(?=但是|不过|所以|而且|另外)"
    r"|(?<=[a-z]) ?(?=(?:别|不要)再?用)"
)
_OPENER = re.compile(
    r"(?:(?:and|but|so|also|oh|ok|okay|well|btw|fyi|just fyi|please|pls|plz|now|actually|honestly"
    r"|because|since|though|hey|hi|seriously)\b ?"
    r"|但是|不过|所以|而且|另外|还有|其实|对了|请你?|麻烦你?|[ *\-•])*"
)


@dataclass(slots=True)
class Clause:
    #: Folded, without the words that only join it to the one before.
    text: str
    #: The same stretch of the message, as it was typed.
    typed: str
    start: int
    #: The user says it, of themselves or to the assistant, and of the present.
    holds: bool = True
    #: It is about the task in hand.
    is_for_now: bool = False
    #: It is meant for the future too.
    lasts: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Sentence(NamedTuple):
    text: str
    start: int
    clauses: list[Clause]


class Finding(NamedTuple):
    facet_class: str
    #: None where the value's own words name it.
    key: str | None
    value: str
    clause: Clause


def sentences(message: str) -> list[Sentence]:
    own = own_words.of(message)
    found: list[Sentence] = []
    for match in islice((m for m in _SENTENCE.finditer(own) if m[0].strip()), _MOST_SENTENCES):
        sentence = Sentence(match[0], match.start(), _clauses(message, match))
        if not sentence.clauses:
            continue
        _judge_voice(sentence)
        found.append(sentence)
        if lexicon.find("make_believe", sentence.text):
            first = next(
                (c for c in sentence.clauses if lexicon.find("make_believe", c.text)), None
            )
            for clause in sentence.clauses:
                clause.holds &= first is not None and clause.start < first.start
            break
    _judge_lasting(found)
    return found


def _clauses(message: str, sentence: re.Match[str]) -> list[Clause]:
    body = sentence[0].rstrip(".!?;。")
    # The marks around a quoted name have become spaces, but part nothing.
    breaks = (
        c for c in _BREAK.finditer(body) if message[sentence.start() + c.start()] not in '“”"「」`'
    )
    cuts = [0, *(place for cut in breaks for place in cut.span()), len(body)]
    found = []
    for start, end in zip(cuts[::2], cuts[1::2], strict=True):
        opener = _OPENER.match(body, start, end)
        first = opener.end() if opener else start
        if text := body[first:end].rstrip():
            first += sentence.start()
            found.append(Clause(text, message[first : first + len(text)], first))
    return found


def _judge_voice(sentence: Sentence) -> None:
    """What is said of another, of the past or in a supposition runs on until the user is back."""
    is_others = is_past = is_unreal = is_asked = False
    has_mark = "?" in sentence.text
    for clause in sentence.clauses:
        text = clause.text
        if lexicon.find("other_subject", text):
            is_others = True
        elif lexicon.find("own_subject", text):
            is_others = False
        if lexicon.find("present", text) or lexicon.find("lasting", text):
            is_past = False
        if lexicon.find("past", text) and not lexicon.find("since_then", text):
            is_past = True
        is_unreal |= bool(lexicon.find("supposing", text) or lexicon.find("dictating", text))
        asks = lexicon.find("asking", text) or (has_mark and lexicon.find("asking_weakly", text))
        asks_by_mark = has_mark and not is_asked and clause is sentence.clauses[-1]
        is_request = lexicon.find("requesting", text) or (
            not has_mark and lexicon.find("from_now_on", text) and lexicon.find("refusing", text)
        )
        is_asked = bool(asks or asks_by_mark or (is_asked and has_mark)) and not is_request
        clause.holds = not (is_others or is_past or is_unreal or is_asked)
        is_unreal |= bool(lexicon.find("reporting", text))


def _judge_lasting(found: list[Sentence]) -> None:
    """A mark of lasting covers its sentence, and an emphatic one the sentences near it."""
    marked = [
        any(c.holds and lexicon.find("lasting", c.text) for c in one.clauses) for one in found
    ]
    for number, sentence in enumerate(found):
        once = [bool(lexicon.find("for_now", clause.text)) for clause in sentence.clauses]
        is_general = any(c.holds and lexicon.find("general", c.text) for c in sentence.clauses)
        is_beside = any(marked[max(number - 2, 0) : number + 3])
        for clause, is_once in zip(sentence.clauses, once, strict=True):
            is_marked = lexicon.find("lasting", clause.text)
            overrules = lexicon.find("from_now_on", clause.text)
            clause.is_for_now = not overrules and (
                is_once or (any(once) and not is_marked and not marked[number])
            )
            clause.lasts = not clause.is_for_now and (is_general or is_beside)


def is_refused(clause: Clause, start: int, end: int) -> bool:
    """Whether the clause speaks against what it names between the two places."""
    before = lexicon.without("not_negating", clause.text[:start])
    after = clause.text[end:]
    turns = [turn.end() for turn in lexicon.every("turning_to", before)]
    before = before[max(turns, default=0) :]
    is_against = lexicon.find("negating", before) or lexicon.find("passed_over", before)
    return bool(is_against) != bool(lexicon.find("rejected_after", after))
