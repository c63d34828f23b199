"""Applies the rules in policy.toml to a text."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any, Literal, NamedTuple, cast

from kith.claims.privacy import lexicon, numbers, shapes
from kith.claims.privacy.conditions import Condition, Marks
from kith.text import wordlists
from kith.text.folding import fold

Use = Literal["digest", "profile"]

# Zero-width and direction marks, fillers, variation selectors, and the frame of a keycap digit.
_UNSEEN = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\u20e3\u3164"
    "\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]"
)


@dataclass(frozen=True, slots=True)
class Objection:
    category: str
    #: The span of the text that gave rise to it.
    words: str
    reason: str


class _Rule(NamedTuple):
    category: str
    reason: str
    applies_to: frozenset[str]
    #: Whether it falls away when the person said so themselves.
    theirs_to_tell: bool
    condition: Condition


def objections(
    text: str,
    *,
    use: Use = "profile",
    roast: bool = False,
    is_own_words: bool = False,
    told_openly: Callable[[str], bool] | None = None,
) -> list[Objection]:
    """Why `text` may not be written, in the order of the text. Empty if it may.

    `is_own_words` says that the text is a verbatim quote of the person whom it is about.
    `told_openly` is asked whether they said some words, such as a name or 老婆, in the group.
    """
    visible = _UNSEEN.sub("", text)
    folded = fold(visible)
    listed = lexicon.marks(folded)
    shaped = shapes.marks(visible, folded, {tag for tag, _, _ in listed})
    marks = Marks(folded, chain(listed, numbers.marks(visible, folded), shaped))
    rules = _rules_by_subject("roast" if roast else use)
    found = [
        (*span, rule)
        for tag in marks.tags
        for rule in rules.get(tag, ())
        if not (rule.theirs_to_tell and is_own_words)
        for span in rule.condition.spans(marks)
    ]
    if not found:
        return []
    places: Sequence[int] = range(len(text))
    if len(visible) < len(text):
        places = [place for place in places if not _UNSEEN.match(text, place)]
    was_told = cache(told_openly) if told_openly else None
    raised: dict[Objection, None] = {}
    covered: dict[str, int] = {}
    for start, end, rule in sorted(found, key=lambda one: (one[0], -one[1])):
        words = text[places[start] : places[end - 1] + 1]
        is_waived = rule.theirs_to_tell and was_told and was_told(words)
        if not is_waived and start >= covered.get(rule.category, 0):
            covered[rule.category] = end
            raised[Objection(rule.category, words, rule.reason)] = None
    return list(raised)


@cache
def _rules_by_subject(destination: str) -> dict[str, list[_Rule]]:
    by_subject: defaultdict[str, list[_Rule]] = defaultdict(list)
    for rule in _rules():
        if destination in rule.applies_to:
            by_subject[rule.condition.subject].append(rule)
    return dict(by_subject)


@cache
def _rules() -> list[_Rule]:
    policy = cast(dict[str, Any], wordlists.beside(__file__))
    return [
        _Rule(
            rule["category"],
            rule["reason"],
            frozenset(rule.get("only", ("digest", "profile", "roast"))),
            rule.get("theirs_to_tell", False),
            Condition(written),
        )
        for rule in policy["rules"]
        for written in rule["when"]
    ]
