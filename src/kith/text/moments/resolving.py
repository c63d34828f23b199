"""Joins neighbouring pieces into one time, counted from when it was said."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time, timedelta
from typing import NamedTuple

from kith.text.moments import days
from kith.text.moments.days import Days, Unit
from kith.text.moments.pieces import WORDS, Piece, may_hold_any, pieces

_MINUTE = timedelta(minutes=1)
_HOURS = {
    "small_hours": (0, 6),
    "morning": (6, 12),
    "midday": (11, 14),
    "afternoon": (12, 18),
    "evening": (18, 24),
    "close": (18, 18),
}
_FRACTIONS = {
    "半": 30,
    "一刻": 15,
    "三刻": 45,
    "half past": 30,
    "quarter past": 15,
    "quarter to": -15,
}
_JOINT = re.compile(r"[ 的,(（]{0,2}|,? (?:at|on|by|before|around|about|in the|@) ")
_THROUGH = re.compile(r" ?[到至~-] ?| (?:to|through|thru|till|until) ")
_OR = re.compile(r" ?(?:或者?|还是|[、/]) ?| or ")
_UP_TO = re.compile(
    r"(?:\b(?:by|before|until|till|due(?: on| by)?|no later than|deadline(?: is|:)?)"
    r"|最[晚迟]|不[晚迟]于|截[止至](?:日期|时间)?[到是为:]?|赶在) ?\Z"
)
_AT_THE_LATEST = re.compile(
    r" ?(?:[之以]?前(?![台面往端])|[之以]?内(?![容部])|截止|为止)|,? at the latest"
)
# These are also everyday words, and name a time only beside another piece.
_WEAK = frozenset(
    {"sat", "sun", "wed", "mon", "一点", "night", "morning", "evening", "下班", "一早"}
)


class Moment(NamedTuple):
    #: Its place in the text, with words such as "by" and 前.
    start: int
    end: int
    #: Its first and last minute, on the speaker's clock.
    first: datetime
    last: datetime
    unit: Unit
    #: Something is to happen by then, and not at that time.
    is_deadline: bool
    #: It names a day, and not only a time of day.
    is_dated: bool


def moments(folded: str, said: datetime, *, ahead: bool = True) -> list[Moment]:
    """The times in a folded text, in order. `said` is the speaker's clock, without a zone.

    A bare "Friday" or "3号" is the coming one or, without `ahead`, the latest.
    """
    return list(_moments(folded, said, ahead)) if may_hold_any(folded) else []


def _moments(folded: str, said: datetime, ahead: bool) -> Iterator[Moment]:
    held: Moment | None = None
    for run in _runs(folded):
        start = min(one.start for one in run.values())
        is_range = bool(ahead and held and _THROUGH.fullmatch(folded, held.end, start))
        is_choice = bool(ahead and held and _OR.fullmatch(folded, held.end, start))
        # The 周四 of 下周二到周四 is counted from that Tuesday, and so is the 4点 of 明天2点到4点.
        since = held.first if held and (is_range or is_choice) and _leans(run) else said
        if (one := _moment(folded, run, since, ahead)) is None:
            continue
        if held and is_range and held.last < one.last:
            unit: Unit = "hours" if one.unit in ("minute", "hours") else "days"
            is_deadline = held.is_deadline or (one.is_deadline and one.start == start)
            one = held._replace(end=one.end, last=one.last, unit=unit, is_deadline=is_deadline)
        elif held:
            yield held
        held = one
    if held:
        yield held


def _leans(run: dict[str, Piece]) -> bool:
    """Whether it is only a time of day, a weekday or a day of the month."""
    return "day" not in run or run["day"].fields.keys() in ({"weekday"}, {"day"})


def _moment(folded: str, run: dict[str, Piece], said: datetime, ahead: bool) -> Moment | None:
    start, end = min(one.start for one in run.values()), max(one.end for one in run.values())
    before = _UP_TO.search(folded, max(0, start - 16), start)
    after = _AT_THE_LATEST.match(folded, end)
    if folded[start:end] in _WEAK and not (before or (after and folded[start:end] == "下班")):
        return None
    way = run["day"].fields.get("way") if "day" in run else None
    is_deadline = bool(before or after or way in ("内", "within"))
    is_deadline |= len(run) > 1 and any(
        _UP_TO.search(folded, start, one.start) for one in run.values()
    )
    with suppress(ValueError, OverflowError):  # As 2月30日 and 25点.
        first, last, unit = _resolved(run, said.replace(second=0, microsecond=0), ahead)
        span = before.start() if before else start, after.end() if after else end
        return Moment(*span, first, last, unit, is_deadline, "day" in run)
    return None


def _runs(folded: str) -> Iterator[dict[str, Piece]]:
    """Pieces that stand together, by what each tells: the day, its part or the clock."""
    run: dict[str, Piece] = {}
    end = 0
    for piece in pieces(folded):
        slot = piece.kind if piece.kind in ("part", "clock") else "day"
        is_joined = bool(run) and _JOINT.fullmatch(folded, end, piece.start) is not None
        if is_joined and slot == "day" and slot in run and _names_it_again(run[slot], piece):
            # Of "Friday, March 21" the date says more; of 明天周六, the first word.
            surer = run[slot] if piece.kind == "week" else piece
            piece = surer._replace(start=run[slot].start, end=piece.end)  # noqa: PLW2901
        elif run and (not is_joined or slot in run):
            yield run
            run = {}
        run[slot], end = piece, piece.end
    if run:
        yield run


def _names_it_again(earlier: Piece, later: Piece) -> bool:
    return any(
        "weekday" in one.fields and (other.kind == "day" or "day" in other.fields)
        for one, other in ((earlier, later), (later, earlier))
    )


def _resolved(
    run: dict[str, Piece], said: datetime, ahead: bool
) -> tuple[datetime, datetime, Unit]:
    today, dated = said.date(), run.get("day")
    span, part = Days(today, today, "day"), ""
    if dated and dated.kind == "offset":
        count = days.number(dated.fields["count"]) + 0.5 * ("half" in dated.fields)
        count *= -1 if dated.fields["way"] in ("前", "ago") else 1
        unit = WORDS["units"][dated.fields["unit"]]
        if unit in ("minute", "hour"):
            exact = said + _MINUTE * int(count * (60 if unit == "hour" else 1))
            return exact, exact, "minute"
        day = days.moved(today, count, unit)
        span = Days(day, day, "day")
    elif dated:
        span = days.of(dated, today, ahead)
        part = WORDS["days"].get(dated.fields.get("word", ""), "").partition(" ")[2]
    if "part" in run:
        word = run["part"].fields["word"]
        part = WORDS["parts"].get(word) or ("evening" if word == "晚" else "morning")
    midnight = datetime.combine(span.first, time())
    if span.unit != "day" or not (part or "clock" in run):
        return midnight, datetime.combine(span.last, time(23, 59)), span.unit
    if "clock" in run:
        readings = [midnight + _MINUTE * one for one in _minutes(run["clock"].fields, part)]
        if ahead and not dated:
            readings.append(readings[0] + timedelta(days=1))
        exact = next((one for one in readings if one >= said or not ahead), readings[0])
        if ahead and exact < said and dated and dated.fields.keys() == {"weekday"}:
            exact += timedelta(days=7)
        if opens := run["clock"].fields.get("opens"):  # As in 两三点 and 2-4pm.
            hours = (exact.hour - days.number(opens)) % 12
            return exact.replace(minute=0) - timedelta(hours=hours), exact, "hours"
        return exact, exact, "minute"
    first, last = (midnight + timedelta(hours=hour) for hour in _HOURS[part])
    return (first, last, "minute") if first == last else (first, last - _MINUTE, "hours")


def _minutes(clock: dict[str, str], part: str) -> list[int]:
    """Since midnight, the likeliest reading first."""
    if "word" in clock:
        return [24 * 60 - 1 if clock["word"] == "midnight" else 12 * 60]
    hour = int(days.number(clock["hour"]))
    minute = _FRACTIONS.get(clock.get("fraction", "")) or int(days.number(clock.get("minute", "0")))
    if hour > 24:
        raise ValueError("no such hour")
    if "meridiem" in clock and hour <= 12:
        hours = [hour % 12 + 12 * (clock["meridiem"] == "p")]
    elif hour > 12 or clock["hour"][0] in "0零" or part == "morning":
        hours = [hour]
    elif part == "small_hours":
        hours = [hour % 12]
    elif part == "evening":
        hours = [hour + (24 if hour < 4 else 12)]
    elif part:
        hours = [hour if hour > 9 else hour + 12]
    else:
        # Nobody makes an appointment for three in the morning.
        hours = [hour + 12] if hour < 7 else [hour] if hour == 12 else [hour, hour + 12]
    return [one * 60 + minute for one in hours]
