"""Moves a hand-over pack from one home to another, for a manager who may read neither."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec

from kith.api.kith import Kith
from kith.errors import AmbiguousNameError, ForbiddenError, InvalidArgumentError, NotFoundError
from kith.ledger import ids, lookup
from kith.store.team import HandoverRow

#: The author of the verdicts by which a customer leaves one list of who is due and joins another.
_AUTHOR = "hand-over"


def customer(giver: Kith, seat: str, person: str) -> str:
    """Their id. Private people are not found, and an error tells of nobody else."""
    try:
        with giver._home.reading(for_agent=True) as now:
            found = lookup.person(now.directory, person)
    except NotFoundError:
        found = None
    except AmbiguousNameError:
        raise AmbiguousNameError(
            f"{seat} has several contacts of that name; ask {seat} for the id", ()
        ) from None
    if found is None or found.is_me:
        raise NotFoundError(f"{seat} has no such contact; give the whole name, or the id")
    key = ids.public("person", found.id)
    with giver._home.reading() as now:
        if any(chat.private for chat in lookup.person(now.directory, key).conversations):
            raise ForbiddenError(f"the pack could quote a private chat; ask {seat} to hand over")
    return key


def name_of(kith: Kith, person_id: str) -> str | None:
    try:
        with kith._home.reading(for_agent=True) as now:
            return now.views.veil(lookup.person(now.directory, person_id).name)
    except NotFoundError:
        return None


def deliver(giver: Kith, receiver: Kith, person_id: str, *, made_by: str, to: str) -> str:
    """Returns their id in the receiver's home."""
    pack = giver.contacts.handover(person_id, author=made_by)
    if receiver.imports.add(msgspec.json.encode(pack), format="handover").withheld:
        raise InvalidArgumentError(f"{to} has erased this contact; they can lift that erasure")
    with receiver._home.reading() as now:
        chat = lookup.conversation(now.directory, f"handover:{made_by}:{person_id}")
        if not chat.others:
            raise InvalidArgumentError(f"this contact has the name of {to}; rename them first")
        return ids.public("person", chat.others[0].id)


def earlier_ids(log: Sequence[HandoverRow], giver: int, person_id: str, receiver: int) -> set[str]:
    """The ids that the receiver has had for this customer, by whatever way they went round."""
    same, count = {(giver, person_id)}, 0
    while count < len(same):
        count = len(same)
        for one in log:
            pair = {(one.giver_id, one.giver_person), (one.receiver_id, one.receiver_person or "")}
            if one.receiver_person and pair & same:
                same |= pair
    return {key for seat, key in same if seat == receiver}


def reunite(receiver: Kith, person_id: str, earlier: set[str]) -> str:
    """A pack has no id for someone who is known by name alone, so the log must tell."""
    for key in sorted(earlier):
        with suppress(NotFoundError):
            known = receiver.people.get(key)
            if known.id != person_id and not known.is_me:
                person_id = receiver.people.merge(known.id, person_id).id
    return person_id


def let_go(giver: Kith, person_id: str, *, to: str) -> None:
    giver.contacts.judge(person_id, "no", reasons=[f"Handed over to {to}"], author=_AUTHOR)


def take_up(receiver: Kith, person_id: str, *, giver: str) -> None:
    """The `no` of an earlier hand-over, here or in the pack, was not about the customer."""
    verdicts = receiver.contacts.verdicts(person_id).verdicts
    if any(one.author == _AUTHOR for one in verdicts):
        own = [one.verdict for one in verdicts if one.author != _AUTHOR]
        reasons = [f"Handed over by {giver}"]
        receiver.contacts.judge(
            person_id, own[-1] if own else "follow", reasons=reasons, author=_AUTHOR
        )
