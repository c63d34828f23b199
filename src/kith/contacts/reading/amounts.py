"""Whether a figure that they mention is the field's own: by its unit, a cue, or our question."""

from typing import NamedTuple

from kith.contacts.reading import figures
from kith.contacts.reading.lexicon import LEXICON
from kith.contacts.reading.mentions import Mention
from kith.contacts.reading.statements import Said, Statement, stated
from kith.store.rows import Row
from kith.text.folding import fold
from kith.text.numerals import Amount

# A corrected figure is of the same order as the wrong one, or has lost a nought.
_MOST_CORRECTION = 12


class _Figure(NamedTuple):
    """What its own message says of a figure."""

    amount: Amount
    found: Statement
    #: By its unit or a cue.
    is_the_fields: bool
    is_anothers: bool
    is_alone: bool


def _figure(said: Said, mention: Mention) -> _Figure | None:
    field, text, schema = mention.field, said.text, said.setting.schema
    amount = figures.amount_of(mention)
    around = figures.surroundings(said.utterance, mention, said.mentions)
    if amount is None or figures.is_of_something_else(text, mention, around):
        return None
    rank = figures.rank(text, mention, around)
    found = stated(mention, figures.value_of(field, amount, text, around), rank=rank)
    twins = [one for one in said.mentions if one.start == mention.start and one is not mention]
    has_own_unit = mention.form == "named" and all(one.form != "named" for one in twins)
    return _Figure(
        amount,
        # The inner area stands in for the gross one only until that is known.
        found._replace(basis="inferred") if rank < 0 else found,
        (has_own_unit and field.type == "quantity")
        or figures.is_cued(schema, text, mention, around),
        any(figures.is_cued(schema, text, one, around) for one in twins),
        figures.stands_alone(text, mention, around.clause, said.mentions),
    )


def statement(said: Said, mention: Mention, *, is_denied: bool) -> Statement | None:
    mention.as_figure = mention.as_figure or [_figure(said, mention)]
    figure: _Figure | None = mention.as_figure[0]
    if figure is None:
        return None
    field, setting = mention.field, said.setting
    amount, found, is_the_fields, is_anothers, is_alone = figure
    if is_the_fields or field.cues.fullmatch(said.last_words.strip()):
        return found
    if is_anothers:
        return None
    rank = found.rank
    here = [one for one in said.found if one.field is field]
    standing = here[-1] if here else setting.standing.get(field)
    if is_denied:
        return found if standing else None
    is_filled = any(one.stance == "is" for one in here)
    if is_alone and standing and _is_closer(said, standing, amount):
        return found._replace(rank=rank + 1)
    asker = _asker(said, mention, is_alone=is_alone, is_filled=is_filled)
    if asker and (is_alone or not is_filled):
        return _as_asked(found, asker)._replace(answers=asker, rank=rank - is_filled)
    if said.is_correction and standing and _corrects(said, standing, amount):
        return found._replace(rank=rank + is_filled)
    is_bounded = field.type == "money" and None in found.value.values() and mention.form == "named"
    if is_bounded and standing:
        return found
    if is_bounded or (is_alone and not is_filled and _needs_no_cue(said, mention, amount)):
        return found._replace(basis="inferred")
    return None


def _asker(said: Said, mention: Mention, *, is_alone: bool, is_filled: bool) -> Row | None:
    setting, field = said.setting, mention.field
    if field in setting.in_this_turn or (is_filled and mention.form == "bare"):
        return None
    if asker := setting.question.raises(field):
        return asker if mention.form != "bare" or _is_next_asked(said, mention, is_alone) else None
    if mention.form == "named":
        return setting.still_open(field) if is_alone else None
    # 是143的吗 / 不是，99; and 104平的话… / 对，104.
    guesses = (one for one in setting.question.offers if one.mention.field is field)
    guess = next((one for one in guesses if figures.amount_of(one.mention)), None)
    opening = said.utterance.clauses[0]
    is_reply = LEXICON.no.fullmatch(said.text, *opening) or (
        guess
        and guess.mention.value.low == mention.value.low
        and LEXICON.agreeing.search(said.text)
    )
    return guess.row if guess and is_reply and field.type == "quantity" else None


def _is_next_asked(said: Said, mention: Mention, is_alone: bool) -> bool:
    """Asked for two things, they answer in our order."""
    fitting = {m.field for m in said.mentions if m.start == mention.start and figures.amount_of(m)}
    done = said.setting.in_this_turn | {one.field for one in said.found}
    waiting = [one for one in said.setting.question.asked if one in fitting - done]
    rivals = [
        m
        for m in said.mentions
        if m.field is mention.field and m.form == "bare" and figures.amount_of(m)
        if m not in said.of_others
    ]
    # 店50 家里88 is no one answer.
    if len(waiting) == 1 and len(rivals) > 1 and not is_alone:
        return False
    return not waiting or waiting[0] is mention.field


def _as_asked(found: Statement, asker: Row) -> Statement:
    """Asked for the most that they would spend, one figure is a ceiling."""
    is_one_sum = found.field.type == "money" and found.value["min"] == found.value["max"]
    if is_one_sum and LEXICON.how_much_at_most.search(fold(asker.text)):
        return found._replace(value=found.value | {"min": None})
    return found


def _is_closer(said: Said, rough: Statement, amount: Amount) -> bool:
    """一百出头，101; and 十来万，十万到十三万."""
    if rough not in said.found or not LEXICON.a_little_over.search(
        said.text, rough.start, rough.end + 2
    ):
        return False
    least = rough.value["min"] if isinstance(rough.value, dict) else rough.value
    return bool(least) and least <= amount.low <= 1.2 * least


def _corrects(said: Said, standing: Statement, amount: Amount) -> bool:
    value = standing.value
    old = (value["max"] or value["min"]) if isinstance(value, dict) else value
    if not old or not 1 / _MOST_CORRECTION <= amount.high / old <= _MOST_CORRECTION:
        return False
    numeric = [one for one in said.setting.standing if one.type in ("money", "quantity")]
    is_latest = not numeric or standing.field is numeric[-1]
    return (
        amount.scaled or is_latest or (standing.field.type == "quantity" and amount.high < 2 * old)
    )


def _needs_no_cue(said: Said, mention: Mention, amount: Amount) -> bool:
    """杭州 120 三室 20万."""
    field, setting = mention.field, said.setting
    if (
        field in setting.standing
        or not field.usual[0] <= amount.low <= amount.high <= field.usual[1]
    ):
        return False
    beside = {one.field for one in said.mentions if one.form != "bare"} | setting.in_this_turn
    if field.type == "quantity":
        is_echo = said.utterance.is_question(said.clause_of(mention))
        return mention.form == "bare" and bool(beside - {field}) and not is_echo
    # A sum that is put roughly is no price that was paid.
    is_rough = amount.low != amount.high or LEXICON.about.search(said.text, amount.end)
    known = beside | setting.standing.keys() if is_rough else beside
    return mention.form == "named" and len(known - {field}) >= 2
