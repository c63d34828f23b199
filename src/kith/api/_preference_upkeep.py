"""Takes in what the user changed in the files of preferences, and writes them anew."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.errors import BusyError, StoreError
from kith.preferences import deciding, decisions, linkedin
from kith.preferences.desk import Desk
from kith.preferences.files import Files
from kith.preferences.observation import digest
from kith.preferences.rendering import Renderer
from kith.preferences.scoring import Belief
from kith.store import changes, files, messages
from kith.store.database import Transaction

_MOST_TRIES = 5


class Standing(NamedTuple):
    """The preferences as agents may see them."""

    beliefs: list[Belief]
    renderer: Renderer
    is_complete: bool
    watermark: int
    warnings: list[str]

    @property
    def prompt(self) -> str:
        return self.renderer.prompt(self.beliefs, is_complete=self.is_complete)

    @property
    def active(self) -> list[str]:
        return sorted(digest(one.facet) for one in self.beliefs if one.state == "active")


def desk(now: Snapshot, deadline: float | None = None) -> Desk:
    return Desk(now.db, now.directory, now.derived, deadline)


def standing(home: Home, *, at: int | None = None, deadline: float | None = None) -> Standing:
    with home.reading(for_agent=True) as now:
        found, is_on = desk(now, deadline), now.settings.preferences_enabled
        beliefs = found.beliefs(home.now() if at is None else at, until=at) if is_on else []
        return Standing(beliefs, _renderer(now), not found.is_cut_short, now.derived.watermark, [])


def take_edits(home: Home, *, wait: bool) -> None:
    """Without `wait`, they are left for later while another process is writing."""
    if not Files(home.path).edits():
        return
    with home.reading(for_agent=True) as now:
        beliefs = desk(now).beliefs(home.now())
    try:
        with home.database.writing(wait=wait) as db:
            _take_edits(home, db, Files(home.path), beliefs)
    except BusyError:
        if wait:
            raise


def bring_up_to_date(home: Home, *, deadline: float | None = None) -> Standing:
    """With a deadline it waits for no writer, and writes nothing that is incomplete."""
    wait = deadline is None
    for _ in range(_MOST_TRIES):
        take_edits(home, wait=wait)
        found, kept = standing(home, deadline=deadline), Files(home.path)
        if not found.is_complete or kept.is_current(found.beliefs, found.renderer):
            return found._replace(warnings=kept.warnings)
        try:
            with home.database.writing(wait=wait) as db:
                # Under the lock, so that words which were erased meanwhile are not written back.
                if changes.watermark(db) == found.watermark and not Files(home.path).edits():
                    kept = Files(home.path)
                    kept.write(found.beliefs, found.renderer)
                    return found._replace(warnings=kept.warnings)
        except BusyError:
            if wait:
                raise
        if not wait:
            break
    # Whoever changed the ledger meanwhile writes the files.
    return found


@contextmanager
def emptying(home: Home, now: Snapshot) -> Iterator[None]:
    """Empties the blocks before an erasure commits, so that no crash leaves its words in them."""
    kept = Files(home.path)
    _take_edits(
        home, now.db, kept, desk(now).beliefs(home.now()) if Files(home.path).edits() else []
    )
    files.register(now.db, map(str, kept.out_of_reach), "preferences", home.now())
    yield
    kept.write([], _renderer(now))
    mail = kept.memory.linkedin_mail
    if mail and not messages.by_id(now.db, [mail]):
        with suppress(StoreError):  # Writing the blocks has warned of that.
            lines = kept.text("linkedin")
            kept.put_text("linkedin", [x for x in lines if not x.startswith(linkedin.ADDRESS_LINE)])


def _take_edits(home: Home, db: Transaction, kept: Files, beliefs: list[Belief]) -> None:
    if edits := kept.edits():
        for decision in deciding.by_hand(edits, beliefs, decisions.load(db)):
            decisions.record(db, home.now(), decision)
        kept.save()


def _renderer(now: Snapshot) -> Renderer:
    return Renderer(now.settings.profile_language == "zh", now.views.veil)
