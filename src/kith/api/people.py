"""`kith.people`."""

from kith.api._home import Home
from kith.ledger import lookup
from kith.text.names import has_part
from kith.types import Person


class People:
    def __init__(self, home: Home) -> None:
        self._home = home

    def get(self, person: str) -> Person:
        """By id or name."""
        with self._home.reading() as now:
            return now.views.person(lookup.person(now.directory, person))

    def list(self, *, name: str | None = None) -> list[Person]:
        """Those who wrote most first, the user among them. `name` is a part of a name."""
        with self._home.reading() as now:
            everyone = now.directory.people.values()
            found = (now.views.person(one) for one in everyone if has_part(one.names, name))
            return sorted(found, key=lambda person: (-person.messages, person.name))
