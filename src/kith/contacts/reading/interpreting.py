"""Takes each mention of a message through the questions: whose, whether, and of which field."""

from typing import Any

from kith.contacts.reading import amounts, aspect, polarity, settling, whereabouts, wordings
from kith.contacts.reading.lexicon import LEXICON
from kith.contacts.reading.mentions import Mention
from kith.contacts.reading.statements import Said, Statement, stated, to_come
from kith.contacts.reading.subject import Subjects
from kith.text.numerals import Amount


def statements(said: Said, subjects: Subjects) -> list[Statement]:
    owned = [(mention, subjects.of(mention)) for mention in said.mentions]
    said.of_others = [mention for mention, about in owned if about == "other"]
    # A figure with a unit is settled first, which leaves the bare ones to the other fields.
    for mention, about in sorted(owned, key=lambda one: one[0].form == "bare"):
        if mention.form == "bare" and any(one.start == mention.start for one in said.found):
            continue
        is_theirs = about == "self" or (about == "our side" and _is_our_service(said, mention))
        if (is_theirs and (found := _of(said, mention))) or (
            about == "other" and (found := _given_away(said, mention))
        ):
            said.found.append(found)
    return settling.one_value_a_field(said)


def _given_away(said: Said, mention: Mention) -> Statement | None:
    """110是我姨家的 takes back the 110 that they gave as their own."""
    standing = said.setting.standing.get(mention.field)
    is_predicate = said.text.startswith("是", mention.end) or said.text.startswith(
        "那", mention.end
    )
    if standing and is_predicate and standing.value == _gist(mention):
        return stated(mention, standing.value)._replace(stance="is_not")
    return None


def _is_our_service(said: Said, mention: Mention) -> bool:
    """What we did for them has happened to them, and where they ask us to come is theirs."""
    if mention.field.type == "place":
        return bool(LEXICON.serving.search(said.text, *said.clause_of(mention)))
    return mention.form == "event"


def _of(said: Said, mention: Mention) -> Statement | None:
    field, clause = mention.field, said.clause_of(mention)
    is_figure = isinstance(mention.value, Amount)
    if not is_figure and field.not_after.ending_at(said.text, clause.start, mention.start):
        return None
    if mention.form == "event":
        return _event(said, mention)
    # "you like jazz" is there for our questions. In their mouth it is about us.
    if mention.lead is not None and LEXICON.addressee.match(said.text, mention.lead):
        return None
    if mention.form == "unsaid":
        stance = "open" if said.utterance.is_question(clause) else "denied"
    else:
        stance = polarity.of(said.utterance, mention, said.mentions)
    if stance == "open" or (stance == "affirmed" and _only_repeats_ours(said, mention)):
        return None
    if mention.value is None:
        return _withdrawal(said, mention)
    if is_figure:
        found = amounts.statement(said, mention, is_denied=stance == "denied")
    elif field.type == "place":
        found = whereabouts.statement(said, mention)
    else:
        found = wordings.statement(said, mention, is_denied=stance == "denied")
    if found and stance == "denied":
        said.is_correction |= not field.is_list
        return found._replace(
            stance="is_not", value=[found.value] if field.is_list else found.value
        )
    return found


def _withdrawal(said: Said, mention: Mention) -> Statement | None:
    """不去了 calls off the plan that was just told, and leaves the others."""
    field = mention.field
    if not (field.is_list and field.lasts_days):
        return stated(mention, None)._replace(stance="withdrawn")
    told = [one for one in said.setting.just_said if one.field is field]
    return stated(mention, told[-1].value)._replace(stance="is_not") if told else None


def _event(said: Said, mention: Mention) -> Statement | None:
    happened = aspect.of(said.utterance, mention, said.mentions)
    if happened == "to come":
        return to_come(stated(mention, mention.value))
    is_asserted = happened == "done" and not said.utterance.is_question(said.clause_of(mention))
    return stated(mention, mention.value) if is_asserted else None


def _only_repeats_ours(said: Said, mention: Mention) -> bool:
    """Our showroom's 180平 is not theirs for being repeated, nor is a guess that they say no to."""
    field, question, text = mention.field, said.setting.question, said.text
    if field.is_wish or field.ordered or mention.form == "said":
        return False
    ours = (offer.mention for offer in question.offers if offer.mention.field is field)
    if not any(_gist(one) == _gist(mention) for one in ours):
        return False
    clause = said.clause_of(mention)
    if LEXICON.my_own.search(text, clause.start, mention.end + 4):
        return False
    if question.raises(field):
        return bool(LEXICON.no.fullmatch(text, *said.utterance.clauses[0]))
    return not (
        LEXICON.agreeing.search(text) or LEXICON.yes.match(text) or field.cues.search(text, *clause)
    )


def _gist(mention: Mention) -> Any:
    return mention.value.low if isinstance(mention.value, Amount) else mention.value
