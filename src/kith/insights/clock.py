"""The speaker's clock, from which "tomorrow" is counted."""

from datetime import datetime, timedelta, tzinfo

from kith.store.rows import Row

_EPOCH = datetime(1970, 1, 1)


def said_at(row: Row, zone: tzinfo) -> datetime:
    """As written, or in `zone` for an instant. A message with no time has its neighbour's."""
    if row.written is None or row.time_basis == "instant":
        utc = _EPOCH + timedelta(milliseconds=row.at)
        return zone.fromutc(utc.replace(tzinfo=zone)).replace(tzinfo=None)
    return _EPOCH + timedelta(milliseconds=row.written)


def instant(clock: datetime, zone: tzinfo) -> int:
    return int(clock.replace(tzinfo=zone).timestamp() * 1000)
