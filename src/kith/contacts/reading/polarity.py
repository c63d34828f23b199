"""Whether a mention is affirmed, denied, or only wondered about."""

from kith.contacts.reading.lexicon import LEXICON, consists_of, real
from kith.contacts.reading.mentions import Mention, Polarity
from kith.contacts.reading.utterance import Clause, Utterance

# How far a negation reaches, in characters.
_REACH = 7
_REACH_IN_ENGLISH = 18


def of(utterance: Utterance, mention: Mention, mentions: list[Mention]) -> Polarity:
    mention.polarity = mention.polarity or _of(utterance, mention, mentions)
    return mention.polarity


def _of(utterance: Utterance, mention: Mention, mentions: list[Mention]) -> Polarity:
    """Values in a list, as in 欧式和美式都不要, share what is said before and after the list."""
    listed = _list_around(utterance.text, mention, mentions)
    first, last = listed[0], listed[-1]
    clause = utterance.clause_at(mention.first, mention.end)
    in_clause = [one for one in listed if clause.start <= one.start < clause.end]
    if _is_negated(utterance, in_clause[0], mentions):
        return "denied"
    if _is_rejected(utterance, in_clause[-1], mentions, all_of_them=False):
        return "denied"
    if last is not in_clause[-1] and _is_rejected(utterance, last, mentions, all_of_them=True):
        return "denied"
    return "open" if _is_open(utterance, mention, mentions, first, last) else "affirmed"


def _list_around(text: str, mention: Mention, mentions: list[Mention]) -> list[Mention]:
    run: list[Mention] = []
    for one in mentions:
        if one.field is not mention.field:
            continue
        if run and not consists_of(text, run[-1].end, one.start, LEXICON.connector, LEXICON.or_):
            if mention in run:
                break
            run = []
        run.append(one)
    return run if mention in run else [mention]


def _is_negated(utterance: Utterance, mention: Mention, mentions: list[Mention]) -> bool:
    text, start = utterance.text, mention.first
    clause = utterance.clause_at(start, start)
    negators = real(LEXICON.negator, LEXICON.not_negating, text, clause.start, start)
    if not negators:
        return False
    reach_from = negators[-1][1]
    reach = _REACH_IN_ENGLISH if text[reach_from - 1].isascii() else _REACH
    return (
        start - reach_from <= reach
        and not LEXICON.pivot.search(text, reach_from, start)
        and not LEXICON.myself.match(text, start)
        and not any(reach_from <= one.start and one.end <= start for one in mentions)
    )


def _is_rejected(
    utterance: Utterance, mention: Mention, mentions: list[Mention], *, all_of_them: bool
) -> bool:
    text = utterance.text
    clause = utterance.clause_at(mention.start, mention.end)
    following = min((one.first for one in mentions if one.first >= mention.end), default=len(text))
    end = min(clause.end, following)
    # 120平太小了 complains of the home, and does not deny its size.
    rejection = LEXICON.rejection if mention.field.is_wish else LEXICON.disproof
    for start, stop in real(rejection, LEXICON.not_rejecting, text, mention.end, end):
        # In 要北欧不要欧式, the refusal is of what comes after it.
        leads_on = following < clause.end and consists_of(text, stop, following, LEXICON.verb)
        has_object = not LEXICON.verdict.match(text, start) and not consists_of(
            text, stop, end, LEXICON.filler, LEXICON.verb, LEXICON.pivot, LEXICON.rejection
        )
        is_near = start - mention.end <= _REACH + 3
        is_resigned = text.startswith("算了", start) and _is_settled_for(text, clause, mention)
        if is_near and not (leads_on or has_object or is_resigned):
            return not all_of_them or "都" in text[mention.end : start]
    after = utterance.after(clause) if end == clause.end else None
    if after is None or after.end > following:
        return False
    words = LEXICON.filler, rejection, LEXICON.connector
    is_refusal = real(rejection, LEXICON.not_rejecting, text, *after)
    if not is_refusal or not consists_of(text, *after, *words):
        return False
    said = text[after.start : after.end]
    return "都" in said if all_of_them else said != "算了"


def _is_settled_for(text: str, clause: Clause, mention: Mention) -> bool:
    """就北欧算了 settles for it; 北欧就算了 drops it."""
    return bool(LEXICON.settling_for.search(text, clause.start, mention.start))


def _is_open(
    utterance: Utterance, mention: Mention, mentions: list[Mention], first: Mention, last: Mention
) -> bool:
    text = utterance.text
    clause = utterance.clause_at(first.first, last.end)
    own = utterance.clause_at(mention.first, mention.end)
    after = utterance.after(clause)
    reach = after.end if after else clause.end
    # "I don't like onions or peppers" names two, and weighs nothing.
    if mention.form == "said" and mention.field.opposite and not utterance.is_question(own):
        return bool(LEXICON.wondering.search(text, *own))
    if first is not last and (either := LEXICON.or_.search(text, first.end, last.start)):
        chooses = either.start() > 0 and text[either.start() - 1] == "\n" and mention is last
        if not chooses and not (mention.field.is_list and LEXICON.either_will_do.search(text)):
            return True
    if any(_is_its_alternative(text, own, mention, other) for other in mentions):
        return True
    if LEXICON.comparison.ending_at(text, own.start, mention.first):
        return True
    is_own = LEXICON.my_own.search(text, own.start, mention.end)
    if not is_own and LEXICON.wondering.search(text, *clause):
        return True
    is_asking = utterance.folded[own.end : own.end + 1] == "?"
    # 五万？ throws our figure back, and 套三就是三室？ asks what a word means.
    is_thrown_back = (own.start, own.end) == (mention.start, mention.end) and mention.field.is_wish
    if is_asking and not is_own and (is_thrown_back or "是" in text[own.start : own.end]):
        return True
    if not mention.field.is_wish or mention.field.type == "money":
        return mention.form == "said" and utterance.is_question(own)
    wants = LEXICON.liking.search(text, own.start, mention.start)
    if utterance.is_question(own) and not (wants and mention.form != "said"):
        return True
    doubt = LEXICON.undecided.search(text, own.start, own.end if wants else reach)
    if doubt and doubt.start() >= clause.end and after:
        return consists_of(text, after.start, doubt.start(), LEXICON.filler, LEXICON.still)
    return bool(doubt)


def _is_its_alternative(text: str, clause: Clause, mention: Mention, other: Mention) -> bool:
    """买毛坯好还是精装好."""
    start, end = min(mention.end, other.end), max(mention.start, other.start)
    is_rival = other.field is mention.field and clause.start <= other.start < clause.end
    if not is_rival or not 2 < end - start < 5 or LEXICON.either_will_do.search(text):
        return False
    return bool(LEXICON.or_.search(text, start, end))


def is_put_plainly(utterance: Utterance, mention: Mention, mentions: list[Mention]) -> bool:
    """Whether a yes to our question would affirm it. "A or B?" and "not A?" leave that open."""
    clause = utterance.clause_at(mention.first, mention.end)
    is_either = LEXICON.or_.search(utterance.text, clause.start + 1) and any(
        one.field is mention.field and one.value != mention.value for one in mentions
    )
    return not is_either and not _is_negated(utterance, mention, mentions)
