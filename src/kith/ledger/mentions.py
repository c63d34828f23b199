"""Finds the messages that name a person."""

import re

from kith.ledger.directory import Directory, PersonEntry
from kith.store import messages
from kith.store.database import Transaction
from kith.store.rows import Row

_SHORTEST_NAME = 2
_SHORTEST_HANDLE = 5


def of(db: Transaction, directory: Directory, person: PersonEntry) -> list[Row]:
    """By any name, first name or id of theirs, newest first."""
    first_names = (name.split()[0] for name in person.names)
    names = {
        *(name for name in person.names if len(name) >= _SHORTEST_NAME),
        *(name for name in first_names if len(name) >= _SHORTEST_NAME and name.isalpha()),
        *(handle for handle in person.handles if len(handle) >= _SHORTEST_HANDLE),
    }
    if not names:
        return []
    spellings = "|".join(map(re.escape, names))
    pattern = re.compile(
        rf"(?<![A-Za-z])(?:{spellings})(?![A-Za-z])|(?=[^ -~])(?:{spellings})", re.I
    )
    # SQLite folds the case of ASCII alone.
    fragments = {form.encode().lower().decode() for name in names for form in (name, name.lower())}
    found = messages.mentioning(db, fragments)
    return [row for row in found if row.sender_id in directory.senders and pattern.search(row.text)]
