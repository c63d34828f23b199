"""Whether an event has happened: 交房了 has, 还没交房 and 明年交房 have not."""

from typing import Literal

from kith.contacts.reading.lexicon import LEXICON, real
from kith.contacts.reading.mentions import Mention
from kith.contacts.reading.utterance import Utterance

Aspect = Literal["done", "to come"]


def of(utterance: Utterance, event: Mention, mentions: list[Mention]) -> Aspect | None:
    text = utterance.text
    clause = utterance.clause_at(event.start, event.end)
    siblings = [one for one in mentions if one.field is event.field and one is not event]
    start = max([clause.start, *(one.end for one in siblings if one.end <= event.start)])
    end = min([clause.end, *(one.start for one in siblings if one.start >= event.end)])
    is_bygone = LEXICON.earlier.search(text, start, event.end)
    if real(LEXICON.not_yet, LEXICON.not_pending, text, start, event.end):
        is_asked = utterance.is_question(clause) and not LEXICON.later.search(text, *clause)
        return None if is_asked or is_bygone else "to come"
    if LEXICON.later.search(text, start, event.end) and not is_bygone:
        return "to come"
    if LEXICON.upon.match(text, event.end + (text[event.end : event.end + 1] in "了完"), end):
        return "done" if is_bygone else _by_its_date(text, event.end, end)
    if is_bygone or LEXICON.done.search(text, event.start + 1, min(end, event.end + 1)):
        return "done"
    if LEXICON.date.search(text, start, event.start):
        return "to come"
    return _by_its_date(text, event.end, end) or _by_the_rest(text, event.end, end)


def of_question(utterance: Utterance, event: Mention) -> Aspect | Literal["when"] | None:
    """What a yes to our question would mean. None for an offer, as in 要不要上门量房."""
    text = utterance.text
    clause = utterance.clause_at(event.start, event.end)
    if LEXICON.when.search(text, *clause):
        return "when" if event.field.options[event.value].before else None
    if LEXICON.not_so_far.search(text, clause.start, event.end - 1):
        return "to come"
    if LEXICON.whether_done.search(text, event.start, clause.end) and not LEXICON.upon.match(
        text, event.end
    ):
        return "done"
    is_due = LEXICON.later.search(text, *clause) and event.field.options[event.value].before
    return "to come" if is_due else None


def of_answer(utterance: Utterance, question: str) -> Aspect | None:
    """Of a short answer to whether, or when, it happened. 发了 answers 钥匙发了吗."""
    text = utterance.text
    for clause in utterance.clauses[:2]:
        if utterance.is_question(clause) and not LEXICON.no.match(text, clause.start):
            return None
        if LEXICON.earlier.search(text, *clause) and not LEXICON.no.search(text, *clause):
            return "done"
        if LEXICON.later.search(text, *clause) or LEXICON.not_so_far.search(text, *clause):
            return "to come"
        verb = text[clause.start : clause.start + 2]
        if LEXICON.it_has.match(text, *clause) or (verb.endswith("了") and verb in question):
            return "done"
    return None


def _by_its_date(text: str, start: int, end: int) -> Aspect | None:
    """交房要到明年, but not 交房后下个月开工."""
    if not LEXICON.is_due.match(text, start, end):
        return None
    if LEXICON.earlier.search(text, start, end):
        return "done"
    return "to come" if LEXICON.later.search(text, start, end) else None


def _by_the_rest(text: str, start: int, end: int) -> Aspect | None:
    """交房半年了, 开工砸墙了."""
    is_over = end - start <= 4 and text[start:end].endswith("了")
    return "done" if is_over or LEXICON.since.match(text, start, end) else None
