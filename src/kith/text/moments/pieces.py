"""Finds the pieces of which a spoken time is made: days, weeks, parts of a day, clock times."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from kith.text import wordlists
from kith.text.alternatives import Finder

#: For each list, a word to its value.
WORDS = {
    name: {word: entry.split("|")[0] for entry in entries for word in entry.split("|")[1:]}
    for name, entries in wordlists.beside(__file__).items()
}


class Piece(NamedTuple):
    kind: str
    start: int
    end: int
    fields: dict[str, str]


def _any(name: str, *, latin: bool) -> str:
    chosen = (word for word in WORDS[name] if word[0].isalpha() and word.isascii() == latin)
    return "|".join(sorted(chosen, key=len, reverse=True))


_N = "[0-9]{1,2}|[二三]?十[一二三四五六七八九]?|[一二两三四五六七八九零]"
_WEEK = "(?:周|星期|礼拜)"
# 看一下周末 and 马上周五 hold no 下周 or 上周.
_STEP = "上上|下下|(?<![马早晚加以网线路])上|(?<![一以线楼等剩])下|这|本"
_YEAR = "(?:(?<year>(?:19|20)[0-9]{2})年|(?<step>[去今明前后])年)"
_STAGE = _any("stages", latin=False)
_DAY_MARK = "(?:号(?![楼线房门码位机床桌院馆店厅池色板口栋仓电])|日(?![元游]))"
_CHINESE = [
    (
        "day",
        "(?<word>(?<![然以之最前])后天(?!性)|(?<![之以目提从])前天|"
        f"(?![前后]天)(?:{_any('days', latin=False)}))",
    ),
    (
        "week",
        f"(?<![每0-9两几])(?:(?<step>{_STEP})个?)?{_WEEK}(?:(?<weekend>末)|(?<weekday>"
        "一(?![起定直般样次共趟]|下(?![午班]))|天(?![气天])|[二三四五六日]|[1-7](?![0-9点号个:])))",
    ),
    ("week", f"(?<step>{_STEP})[一个]?{_WEEK}(?![边围到期年岁转])"),
    (
        "date",
        f"{_YEAR}?(?<![0-9])(?<month>{_N}) ?月份? ?(?:(?<stage>{_STAGE})|(?<day>{_N}) ?"
        "(?:[号日]|(?![0-9个万千百元块件份点天套台次十起定下些直般样共])))?(?![薪租供饼嫂])",
    ),
    (
        "date",
        f"(?<month_step>{_STEP})个?月(?![薪租供饼嫂亮])(?:(?<stage>{_STAGE})|(?<day>{_N})[号日])?",
    ),
    ("date", "(?<![每个])月(?<stage>[初底末中])"),
    ("date", f"(?<![0-9第月a-z])(?<day>{_N}) ?{_DAY_MARK}(?![内后前]?[内后])"),
    ("year", "(?:(?<year>(?:19|20)[0-9]{2})|(?<step>[去今明]))年年?(?<stage>[初底末中])?"),
    ("year", "(?<![每0-9])年(?<stage>[底末初])"),
    ("holiday", f"(?<![周期拜十])(?<word>{_any('holidays', latin=False)})(?![起定个下直共])"),
    (
        "offset",
        f"(?<![0-9第])(?<count>{_N}|半) ?个?(?<half>半)?(?<unit>{_any('units', latin=False)})"
        "[以之]?(?<way>[后内前])",
    ),
    ("offset", f"(?<![不超经错去做用])(?<way>过)(?<count>{_N})个?(?<unit>天|周|星期|礼拜)"),
    ("part", f"(?<word>{_any('parts', latin=False)}|晚(?=[0-9])|早(?=[0-9]))"),
    (
        "clock",
        f"(?<![0-9第这那几.])(?:(?<opens>{_N})(?:[到至~-]|(?<=[一两三四五六七八九])(?=[二两三四五六七八九十]点)))?"
        f"(?!一点[都也])(?<hour>{_N}) ?点(?![点儿赞]|建议|要求|意见|原因|问题|想法|需求)"
        f"(?:(?<fraction>半|[一三]刻)|(?<minute>[0-5][0-9]|[二三四五]?十五?|零五)分?|钟|整)?"
        "(?![0-9一二三四五六七八九]+[万米折倍亿]|[万米折倍亿])",
    ),
]

_MONTH = f"(?<month>{_any('months', latin=True)})"
_ORDINAL = "(?<day>[0-3]?[0-9])(?:st|nd|rd|th)"
_IN_YEAR = "(?:,? (?<year>(?:19|20)[0-9]{2}))?"
_NEAR = "this coming|the coming|this|next|last|coming"
_STAGE_OF = f"(?:the )?(?<stage>{_any('stages', latin=True)})[ -]"
_COUNT = (
    f"(?<count>[0-9]{{1,3}}|{_any('counts', latin=True)}) ?(?<unit>{_any('units', latin=True)})"
)
_HOUR = "(?<hour>[0-9]{1,2}|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_ENGLISH = [
    ("day", f"(?<word>{_any('days', latin=True)})"),
    ("week", f"(?<later>a|one|two) weeks? (?:from|on) (?<weekday>{_any('weekdays', latin=True)})"),
    ("week", f"(?<weekday>{_any('weekdays', latin=True)}),? (?:of )?(?<step>{_NEAR}) week"),
    (
        "week",
        f"(?<!every )(?:(?<step>{_NEAR}) (?:week,? (?:on )?)?)?"
        f"(?<weekday>{_any('weekdays', latin=True)})",
    ),
    ("week", f"(?<step>{_NEAR}|the) (?<weekend>weekend)"),
    ("week", f"{_STAGE_OF}(?:(?<step>{_NEAR}|the) )?week"),
    ("week", f"(?<!the )(?<step>{_NEAR}) week"),
    ("week", "(?<stage>eow)"),
    ("date", f"{_MONTH}\\.? (?:the )?{_ORDINAL}?(?![:.][0-9]| ?[ap]m){_IN_YEAR}"),
    ("date", f"(?:the )?{_ORDINAL}? (?:of )?{_MONTH}(?! (?:be|not|have)\\b){_IN_YEAR}"),
    ("date", f"{_STAGE_OF}(?:(?:(?<month_step>{_NEAR}|the) )?month|{_MONTH})"),
    ("date", f"(?<!the )(?<month_step>{_NEAR}) month"),
    ("date", f"(?:(?<=in )|(?<=by )|(?<=before )|(?<=until )){_MONTH}{_IN_YEAR}"),
    ("date", f"(?:(?<=on |by )|(?<=before )|(?<=day |for ))the {_ORDINAL}(?! (?:floor|time|try))"),
    ("date", "(?<stage>eom)"),
    ("year", f"{_STAGE_OF}(?:(?<step>{_NEAR}|the) )?year"),
    ("year", "(?<!the )(?<step>this|next|last) year"),
    ("holiday", f"(?<!merry )(?<word>{_any('holidays', latin=True)})"),
    ("offset", f"(?<way>in|within) (?:about |the next )?{_COUNT}"),
    ("offset", f"{_COUNT} (?<way>ago|from now)"),
    ("part", f"(?<!good )(?<word>{_any('parts', latin=True)})"),
    (
        "clock",
        f"(?:(?<opens>1?[0-9])(?: ?- ?| to ))?{_HOUR}(?:[:.](?<minute>[0-5][0-9]))? ?"
        "(?<meridiem>[ap])(?:m|\\.m\\.?)",
    ),
    ("clock", f"(?<fraction>half past|quarter past|quarter to) {_HOUR}"),
    ("clock", f"{_HOUR} o'?clock"),
    ("clock", "(?<word>noon|midday|midnight)"),
    (
        "clock",
        f"(?:(?<=\\bat )|(?<=\\bby )|(?<=around ))(?<bare>){_HOUR}"
        "(?=$|[\\n?!;]|[.,](?![0-9])| (?:on|to[dmn][a-z]+|this|next|in the|then|if|works|ok)\\b)",
    ),
]
_FIGURES = [
    ("date", "(?<year>(?:19|20)[0-9]{2})[-/.](?<month>[01]?[0-9])[-/.](?<day>[0-3]?[0-9])"),
    ("date", "(?<month>[01]?[0-9])[/.](?<day>[0-3]?[0-9])(?:[号日]|(?=之?前))"),
    # With both figures below 13, nothing tells the month from the day.
    ("date", "(?<=(?:on|by) )(?<month>1[0-2]|0?[1-9])/(?<day>1[3-9]|[23][0-9])(?!/)"),
    ("date", "(?<=(?:on|by) )(?<day>1[3-9]|[23][0-9])/(?<month>1[0-2]|0?[1-9])(?!/)"),
    ("clock", "(?<hour>[0-2]?[0-9]):(?<minute>[0-5][0-9])(?::[0-5][0-9])?(?! ?[ap]\\.?m\\b)"),
]
_FIELD = re.compile(r"\(\?<([a-z_]+)>")
_CHINESE_INITIALS = (
    "[0-9一二两三四五六七八九十零半上下这本周星礼大前后昨今明去月年元劳国双平圣过凌早清中傍晚夜]"
)

# Every form holds one of these, and most messages hold none.
CUES = frozenset(
    {
        *"0123456789周月号日年点",
        *(
            "星期",
            "礼拜",
            "天",
            "weekend",
            "eow",
            "eom",
            "noon",
            "midday",
            "midnight",
            "o'clock",
            "oclock",
        ),
        *(
            word
            for name in ("days", "parts", "months", "holidays", "units")
            for word in WORDS[name]
        ),
        *(word for word in WORDS["weekdays"] if word.isascii()),
        *(word for word in WORDS["counts"] if word.isascii() and word not in ("a", "an")),
    }
)
_MAY_HOLD_ONE = Finder(CUES)


@cache
def _pattern(is_ascii: bool) -> tuple[re.Pattern[str], list[tuple[str, list[str]]]]:
    """One pattern for all forms, with each form's kind and the names of its groups."""
    forms: list[tuple[str, list[str]]] = []

    def united(some: list[tuple[str, str]]) -> str:
        expressions = []
        for kind, expression in some:
            number = len(forms)
            forms.append((kind, _FIELD.findall(expression)))
            named = _FIELD.sub(rf"(?P<\1_{number}>", expression)
            expressions.append(f"{named}(?P<_{number}>)")
        return f"(?:{'|'.join(expressions)})"

    whole = (
        f"(?=[0-9])(?<![0-9./:]){united(_FIGURES)}(?![0-9])"
        f"|(?=[a-z0-9])(?<![a-z0-9]){united(_ENGLISH)}(?![a-z0-9])"
    )
    if not is_ascii:
        whole += f"|(?={_CHINESE_INITIALS}){united(_CHINESE)}"
    return re.compile(whole), forms


def may_hold_any(folded: str) -> bool:
    return _MAY_HOLD_ONE.pattern_for(folded).search(folded) is not None


def pieces(folded: str) -> Iterator[Piece]:
    pattern, forms = _pattern(folded.isascii())
    for match in pattern.finditer(folded):
        number = int(str(match.lastgroup)[1:])
        kind, names = forms[number]
        fields = {name: text for name in names if (text := match[f"{name}_{number}"]) is not None}
        yield Piece(kind, *match.span(), fields)
