"""Settles the period of a digest: the days that were asked for, or what is new since the last."""

import re
from datetime import date, timedelta

from msgspec import structs

from kith.errors import InvalidArgumentError
from kith.groups import cues, period
from kith.groups.desk import Desk
from kith.groups.files import history
from kith.groups.files.saved import Name
from kith.groups.period import Period
from kith.groups.stretch import Stretch
from kith.store.accounts import ME
from kith.text import zones
from kith.text.stamps import DAY

_POSTED = re.compile(r"(?:群聊精华|Group Digest) · (?:\S+ ~ )?(\d{4}-\d\d-\d\d)")


def chosen(
    desk: Desk, since: date | None, until: date | None, last: str | None, now: int
) -> Period | None:
    """None if nothing is new."""
    if last and (since or until):
        raise InvalidArgumentError("give either days or --last, not both")
    if last:
        return _recent(desk, last, now)
    if since or until:
        first = since or until or date.min
        end = until or max(first, period.last_day(desk.db, desk.group.id, desk.zone) or first)
        if first > end:
            raise InvalidArgumentError(f"the period ends ({end}) before it begins ({first})")
        return Period(first, end)
    cursor = history.cursor(desk.folder, desk.zone)
    if cursor is None:
        return _recent(desk, desk.preferences.default_time_range, now)
    new = period.following(desk.db, desk.group.id, cursor, desk.zone)
    return new and _losing_nothing(desk, new)


def has_history(desk: Desk) -> bool:
    return history.cursor(desk.folder, desk.zone) is not None


def doubts(desk: Desk, covered: Period, stretch: Stretch) -> list[str]:
    """What an incremental run may have repeated or missed."""
    found = []
    posted = [day for one in stretch.said for day in _POSTED.findall(one.row.text[:200])]
    recorded = history.records(desk.folder)
    if posted and not any(max(posted) in file for file in desk.folder.files()):
        found.append(
            f"a digest of {max(posted)} was posted in the group, but is not in this folder; "
            "to start after it, give --since with the next day"
        )
    before = [(one.position, file) for file, one in recorded.items() if "-roast" not in file]
    if before and (file := max(before)[1]) != Name(covered.first, covered.last, "normal").file:
        last = recorded[file]
        rows = period.rows_in(desk.db, desk.group.id, last.period, desk.zone)
        if (late := sum((r.at, r.seq) <= last.position for r in rows) - last.messages) > 0:
            found.append(
                f"{late} earlier messages were imported after {file} was written; to take them "
                f"in, run with --since {last.period.first} --until {last.period.last}"
            )
    return found


def about_my_name(stretch: Stretch) -> list[str]:
    unnamed = [
        one for one in stretch.by_member if one.name.casefold() in cues.listed("names_for_me")
    ]
    remedy = "to give your name, use `kith config set name NAME`"
    return [f"you appear as '{one.name}'; {remedy}" for one in unnamed if one.key == ME]


def _recent(desk: Desk, written: str, now: int) -> Period | None:
    length = period.length_of(written)
    if length is None:
        raise InvalidArgumentError(f"'{written}' is not a length of time like 7d or 24h")
    if written.strip()[-1] in "dD天":
        today = zones.day_of(now, desk.zone)
        return Period(today - timedelta(days=length // DAY - 1), today)
    new = period.following(desk.db, desk.group.id, (now - length, -1), desk.zone)
    return new and _losing_nothing(desk, new)


def _losing_nothing(desk: Desk, new: Period) -> Period:
    """A digest that takes the name of an earlier one takes its messages too."""
    file = Name(new.first, new.last, "normal").file
    if file not in desk.folder.files():
        return new
    earlier = history.records(desk.folder).get(file)
    start = earlier.period.after if earlier else None
    return structs.replace(new, after=start and new.after and min(start, new.after))
