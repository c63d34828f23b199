"""What a choice, a layout or a free text that they mention says of its field."""

from kith.contacts.reading import figures
from kith.contacts.reading.lexicon import LEXICON, consists_of
from kith.contacts.reading.mentions import Mention
from kith.contacts.reading.statements import Said, Statement, stated


def statement(said: Said, mention: Mention, *, is_denied: bool) -> Statement | None:
    field, text, clause = mention.field, said.text, said.clause_of(mention)
    question = said.setting.question
    if field.not_with.search(text, *clause):
        return None
    # 在深圳上班 names no employer.
    if field.type == "text" and _is_taken_for_a_place(said, mention):
        return None
    if mention.form == "bare":
        asker = question.asked.get(field)
        return stated(mention, mention.value, asker) if asker else None
    if field.type == "layout" and mention.value["rooms"] is None:
        return _halls_alone(said, mention)
    if field.is_wish and not is_denied and not _is_wanted(said, mention):
        return None
    if mention.form != "hint":
        return stated(mention, mention.value)
    firm = (one for one in said.mentions if one.field is field and one.form != "hint")
    if any(clause.start <= one.start < clause.end for one in firm):
        return None
    asker = question.raises(field)
    is_wanted = field.is_wish and LEXICON.liking.search(text, clause.start, mention.start)
    is_listed = (len(said.mentions) > 1 or question.asked) and figures.stands_alone(
        text, mention, clause, said.mentions
    )
    if asker or is_wanted or field.cues.search(text, *clause) or (is_listed and not field.is_wish):
        return stated(mention, mention.value, asker, rank=-1)
    return None


def _is_taken_for_a_place(said: Said, mention: Mention) -> bool:
    return any(
        one.field.type == "place"
        and one.lead is not None
        and (one.start, one.end) == (mention.start, mention.end)
        for one in said.mentions
    )


def _is_wanted(said: Said, mention: Mention) -> bool:
    """To name a style is not yet to want it."""
    field, text, clause = mention.field, said.text, said.clause_of(mention)
    before = said.utterance.before(clause) or clause
    wanting = LEXICON.liking, LEXICON.adding, LEXICON.switching
    return bool(
        mention.form == "said"
        or said.setting.question.raises(field)
        or LEXICON.doing.search(text, max(clause.start, mention.start - 6), mention.start)
        or consists_of(text, mention.end, clause.end, LEXICON.filler, LEXICON.will_do)
        or any(one.search(text, *clause) for one in wanting)
        or field.cues.search(text, before.start, clause.end)
        or figures.stands_alone(text, mention, clause, said.mentions)
    )


def _halls_alone(said: Said, mention: Mention) -> Statement | None:
    """两室 / 一厅, in two clauses or two messages."""
    recent = (*said.setting.just_said, *said.found)
    rooms = [one for one in recent if one.field is mention.field and one.stance != "is_not"]
    if not rooms or (rooms[-1].value["halls"] and not said.is_correction):
        return None
    return stated(mention, rooms[-1].value | {"halls": mention.value["halls"]}, rank=1)
