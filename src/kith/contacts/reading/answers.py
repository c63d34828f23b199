"""Short answers, which mean nothing without our question: yes, no, the second one, next year."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from kith.contacts.reading import aspect, bare_words, figures, polarity
from kith.contacts.reading.lexicon import LEXICON, consists_of
from kith.contacts.reading.mentions import Mention
from kith.contacts.reading.parsing import Parsed
from kith.contacts.reading.question import Offer, Question
from kith.contacts.reading.statements import Statement, to_come
from kith.contacts.reading.utterance import Clause, Utterance
from kith.contacts.schema import Field, Schema
from kith.text import places
from kith.text.numerals import Amount

_SHORTEST_SENTENCE = 3
_LABEL = re.compile("(?:也是|是|选)?([a-f1-6])[吧啊]?")


def may_be_one(schema: Schema, parsed: Parsed) -> bool:
    """False for most talk, which spares reading our side of it."""
    text = parsed.utterance.text.strip()
    if schema.takes_any_words or text[1:2] == "了":
        return True
    if len(text) <= _SHORTEST_SENTENCE and (
        parsed.mentions or _LABEL.fullmatch(text) or _is_a_place(text)
    ):
        return True
    return bool(LEXICON.opens_an_answer.match(text) or LEXICON.in_an_answer.search(text))


def of(question: Question, parsed: Parsed) -> Iterator[Statement]:
    """For the first words of their turn."""
    utterance = parsed.utterance
    clauses = utterance.clauses
    if not clauses:
        return
    # 没问题，对的.
    is_preamble = clauses[1:] and LEXICON.agreed.fullmatch(utterance.text, *clauses[0])
    clauses = (
        clauses[1:] if is_preamble and LEXICON.yes.match(utterance.text, *clauses[1]) else clauses
    )
    verdict = _verdict(utterance, clauses[0], question)
    if verdict and question.offers:
        is_firm = LEXICON.agreeing.search(utterance.text, *clauses[0])
        checks = question.checks or (question.read_back if is_firm else [])
        yield from _checked(checks, verdict, clauses[0])
    elif not verdict:
        yield from _picked(question, utterance)
    if question.schema.has_events and (verdict or _may_tell_when(utterance)):
        yield from _events(question, utterance, verdict, clauses[0])
    if not (question.schema.takes_any_words or parsed.mentions or _is_a_place(utterance.text)):
        return
    for field, row in question.asked.items():
        if field.type in ("place", "text") and len(question.asked) == 1:
            found = bare_words.of(field, utterance, clauses[1:] if verdict else clauses)
            yield from (one._replace(answers=row) for one in found)


def _verdict(
    utterance: Utterance, first: Clause, question: Question
) -> Literal["yes", "no"] | None:
    text = utterance.text
    yes = LEXICON.yes.match(text, *first)
    if not yes and (agreed := LEXICON.agreed.match(text, *first)) and question.is_proposal:
        yes = agreed
    opener = yes or LEXICON.no.match(text, *first)
    if opener is None:
        return None
    rest = LEXICON.particle, LEXICON.yes if yes else LEXICON.no, LEXICON.emphasis
    if not consists_of(text, opener.end(), first.end, *rest) and not (text.isascii() and yes):
        return None
    if not yes:
        return "no"
    # "嗯？", and "嗯…我再想想", confirm nothing.
    after = utterance.after(first)
    hesitates = after and consists_of(
        text,
        *after,
        LEXICON.filler,
        LEXICON.still,
        LEXICON.undecided,
        LEXICON.rejection,
        LEXICON.no,
    )
    is_asking = utterance.folded[first.end : first.end + 1] == "?"
    return None if hesitates or is_asking else "yes"


def _checked(offers: list[Offer], verdict: str, answer: Clause) -> Iterator[Statement]:
    checks = [one for one in offers if not _is_event(one.mention)]
    by_field: dict[Field, list[tuple[Offer, Any]]] = {}
    for offer in checks:
        siblings = [one.mention for one in checks if one.row is offer.row]
        is_plain = polarity.is_put_plainly(offer.utterance, offer.mention, siblings)
        if is_plain and (value := _value(offer)) is not None:
            by_field.setdefault(offer.mention.field, []).append((offer, value))
    for field, offered in by_field.items():
        values = [value for _, value in offered]
        # A yes to our figure is not their figure.
        if field.type == "money" or (verdict == "no" and len(by_field) > 1):
            continue
        if field.is_list or all(value == values[0] for value in values):
            value = values if field.is_list else values[0]
            stance: Any = "is_not" if verdict == "no" else "also" if field.type == "text" else "is"
            yield Statement(field, value, stance, "confirmed", *answer, offered[0][0].row)


def _is_event(mention: Mention) -> bool:
    option = mention.field.options.get(mention.value) if mention.field.options else None
    return mention.form == "event" or bool(option and option.before)


def _value(offer: Offer) -> Any:
    mention, text = offer.mention, offer.utterance.text
    field = mention.field
    clause = offer.utterance.clause_at(mention.start, mention.end)
    if isinstance(mention.value, Amount):
        around = figures.surroundings(offer.utterance, mention, [])
        is_clear = mention.form == "named" or field.cues.search(text, *clause)
        amount = figures.amount_of(mention) if is_clear else None
        return amount and figures.value_of(field, amount, text, around)
    if isinstance(mention.value, frozenset):
        is_elsewhere = field.not_with.search(text, *clause) or LEXICON.origin.match(
            text, mention.end
        )
        return min(mention.value) if len(mention.value) == 1 and not is_elsewhere else None
    return mention.value


def _picked(question: Question, utterance: Utterance) -> Iterator[Statement]:
    """One of the values that we listed: "the second", or the B of "A 毛坯 B 精装"."""
    text = utterance.text
    label = _LABEL.fullmatch(text.strip())
    if not (label or LEXICON.any_option.search(text)):
        return
    fields = [one.mention.field for one in question.offers if one.mention.form == "named"]
    field = max(fields, key=fields.count, default=None)
    offers = [o for o in question.offers if o.mention.field is field and o.mention.form != "bare"]
    if field is None or field.type == "money" or len(offers) < 2:
        return
    if label:
        chosen = [
            o for o in offers if o.utterance.text[: o.mention.start].rstrip().endswith(label[1])
        ]
    else:
        chosen = [offers[index] for index in _ordinals(utterance) if index < len(offers)]
    if len(chosen) == 1 and (value := _value(chosen[0])) is not None:
        value = [value] if field.is_list else value
        yield Statement(field, value, "is", "confirmed", *utterance.clauses[0], chosen[0].row)


def _ordinals(utterance: Utterance) -> Iterator[int]:
    text, words = utterance.text, (LEXICON.filler, LEXICON.liking, LEXICON.rough)
    by_place = (
        LEXICON.last_option,
        LEXICON.first_option,
        LEXICON.second_option,
        LEXICON.third_option,
    )
    for index, phrases in enumerate(by_place, -1):
        if pick := phrases.search(text):
            start, end = utterance.clause_at(*pick.span())
            if all(
                consists_of(text, *side, *words)
                for side in ((start, pick.start()), (pick.end(), end))
            ):
                yield index


def _is_a_place(text: str) -> bool:
    """Such as a district whose name is too common a word to be a mention."""
    return len(text) <= _SHORTEST_SENTENCE and bool(places.city_named(text.removeprefix("在")))


def _may_tell_when(utterance: Utterance) -> bool:
    return bool(aspect.of_answer(utterance, utterance.text) or LEXICON.date.search(utterance.text))


def _events(
    question: Question, utterance: Utterance, verdict: str | None, first: Clause
) -> Iterator[Statement]:
    """交房了吗 / 还没."""
    for offer in reversed(question.offers):
        mention, ours, row = offer
        if not _is_event(mention):
            continue
        clause = ours.clause_at(mention.start, mention.end)
        if not (ours.is_question(clause) or offer in question.checks):
            continue
        found = Statement(mention.field, mention.value, "is", "confirmed", *first, row)
        supposed = aspect.of_question(ours, mention)
        if supposed is None:
            continue
        happened = aspect.of_answer(utterance, ours.text)
        if verdict == "yes" and offer in question.checks and not happened:
            happened = "to come" if supposed == "to come" else "done"
        elif verdict == "no" and supposed == "done":
            happened = happened or "to come"
        elif not happened and supposed == "when" and LEXICON.date.search(utterance.text, *first):
            happened = "done" if LEXICON.done.match(ours.text, mention.end - 1) else "to come"
        if happened:
            yield found if happened == "done" else to_come(found)
        return
