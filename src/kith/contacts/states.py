"""How far the reading of a contact has come."""

from kith.contacts.desk import Desk
from kith.ledger.directory import PersonEntry
from kith.types import ContactState


def has_messages(person: PersonEntry) -> bool:
    """Of either side. A notice, such as that of a hand-over, is nobody's."""
    senders = [*person.senders, *(sender for chat in person.chats for sender in chat.senders)]
    return any(sender.row.messages and sender.person for sender in senders)


def has_own_words(person: PersonEntry) -> bool:
    return any(sender.row.texts for sender in person.senders)


def of(desk: Desk, person: PersonEntry, *, has_facts: bool) -> ContactState:
    if has_facts:
        return "has_facts"
    chats = [one.id for one in person.chats]
    if has_own_words(person):
        return "reading_failed" if any(key in desk.model_failures for key in chats) else "no_facts"
    outcomes = {desk.capture_outcomes.get(key) for key in chats}
    if outcomes & {"failed", "wrong_contact"}:
        return "reading_failed"
    if has_messages(person):
        return "no_words"
    return "empty" if outcomes & {"empty", "complete"} else "never_read"
