"""Keeps the files of preferences in step with erasures and other changes. Light to import."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

from kith import config
from kith.api._snapshot import Snapshot
from kith.errors import BusyError, StoreError
from kith.ledger import live_turns
from kith.preferences import decisions

if TYPE_CHECKING:
    from kith.api._home import Home


def are_kept(home: "Home") -> bool:
    return (home.path / config.PROFILE_MEMORY).exists()


@contextmanager
def erasing(home: "Home", now: Snapshot) -> Iterator[None]:
    """Surrounds an erasure, inside its transaction."""
    with ExitStack() as stack:
        if are_kept(home):
            from kith.api import _preference_upkeep

            stack.enter_context(_preference_upkeep.emptying(home, now))
        forgets = [one for one in decisions.load(now.db).standing if one.action == "forget"]
        yield
        # A forget holds no words, and outlives even the reset of the whole home.
        left = decisions.load(now.db).standing
        for decision in (one for one in forgets if one not in left):
            decisions.record(now.db, home.now(), decision)


def empty_free_text(home: "Home") -> None:
    """For the reset of a home. These blocks name the user, and rest on no message."""
    if are_kept(home):
        from kith.preferences.files import Files

        with suppress(StoreError):  # The erasure lists a file that is out of reach.
            kept = Files(home.path)
            for block in filter(kept.text, ("about", "linkedin")):
                kept.put_text(block, [])


def after_change(home: "Home", *, erased: bool) -> None:
    """Called after the commit of an import, an undo, an erasure or a decision about people."""
    with home.database.reading() as db:
        has_twins = bool(live_turns.unsettled(db))
    if has_twins:
        with suppress(BusyError), home.database.writing() as db:  # Else after the next change.
            live_turns.settle(db)
    if not are_kept(home):
        return
    from kith.api import _preference_upkeep

    # The change itself is done, and must not be reported as failed.
    try:
        warnings = _preference_upkeep.bring_up_to_date(home).warnings
    except StoreError as error:
        warnings = [f"{config.PROFILE} is not up to date: {error}"]
    for warning in warnings:
        logging.getLogger("kith").warning("Warning: %s", warning)
