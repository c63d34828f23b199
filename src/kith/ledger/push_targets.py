"""Finds the chat that a pushed message belongs to. Names match whole, since nobody is watching."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from kith.config import Settings
from kith.errors import InvalidArgumentError, NotFoundError
from kith.ledger import ids, live
from kith.ledger.directory import ConversationEntry, Directory, PersonEntry
from kith.ledger.lookup import Entry
from kith.sources.reading import Member
from kith.text.names import clean_name, name_key
from kith.types import PushedMessage


@dataclass(frozen=True)
class Target:
    venue: live.Venue
    #: Equal for messages of one chat, even of one that is not stored yet.
    key: Hashable
    #: Where an earlier delivery may lie, since a person's latest chat can change.
    chats: Sequence[int]
    account_id: str | None = None
    #: Known by nothing but a name that is new in that group.
    is_newcomer: bool = False


def is_private(conversation: ConversationEntry, speaker: PersonEntry | None) -> bool:
    people = [speaker] if conversation.is_group else conversation.others
    return conversation.private or any(one.private for one in people if one)


class Targets:
    """Private chats are found by name too, or their messages would begin chats that are not."""

    def __init__(self, directory: Directory, settings: Settings, *, for_agent: bool) -> None:
        self._directory, self._settings, self._for_agent = directory, settings, for_agent

    def of(self, message: PushedMessage) -> Target:
        if message.group or message.group_id:
            return self._in_group(message)
        platform = (message.platform or "").casefold()
        if person := self._contact(message, platform):
            venue = live.with_person(self._directory, self._settings, person, platform)
            chats = [one.id for one in person.chats if platform in ("", one.platform)]
            return Target(venue, venue.placement.conversation_id or (person.id, platform), chats)
        name, account_id = message.person or message.account_id, message.account_id
        if not name:
            raise InvalidArgumentError("name the person, or the group")
        venue = live.with_stranger(self._directory, self._settings, name, platform)
        venue.chat.members[0] = Member(venue.their_name, account_id)
        key = venue.chat.platform, account_id, account_id or name_key(name)
        return Target(venue, key, (), account_id)

    def _contact(self, message: PushedMessage, platform: str) -> PersonEntry | None:
        if found := self._person_with_id(message.person):
            return found
        if message.account_id:
            return self._by_account.get((platform or live.FORMAT, message.account_id))
        wanted = name_key(message.person or "")
        named = [
            one
            for one in self._by_name.get(wanted, ())
            if any(platform in ("", chat.platform) for chat in one.chats)
        ]
        present = [one for one in named if name_key(one.name) == wanted]
        return _only(present or named, "contacts have that name; give account_id, or the id")

    def _in_group(self, message: PushedMessage) -> Target:
        group = self._group(message)
        name, account_id = message.person or message.account_id, message.account_id
        known = self._person_with_id(name)
        if message.is_me:
            name = account_id = known = None
        elif known:
            account_id = None
        title = clean_name(message.group or "")
        entry = group or ConversationEntry(
            0, (message.platform or live.FORMAT).casefold(), [title], is_group=True
        )
        speaker = live.speaker_in(entry, known or name, is_me=message.is_me)
        venue = live.within(self._directory, self._settings, entry, speaker)
        venue.chat.is_group = True
        is_newcomer = bool(name and not known and not account_id) and all(
            one.row.name != venue.their_name for one in entry.senders
        )
        if group:
            return Target(venue, group.id, [group.id], account_id, is_newcomer)
        venue.chat.title, venue.chat.id = title, message.group_id
        venue = replace(venue, placement=replace(venue.placement, conversation_id=None))
        key = "group", entry.platform, message.group_id, message.group_id or name_key(title)
        return Target(venue, key, (), account_id, is_newcomer)

    def _group(self, message: PushedMessage) -> ConversationEntry | None:
        directory, platform = self._directory, (message.platform or "").casefold()
        if (key := ids.key_of("conv", message.group or "")) is not None:
            found = directory.conversations.get(directory.merged_conversations.get(key, key))
            if not found or not found.is_group or (self._for_agent and found.private):
                raise NotFoundError(f"there is no group {message.group}")
            return found
        groups = [
            one
            for one in directory.conversations.values()
            if one.is_group and platform in ("", one.platform)
        ]
        if message.group_id:
            named = [one for one in groups if message.group_id in one.external_ids]
        else:
            wanted = name_key(message.group or "")
            named = [one for one in groups if wanted in map(name_key, one.titles)]
        return _only(named, "groups are called that; give platform and group_id, or the id")

    def _person_with_id(self, name: str | None) -> PersonEntry | None:
        if (key := ids.key_of("person", name or "")) is None:
            return None
        found = self._directory.people.get(self._directory.merged_people.get(key, key))
        if not found or (self._for_agent and found.private):
            raise NotFoundError(f"there is no {name}")
        return found

    @cached_property
    def _by_account(self) -> dict[tuple[str, str | None], PersonEntry]:
        people = self._directory.people.values()
        return {(a.platform, a.external_id): one for one in people for a in one.accounts.values()}

    @cached_property
    def _by_name(self) -> dict[str, list[PersonEntry]]:
        found = defaultdict(list)
        for person in self._directory.people.values():
            for key in set(map(name_key, person.names)):
                found[key].append(person)
        return found


def _only(found: Sequence[Entry], complaint: str) -> Entry | None:
    if len(found) > 1:
        raise InvalidArgumentError(f"several {complaint}")
    return found[0] if found else None
