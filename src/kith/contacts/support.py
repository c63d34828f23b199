"""Whether a value that a model or an agent proposes can be read out of the cited message."""

from collections.abc import Iterator
from typing import Any

from kith.claims.claim import Proposal
from kith.claims.gate import Refusal
from kith.contacts import values
from kith.contacts.reading import answers, aspect, figures, polarity
from kith.contacts.reading.lexicon import LEXICON
from kith.contacts.reading.mentions import Mention
from kith.contacts.reading.parsing import Parsed, Parser
from kith.contacts.reading.question import Question
from kith.contacts.reading.subject import Subjects
from kith.contacts.reading.utterance import Utterance
from kith.contacts.schema import Field
from kith.store.rows import Row
from kith.text.folding import fold
from kith.text.numerals import Amount
from kith.types import Basis


def basis(parser: Parser, field: Field, proposal: Proposal, row: Row, asked: Row | None) -> Basis:
    """Raises `Refusal` where the words do not bear it out."""
    parsed = parser[row.text]
    said = parsed.utterance
    if parsed.as_theirs is not parsed:
        raise Refusal("instruction")
    question = Question(parser, [asked] if asked else [])
    if proposal.stance == "withdrawn":
        takes_back = any(one.search(said.text) for one in (LEXICON.taking_back, LEXICON.rejection))
        is_on_it = field.cues.search(said.text) or question.raises(field)
        if takes_back and (is_on_it or any(m.field is field for m in parsed.mentions)):
            return "stated"
        raise Refusal("not_in_quote")
    items = proposal.value if field.is_list else [proposal.value]
    found = {_basis_of(field, item, parsed, question) for item in items}
    return "inferred" if "inferred" in found else "confirmed" if "confirmed" in found else "stated"


def _basis_of(field: Field, value: Any, parsed: Parsed, question: Question) -> Basis:
    said, mentioned = parsed.utterance, parsed.mentions
    own = [one for one in mentioned if one.field is field]
    bearing = [one for one in own if _gives(said, one, mentioned, value)]
    if field.type in ("text", "place") and not bearing:
        start = said.folded.find(fold(value))
        is_name = field.type == "text" or value.isascii()
        if start >= 0 and is_name:
            bearing = [Mention(field, value, start, start + len(value), "hint")]
    if bearing:
        subjects = parsed.subjects(False)
        fitting = [one for one in bearing if _is_theirs(said, one, mentioned, subjects, question)]
        if not fitting:
            raise Refusal("not_their_own")
        is_raised = question.raises(field) or field.cues.search(said.text)
        is_plain = field.type not in ("money", "place") and fitting[0].form in ("named", "event")
        return "stated" if is_raised or is_plain or fitting[0].form == "said" else "inferred"
    for one in answers.of(question, parsed):
        items = one.value if one.field.is_list else [one.value]
        is_same = any(values.same(value, item) for item in items)
        if one.field is field and one.stance != "is_not" and is_same:
            return one.basis
    # A choice may be put in words that no list has, but then the talk must be about it.
    is_on_it = field.cues.search(said.text) or field in question.asked
    is_answer = not (
        LEXICON.undecided.search(said.text) or all(map(said.is_question, said.clauses))
    )
    if field.options and not own and is_on_it and is_answer:
        return "inferred"
    raise Refusal("not_in_quote")


def _gives(said: Utterance, mention: Mention, mentioned: list[Mention], value: Any) -> bool:
    if isinstance(mention.value, Amount):
        amount = figures.amount_of(mention)
        if amount is None or mention.field.type == "quantity":
            return amount is not None and amount.low == value
        named = set(_figures_of(mention.field, mentioned))
        bounds = {value["min"], value["max"]} - {None}
        return bounds <= named and not bounds.isdisjoint((amount.low, amount.high))
    if isinstance(mention.value, frozenset):
        return mention.value == {value}
    if mention.form == "event":
        happened = aspect.of(said, mention, mentioned)
        before = mention.field.options[mention.value].before
        return bool(value == (before if happened == "to come" else mention.value))
    return mention.form != "unsaid" and values.same(mention.value, value)


def _figures_of(field: Field, mentioned: list[Mention]) -> Iterator[float]:
    for one in mentioned:
        if one.field is field and (amount := figures.amount_of(one)):
            yield from (amount.low, amount.high)


def _is_theirs(
    said: Utterance,
    mention: Mention,
    mentioned: list[Mention],
    subjects: Subjects,
    question: Question,
) -> bool:
    """False only where the words plainly say otherwise; the doubtful is left to the proposer."""
    field = mention.field
    if subjects.of(mention) != "self":
        return False
    if isinstance(mention.value, Amount):
        around = figures.surroundings(said, mention, mentioned)
        is_raised = question.raises(field) or field.cues.search(said.text)
        if figures.is_of_something_else(said.text, mention, around):
            return False
        if mention.form != "named" and not is_raised:
            return False
    if mention.form == "event" or field.type == "text":
        return True
    return polarity.of(said, mention, mentioned) != "denied"
