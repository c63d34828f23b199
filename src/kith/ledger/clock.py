"""The speaker's clock, which tells a message's day and from which "tomorrow" is counted."""

from datetime import datetime, timedelta, tzinfo
from functools import lru_cache

from kith.store.rows import Row
from kith.text.zones import QUARTER_HOUR

_EPOCH = datetime(1970, 1, 1)
_MILLISECOND = timedelta(milliseconds=1)


def said_at(row: Row, zone: tzinfo) -> datetime:
    """As written, or in `zone` for an instant. A message with no time has its neighbour's."""
    if row.written is None or row.time_basis == "instant":
        quarter, rest = divmod(row.at, QUARTER_HOUR)
        return _start_of(quarter, zone) + _MILLISECOND * rest
    return _EPOCH + _MILLISECOND * row.written


@lru_cache(maxsize=1)
def _start_of(quarter: int, zone: tzinfo) -> datetime:
    utc = _EPOCH + _MILLISECOND * quarter * QUARTER_HOUR
    return zone.fromutc(utc.replace(tzinfo=zone)).replace(tzinfo=None, fold=0)


def instant(clock: datetime, zone: tzinfo) -> int:
    return int(clock.replace(tzinfo=zone).timestamp() * 1000)
