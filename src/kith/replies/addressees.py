"""Whom a request or a sample is for, now: people are merged, renamed and hidden meanwhile."""

from collections import defaultdict
from functools import cached_property

from kith.ledger.directory import Directory, PersonEntry
from kith.store.database import Transaction
from kith.store.replies import Addressee
from kith.text.names import name_key


def of(person: PersonEntry) -> Addressee:
    """By the account of a chat of two, so that a split leaves the words with that chat."""
    in_chats = [s.account.id for s in person.senders if s.account and not s.conversation.is_group]
    return Addressee(person.name, min(in_chats or person.accounts))


class Addressees:
    """`shown` is the caller's view. The people that this returns are of the whole ledger."""

    def __init__(self, db: Transaction, shown: Directory) -> None:
        self._shown = shown
        self._whole = Directory(db, hide_private=False) if shown.is_partial else shown
        self._by_account = {
            key: one for one in self._whole.people.values() if not one.is_me for key in one.accounts
        }

    @cached_property
    def _by_name(self) -> dict[str, list[PersonEntry]]:
        found = defaultdict(list)
        for one in self._whole.people.values():
            for key in {*map(name_key, (*one.names, *one.handles))} if not one.is_me else ():
                found[key].append(one)
        return found

    @cached_property
    def _hidden_titles(self) -> set[str]:
        hidden = self._whole.conversations.keys() - self._shown.conversations.keys()
        return {name_key(self._whole.conversations[key].title) for key in hidden}

    def named(self, name: str) -> Addressee:
        """For a name in a file. One that several people bear is nobody's."""
        person = self.person(Addressee(name))
        return of(person)._replace(name=name) if person else Addressee(name)

    def may_be(self, to: Addressee) -> list[PersonEntry]:
        """For hiding and erasing, which had better take a namesake too than miss someone."""
        person = self._by_account.get(to.account_id or 0)
        return [person] if person else self._by_name.get(name_key(to.name), [])

    def person(self, to: Addressee) -> PersonEntry | None:
        if to.account_id is not None:
            return self._by_account.get(to.account_id)
        bearers = self.may_be(to)
        return bearers[0] if len(bearers) == 1 else None

    def name(self, to: Addressee) -> str:
        person = self.person(to)
        return person.name if person else to.name

    def are_same(self, one: Addressee, other: Addressee) -> bool:
        if person := self.person(one):
            return person is self.person(other)
        is_stranger = one.account_id is None and other.account_id is None and not self.may_be(one)
        return is_stranger and name_key(one.name) == name_key(other.name)

    def is_hidden(self, to: Addressee | None) -> bool:
        """Words for someone with any private chat may be of that chat."""
        if to is None or not self._shown.is_partial:
            return False
        return (to.account_id is None and name_key(to.name) in self._hidden_titles) or any(
            one.id not in self._shown.people or any(chat.private for chat in one.chats)
            for one in self.may_be(to)
        )
