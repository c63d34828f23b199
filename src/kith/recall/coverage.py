"""How much of a scope has vectors."""

from kith.ledger.directory import Directory
from kith.store import vectors
from kith.store.database import Transaction
from kith.store.scope import Scope
from kith.types import IndexCoverage

Tallies = dict[int, tuple[int, int]]


def tallies(db: Transaction, space: str | None) -> Tallies:
    """Vectors that another model made count for nothing."""
    return vectors.tallies(db) if space and vectors.space_name(db) == space else {}


def of(directory: Directory, scope: Scope, counted: Tallies) -> IndexCoverage:
    eligible = indexed = 0
    for key in directory.senders if scope.senders is None else scope.senders:
        with_vector, wordless = counted.get(key, (0, 0))
        eligible += directory.senders[key].row.messages - wordless
        indexed += with_vector
    return IndexCoverage(
        eligible_messages=eligible, indexed_messages=indexed, partial_index=0 < indexed < eligible
    )
