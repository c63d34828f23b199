"""Which of the places in a message is the one that a field is about."""

from kith.contacts.reading.lexicon import LEXICON, consists_of
from kith.contacts.reading.mentions import Mention
from kith.contacts.reading.statements import Said, Statement, stated
from kith.contacts.reading.utterance import Utterance
from kith.contacts.schema import Schema

# How surely a place is meant.
NOT, PERHAPS, SURELY = 0, 1, 2


def statement(said: Said, place: Mention) -> Statement | None:
    field, cities, setting = place.field, place.value, said.setting
    if place.lead is not None and field.not_with.search(said.text, *said.clause_of(place)):
        return None
    if isinstance(cities, str):
        return stated(place, cities, rank=SURELY)
    asker, standing = setting.question.raises(field), setting.standing.get(field)
    # Friends name many places, so a slip is mended only in the one that was just said.
    may_be_mended = standing in setting.just_said if field.says.phrases else standing is not None
    is_expected = bool(asker) or (said.is_correction and may_be_mended)
    grade = _grade(setting.schema, said.utterance, place, said.mentions, is_expected)
    if len(cities) > 1:
        # A district that several cities have is settled by a city that was named near it.
        nearby = [*said.mentions, *(offer.mention for offer in setting.question.offers)]
        named = [one.value for one in nearby if one.field is field and len(one.value) == 1]
        cities &= frozenset().union(*named, [standing.value] if standing else ())
    if len(cities) != 1 or grade == NOT or (place.form == "hint" and _may_be_a_street(said, place)):
        return None
    found = stated(place, min(cities), asker, rank=grade + (place.form != "hint"))
    return found if grade == SURELY else found._replace(basis="inferred")


def _may_be_a_street(said: Said, place: Mention) -> bool:
    """A county's short name is as likely to lie in the city that is known already."""
    setting, text = said.setting, said.text
    if said.is_correction or LEXICON.no.match(text):
        return False
    if setting.schema.matter.search(text, *said.clause_of(place)):
        return False
    checked = (one.mention for one in setting.question.checks if one.mention.field is place.field)
    if LEXICON.yes.match(text) and any(one.value != place.value for one in checked):
        return True
    return place.field in setting.standing and not setting.question.raises(place.field)


def _grade(
    schema: Schema, utterance: Utterance, place: Mention, mentions: list[Mention], is_asked: bool
) -> int:
    text, field = utterance.text, place.field
    if place.lead is not None:
        return SURELY
    clause = utterance.clause_at(place.start, place.end)
    rivals = [one for one in mentions if one.field is field and one is not place]
    start = max([clause.start, *(one.end for one in rivals if one.end <= place.start)])
    end = min([clause.end, *(one.start for one in rivals if one.start >= place.end)])
    if LEXICON.origin.match(text, place.end, end):
        return NOT
    there = None if rivals else LEXICON.there.search(text, place.end)
    # 常熟有门店吗，我房子在这边.
    if there and schema.matter.search(
        text, utterance.clause_at(*there.span()).start, there.start()
    ):
        return SURELY
    beside = [m for m in mentions if m.field is not field and m.form in ("named", "event")]
    words = LEXICON.at_place, LEXICON.filler
    opens = consists_of(text, start, place.start, *words)
    is_located = LEXICON.at_place.ending_at(text, start, place.start) or LEXICON.of_place.match(
        text, place.end, end
    )
    is_alone = opens and consists_of(text, place.end, end, LEXICON.filler, LEXICON.of_place)
    if LEXICON.serving.search(text, place.end, end) and not field.not_with.search(text, start, end):
        return PERHAPS
    describes = any(start <= one.start < end for one in beside)
    if place.form == "hint" and not (
        is_located
        or (
            opens
            and (is_asked or beside or is_alone or LEXICON.of_place.search(text, place.end, end))
        )
    ):
        return NOT
    # The nearest word decides: 在深圳上班房子在惠州.
    meant = [
        match.span()
        for phrases in (schema.matter, field.cues)
        for match in phrases.finditer(text, start, end)
    ]
    meant += ((one.start, one.end) for one in beside if start <= one.start < end)
    elsewhere = [match.span() for match in field.not_with.finditer(text, start, end)]
    if elsewhere:
        is_where_from = all(LEXICON.hometown.match(text, first) for first, _ in elsewhere)
        if is_where_from and _goes_on_about_it(schema, utterance, place, beside, is_asked):
            return SURELY if meant else PERHAPS
        if _distance(place, elsewhere) <= _distance(place, meant):
            return NOT
    if meant or describes or is_asked:
        return SURELY
    if not schema.matter.phrases:
        return NOT
    before, after = utterance.before(clause), utterance.after(clause)
    if is_alone and after and LEXICON.serving.search(text, *after):
        return PERHAPS
    if before and opens and field.cues.search(text, *before):
        return SURELY
    if before and opens and field.not_with.search(text, *before):
        return NOT
    if before and opens and schema.matter.search(text, *before):
        return SURELY
    return PERHAPS if is_alone or (is_located and (opens or beside)) or (opens and beside) else NOT


def _goes_on_about_it(
    schema: Schema, utterance: Utterance, place: Mention, beside: list[Mention], is_asked: bool
) -> bool:
    """Their home town is the place after all, if that is where the house is."""
    text = utterance.text
    if LEXICON.origin.search(text, place.end):
        return False
    return is_asked or bool(beside) or bool(schema.matter.search(text))


def _distance(place: Mention, spans: list[tuple[int, int]]) -> float:
    gaps = (max(place.start - end, start - place.end, 0) for start, end in spans)
    return min(gaps, default=float("inf"))
