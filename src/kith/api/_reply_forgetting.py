"""Keeps requests and samples in step with erasures and the retention period. Light to import."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from kith.api._snapshot import Snapshot
from kith.errors import BusyError
from kith.ledger.directory import PersonEntry
from kith.ledger.erasure_targets import Target
from kith.store import knowledge, replies, scrubbing
from kith.text.names import name_key

if TYPE_CHECKING:
    from kith.api._home import Home


def sweep(now: Snapshot, target: Target, *, everything: bool) -> Callable[[int | None], None]:
    """Call it before the ledger erases, and its result after, with the erasure's id."""
    from kith.replies import forgetting

    if target.by_age:
        return lambda erasure_id: forgetting.before(now.db, target.cutoff)
    return forgetting.Sweep(now.db, now.directory, target, everything=everything).finish


def stranger(now: Snapshot, name: str) -> PersonEntry | None:
    """Someone who has no message, and is known only from requests or samples."""
    from kith.replies.addressees import Addressees

    everyone = [one.to for one in replies.oldest_first(now.db)]
    everyone += (one.to for one in knowledge.samples(now.db) if one.to)
    addressees = Addressees(now.db, now.directory)
    named = (to for to in everyone if name_key(to.name) == name_key(name))
    is_named = any(not (addressees.is_hidden(to) or addressees.person(to)) for to in named)
    return PersonEntry(0, [name]) if is_named else None


def apply_retention(home: "Home", days: int | None, *, wait: bool) -> None:
    if not days:
        return
    cutoff = home.cutoff(days)
    with home.database.reading() as db:
        if not (replies.any_before(db, cutoff) or knowledge.any_before(db, cutoff)):
            return
    from kith.replies import forgetting

    with home.database.writing(wait=wait) as db:
        forgetting.before(db, cutoff)
        scrubbing.begin(db)
    home.database.scrub(wait=wait)


@contextmanager
def reading(home: "Home", *, for_agent: bool = False) -> Iterator[Snapshot]:
    """As `Home.reading`, without the requests and samples that are past the retention period."""
    with suppress(BusyError):
        apply_retention(home, home.settings().retention_days, wait=False)
    with home.reading(for_agent=for_agent) as now:
        yield now
