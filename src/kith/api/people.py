"""`kith.people`: who is who."""

from collections.abc import Iterable

from kith.api._arguments import checked_limit
from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.errors import InvalidArgumentError, NotFoundError
from kith.ledger import deciding, ids, lookup, suggestions
from kith.ledger.directory import PersonEntry
from kith.store import decisions
from kith.text.names import clean_name, has_part
from kith.types import Person, Suggestion, TalkGraph

_LONGEST_NAME = 200
_QUOTE_CHARS = 200
_MOST_IN_A_GRAPH = 200


class People:
    """A person is named by id, or by any name or id that they have had."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def get(self, person: str) -> Person:
        with self._home.reading() as now:
            return now.views.person(lookup.person(now.directory, person))

    def merge(self, person: str, *others: str) -> Person:
        """Makes them one person. Their ids all keep working."""
        with self._home.writing() as now:
            persons = [lookup.person(now.directory, name) for name in (person, *others)]
            deciding.merge(now.db, self._home.now(), persons)
        return self._owners(persons[0])[0]

    def split(
        self,
        person: str,
        *,
        accounts: Iterable[str] = (),
        conversation: str | None = None,
        platform: str | None = None,
    ) -> list[Person]:
        """Makes the chosen accounts a person of their own. With no choice, parts them all."""
        with self._home.writing() as now:
            entry = lookup.person(now.directory, person)
            chosen = {_account_of(entry, name) for name in accounts}
            if conversation or platform:
                chosen |= _accounts_in(now, entry, conversation, platform)
            deciding.split(now.db, self._home.now(), entry, chosen)
        return self._owners(entry)

    def rename(self, person: str, name: str) -> Person:
        """Gives them the user's own name for them. Their messages keep the names they bore."""
        name = clean_name(name)
        if not 0 < len(name) <= _LONGEST_NAME:
            raise InvalidArgumentError(f"a name has 1 to {_LONGEST_NAME} characters")
        with self._home.writing() as now:
            entry = lookup.person(now.directory, person)
            decisions.record(now.db, self._home.now(), "rename", name, accounts=entry.accounts)
        return self._owners(entry)[0]

    def set_me(self, person: str) -> Person:
        """Takes them for the user, in place of whoever was in their chats. `merge` adds instead."""
        with self._home.writing() as now:
            entry = lookup.person(now.directory, person)
            deciding.be_me(now.db, self._home.now(), entry)
        return self._owners(entry)[0]

    def set_private(self, person: str, private: bool = True) -> Person:
        """Hides their one-to-one chats, and their messages in groups, from agents and models."""
        with self._home.writing() as now:
            entry = lookup.person(now.directory, person)
            if entry.is_me and private:
                raise InvalidArgumentError(f"{entry.name} is you; mark conversations instead")
            decisions.record(now.db, self._home.now(), "private", private, accounts=entry.accounts)
        return self._owners(entry)[0]

    def suggest(self) -> list[Suggestion]:
        """Pairs who may be one person, the likeliest first."""
        with self._home.reading() as now:
            return [
                Suggestion(
                    person_ids=(ids.public("person", one.id), ids.public("person", other.id)),
                    names=(now.views.veil(one.name), now.views.veil(other.name)),
                    reason=clues[0].reason,
                    shared=now.views.veil(clues[0].spelling),
                    strength="hint" if clues[0].reason == "name" else "strong",
                    evidence=tuple(
                        now.views.evidence(clue.said_in, _QUOTE_CHARS, [clue.spelling])
                        for clue in clues
                        if clue.said_in
                    ),
                )
                for (one, other), clues in suggestions.suggest(
                    now.db, now.directory, now.derived.kept
                )
            ]

    def graph(self, *, group: str | None = None, limit: int = 24) -> TalkGraph:
        """Who talks with whom, in all chats or in one group. `limit` counts all but the user."""
        from kith.api import _group_runs, _talk_graph

        with self._home.reading() as now:
            chosen = _group_runs.group_named(now, group) if group else None
            return _talk_graph.of(now, chosen, checked_limit(limit, _MOST_IN_A_GRAPH))

    def _owners(self, before: PersonEntry) -> list[Person]:
        """Who has those accounts now."""
        with self._home.reading() as now:
            everyone = sorted(now.directory.people.values(), key=lambda one: one.id)
            owners = (
                one for one in everyone if not one.accounts.keys().isdisjoint(before.accounts)
            )
            return list(map(now.views.person, owners))

    def list(self, *, name: str | None = None) -> list[Person]:
        """Those who wrote most first, the user among them. `name` is a part of a name."""
        with self._home.reading() as now:
            everyone = now.directory.people.values()
            found = (now.views.person(one) for one in everyone if has_part(one.names, name))
            return sorted(found, key=lambda person: (-person.messages, person.name))


def _account_of(person: PersonEntry, name: str) -> int:
    for account in person.accounts.values():
        if name in (ids.public("account", account.id), account.external_id):
            return account.id
    raise NotFoundError(f"{person.name} has no account '{name}'. See `kith people show`")


def _accounts_in(
    now: Snapshot, person: PersonEntry, conversation: str | None, platform: str | None
) -> set[int]:
    scope = now.scope(conversation=conversation, platform=platform).senders
    senders = (one for one in person.senders if scope is None or one.row.id in scope)
    found = {sender.account.id for sender in senders if sender.account}
    if not found:
        raise NotFoundError(f"{person.name} has no account in '{conversation or platform}'")
    return found
