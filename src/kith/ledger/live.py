"""Messages and notes that arrive one at a time, and not in a file."""

from dataclasses import dataclass

from kith.config import Settings
from kith.errors import InvalidArgumentError
from kith.ledger.directory import NOTES, ConversationEntry, Directory, PersonEntry, Sender
from kith.ledger.placement import Placement
from kith.sources.reading import Chat, Member
from kith.store.accounts import ME
from kith.text.names import clean_name, name_key
from kith.text.words import HAS_HAN

#: The name of such an import, and the platform of a chat that began without one.
FORMAT = "live"
#: The platform of the user's turns as an agent passed them on, which nothing else bears out.
RELAYED = "agent-report"


@dataclass(frozen=True, slots=True)
class Venue:
    """A conversation to add to, which may not exist yet, with the names that are used in it."""

    chat: Chat
    placement: Placement
    my_name: str
    their_name: str


def with_person(
    directory: Directory, settings: Settings, person: PersonEntry, platform: str | None
) -> Venue:
    """Our latest one-to-one chat, or a new one."""
    if person.is_me:
        raise InvalidArgumentError(f"{person.name} is you; name the person whom the chat is with")
    chats = [one for one in person.chats if not platform or one.platform == platform.casefold()]
    if chats:
        return within(directory, settings, max(chats, key=ConversationEntry.recency), person)
    account = next(iter(person.accounts.values()))
    return _begun(directory, settings, person.name, platform or account.platform, person)


def with_stranger(
    directory: Directory, settings: Settings, name: str, platform: str | None
) -> Venue:
    return _begun(directory, settings, clean_name(name), platform or FORMAT, None)


def for_notes(directory: Directory, settings: Settings, person: PersonEntry) -> Venue:
    if person.is_me:
        raise InvalidArgumentError(f"{person.name} is you; name the person whom the note is about")
    if person.notes:
        return within(directory, settings, person.notes[-1], person)
    venue = _begun(directory, settings, person.name, NOTES, person)
    venue.chat.title = f"Notes on {person.name}"
    return venue


def speaker_in(
    conversation: ConversationEntry, named: PersonEntry | str | None, *, is_me: bool
) -> PersonEntry | str | None:
    """Who is on the other side of a message for that conversation."""
    if isinstance(named, PersonEntry) and named.is_me:
        raise InvalidArgumentError(f"{named.name} is you; leave the name out and use --from me")
    if not conversation.is_group and conversation.others:
        if named not in (None, *conversation.others):
            raise InvalidArgumentError(f"that chat is with {conversation.others[0].name}")
        return named or conversation.others[0]
    if named is None and not is_me:
        raise InvalidArgumentError(f"name the member who said it in '{conversation.title}'")
    return named


def within(
    directory: Directory,
    settings: Settings,
    conversation: ConversationEntry,
    speaker: PersonEntry | str | None,
) -> Venue:
    """`speaker` is the other party or, in a group, a member or a newcomer's name."""
    mine = _latest([one for one in conversation.senders if one.is_me])
    my_name, my_account = _myself(directory, settings, conversation.title, mine)
    accounts = {my_name: my_account} if my_account else {}
    their_name = clean_name(speaker) if isinstance(speaker, str) else ""
    if isinstance(speaker, PersonEntry):
        theirs = _latest([one for one in conversation.senders if one.person is speaker])
        their_name = theirs.row.name if theirs else speaker.name
        accounts[their_name] = theirs.row.account_id or 0 if theirs else min(speaker.accounts)
    _check_apart(my_name, their_name)
    chat = Chat(conversation.platform, is_group=conversation.declared_group)
    return Venue(chat, Placement(conversation.id, accounts), my_name, their_name)


def _begun(
    directory: Directory, settings: Settings, name: str, platform: str, person: PersonEntry | None
) -> Venue:
    my_name, my_account = _myself(directory, settings, name, None)
    _check_apart(my_name, name)
    accounts = {my_name: my_account} if my_account else {}
    if person:
        accounts[name] = min(person.accounts)
    members = [Member(name), Member(my_name, is_me=True)]
    chat = Chat(platform.casefold(), is_group=False, members=members)
    return Venue(chat, Placement(None, accounts), my_name, name)


def _myself(
    directory: Directory, settings: Settings, title: str, here: Sender | None
) -> tuple[str, int | None]:
    if here:
        return here.row.name, here.row.account_id
    if me := directory.people.get(ME):
        known = next((one for one in me.senders if one.row.name == me.name), me.senders[0])
        return known.row.name, known.row.account_id
    return settings.name or ("我" if HAS_HAN.search(title) else "Me"), None


def _check_apart(my_name: str, their_name: str) -> None:
    if name_key(my_name) == name_key(their_name):
        raise InvalidArgumentError(f"'{their_name}' is your own name in that chat")


def _latest(senders: list[Sender]) -> Sender | None:
    return max(senders, key=lambda one: (one.row.last_at or 0, one.row.id), default=None)
