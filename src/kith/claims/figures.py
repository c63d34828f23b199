"""Whether each figure of a sentence is in a message that it cites, or is that message's date."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from kith.text import numerals, wordlists
from kith.text.folding import fold

_WORDS = wordlists.beside(__file__)
_VALUES = {word: value for value, word in enumerate(_WORDS["numbers"])} | {
    word: 10 * value for value, word in enumerate(_WORDS["tens"], 2)
}
_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6}
_ANY_WORD = "|".join(sorted([*_VALUES, *_SCALES], key=len, reverse=True))
_IN_WORDS = re.compile(
    rf"\b(?:{'|'.join(_VALUES)}|a(?= (?:{'|'.join(_SCALES)})))\b"
    rf"(?:(?:[ -]|(?<=[dn]) and )(?:{_ANY_WORD})\b)*"
)
_IDIOM = re.compile("|".join(_WORDS["idioms"]))
_DIGITS = re.compile(r"[0-9]{1,30}(?:\.[0-9]{1,30})?")


def are_borne_out(sentence: str, cited: Sequence[tuple[str, datetime | None]]) -> bool:
    sentence = _IDIOM.sub(" ", fold(sentence))
    known: set[float] = set()
    for text, _ in cited:
        plain = _with_digits(fold(text), least=0)
        known.update(_figures(plain, every_one=True), map(float, _DIGITS.findall(plain)))
    moments = [moment for _, moment in cited if moment]
    # The fuller forms of all dates go first, or one's year would be cut out of another's date.
    for forms in zip(*map(_written_forms, moments), strict=True):
        sentence = re.sub(rf"(?<![0-9])(?:{'|'.join(forms)})(?![0-9])", " ", sentence)
    return known.issuperset(_figures(_with_digits(sentence, least=2), every_one=False))


def _figures(text: str, *, every_one: bool) -> Iterator[float]:
    """Without `every_one`, 一 is passed over: it begins 一起 and 一直, and serves as an article."""
    rest = list(text)
    for amount in numerals.amounts(text):
        if every_one or text[amount.start : amount.end] != "一":
            yield from (amount.low,) if amount.is_rough else (amount.low, amount.high)
        rest[amount.start : amount.end] = " " * (amount.end - amount.start)
    yield from map(float, _DIGITS.findall("".join(rest)))


def _with_digits(text: str, least: int) -> str:
    def in_digits(match: re.Match[str]) -> str:
        total = group = 0
        for word in re.findall(_ANY_WORD, match[0])[:12]:
            if word == "hundred":
                group = (group or 1) * 100
            elif word in _SCALES:
                total, group = total + (group or 1) * _SCALES[word], 0
            else:
                group += _VALUES[word]
        return str(total + group) if total + group >= least else match[0]

    return _IN_WORDS.sub(in_digits, text)


def _written_forms(moment: datetime) -> list[str]:
    year, month = moment.year, f"0?{moment.month}"
    day = f"0?{moment.day}(?:st|nd|rd|th)?"
    name = rf"{_WORDS['months'][moment.month - 1]}[a-z]*\.?"
    return [
        f"{year}[-/.]{month}[-/.]{day}|{day}[-/.]{month}[-/.]{year}|{month}/{day}/{year}",
        f"{day} (?:of )?{name}|{name} (?:the )?{day}|{month} ?月 ?{day} ?[日号]",
        f"{year}-{month}(?!-)|{month} ?月(?! ?[0-9])|0?{moment.hour}:{moment:%M}"
        f"|(?:周|星期|礼拜){'一二三四五六日'[moment.weekday()]}",
        rf"(?<![$€£¥]){year}(?! ?[元块])",
    ]
