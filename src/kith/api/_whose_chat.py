"""Which chat a capture belongs to: by the name that the user gave, or by its title."""

from collections.abc import Sequence
from dataclasses import dataclass

from kith.api._arguments import checked_text
from kith.api._snapshot import Snapshot
from kith.errors import AmbiguousNameError, InvalidArgumentError
from kith.ledger import ids, lookup, pairing
from kith.ledger.directory import ConversationEntry, PersonEntry
from kith.screens import titles
from kith.sources.reading import Reading
from kith.store import messages, search_index
from kith.store.conversations import ANY_PLATFORM
from kith.store.scope import Scope
from kith.text import slips, tokens
from kith.text.names import clean_name, name_key

PLATFORM = "wechat"
NEW_TITLE = "the title is new"
_NAME_CHARS = 200
_PROBES = 12
_PROBE_TOKENS = 12
_MOST_PROBE_HITS = 200


@dataclass(frozen=True, slots=True)
class Chosen:
    name: str
    is_group: bool
    #: None for a chat that is not stored yet.
    conversation: ConversationEntry | None = None
    person: PersonEntry | None = None
    #: An empty chat that was enrolled as a contact under this group's name.
    only_listed: ConversationEntry | None = None

    @property
    def is_known(self) -> bool:
        return bool(self.conversation or self.person)

    @property
    def names(self) -> tuple[str, ...]:
        """What its title may say."""
        known = (
            *(self.conversation.titles if self.conversation else ()),
            *(self.person.names if self.person else ()),
        )
        return tuple(dict.fromkeys((self.name, *known)))


def named(now: Snapshot, contact: str | None, group: str | None, *, new: bool = False) -> Chosen:
    if (contact is None) == (group is None):
        raise InvalidArgumentError("say whose chat it is, with either --contact or --group")
    name = clean_name(checked_text(contact or group or "", "name", _NAME_CHARS))
    if new:
        return Chosen(name, is_group=group is not None)
    return _group(now, name) if group is not None else _contact(now, name)


def _contact(now: Snapshot, name: str) -> Chosen:
    if ids.key_of("person", name):
        bearers = [lookup.person(now.directory, name)]
    else:
        # A group's member of that nickname is not taken for the contact: anyone can choose it.
        contacts = [one for one in now.directory.people.values() if one.direct_conversations]
        bearers = [one for one in contacts if name_key(name) == name_key(one.name)]
        bearers = bearers or [one for one in contacts if name_key(name) in map(name_key, one.names)]
        bearers = [one for one in bearers if any(map(_may_be_wechat, one.chats))] or bearers
    if len(bearers) > 1:
        raise _ambiguous(name, list(map(lookup.describe_person, bearers)))
    if not bearers:
        return Chosen(name, is_group=False)
    if bearers[0].is_me:
        raise InvalidArgumentError(f"{name} is you; name the person whom the chat is with")
    chats = filter(_may_be_wechat, bearers[0].chats)
    shown = bearers[0].name if ids.key_of("person", name) else name
    return Chosen(shown, False, max(chats, key=ConversationEntry.recency, default=None), bearers[0])


def _group(now: Snapshot, name: str) -> Chosen:
    if ids.key_of("conv", name):
        found = lookup.conversation(now.directory, name)
        if not found.is_group:
            raise InvalidArgumentError(f"'{found.title}' is no group; use --contact")
        return Chosen(found.title, True, found)
    title = titles.parse(name).text
    alike = [one for one in with_title(now, title) if one.is_group or _is_empty(one)]
    groups = [one for one in alike if one.is_group]
    if len(groups) > 1:
        raise _ambiguous(title, list(map(lookup.describe_conversation, groups)))
    if groups:
        return Chosen(title, True, groups[0])
    return Chosen(title, True, only_listed=alike[0] if alike else None)


def with_title(now: Snapshot, title: str) -> list[ConversationEntry]:
    """The chats that a screen with this title may show."""
    seen = titles.parse(title)
    return [
        one
        for one in now.directory.conversations.values()
        if _may_be_wechat(one) and titles.check(seen, _names_of(one)) == "same"
    ]


def by_title(now: Snapshot, title: str, *, is_group: bool) -> list[Chosen]:
    """One for each person or group that bears it."""
    alike = with_title(now, title)
    if is_group:
        groups = [Chosen(title, True, one) for one in alike if one.is_group]
        listed = [Chosen(title, True, only_listed=one) for one in alike if _is_empty(one)]
        return groups or listed[:1]
    direct = sorted(
        (one for one in alike if not one.is_group and one.others), key=ConversationEntry.recency
    )
    return list(
        {one.others[0]: Chosen(title, False, one, one.others[0]) for one in direct}.values()
    )


def sharing_words(now: Snapshot, readings: Sequence[Reading]) -> list[ConversationEntry]:
    """The chats that have two of the other side's long messages, or the only one."""
    theirs = [one.text for one in readings if not one.is_me and pairing.is_distinctive(one.text)]
    probes = list(dict.fromkeys(theirs))
    probes = list(dict.fromkeys(probes[: _PROBES // 2] + probes[-_PROBES // 2 :]))
    shared: dict[int, set[str]] = {}
    for text in probes:
        phrase = tuple(tokens.tokens(text)[:_PROBE_TOKENS])
        hits = search_index.with_phrase(now.db, phrase, _MOST_PROBE_HITS) if phrase else []
        for row in messages.by_id(now.db, hits):
            if slips.alike(row.text, text):
                shared.setdefault(row.conversation_id, set()).add(text)
    enough = (key for key, texts in shared.items() if len(texts) >= min(2, len(probes)))
    return [now.directory.conversations[key] for key in enough]


def has_all(now: Snapshot, chosen: Chosen, readings: Sequence[Reading]) -> bool:
    """Whether the chat holds every one of the messages, as on a second visit."""
    keys = [chosen.conversation.id] if chosen.conversation else []
    stored = {slips.key(row.text) for row in messages.in_order(now.db, keys, Scope())}
    return stored.issuperset(slips.key(one.text) for one in readings if not one.partial)


def _names_of(conversation: ConversationEntry) -> list[str]:
    people = () if conversation.is_group else conversation.others
    return [*conversation.titles, *(name for person in people for name in person.names)]


def _may_be_wechat(conversation: ConversationEntry) -> bool:
    return conversation.platform in (PLATFORM, *ANY_PLATFORM) and not conversation.with_assistant


def _is_empty(conversation: ConversationEntry) -> bool:
    return not any(sender.row.messages for sender in conversation.senders)


def _ambiguous(name: str, candidates: list[str]) -> AmbiguousNameError:
    listed = "; ".join(candidates[:20])
    return AmbiguousNameError(
        f"several chats are called '{name}': {listed}. Use the id", candidates
    )
