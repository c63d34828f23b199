"""Checking a home, backing it up and restoring it."""

from dataclasses import dataclass
from typing import Literal

HealthCheck = Literal[
    "store",
    "references",
    "index",
    "tallies",
    "vectors",
    "segments",
    "evidence",
    "settings",
    "erasure",
    "digests",
    "restore",
    "leftovers",
    "permissions",
]


@dataclass(frozen=True, kw_only=True)
class Problem:
    check: HealthCheck
    message: str
    #: Whether `--fix` has a remedy to try.
    fixable: bool = True


@dataclass(frozen=True, kw_only=True)
class Checkup:
    #: There are no `problems`.
    ok: bool
    home: str
    #: Damage, and derived data that disagrees with the ledger.
    problems: tuple[Problem, ...]
    #: Work that is unfinished, and files that others may read. No answer is wrong for these.
    warnings: tuple[Problem, ...] = ()
    fixed: tuple[Problem, ...] = ()


@dataclass(frozen=True, kw_only=True)
class BackedUp:
    file: str
    size_bytes: int
    messages: int
    #: Those of the home that it holds beside the store.
    files: int
    warnings: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class RestorePlan:
    home: str
    made_at: str
    messages: int
    #: Of the home as it is. None where its store is too damaged to tell.
    present_messages: int | None
    warnings: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Restored:
    home: str
    made_at: str
    messages: int
    files: int
    #: The erasures and forgets since the backup, which were applied to it, and what they took.
    erasures: int
    forgets: int
    erased_messages: int
    warnings: tuple[str, ...]
