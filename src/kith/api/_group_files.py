"""Keeps the files of groups in step with erasures and other changes. Light to import."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from kith.api._snapshot import Snapshot
from kith.store import group_folders

if TYPE_CHECKING:
    from kith.api._home import Home


@contextmanager
def erasing(home: "Home", now: Snapshot) -> Iterator[None]:
    """Surrounds an erasure, inside its transaction, so that no crash leaves the words behind."""
    yield
    if group_folders.latest_first(now.db):
        from kith.api import _group_forgetting

        _group_forgetting.after_erasure(home, now)


def after_change(home: "Home", *, erased: bool) -> None:
    """Called after the commit of an import, an undo, an erasure or a decision about people.

    A digest is a record of its day, so only an erasure changes it, and that has been done.
    """
