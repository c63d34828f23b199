"""An answer that is nothing but the value: "Where do you live?" / "Leeds"."""

from collections.abc import Iterator

from kith.contacts.reading import things
from kith.contacts.reading.lexicon import LEXICON
from kith.contacts.reading.statements import Statement
from kith.contacts.reading.utterance import Clause, Utterance
from kith.contacts.schema import Field
from kith.text.tokens import width

_LONGEST = 36
# A longer message is a reply in sentences, whose first words are seldom the answer.
_LONGEST_MESSAGE = 90


def of(field: Field, utterance: Utterance, clauses: list[Clause]) -> Iterator[Statement]:
    text = utterance.text
    telling = [one for one in clauses if not LEXICON.interjection.fullmatch(text, *one)]
    if not telling or (field.type == "text" and width(text) > _LONGEST_MESSAGE):
        return
    spans = _spans(field, utterance, telling[0])
    if spans and field.opposite:
        for clause in telling[1:]:
            if LEXICON.one_more.match(text, *clause):
                spans += _spans(field, utterance, clause)
    values = [things.value_of(field, utterance.message[a:b]) for a, b in spans]
    values = [min(one) if isinstance(one, frozenset) and len(one) == 1 else one for one in values]
    if not values or not all(isinstance(one, str) for one in values):
        return
    if field.is_list:
        yield Statement(field, values, "also", "stated", spans[0][0], spans[-1][1])
    else:
        yield Statement(field, values[0], "is", "stated", spans[0][0], spans[-1][1])


def _spans(field: Field, utterance: Utterance, clause: Clause) -> list[tuple[int, int]]:
    text = utterance.text
    opener = LEXICON.before_an_answer.match(text, *clause)
    start = opener.end() if opener else clause.start
    evasions = [LEXICON.no_answer, LEXICON.undecided]
    if field.says.phrases:
        evasions += field.not_with, field.ignore
    elif field.type == "place" and text[start : clause.end].isascii():
        return []
    if any(one.search(text, *clause) for one in evasions) or utterance.is_question(clause):
        return []
    if clause.end - start > _LONGEST:
        return []
    return list(things.within(field, utterance, start, clause.end))
