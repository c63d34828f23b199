"""Marks the numbers that reach or identify a person, however they are spelt."""

import re
from collections.abc import Iterator

from kith.claims.privacy.conditions import Mark
from kith.text import contact_details

_ENGLISH = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PINYIN = "ling yi er san si wu liu qi ba jiu"
_DIGIT_OF = {
    **{word: str(n) for words in (_ENGLISH, _PINYIN) for n, word in enumerate(words.split())},
    **{word: f"{digit}0" for digit, word in enumerate(_TENS.split(), 2)},
    "yao": "1",
    "hundred": "00",
    **dict.fromkeys(("oh", "o", "nought"), "0"),
    **dict(
        zip(
            "零〇○洞一幺壹二两贰三叁四肆五伍六陆七柒拐八捌九玖",
            "0000111222334455667778899",
            strict=True,
        )
    ),
    **dict(zip("❶❷❸❹❺❻❼❽❾➀➁➂➃➄➅➆➇➈", "123456789" * 2, strict=True)),
}
_TIMES = {"double": 2, "triple": 3, "treble": 3}
_REPEATED = re.compile(r"([两三四五2-5])个([0-9零〇幺一二三四五六七八九])")
_WORDS = [word for word in (*_DIGIT_OF, *_TIMES) if word.isascii() and word != "o"]
_SPELT = "|".join(sorted(_WORDS, key=len, reverse=True))
_SIGNS = "".join(word for word in _DIGIT_OF if not word.isascii())
_DIGIT_WORD = rf"(?<![a-z])(?:{_SPELT}|o{{1,4}})(?![a-z])"
_DIGIT = rf"[0-9{_SIGNS}](?:个[0-9{_SIGNS}](?![0-9点年月天周个]))?|{_DIGIT_WORD}"
_SEPARATOR = r"(?:[^\w:%$¥£€]|[_杠横转]|dash|hyphen|dot|then){0,3}?"
_RUN = re.compile(
    rf"(?:\+ ?|plus )?\(?(?:{_DIGIT})(?>{_SEPARATOR}(?:{_DIGIT})){{4,}}+(?:x(?![a-z]))?"
)
_PIECE = re.compile(
    rf"({'|'.join(_TIMES)})?[ \-]?({_SPELT}|[0-9o{_SIGNS}])|plus|dash|hyphen|dot|then"
)
_MOBILE = re.compile(r"(?:(?:00)?86)?1[3-9]\d{9}")
_ID = re.compile(r"\d{6}(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d{4}[\dx]|\d{17}x")
# A network address, a version, an amount in thousands, a date, a range of round figures.
_OTHER_FIGURE = re.compile(
    r"\d{1,3}(?:\.\d{1,3}){3}(?:/\d+)?|\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+\.\d+(?:\.\d{1,2})?"
    r"|(?:19|20)\d\d[./\-]\d\d?[./\-]\d\d?\b.*|\d\d?[./\-]\d\d?[./\-](?:19|20)\d\d\b.*"
    r"|[1-9]\d*00 ?[\-~/] ?[1-9]\d*00",
    re.DOTALL,
)
# Signs that only sound or look like digits, and words as padding, count in a mobile number alone.
_LIKE_ONE = "1一幺壹要妖腰li"
_LIKE_HIGH = "3-9三叁山伞四肆寺五伍舞六陆溜七柒拐期妻八捌吧巴扒发九玖酒久勾"
_PADDING = r"[^ -~年月日号点分元块万个次条人米。\n]{0,2}?[ \-_*~,]?"
_PADDED_MOBILE = re.compile(
    rf"[{_LIKE_ONE}](?<![0-9a-z.].){_PADDING}[{_LIKE_HIGH}]"
    rf"(?>{_PADDING}[{_LIKE_ONE}{_LIKE_HIGH}{_SIGNS}02o灵铃玲圈耳]){{9}}(?![0-9a-z])"
    r"|1(?<![0-9a-z.].)[3-9][0-9][a-z]{1,3}[0-9]{4}[a-z]{1,3}[0-9]{4}(?![0-9a-z])"
)
_LOCAL_PHONE = re.compile(r"\d{3,4}-\d{4}|\d{7,}|\d{2,5}(?:-\d{2,6}){2,}|(?:\d-){6,}\d")
_GROUPED_AS_PHONE = re.compile(r"\d{3}-\d{3}-\d{4}|0[1-9]\d{0,3}-\d{3,4}-?\d{3,4}|[2-9]\d\d-0\d{3}")
_BETWEEN_GROUPS = re.compile(r"[^0-9]+")
_COUNTING = "012345678910 109876543210"
_LINK = re.compile(r"(?:https?://|www\.)[!-~]*\Z")
_LONGEST_LINK = 200
_SHORTEST_SECRET = 6
_TAGS = {"phone": "phone_like", "id number": "id_like", "card": "card_like"}


def marks(text: str, folded: str) -> Iterator[Mark]:
    has_run = False
    for run in _RUN.finditer(folded):
        has_run = True
        for tag in _tags_of(run):
            yield tag, *run.span()
    for kind, start, end in (contact_details.find if has_run else contact_details.find_keys)(text):
        if kind == "key" and _is_secret(folded, start, end):
            yield "secret", start, end
        elif kind in _TAGS and not _is_other_figure(folded, start, end):
            yield _TAGS[kind], start, end
    for match in _PADDED_MOBILE.finditer(folded):
        if not _is_other_figure(folded, *match.span()):
            yield "mobile", *match.span()


def _tags_of(run: re.Match[str]) -> Iterator[str]:
    written, spelt = run[0], 0
    if re.search(r"[^ -@]", written):
        spelt = sum(not piece[0][-1].isdecimal() for piece in _PIECE.finditer(written))
        written = _PIECE.sub(_in_digits, _REPEATED.sub(_repeated, written))
    digits = re.sub(r"[^0-9x]", "", written)
    if _OTHER_FIGURE.fullmatch(written):
        return
    yield "long_number"
    if _MOBILE.fullmatch(digits):
        yield "mobile"
    elif _is_other_figure(run.string, *run.span()):
        return
    elif _ID.fullmatch(digits):
        yield "id_like"
    elif written != run[0]:
        for detail in contact_details.find(written if written[0] == "+" else digits):
            yield _TAGS[detail.kind]
    plain = _BETWEEN_GROUPS.sub("-", written[:40]).strip("-")
    if len(digits) >= 7 and (written != run[0] or _LOCAL_PHONE.search(plain)):
        yield "dialable"
        # Nobody spells a quantity digit by digit, or groups it as a phone number is grouped.
        if (spelt >= 4 and digits not in _COUNTING) or _GROUPED_AS_PHONE.fullmatch(plain):
            yield "phone_like"


def _repeated(match: re.Match[str]) -> str:
    return match[2] * int(_DIGIT_OF.get(match[1], match[1]))


def _in_digits(piece: re.Match[str]) -> str:
    if piece[2] is None:
        return "+" if piece[0] == "plus" else "-"
    return _DIGIT_OF.get(piece[2], piece[2]) * _TIMES.get(piece[1], 1)


def _is_other_figure(folded: str, start: int, end: int) -> bool:
    """Part of a link, a hash or a decimal, or a figure of a well-known form."""
    if _MOBILE.fullmatch(folded, start, end):
        return False
    return bool(
        _OTHER_FIGURE.fullmatch(folded, start, end)
        or re.search(r"(?:\d[a-f]{1,6}|\d\.|0x)\Z", folded[max(0, start - 7) : start])
        or _LINK.search(folded, max(0, start - _LONGEST_LINK), start)
    )


def _is_secret(folded: str, start: int, end: int) -> bool:
    """A token is more often a unit of text than a key."""
    is_token = "token" in folded[max(0, start - 9) : start]
    return end - start >= (16 if is_token else _SHORTEST_SECRET)
