"""Times, meetings, deadlines, sums and quantities in a message, with their values.

Where wechat-assistant has a rule for the words of one, they are cut by that rule.
"""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from kith.insights.quantities import CUES as QUANTITY_CUES
from kith.insights.quantities import quantities
from kith.text.alternatives import Finder
from kith.text.moments import Moment, moments
from kith.text.moments.pieces import CUES as TIME_CUES
from kith.types import RequirementType

_SCHEDULE = re.compile(r"(?:明天|(?<![然以之最])后天|(?<!一)下周|这周(?![边围]))\S{0,100}")
_MEETING = re.compile(
    r"(?=[约见开讨])(?:(?<![大合节简违纽隐契条制])约(?![等束]| ?[0-9]+(?![0-9点:月号]))"
    r"|见面|开会|讨论).{0,20}"
    r"|(?=[cdghjmsz])(?<![a-z])(?:(?<!nice to )(?<!good to )meet(?:ings?)?(?! the (?:deadline|req))"
    r"|discuss|catch up|get together|zoom call|(?:(?<= a )|(?<= quick ))call)(?![a-z])"
    r"(?:[^.!?\n]{0,50}(?![a-z']))?"
)
# With nothing before it in its clause, 之前 means "earlier".
_DEADLINE = re.compile(
    r"(?:(?<=[^\W我你您他她们在那是和跟比像了的为实])之前|截止|deadline).{0,15}(?:(?<=[a-z])[a-z]{1,12})?"
)
_BY_RULE: dict[RequirementType, re.Pattern[str]] = {
    "schedule": _SCHEDULE,
    "meeting": _MEETING,
    "deadline": _DEADLINE,
}
_CUE = re.compile(
    "约|见面|开会|讨论|之前|截止|deadlines|deadline"
    "|meetings|meeting|meet|discuss|catch up|get together|call"
)
_ANY_CUE = Finder({*_CUE.pattern.split("|"), *TIME_CUES, *QUANTITY_CUES})
_SPACE_BEFORE_UNIT = re.compile(r" (?=[\u4e00-\u9fff])")
_MINUTE = timedelta(minutes=1)
_LONGEST = 4_000


class Found(NamedTuple):
    type: RequirementType
    content: str
    phrase: str | None = None
    value: str | float | None = None
    value_to: str | float | None = None
    unit: str | None = None


def may_require(folded: str) -> bool:
    """One look that rules most messages out."""
    return _ANY_CUE.pattern_for(folded).search(folded) is not None


def requirements(text: str, folded: str, said: datetime, *, is_dated: bool) -> Iterator[Found]:
    """Without `is_dated`, nothing is known of when it was said, and times get no value."""
    folded = folded[:_LONGEST]
    times = moments(folded, said)
    if times or _CUE.search(folded):
        yield from _of_time(text, folded, times, said, is_dated)
    for one in quantities(folded):
        if not any(time.start <= one.start < time.end for time in times):
            words = text[one.start : one.end]
            low, high = (int(n) if n == int(n) else n for n in (one.low, one.high))
            content = _SPACE_BEFORE_UNIT.sub("", words)
            yield Found(one.type, content, words, low, high if high > low else None, one.unit)


def _of_time(
    text: str, folded: str, times: list[Moment], said: datetime, is_dated: bool
) -> Iterator[Found]:
    def timed(kind: RequirementType, start: int, end: int, time: Moment | None) -> Found:
        content = text[start:end].strip()
        if time is None:
            return Found(kind, content)
        values = _values(time, kind == "deadline") if is_dated else (None, None)
        return Found(kind, content, text[time.start : time.end], *values)

    kinds = {time: _kind_of(time, said) for time in times}
    for kind, pattern in _BY_RULE.items():
        untaken = times
        for match in pattern.finditer(folded):
            time = _time_of(match, times, kind)
            untaken = [one for one in untaken if one is not time]
            yield timed(kind, *match.span(), time)
        for time in untaken:
            if kind == kinds[time]:
                yield timed(kind, time.start, time.end, time)


def _time_of(match: re.Match[str], times: list[Moment], kind: RequirementType) -> Moment | None:
    def distance(one: Moment) -> int:
        return max(0, one.start - match.start(), match.start() - one.end)

    nearest = min(times, key=distance, default=None)
    reach = {"schedule": 0, "deadline": 20}.get(kind, 60)
    return nearest if nearest and distance(nearest) <= reach else None


def _kind_of(time: Moment, said: datetime) -> RequirementType | None:
    """What is past, or merely today or this year, requires nothing."""
    if time.last <= said - _MINUTE:
        return None
    if time.is_deadline:
        return "deadline"
    is_ahead = time.unit == "minute" or time.first > said
    return "schedule" if is_ahead and time.unit != "year" else None


def _values(time: Moment, is_deadline: bool) -> tuple[str, str | None]:
    first, last = (
        one.isoformat() if time.unit in ("minute", "hours") else one.date().isoformat()
        for one in (time.first, time.last)
    )
    return (last, None) if is_deadline or first == last else (first, last)
