"""Sums of money and counts of things, as numbers."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from kith.insights import spelled
from kith.text import wordlists
from kith.text.alternatives import Finder, longest_of
from kith.text.numerals import Amount, amounts

_ENTRIES = wordlists.beside(__file__)
_LISTS = {name: "|".join(lines).split("|") for name, lines in _ENTRIES.items()}
_CURRENCIES = {
    word: entry[:3]
    for entry in _ENTRIES["currency_before"] + _ENTRIES["currency_after"]
    for word in entry.split("|")[1:]
}
_AFTER = re.compile(
    " ?({})".format(
        longest_of(
            word
            for name in ("currency_after", "price_after", "measures", "neither")
            for word in _LISTS[name]
        )
    )
)
_SIGN = re.compile(rf"({longest_of(_LISTS['currency_before'])}) ?\Z")
_PRICE = re.compile(
    rf"{longest_of(_LISTS['price_before'])}(?:[\u4e00-\u9fff: ]{{0,5}}|(?: [a-z']+){{0,3}}:? )\Z"
)
_ORDERED = re.compile(rf"{longest_of(_LISTS['ordering'])} (?:about |around |another )?\Z")
_RUNNING = re.compile(rf"{longest_of(_LISTS['running'])} (?:a )?\Z")
_PLURAL = re.compile(r" ((?:[a-z]{3,} )??[a-z]{2,}[^su\W]s)(?![a-z])")
CUES = frozenset({*"0123456789两二三四五六七八九十百千万", *spelled.WORDS})
_MAY_HOLD_ONE = Finder(CUES)
# 12块5 is 12.50, but 12块5个 is twelve for five.
_DIMES = re.compile("([1-9一二两三四五六七八九])(?:[毛角]|(?![0-9十百千万起共样直般定]))")
_MILLIONS = re.compile(r"(?:mm?|mn|(bn?))(?![a-z])")
_MEASURES, _NEITHER = frozenset(_LISTS["measures"]), frozenset(_LISTS["neither"])
# Longer runs of digits are phone numbers and ids.
_LARGEST = 10**10


class Quantity(NamedTuple):
    type: Literal["budget", "quantity"]
    start: int
    end: int
    low: float
    high: float
    unit: str | None


def quantities(folded: str) -> list[Quantity]:
    """Sums before counts."""
    return sorted(_quantities(folded)) if _MAY_HOLD_ONE.pattern_for(folded).search(folded) else []


def _quantities(folded: str) -> Iterator[Quantity]:
    skip_to = 0
    for amount in sorted([*amounts(folded), *spelled.spelled(folded)]):
        if skip_to <= amount.start and amount.high < _LARGEST and (one := _read(folded, amount)):
            skip_to = one.end
            yield one


def _read(folded: str, amount: Amount) -> Quantity | None:
    start, end, low, high = amount[:4]
    if folded.endswith(("第", "周", "星期", "礼拜", "#"), 0, start):
        return None
    if sign := _SIGN.search(folded, max(0, start - 4), start):
        return _with_sign(folded, amount, sign)
    after = _AFTER.match(folded, end)
    word, in_figures = after[1] if after else "", folded[start].isdigit()
    if word in _NEITHER or folded[end - 1 : end + 1] in ("千克", "千米"):
        return None
    if _RUNNING.search(folded, max(0, start - 12), start):
        return None
    # 一个 is mostly "a", and 一块 "together".
    is_a_word = not in_figures and high <= (2 if word in ("个", "块", "人") else 1)
    if after and not is_a_word:
        if word in _MEASURES:
            return Quantity("quantity", start, after.end(), low, high, word)
        if word == "块" and low == high and (dimes := _dimes(folded, after.end())):
            return Quantity("budget", start, dimes.end, low + dimes.low, low + dimes.low, "CNY")
        return Quantity("budget", start, after.end(), low, high, _currency(word, amount, folded))
    if (amount.scaled and (in_figures or end - start > 1)) or (
        in_figures and low >= 10 and _PRICE.search(folded, max(0, start - 40), start)
    ):
        return Quantity("budget", start, end, low, high, _currency("", amount, folded))
    things = None if is_a_word else _PLURAL.match(folded, end)
    if things and (
        folded.endswith("dozen", 0, end) or _ORDERED.search(folded, max(0, start - 20), start)
    ):
        return Quantity("quantity", start, things.end(), low, high, things[1])
    return None


def _dimes(folded: str, start: int) -> Amount | None:
    if (found := _DIMES.match(folded, start)) is None:
        return None
    after = _AFTER.match(folded, found.end())
    if after and after[1] != "包邮":
        return None
    value = next(amounts(found[1])).low / 10
    return Amount(start, found.end(), value, value, False, False)


def _with_sign(folded: str, amount: Amount, sign: re.Match[str]) -> Quantity:
    """In "$5,000-$8,000" the sign is written twice."""
    end, high = amount.end, amount.high
    if scale := _MILLIONS.match(folded, end):
        low, high = (round(one * 10 ** (9 if scale[1] else 6)) for one in (amount.low, high))
        return Quantity("budget", sign.start(), scale.end(), low, high, _CURRENCIES[sign[1]])
    joints = "and" if folded.endswith("between ", 0, sign.start()) else "-|~|to"
    if joint := re.match(rf" ?(?:{joints}) ?{re.escape(sign[1])}", folded[end : end + 10]):
        rest = end + joint.end()
        upper = next(amounts(folded[rest : rest + 24]), None)
        if upper and upper.start == 0 and upper.high > high:
            end, high = rest + upper.end, upper.high
    return Quantity("budget", sign.start(), end, amount.low, high, _CURRENCIES[sign[1]])


def _currency(word: str, amount: Amount, folded: str) -> str | None:
    """With none named, a sum in Chinese is taken to be in yuan."""
    around = folded[max(0, amount.start - 3) : amount.end + 3]
    return _CURRENCIES.get(word) or ("CNY" if re.search("[\u4e00-\u9fff]", around) else None)
