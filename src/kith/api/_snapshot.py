"""One state of the ledger, as the API's methods see it."""

from dataclasses import dataclass
from datetime import date, timedelta
from difflib import get_close_matches
from typing import TYPE_CHECKING

from kith import config
from kith.api._arguments import as_day
from kith.errors import InvalidArgumentError, NotFoundError
from kith.ledger import lookup, scopes
from kith.ledger.derived import Derived
from kith.ledger.directory import Directory
from kith.ledger.views import Views
from kith.store.database import Transaction
from kith.store.scope import Scope
from kith.text import zones
from kith.types import Author

if TYPE_CHECKING:
    from kith.contacts.desk import Desk
    from kith.contacts.schema import Schema
    from kith.style.corpus import Corpus


@dataclass(frozen=True, slots=True)
class Snapshot:
    db: Transaction
    directory: Directory
    views: Views
    settings: config.Settings
    derived: Derived
    masked: bool

    @property
    def corpus(self) -> "Corpus":
        from kith.style.corpus import Corpus  # Slow to load, and most commands do without.

        return Corpus(self.db, self.directory, self.derived, self.masked)

    def desk(self, schema: "Schema", now: int) -> "Desk":
        from kith.contacts.desk import Desk

        return Desk(self.db, self.directory, self.derived, self.views, schema, now)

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
        known = {one.platform.casefold() for one in self.directory.conversations.values()}
        near = get_close_matches((platform or "").casefold(), known, 1, cutoff=0.8)
        if platform and near and platform.casefold() not in known:
            raise NotFoundError(f"there is no platform '{platform}'. Did you mean: {near[0]}?")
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
