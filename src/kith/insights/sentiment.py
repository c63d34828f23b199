"""Whether a message is positive or negative, by word lists, negation, contrast and emoji."""

import re
from functools import cache
from typing import Literal, NamedTuple

from kith.text import wordlists
from kith.text.alternatives import Finder, longest_of

Mood = Literal["positive", "negative", "neutral"]

_Role = Literal["word", "hint", "sign", "ignored"]

#: By word list. Of two lists with one word, the later counts.
_MEANINGS: dict[str, tuple[_Role, float]] = {
    "curt": ("hint", -1),
    "faintly_curt": ("hint", -0.5),
    "warm": ("hint", 1),
    "positive": ("word", 2),
    "mildly_positive": ("word", 1),
    "negative": ("word", -2.5),
    "mildly_negative": ("word", -1),
    "when_negated": ("word", 0),
    "neutral": ("ignored", 0),
    "positive_signs": ("sign", 2),
    "mildly_positive_signs": ("sign", 1),
    "negative_signs": ("sign", -2.5),
    "mildly_negative_signs": ("sign", -1),
}
_EMOJI = re.compile("[\U0001f000-\U0001faff]")
_REACH = 60
_LONGEST_CURT = 40
_CLAUSE_END = re.compile(r"[,.;!?。\n~\[\]]|(?<=[^\x00-\x7f]) | but ")
_MAY_ASK = re.compile(r"[吗?]|(?<![什怎这那多])么|(.)[不没]\1")
# 满意吗 and 贵不贵 ask about a feeling, and have none.
_ASKS = re.compile(
    r"(?:吗|(?<![什怎这那多])么)\W?$|([\u4e00-\u9fff])[不没]\1"
    r"|^(?:is|are|was|were|do|does|did|any) .*\?$"
)
_ALONE_AFTER = re.compile(r"$|[^\u4e00-\u9fff]|[了啊呀啦吧哦呢嘛的得死极透爆炸坏你我]")


class _Lexicon(NamedTuple):
    entries: dict[str, tuple[_Role, float]]
    finder: Finder
    #: Without the emoji, which slow a search down.
    plain_finder: Finder
    negation: re.Pattern[str]
    alone_before: re.Pattern[str]
    contrast: re.Pattern[str]
    condition: re.Pattern[str]
    matter_of_fact: Finder


@cache
def _lexicon() -> _Lexicon:
    lists = {name: "|".join(lines).split("|") for name, lines in wordlists.beside(__file__).items()}
    entries = {word: meaning for name, meaning in _MEANINGS.items() for word in lists[name]}
    negator, degree = longest_of(lists["negators"]), longest_of(lists["degrees"])
    between = rf"{degree}{{0,3}}|(?: (?!{negator}|and |so i|been (?:so|more|this))[a-z']+){{0,3}} "
    return _Lexicon(
        entries,
        Finder(entries),
        Finder([word for word in entries if not _EMOJI.search(word)]),
        re.compile(rf"(?<![特分区级告]){negator}(?:{between})\Z"),
        re.compile(rf"(?:^|[^\u4e00-\u9fff]|{degree}|{negator}|[我你他她得])\Z"),
        re.compile(longest_of(lists["contrasts"])),
        re.compile(longest_of(lists["conditions"])),
        Finder(lists["matter_of_fact"]),
    )


def mood_of(score: float) -> Mood:
    return "positive" if score >= 1 else "negative" if score <= -1 else "neutral"


def score(folded: str) -> float:
    """Above 0 is positive. A plain word of praise gives 2."""
    lexicon = _lexicon()
    total, counted_to = 0.0, 0
    signs: dict[str, float] = {}
    hints: list[tuple[int, float]] = []
    finder = lexicon.finder if _EMOJI.search(folded) else lexicon.plain_finder
    for found in finder.pattern_for(folded).finditer(folded):
        word, start = found[0], found.start()
        role, weight = lexicon.entries[word]
        if role == "sign":
            signs[word] = weight
        elif role == "hint":
            hints.append((start, weight))
        elif role == "word" and (weight := _in_context(folded, start, word, weight)):
            if total and lexicon.contrast.search(folded, counted_to, start):
                total /= 4  # What follows "but" is what is meant.
            total, counted_to = total + weight, start
    if total or signs or not hints:
        return total + sum(signs.values())
    if len(folded) > _LONGEST_CURT or (len(hints) == 1 and abs(hints[0][1]) < 1):
        return 0
    if lexicon.matter_of_fact.pattern_for(folded).search(folded):
        return 0
    meant = [weight for start, weight in hints if not _asks(folded, start)]
    return -1 if -1 in meant else 1 if 1 in meant else max(-1, sum(meant))


def _in_context(folded: str, start: int, word: str, weight: float) -> float:
    lexicon, before = _lexicon(), _clause_before(folded, start)
    if len(word) == 1:
        stands_alone = _ALONE_AFTER.match(folded, start + 1) and lexicon.alone_before.search(
            before[-4:]
        )
        if not stands_alone or (word == "好" and not before):  # A bare 好 only says yes.
            return 0
    if _asks(folded, start) or lexicon.condition.search(before):
        return 0
    is_negated = False
    while negation := lexicon.negation.search(before):
        is_negated, before = not is_negated, before[: negation.start()]
    if not is_negated:
        return weight
    # "Not happy" is a complaint, but "not expensive" is faint praise.
    return -2.5 if weight > 0 else -1.0 if weight == 0 else 1.0 if weight < -1 else 0.1


def _clause_before(folded: str, start: int) -> str:
    return _CLAUSE_END.split(folded[max(0, start - _REACH) : start])[-1].lstrip()


def _asks(folded: str, start: int) -> bool:
    if not _MAY_ASK.search(folded, max(0, start - _REACH), start + _REACH):
        return False
    rest = folded[start : start + _REACH]
    end = _CLAUSE_END.search(rest)
    clause = _clause_before(folded, start) + (rest[: end.end()] if end else rest)
    return _ASKS.search(clause) is not None
