"""Numbers as people type them: 120, 15w, 16万8, 一百二, 十几万, 两三万, 80到100万, 20k."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_DIGITS = dict(zip("零〇一幺二两俩三四五六七八九", map(int, "00112223456789"), strict=True))
_UNITS = {"十": 10, "百": 100, "千": 1000}
_SCALES = {"万": 10**4, "亿": 10**8}
_WORDS = {
    "k": "千",
    "w": "万",
    "wan": "万",
    "grand": "千",
    "thousand": "千",
    "million": "百万",
    "mil": "百万",
}

_HAN_DIGIT = f"[{''.join(_DIGITS)}]"
_ARABIC = r"(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?"
_WORD = rf" ?(?:{'|'.join(_WORDS)})(?![a-z])"
_NUMBER = (
    rf"(?:{_ARABIC}|[{''.join(_DIGITS)}十廿百])"
    rf"(?:{_HAN_DIGIT}(?<![0-9].)|[十廿百千亿]| ?万|{_WORD}|(?<=[百千万零kw]){_ARABIC}"
    rf"|点(?={_HAN_DIGIT}{{1,2}}[万平个方])|(?<=[十百零]{_HAN_DIGIT})点(?={_HAN_DIGIT}$)"
    rf"|(?<=[十百])几|(?<=[0-9十百千万w])[多来余]){{0,12}}"
)
_AMOUNT = re.compile(
    rf"(?=[0-9{''.join(_DIGITS)}十廿百])(?<![0-9.])"
    rf"({_NUMBER})(?: ?(?:到|至|-+|~|to) ?({_NUMBER}))?",
    re.MULTILINE,
)
_NEIGHBOURS = re.compile(r"([0-9]{1,3})[ 、/]([0-9]{1,3})(万|w|k)")
_TWO_DIGITS = re.compile(f"(?<![点零〇]){_HAN_DIGIT}{{2}}")
_TOKEN = re.compile(rf"[0-9.]+|{_HAN_DIGIT}(?:点{_HAN_DIGIT}+)?|.")
_SCALE_WORD = re.compile(_WORD)
_AS_ON_A_CHEQUE = str.maketrans("壹贰叁肆伍陆柒捌玖拾佰仟", "一二三四五六七八九十百千")
_HAS_CHEQUE_DIGIT = re.compile("[壹贰叁肆伍陆柒捌玖][拾佰仟万]").search
_LONGEST = 24
# 一 begins 一平 or 一个 after a whole amount far more often than it ends 两万一.
_NEXT_WORD = re.compile(r"[万千wk][一两](?=[平个套间年天起共下样般点直定分次口方米])")


class Amount(NamedTuple):
    start: int
    end: int
    low: float
    #: Equal to `low` unless a range is meant.
    high: float
    #: Written with 万, w, k or the like, as money is.
    scaled: bool
    #: The range is only "a little over", as in 120多.
    is_rough: bool


def amounts(folded: str) -> Iterator[Amount]:
    """The amounts in a folded text, in order."""
    skip_to, folded = 0, folded.translate(_AS_ON_A_CHEQUE) if _HAS_CHEQUE_DIGIT(folded) else folded
    for match in _AMOUNT.finditer(folded):
        start, end = match.span()
        if start < skip_to:
            continue
        first, second = match.groups()
        pair = _NEIGHBOURS.match(folded, start) if first.isdigit() else None
        if pair and int(pair[2]) == int(pair[1]) + 1:
            first, second, end = pair[1], pair[2] + pair[3], pair.end()
            skip_to = end
        elif end - start > 2 and _NEXT_WORD.match(folded, end - 2):
            first, second = (first, second[:-1]) if second else (first[:-1], None)
            end -= 1
        if found := _amount(start, end, first, second):
            yield found


def _amount(start: int, end: int, first: str, second: str | None) -> Amount | None:
    if end - start > _LONGEST:
        return None
    if second is None and first.isdecimal():
        return Amount(start, end, int(first), int(first), False, False)
    first, second = _plain(first), _plain(second or "")
    if not second and first.count("万") == 2:  # 九万十万 is nine or ten 万.
        first, _, second = first.partition("万")
        first += "万"
    bounds, upper = _bounds(first), _bounds(second) if second else None
    scaled = any(unit in first + second for unit in "千万亿")
    if bounds is None or not second:
        return bounds and Amount(start, end, *bounds, scaled, "多" in first)
    if upper is None:
        return None
    low = bounds[0]
    # In 80到100万, the scale is written once.
    for unit, size in (("万", 10**4), ("千", 1000)):
        if unit in second and unit not in first and low * size <= upper[1]:
            low *= size
            break
    return Amount(start, end, low, upper[1], scaled, False) if low <= upper[1] else None


def _plain(number: str) -> str:
    number = _SCALE_WORD.sub(lambda word: _WORDS[word[0].strip()], number)
    return (
        number.replace(",", "")
        .replace(" ", "")
        .replace("来", "")
        .replace("余", "多")
        .replace("廿", "二十")
    )


def _bounds(number: str) -> tuple[float, float] | None:
    if len(number) > 2 and all(character in _DIGITS for character in number):
        digit_by_digit = int("".join(str(_DIGITS[character]) for character in number))
        return digit_by_digit, digit_by_digit
    if vague := re.search("几十?|多", number):
        head, tail = number[: vague.start()], number[vague.end() :]
        base, scale = _value(head), _value(f"1{tail}") if tail else 1
        if not base or not scale or tail.strip("千万亿"):
            return None
        step = 10 ** (len(str(int(base))) - len(str(int(base)).rstrip("0")))
        return base * scale, (base + step) * scale
    readings = [number, number]
    if (pair := _TWO_DIGITS.search(number)) and pair[0][0] not in "零〇":
        # 五六万 is five or six 万.
        if not 0 < _DIGITS[pair[0][1]] - _DIGITS[pair[0][0]] <= 2:
            return None
        readings = [number[: pair.start()] + digit + number[pair.end() :] for digit in pair[0]]
    low, high = map(_value, readings)
    return None if low is None or high is None else (low, high)


def _value(number: str) -> float | None:
    total = section = 0.0
    digit: float | None = None
    #: What a last digit is worth: the 二 of 一百二 is twenty.
    place = 1.0
    for token in _TOKEN.findall(number):
        if token in _UNITS:
            section += (1 if digit is None else digit) * _UNITS[token]
            digit, place = None, _UNITS[token] / 10
        elif token in _SCALES:
            total += (section + (digit or 0) * (place if (digit or 0) < 10 else 1)) * _SCALES[token]
            section, digit, place = 0, None, _SCALES[token] / 10
        elif token in "零〇":
            place = 1
        elif digit is not None or token == "点":
            return None
        else:
            digit = float("".join(str(_DIGITS.get(c, c)) for c in token).replace("点", "."))
    last = digit or 0
    return round(total + section + last * (place if last < 10 else 1), 4)
