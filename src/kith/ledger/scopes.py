"""Turns a user's filters into the set of messages that a query may see."""

from collections.abc import Iterable

from kith.ledger.directory import ConversationEntry, Directory, PersonEntry, Sender
from kith.store.scope import Scope
from kith.types import Author


def of_senders(senders: Iterable[Sender]) -> Scope:
    return Scope(frozenset(sender.row.id for sender in senders))


def narrowed(
    directory: Directory,
    *,
    person: PersonEntry | None = None,
    conversation: ConversationEntry | None = None,
    platform: str | None = None,
    author: Author = "anyone",
    since: int | None = None,
    until: int | None = None,
) -> Scope:
    """A person's scope is our one-to-one chats, and their own messages in groups."""
    senders: Iterable[Sender] = conversation.senders if conversation else directory.senders.values()
    if person:
        direct = set(person.direct_conversations)
        senders = (s for s in senders if s.person is person or s.conversation in direct)
    if platform:
        senders = (s for s in senders if s.conversation.platform.casefold() == platform.casefold())
    if author != "anyone":
        senders = (s for s in senders if s.is_me == (author == "me"))
    chosen = frozenset(sender.row.id for sender in senders)
    everything = len(chosen) == len(directory.senders) and not directory.is_partial
    return Scope(None if everything else chosen, since, until)


def conversations_in(directory: Directory, scope: Scope) -> set[int]:
    if scope.senders is None:
        return set(directory.conversations)
    return {directory.senders[key].conversation.id for key in scope.senders}
