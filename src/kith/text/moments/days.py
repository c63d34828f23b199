"""The days that one piece of a spoken time stands for."""

from calendar import monthrange
from datetime import date, timedelta
from typing import Literal, NamedTuple

from kith.text.moments.pieces import WORDS, Piece
from kith.text.numerals import amounts

Unit = Literal["minute", "hours", "day", "days", "week", "month", "year"]

_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_THIRDS_OF_A_MONTH = ((1, 10), (11, 20), (21, 31))
_THIRDS_OF_A_WEEK = ((0, 1), (2, 3), (4, 4))
_STAGES_OF_A_YEAR = (1, 6, 12)
# A date without a year that is only just over is not meant for next year.
_JUST_OVER = timedelta(days=60)


class Days(NamedTuple):
    first: date
    last: date
    unit: Unit


def number(word: str) -> float:
    if word in WORDS["counts"]:
        return float(WORDS["counts"][word])
    return next((amount.low for amount in amounts(word)), 0)


def of(piece: Piece, today: date, ahead: bool) -> Days:
    """Raises ValueError for a day that does not exist."""
    fields = piece.fields
    if piece.kind == "day":
        return _one(today + timedelta(days=int(WORDS["days"][fields["word"]].split()[0])))
    if piece.kind == "holiday":
        month, day = WORDS["holidays"][fields["word"]].split()
        return _in_month({"month": month, "day": day}, today, ahead)
    if piece.kind == "week":
        return _in_week(fields, today, ahead)
    if piece.kind == "year":
        year = int(fields.get("year") or today.year + _step(fields.get("step")))
        if "stage" not in fields:
            return Days(date(year, 1, 1), date(year, 12, 31), "year")
        return _of_month(date(year, _STAGES_OF_A_YEAR[_stage(fields)], 1), {})
    return _in_month(fields, today, ahead)


def moved(day: date, count: float, unit: str) -> date:
    if unit == "workday":
        for _ in range(int(abs(count))):
            day += timedelta(days=1 if count > 0 else -1)
            while day.weekday() > 4:
                day += timedelta(days=1 if count > 0 else -1)
        return day
    if unit in _DAYS_IN:
        return day + timedelta(days=int(count * _DAYS_IN[unit]))
    months = count * (12 if unit == "year" else 1)
    year, month = divmod(day.year * 12 + day.month - 1 + int(months), 12)
    whole = date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
    return whole + timedelta(days=int((months - int(months)) * 30))


def _one(day: date) -> Days:
    return Days(day, day, "day")


def _step(word: str | None) -> int:
    return int(WORDS["steps"][word]) if word else 0


def _stage(fields: dict[str, str]) -> int:
    """EOW and EOM are in no list, and are ends."""
    return int(WORDS["stages"].get(fields["stage"], 2))


def _in_week(fields: dict[str, str], today: date, ahead: bool) -> Days:
    """Weeks begin on Monday, and "next Friday" is next week's, as 下周五 is."""
    step = fields.get("step", "")
    monday = today + timedelta(days=7 * _step(step) - today.weekday())
    if "weekday" in fields:
        weekday = int(WORDS["weekdays"][fields["weekday"]])
        if step == "last":
            return _one(today - timedelta(days=(today.weekday() - weekday - 1) % 7 + 1))
        if step and (not step.isascii() or _step(step)):
            return _one(monday + timedelta(days=weekday))
        gap = (weekday - today.weekday()) % 7 if ahead else -((today.weekday() - weekday) % 7)
        return _one(today + timedelta(days=gap, weeks=number(fields.get("later", "0"))))
    first, last = (5, 6) if "weekend" in fields else (0, 6)
    if "stage" in fields:
        first, last = _THIRDS_OF_A_WEEK[_stage(fields)]
        last = max(last, today.weekday()) if first == last and not _step(step) else last
    unit: Unit = "day" if first == last else "week" if last - first == 6 else "days"
    return Days(monday + timedelta(days=first), monday + timedelta(days=last), unit)


def _in_month(fields: dict[str, str], today: date, ahead: bool) -> Days:
    start = today.replace(day=1)
    if "month" not in fields:
        if "month_step" in fields:
            return _of_month(moved(start, _step(fields["month_step"]), "month"), fields)
        for months in (0, 1, 2) if ahead else (0, -1, -2):
            month = moved(start, months, "month")
            if number(fields.get("day", "1")) <= monthrange(month.year, month.month)[1]:
                found = _of_month(month, fields)
                if found.last >= today if ahead else found.first <= today:
                    return found
        raise ValueError("no month has that day")
    named = int(WORDS["months"].get(fields["month"]) or number(fields["month"]))
    if "year" in fields or "step" in fields:
        year = int(fields.get("year") or today.year + _step(fields["step"]))
        return _of_month(date(year, named, 1), fields)
    if not ahead:
        found = _of_month(date(today.year, named, 1), fields)
        return found if found.first <= today else _of_month(date(today.year - 1, named, 1), fields)
    earliest = today - _JUST_OVER
    year = earliest.year + (named < earliest.month)
    return _of_month(date(year, named, 1), fields)


def _of_month(start: date, fields: dict[str, str]) -> Days:
    if "day" in fields:
        return _one(start.replace(day=int(number(fields["day"]))))
    length = monthrange(start.year, start.month)[1]
    if "stage" not in fields:
        return Days(start, start.replace(day=length), "month")
    if _stage(fields) == 2 and fields["stage"] not in ("下旬", "late"):
        return _one(start.replace(day=length))
    first, last = _THIRDS_OF_A_MONTH[_stage(fields)]
    return Days(start.replace(day=first), start.replace(day=min(last, length)), "days")
