"""Finds phone, ID and card numbers, addresses and keys in text, and masks them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Literal, NamedTuple

from kith.text import wordlists

_LISTS = wordlists.beside(__file__)

# One character for one, so that a place in the plain text is the same place in the original.
_PLAIN = str.maketrans(
    "０１２３４５６７８９零〇一幺二三四五六七八九＋－（）Ｘｘ＠：\u00a0\u202f\u3000‑–",
    "0123456789001123456789+-()Xx@:   --",
)
_DIGITS = re.compile(r"(?<![0-9])(?:\+ ?)?\(?[0-9](?:(?:[ .\-]|\) ?| ?\()?[0-9]){6,}+[Xx]?")
_GROUP = re.compile(r"[+(]{0,2}[0-9]+[Xx]?")
_FEWEST_DIGITS = 8
# The most digits that a number of any kind can have, by how it begins. This spares trying every
# stretch of a long table of figures.
_LIKELY_DIGITS = re.compile(
    r"\d{6}(?:19|20)[\dXx]{10,11}|[2-6][\dXx]{9,18}"
    r"|(?:00?[1-9]|86|1[2-9])\d{7,12}|[7-9]\d{9}"
)
_ANY_DIGITS = re.compile(r"[\dXx]{8,19}")
_CHINESE_ID = re.compile(r"[1-9]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01])\d{3}[\dXx]")
_OLD_CHINESE_ID = re.compile(r"[1-8]\d{7}(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01])\d{3}")
_OTHER_ID = re.compile(
    r"(?<![0-9A-Za-z\-])(?:\d{3}-\d\d-\d{4}"  # United States
    r"|[A-Z][12]\d{8}|[A-Z]{1,2}\d{6}\([\dA]\)|[EG][A-Z]?\d{7,8}"  # Taiwan, Hong Kong, passports
    r"|[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D])(?![0-9A-Za-z\-])"  # United Kingdom
)
_PHONE = re.compile(
    r"(?:(?:00)?86)?1[3-9]\d{9}"  # A Chinese mobile
    r"|0[1-9]\d{7,10}|00[1-9]\d{8,12}|400\d{7}"  # With a trunk or international prefix
)
_NORTH_AMERICAN = re.compile(r"(?:1[ .\-]?)?(?:\([2-9]\d\d\) ?|[2-9]\d\d[ .\-]?)\d{3}[ .\-]?\d{4}")
_DATE = re.compile(r"\d{1,2}[.\-]\d{1,2}[.\-](?:\d{4}|\d\d)\b|\d{4}[.\-]\d{1,2}[.\-]\d{1,2}\b")
_EMAIL = re.compile(r"(?<![\w.+\-])[\w.+\-]{1,64}@[\w\-]{1,63}(?:\.[A-Za-z0-9\-]{1,63}){1,6}", re.A)
_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[^-]*+(?:-----END [A-Z ]{0,41}-----)?"
    r"|(?<![\w\-])(?:(?:sk|pk|rk)[-_]|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|hf_|npm_|pypi-"
    r"|AKIA|ASIA|AIza|LTAI|AKID|eyJ)[\w\-.]{16,}+",
    re.ASCII,
)
# After a colon anything is the secret. Elsewhere it needs a digit, or "is wrong" would be one.
_SECRET = re.compile(
    rf"(?=[{''.join(word[0] for word in _LISTS['secret'])}])(?:{'|'.join(_LISTS['secret'])})"
    r"(?: ?[:=是为為] ?|(?: is | ?)(?=[!-~]{0,64}[0-9]))(?P<value>[!-~]{4,}+)",
    re.IGNORECASE,
)
_OWN = re.compile("|".join(_LISTS["own"]), re.IGNORECASE)
# Enough to tell numbers apart, and the same with or without a country code and a trunk zero.
_PHONE_KEY_DIGITS = 9


class Detail(NamedTuple):
    kind: Literal["phone", "id number", "card", "key", "email"]
    start: int
    end: int


def find(text: str) -> list[Detail]:
    """In order, and none inside another."""
    plain = text.translate(_PLAIN)
    found = [
        *_keys(plain),
        *(Detail("id number", *match.span()) for match in _OTHER_ID.finditer(plain)),
        *(detail for match in _DIGITS.finditer(plain) for detail in _numbers(match)),
        *(Detail("email", *match.span()) for match in _EMAIL.finditer(plain)),
    ]
    apart: list[Detail] = []
    # A number that serves as the name of a mailbox still counts as a number.
    for detail in sorted(found, key=lambda one: (one.start, one.kind == "email", -one.end)):
        if not apart or detail.start >= apart[-1].end:
            apart.append(detail)
    return apart


def find_keys(text: str) -> list[Detail]:
    """Passwords and keys alone, which is quicker. They may overlap."""
    return list(_keys(text.translate(_PLAIN)))


def has_secret(text: str) -> bool:
    """An ID number, a card number or a key."""
    return any(one.kind in ("id number", "card", "key") for one in find(text))


def mask(text: str, label: str = "[{}]") -> str:
    """With `[phone]`, `[id number]`, `[card]` or `[key]` in the place of each."""
    pieces: list[str] = []
    end = 0
    for detail in find(text):
        if detail.kind != "email":
            pieces += (text[end : detail.start], label.format(detail.kind))
            end = detail.end
    return "".join((*pieces, text[end:]))


def comparable(text: str, detail: Detail) -> str:
    """What is equal for two spellings of one phone number or address."""
    plain = text[detail.start : detail.end].translate(_PLAIN)
    return (
        plain.lower() if detail.kind == "email" else re.sub(r"\D", "", plain)[-_PHONE_KEY_DIGITS:]
    )


def is_given_as_own(text: str, detail: Detail) -> bool:
    return _OWN.search(text[max(0, detail.start - 30) : detail.start]) is not None


def _keys(plain: str) -> Iterator[Detail]:
    yield from (Detail("key", *match.span()) for match in _KEY.finditer(plain))
    yield from (Detail("key", *match.span("value")) for match in _SECRET.finditer(plain))


def _numbers(run: re.Match[str]) -> Iterator[Detail]:
    """A run of digits and separators may be several numbers, or a number beside a date."""
    groups = list(_GROUP.finditer(run.string, *run.span()))
    bare = [group[0].lstrip("+(") for group in groups]
    digits = "".join(bare)
    edges = [0, *accumulate(map(len, bare))]
    first = 0
    while first < len(groups):
        start = groups[first].start()
        is_likely = run.string[start] == "+" or len(bare[first]) >= _FEWEST_DIGITS
        could_be = (_ANY_DIGITS if is_likely else _LIKELY_DIGITS).match(digits, edges[first])
        beyond = bisect_right(edges, could_be.end()) - 1 if could_be else first
        for last in reversed(range(first, beyond)):
            if edges[last + 1] - edges[first] < _FEWEST_DIGITS:
                break
            end = groups[last].end()
            if end - start <= 40 and (kind := _kind_of_number(run.string[start:end])):
                yield Detail(kind, start, end)
                first = last
                break
        first += 1


def _kind_of_number(written: str) -> Literal["phone", "id number", "card"] | None:
    if _DATE.search(written) and not re.fullmatch(r"0\d(?:[.\-]\d\d){4}", written):
        return None
    digits = re.sub(r"[^0-9Xx]", "", written)
    if _CHINESE_ID.fullmatch(digits) or _OLD_CHINESE_ID.fullmatch(written):
        return "id number"
    if not digits.isdigit():
        return None
    if written.startswith("+"):
        return "phone" if 8 <= len(digits) <= 15 else None
    if _PHONE.fullmatch(digits) or _NORTH_AMERICAN.fullmatch(written):
        return "phone"
    in_fours = re.fullmatch(r"\d{4}(?:[ \-]\d{4}){3}(?:[ \-]\d{1,3})?", written)
    is_card = 13 <= len(digits) <= 19 and (in_fours or _passes_luhn(digits) or digits[:2] == "62")
    return "card" if is_card and re.match("2[2-7]|[3-6]", digits) else None


def _passes_luhn(digits: str) -> bool:
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(value - 9 * (value > 9) for value in weighted) % 10 == 0
