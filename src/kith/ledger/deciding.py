"""Records what the user decides about people and conversations."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from kith.errors import InvalidArgumentError
from kith.ledger import people
from kith.ledger.directory import ConversationEntry, Directory, PersonEntry
from kith.ledger.partition import Partition
from kith.sources.reading import Decided
from kith.store import decisions
from kith.store.database import Transaction


def merge(db: Transaction, now: int, persons: Sequence[PersonEntry]) -> None:
    if len(set(persons)) < 2:
        raise InvalidArgumentError(f"{persons[0].name} is one person already")
    others = [key for person in persons if not person.is_me for key in person.accounts]
    if any(person.is_me for person in persons):
        decisions.record(db, now, "me", True, accounts=others)
    else:
        decisions.record(db, now, "merge", accounts=others)
    people.regroup(db)


def split(db: Transaction, now: int, person: PersonEntry, chosen: Collection[int]) -> None:
    """Makes the chosen accounts a person of their own; with none chosen, parts them all."""
    if len(person.accounts) < 2 or set(chosen) == set(person.accounts):
        raise InvalidArgumentError(
            f"that would leave {person.name} without an account; see `kith people show`"
        )
    if person.is_me and not chosen:
        raise InvalidArgumentError("say which account is not you, with --account or --conversation")
    for part in [sorted(chosen)] if chosen else _natural_parts(person)[1:]:
        decisions.record(db, now, "split", decisions.last_account_id(db), accounts=part)
        if person.is_me:
            decisions.record(db, now, "me", False, accounts=part)
        elif len(part) > 1:
            decisions.record(db, now, "merge", accounts=part)
        if person.private:
            decisions.record(db, now, "private", True, accounts=person.accounts)
    people.regroup(db)


def _natural_parts(person: PersonEntry) -> list[list[int]]:
    """Two names in one conversation are a renaming, and are parted last."""
    together = Partition()
    for conversation in person.conversations:
        together.join(
            s.account.id for s in conversation.senders if s.account and s.person is person
        )
    parts: defaultdict[int, list[int]] = defaultdict(list)
    for key in sorted(person.accounts):
        parts[together.root(key)].append(key)
    return list(parts.values()) if len(parts) > 1 else [[key] for key in sorted(person.accounts)]


def be_me(db: Transaction, now: int, person: PersonEntry) -> None:
    """Takes `person` for the user, in place of whoever was in the chats where they speak."""
    if not person.is_me:
        senders = (sender for one in person.conversations for sender in one.senders)
        mistaken = {sender.account.id for sender in senders if sender.account and sender.is_me}
        if mistaken:
            decisions.record(db, now, "me", False, accounts=mistaken)
        decisions.record(db, now, "me", True, accounts=person.accounts)
        people.regroup(db)


def about_conversation(
    db: Transaction, now: int, kind: decisions.Kind, value: str | bool, entry: ConversationEntry
) -> None:
    decisions.record(db, now, kind, value, conversation=(entry.id, entry.key))


def carry_over(
    db: Transaction, now: int, decided: Mapping[int, Decided], private: Collection[int]
) -> None:
    """Repeats what was decided in the home that an export came from, unless it is so already."""
    directory = Directory(db, hide_private=False)
    person_of = {key: person for person in directory.people.values() for key in person.accounts}
    by_person: defaultdict[Decided, list[int]] = defaultdict(list)
    for account_id, decision in decided.items():
        by_person[decision].append(account_id)
    for decision, theirs in by_person.items():
        persons = {person_of[key] for key in theirs}
        if len(persons) > 1 and not any(person.is_me for person in persons):
            decisions.record(db, now, "merge", accounts=theirs)
        if decision.name and not any(person.given_name for person in persons):
            decisions.record(db, now, "rename", decision.name, accounts=theirs)
        if decision.private and not all(person.private for person in persons):
            decisions.record(db, now, "private", True, accounts=theirs)
    for person in {person_of[key] for key in decided}:
        # Namesakes who were parted there have just been joined by their name here.
        parts = [[k for k in theirs if k in person.accounts] for theirs in by_person.values()]
        for part in list(filter(None, parts))[1:] if not person.is_me else ():
            decisions.record(db, now, "split", decisions.last_account_id(db), accounts=part)
            decisions.record(db, now, "merge", accounts=part)
    for key in private:
        entry = directory.conversations[directory.merged_conversations.get(key, key)]
        if not entry.private:
            about_conversation(db, now, "private", True, entry)
