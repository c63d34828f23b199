"""What the parts of the API share: the store, the settings, the clock and a view of the ledger."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path

from kith import config
from kith.errors import AmbiguousNameError, BusyError, InvalidArgumentError, NotFoundError
from kith.ledger import erasing, lookup, scopes
from kith.ledger.directory import Directory
from kith.ledger.views import Views
from kith.store import accounts, changes
from kith.store.database import Database, Transaction
from kith.store.scope import Scope
from kith.text import stamps, zones
from kith.types import Author

QUERY_CHARS = 2_000
MOST_RESULTS = 1_000_000


@dataclass(frozen=True, slots=True)
class Snapshot:
    db: Transaction
    directory: Directory
    views: Views
    settings: config.Settings

    def scope(
        self,
        *,
        person: str | None = None,
        conversation: str | None = None,
        platform: str | None = None,
        author: Author = "anyone",
        since: date | str | None = None,
        until: date | str | None = None,
    ) -> Scope:
        if author not in ("me", "them", "anyone"):
            raise InvalidArgumentError(f"'{author}' is none of me, them and anyone")
        first, last = as_day(since), as_day(until)
        if first and last and first > last:
            raise InvalidArgumentError(f"the period ends ({last}) before it begins ({first})")
        return scopes.narrowed(
            self.directory,
            person=lookup.person(self.directory, person) if person else None,
            conversation=lookup.conversation(self.directory, conversation)
            if conversation
            else None,
            platform=platform,
            author=author,
            since=self._midnight(first) if first else None,
            until=self._midnight(last + timedelta(days=1)) if last else None,
        )

    def _midnight(self, day: date) -> int:
        return zones.start_of_day(day, config.zone(self.settings.timezone))


class Home:
    def __init__(self, path: Path, clock: Callable[[], datetime], *, for_agent: bool) -> None:
        self.path = path
        self.database = Database(path)
        self._clock = clock
        self._for_agent = for_agent
        self._directory: tuple[int, Directory] | None = None

    def now(self) -> int:
        return int(self._clock().timestamp() * 1000)

    def settings(self) -> config.Settings:
        return config.load(self.path)

    def cutoff(self, days: int) -> int:
        """The start of the day so many days ago. By whole days, so that erasing runs once a day."""
        return (self.now() // stamps.DAY - days) * stamps.DAY

    def apply_retention(self, *, wait: bool) -> None:
        days = self.settings().retention_days
        if not days:
            return
        with self.database.reading() as db:
            first = min(
                (one.first_at or 0 for one in accounts.senders(db) if one.messages), default=None
            )
        if first is None or first >= self.cutoff(days):
            return
        with self.database.writing(wait=wait) as db:
            directory = Directory(db, hide_private=False)
            target = erasing.older_than(db, directory, self.cutoff(days))
            erasing.erase(db, directory, target, self.now())
        self.database.scrub(wait=wait)

    @contextmanager
    def reading(self) -> Iterator[Snapshot]:
        with suppress(BusyError):  # A read never waits; the writer applies it too.
            self.apply_retention(wait=False)
        with self.database.reading() as db:
            watermark, cached = changes.watermark(db), self._directory
            if cached is None or cached[0] != watermark:
                cached = self._directory = watermark, Directory(db, hide_private=self._for_agent)
            now = self._snapshot(db, cached[1])
            try:
                yield now
            except (NotFoundError, AmbiguousNameError) as error:
                error.args = (now.views.veil(str(error)),)  # They suggest names.
                raise

    @contextmanager
    def writing(self) -> Iterator[Snapshot]:
        """The snapshot's directory is as of the start of the transaction."""
        with self.database.writing() as db:
            yield self._snapshot(db, Directory(db, hide_private=self._for_agent))

    def _snapshot(self, db: Transaction, directory: Directory) -> Snapshot:
        settings = self.settings()
        if not (self._for_agent and settings.mask):
            return Snapshot(db, directory, Views(directory), settings)

        from kith.text import contact_details

        return Snapshot(db, directory, Views(directory, contact_details.mask), settings)


def as_day(value: date | str | None) -> date | None:
    if not value:
        return None
    try:
        day = value if isinstance(value, date) else stamps.day_typed(value)
    except ValueError:
        raise InvalidArgumentError(f"'{value}' is not a date like 2025-03-14") from None
    if not 1900 <= day.year < 2200:
        raise InvalidArgumentError(f"the year {day.year} is out of range")
    return day.date() if isinstance(day, datetime) else day


def checked_query(text: str, what: str) -> str:
    if not text.strip():
        raise InvalidArgumentError(f"the {what} is empty")
    if len(text) > QUERY_CHARS:
        raise InvalidArgumentError(f"the {what} is longer than {QUERY_CHARS:,} characters")
    return text


def checked_limit(limit: int) -> int:
    if not 1 <= limit <= MOST_RESULTS:
        raise InvalidArgumentError(f"the limit must be from 1 to {MOST_RESULTS:,}")
    return limit
