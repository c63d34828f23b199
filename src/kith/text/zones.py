"""Between wall clocks and instants, in milliseconds since 1970."""

from datetime import UTC, date, datetime, timedelta, tzinfo

from kith.text import stamps

_EPOCH = datetime(1970, 1, 1)
# Zones change their offset only on a quarter of an hour.
QUARTER_HOUR = 15 * stamps.MINUTE


class WallClock:
    """Turns the wall-clock times of one zone into instants."""

    def __init__(self, zone: tzinfo) -> None:
        self._zone = zone
        self._quarter: int | None = None
        self._offset = 0

    def instant(self, written: int) -> int:
        if written // QUARTER_HOUR != self._quarter:
            self._quarter = written // QUARTER_HOUR
            offset = self._zone.utcoffset(_EPOCH + timedelta(milliseconds=written))
            self._offset = (offset or timedelta()) // timedelta(milliseconds=1)
        return written - self._offset


def start_of_day(day: date, zone: tzinfo) -> int:
    return WallClock(zone).instant(stamps.start_of_day(day))


def day_of(ms: int, zone: tzinfo) -> date:
    return zone.fromutc((_EPOCH + timedelta(milliseconds=ms)).replace(tzinfo=zone)).date()


def iso(ms: int) -> str:
    """To the second, as in 2025-03-14T09:30:00+00:00."""
    return (_EPOCH + timedelta(seconds=ms // 1000)).replace(tzinfo=UTC).isoformat()
