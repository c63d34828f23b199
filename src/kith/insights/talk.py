"""One conversation as an analysis reads it, whether it is stored or only in a file."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo

from kith.insights.open_items import Item
from kith.store.rows import Row
from kith.text import zones
from kith.types import Evidence, Obligation

QUOTE_CHARS = 200


@dataclass(frozen=True, slots=True)
class Speaker:
    name: str
    is_me: bool
    #: The other party: themselves or, for the user, the person or group written to.
    contact: str


@dataclass(frozen=True, slots=True)
class Talk:
    #: Oldest first, with the texts as they may be shown.
    rows: Iterable[Row]
    #: By sender id.
    speakers: Mapping[int, Speaker]
    #: Given a row and the words to quote.
    cite: Callable[[Row, str], Evidence]
    is_group: bool
    #: False where only one member's messages are read, so that turns cannot be told.
    is_whole: bool = True
    #: False where no message has a date, so that "tomorrow" cannot be counted.
    is_dated: bool = True


def obligation(item: Item, cited: Evidence, contact: str, zone: tzinfo, now: int) -> Obligation:
    # On Windows, `fromtimestamp` knows no time before 1970.
    due = datetime.fromisoformat(zones.iso(item.due_at)).astimezone(zone) if item.due_at else None
    return Obligation(
        **vars(cited),
        due_at=due.isoformat() if due else None,
        overdue=item.due_at is not None and item.due_at < now,
        contact=contact,
    )
