"""The times of kb_data.json and reply_history.json: local, and without an offset."""

from datetime import UTC, datetime, timedelta, tzinfo

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def local(at: int, zone: tzinfo) -> datetime:
    return (_EPOCH + at * _MILLISECOND).astimezone(zone).replace(tzinfo=None, microsecond=0)


def written(at: int, zone: tzinfo) -> str:
    return local(at, zone).isoformat()


def instant(text: object, zone: tzinfo) -> int | None:
    """None for anything but a time of this era."""
    try:
        moment = datetime.fromisoformat(text) if isinstance(text, str) else None
    except ValueError:
        return None
    if moment is None or not 1900 <= moment.year < 2200:
        return None
    return (moment.replace(tzinfo=moment.tzinfo or zone) - _EPOCH) // _MILLISECOND
