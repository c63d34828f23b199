"""Carries a change in the user's names over to the accounts that are already stored."""

from collections.abc import Iterable
from dataclasses import dataclass

from kith.config import Settings
from kith.ledger import people
from kith.ledger.directory import Directory, Sender
from kith.store import accounts, decisions, imports
from kith.store.database import Transaction
from kith.text.names import name_key


@dataclass(frozen=True, slots=True)
class Change:
    old: Settings
    new: Settings
    #: The name that the user just gave, and the platform that it is for.
    name: str
    platform: str | None
    #: The name replaces whoever was taken for the user in the chats where it speaks.
    exclusive: bool


def apply(db: Transaction, directory: Directory, change: Change, now: int) -> None:
    senders = [sender for sender in directory.senders.values() if sender.account]

    def fits(sender: Sender, names: Iterable[str]) -> bool:
        own = (sender.row.name, (sender.account and sender.account.external_id) or "")
        return not set(map(name_key, names)).isdisjoint(map(name_key, own))

    def is_listed(sender: Sender, settings: Settings) -> bool:
        return fits(sender, settings.identities(sender.conversation.platform))

    named = [
        sender
        for sender in senders
        if change.platform in (None, sender.conversation.platform)
        and fits(sender, [change.name])
        and is_listed(sender, change.new)
    ]
    taken_over = {sender.conversation for sender in named if change.exclusive and not sender.is_me}
    released = [
        sender
        for sender in senders
        if sender.is_me and (sender.conversation in taken_over or is_listed(sender, change.old))
    ]
    staying = _accounts(sender for sender in senders if is_listed(sender, change.new))
    for is_me, chosen in ((False, _accounts(released) - staying), (True, _accounts(named))):
        if chosen:
            decisions.record(db, now, "me", is_me, accounts=chosen)
    people.regroup(db)


def _accounts(senders: Iterable[Sender]) -> set[int]:
    return {sender.account.id for sender in senders if sender.account}


def default_names(db: Transaction) -> list[str]:
    """What the user has called themselves, latest first, less what they have since taken back."""
    decided = [one for one in decisions.in_order(db) if one.kind == "me"]
    account_names = {one.id: one.name for one in accounts.everyone(db)} if decided else {}
    words = [((import_id, 0), names, True) for import_id, names in imports.names_given_for_me(db)]
    words += (
        ((one.after_import, one.id), tuple(map(account_names.__getitem__, one.accounts)), one.value)
        for one in decided
    )
    verdicts: dict[str, bool] = {}
    for _, names, is_me in sorted(words, reverse=True):
        for name in names:
            verdicts.setdefault(name_key(name), is_me)
    return [name for name, is_me in verdicts.items() if is_me]
