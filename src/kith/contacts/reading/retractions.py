"""Taking back what was said without naming the value: 预算还没定, "just kidding"."""

from collections import Counter
from collections.abc import Iterator

from kith.contacts.reading.lexicon import LEXICON
from kith.contacts.reading.mentions import Mention
from kith.contacts.reading.statements import Setting, Statement
from kith.contacts.reading.utterance import Clause, Utterance
from kith.contacts.schema import Field


def applied(
    setting: Setting, utterance: Utterance, mentioned: list[Mention], found: list[Statement]
) -> list[Statement]:
    """The statements that the message leaves standing, after those that it withdraws."""
    text = utterance.text
    withdrawn: list[Statement] = []
    for clause in utterance.clauses:
        disowns = any(
            one.search(text, *clause) for one in (LEXICON.disowning, setting.schema.disowns)
        )
        joke = disowns or LEXICON.joking.search(text, *clause)
        takes_back = joke or LEXICON.retraction.search(text, *clause)
        if not (takes_back or LEXICON.undecided.search(text, *clause)):
            continue
        named = _named_near(setting, utterance, clause, found)
        reopened = [] if named or joke else _reopened(mentioned, found)
        if reopened:
            withdrawn += _withdrawals([one for one in reopened if one in setting.standing], clause)
            continue
        earlier = [one for one in found if one.end <= clause.start and one.stance != "is_not"]
        names_a_value = any(clause.start <= one.start < clause.end for one in found)
        if named and not joke:
            fields = [one for one in named if takes_back or one.is_wish]
            found = [
                one for one in found if not (takes_back and one in earlier and one.field in fields)
            ]
            fields = [
                one
                for one in fields
                if all(s.field is not one or s.stance == "is_not" for s in found)
            ]
        elif not takes_back or (names_a_value and not joke):
            continue
        elif earlier:
            gone = earlier if joke else earlier[-1:]
            found, fields = [one for one in found if one not in gone], []
        elif any(one.stance == "is_not" for one in found):
            continue
        else:
            near = (utterance.before(clause) or clause).start, clause.end
            repeated = {one.field for one in mentioned if near[0] <= one.start < near[1]}
            gone = [one for one in setting.standing.values() if one.field in repeated]
            gone = setting.just_said if disowns else gone or _last(setting, text, clause)
            fields = [one.field for one in gone]
        withdrawn += _withdrawals(fields, clause)
    return withdrawn + found


def _last(setting: Setting, text: str, clause: Clause) -> list[Statement]:
    """Of several things just said, a joke or a slip is the last one, or the last figure."""
    if LEXICON.that_figure.search(text, *clause):
        return [one for one in setting.just_said if one.field.type in ("money", "quantity")][-1:]
    # Where the home is, is seldom what they have second thoughts about.
    doubtful = [one for one in setting.just_said if one.field.type != "place"]
    return (doubtful or setting.just_said)[-1:]


def _reopened(mentioned: list[Mention], found: list[Statement]) -> list[Field]:
    """The fields for which they weigh several values, and take none."""
    weighed = Counter(one.field for one in mentioned if one.field.options)
    settled = {one.field for one in found}
    return [field for field, count in weighed.items() if count > 1 and field not in settled]


def _named_near(
    setting: Setting, utterance: Utterance, clause: Clause, found: list[Statement]
) -> list[Field]:
    text = utterance.text
    for near in (clause, utterance.before(clause)):
        if near and setting.schema.any_cue.search(text, *near):
            fields = setting.schema.fields.values()
            return [one for one in fields if one.cues.search(text, *near)]
        if near and any(near.start <= one.start < near.end for one in found):
            break
    return []


def _withdrawals(fields: list[Field], clause: Clause) -> Iterator[Statement]:
    for field in dict.fromkeys(fields):
        yield Statement(field, None, "withdrawn", "stated", *clause)
