"""Keeps the files of groups in step with erasures and other changes. Light to import."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from kith.api._snapshot import Snapshot

if TYPE_CHECKING:
    from kith.api._home import Home


@contextmanager
def erasing(home: "Home", now: Snapshot) -> Iterator[None]:
    """Surrounds an erasure, inside its transaction."""
    yield


def after_change(home: "Home", *, erased: bool) -> None:
    """Called after the commit of an import, an undo, an erasure or a decision about people."""
