"""Which figures in a message are a field's own, and the value that each gives."""

from typing import Any, NamedTuple

from kith.contacts.reading.lexicon import LEXICON, consists_of, real
from kith.contacts.reading.mentions import Mention
from kith.contacts.reading.utterance import Clause, Utterance
from kith.contacts.schema import Field, Schema
from kith.text import numerals
from kith.text.numerals import Amount
from kith.text.phrases import Phrases

_AFTERTHOUGHT_CHARS = 16
_MOST_UNSCALED = 500


class Surroundings(NamedTuple):
    """The words that may speak of one figure: they end where another figure's begin."""

    #: Takes in the clause before, where that only leads up to it: "预算 大概 20万".
    start: int
    clause: Clause
    end: int


def surroundings(utterance: Utterance, figure: Mention, mentions: list[Mention]) -> Surroundings:
    whole = utterance.clause_at(figure.start, figure.end)
    rivals = [m for m in mentions if m.form != "bare" and isinstance(m.value, Amount)]
    floor = max([0, *(one.end for one in rivals if one.end <= figure.start)])
    ceiling = min([len(utterance.text), *(m.start for m in rivals if m.start >= figure.end)])
    clause = Clause(max(whole.start, floor), min(whole.end, ceiling))
    start, before = clause.start, whole
    for _ in range(2):
        words = LEXICON.rough, LEXICON.at_most, LEXICON.at_least, LEXICON.filler
        earlier = utterance.before(before)
        if (
            not earlier
            or earlier.start < floor
            or not consists_of(utterance.text, start, figure.start, *words)
        ):
            break
        start, before = earlier.start, earlier
    after = utterance.after(whole)
    return Surroundings(start, clause, after.end if after and after.end <= ceiling else clause.end)


def is_cued(schema: Schema, text: str, figure: Mention, around: Surroundings) -> bool:
    """Of the cues before it, the nearest says what it is."""
    own = _last(figure.field.cues, text, around.start, figure.start)
    if own >= 0:
        others = (one for one in schema.fields.values() if isinstance(figure.value, Amount))
        return all(
            _last(one.cues, text, around.start, figure.start) <= own
            for one in others
            if one.type in ("money", "quantity")
        )
    if figure.form == "bare":
        after = figure.field.cues.search(text, figure.end, min(figure.end + 5, around.clause.end))
        return after is not None and (
            figure.field.type != "money" or after[0] in figure.field.label
        )
    return bool(figure.field.cues.search(text, figure.start, around.end))


def is_of_something_else(text: str, figure: Mention, around: Surroundings) -> bool:
    """A deposit, a price by the square metre, the size of one room."""
    field, clause = figure.field, around.clause
    part = field.not_after.ending_at(text, clause.start, figure.start)
    # 算上公摊的建面是101 is of the whole after all.
    if part and not field.preferred.search(text, part.start() + 1, figure.start):
        return True
    if field.type != "money":
        return bool(field.not_with.match(text, figure.end, clause.end))
    cue = _last(field.cues, text, around.start, figure.start)
    for match in field.not_with.finditer(text, around.start, clause.end):
        start, end = match.span()
        # 含家电20万 is still the budget, and so is the figure in 买完房了预算20万.
        is_included = LEXICON.including.search(text, max(clause.start, start - 4), start) or (
            start >= figure.end and LEXICON.including.match(text, end)
        )
        is_overruled = end + 1 < cue and LEXICON.budget_word.search(text, end + 1, figure.start)
        is_far = start > figure.end + 4 or (start < clause.start and cue > end)
        if not (is_included or is_overruled or is_far):
            return True
    return False


def stands_alone(text: str, figure: Mention, clause: Clause, mentions: list[Mention]) -> bool:
    """Nothing but hedges and other values share its clause."""
    words = LEXICON.rough, LEXICON.after_a_bare_figure, LEXICON.at_most, LEXICON.at_least
    place = clause.start
    for one in mentions:
        if clause.start <= one.start < clause.end and (one.form != "bare" or one is figure):
            if not consists_of(text, place, one.start, *words, LEXICON.filler):
                return False
            place = max(place, one.end)
    return consists_of(text, place, clause.end, *words, LEXICON.filler)


def amount_of(figure: Mention) -> Amount | None:
    """In the field's unit, or None where the field can have no such value."""
    field, amount = figure.field, figure.value
    if (
        figure.form == "bare"
        and field.type == "money"
        and field.slang
        and amount.high < _MOST_UNSCALED
    ):
        size = max(field.slang.values())  # 预算15 is 15万.
        amount = amount._replace(low=amount.low * size, high=amount.high * size)
    if field.type == "quantity" and amount.low != amount.high and not amount.is_rough:
        return None
    low, high = field.usual if figure.form != "named" and field.type == "quantity" else field.range
    return amount if low <= amount.low and amount.high <= high else None


def value_of(field: Field, amount: Amount, text: str, around: Surroundings) -> Any:
    low, high = plain(amount.low), plain(amount.high)
    if field.type == "quantity":
        return low
    lead, tail = (around.start, amount.start), (amount.end - 1, around.clause.end)
    is_rough = LEXICON.about.search(text, *tail)
    ceilings = [
        span
        for stretch in (lead, tail, _afterthought(text, around))
        for span in real(LEXICON.at_most, LEXICON.no_ceiling, text, *stretch)
    ]
    floors = [*LEXICON.at_least.finditer(text, *lead), *LEXICON.at_least.finditer(text, *tail)]
    if floors and not any(
        a <= one.start() and one.end() < b for one in floors for a, b in ceilings
    ):
        return {"min": low, "max": None}
    if low == high and (ceilings or (LEXICON.capped.search(text, *lead) and not is_rough)):
        return {"min": None, "max": high}
    return {"min": low, "max": high}


def _afterthought(text: str, around: Surroundings) -> tuple[int, int]:
    """What follows, as in 35万，一分都不能超, up to the next number that it might be about."""
    end = min(len(text), around.clause.end + _AFTERTHOUGHT_CHARS)
    for one in numerals.amounts(text):
        if one.start >= around.clause.end and one.high > 9:
            end = min(end, text.rfind("\n", 0, one.start))
    return around.clause.end, max(end, around.clause.end)


def rank(text: str, figure: Mention, around: Surroundings) -> int:
    """The gross area counts before the plain one, and that before the inner one."""
    field = figure.field
    best, least = (
        _last(one, text, around.start, figure.start) for one in (field.preferred, field.lesser)
    )
    if best == least == -1:
        is_after = (
            bool(one.search(text, figure.end, min(figure.end + 3, around.clause.end)))
            for one in (field.preferred, field.lesser)
        )
        best, least = is_after
    return (best > least) - (least > best)


def plain(number: float) -> int | float:
    return int(number) if number == int(number) else number


def _last(phrases: Phrases, text: str, start: int, end: int) -> int:
    """Where the last of them ends, or -1."""
    return max((match.end() for match in phrases.finditer(text, start, end)), default=-1)
