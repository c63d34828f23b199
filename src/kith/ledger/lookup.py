"""Finds people and conversations by what the user calls them."""

from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from typing import TypeVar

from kith.errors import AmbiguousNameError, NotFoundError
from kith.ledger import ids
from kith.ledger.directory import NOTES, ConversationEntry, Directory, PersonEntry
from kith.store.accounts import ME
from kith.text.names import name_key

Entry = TypeVar("Entry", PersonEntry, ConversationEntry)

_SUGGESTIONS = 5


def person(directory: Directory, name: str) -> PersonEntry:
    """By id, else by present name, else by an id of theirs or an earlier name."""
    key = ids.key_of("person", name)
    if key and (found := directory.people.get(directory.merged_people.get(key, key))):
        return found
    return _named(
        name,
        directory.people.values(),
        (
            lambda one: one.names[:1],
            lambda one: ["me", "我"] if one.id == ME else [],
            lambda one: one.handles,
            lambda one: one.names,
        ),
        describe_person,
        ("person", "people"),
    )


def conversation(directory: Directory, name: str) -> ConversationEntry:
    """By id, else by its id in the source, else by title."""
    key = ids.key_of("conv", name)
    if key and (found := directory.conversations.get(directory.merged_conversations.get(key, key))):
        return found
    return _named(
        name,
        directory.conversations.values(),
        (
            lambda one: [name] if name in one.external_ids else [],
            lambda one: [one.title],
            lambda one: [*one.titles, *one.external_ids, one.first_title or one.title],
            lambda one: (
                []
                if one.is_group or one.platform == NOTES
                else [n for other in one.others for n in other.names]
            ),
        ),
        describe_conversation,
        ("conversation", "conversations"),
    )


def describe_person(one: PersonEntry) -> str:
    places = ", ".join(f"{c.platform} '{c.title}'" for c in one.conversations[:2])
    return (
        f"{ids.public('person', one.id)} ({'you, as ' if one.is_me else ''}{one.name}, in {places})"
    )


def describe_conversation(one: ConversationEntry) -> str:
    count = sum(sender.row.messages for sender in one.senders)
    return f"{ids.public('conv', one.id)} ({one.title}, {one.platform}, {count:,} messages)"


def _named(
    name: str,
    entries: Iterable[Entry],
    tiers: Sequence[Callable[[Entry], list[str]]],
    describe: Callable[[Entry], str],
    nouns: tuple[str, str],
) -> Entry:
    wanted = name_key(name)
    entries = list(entries)
    for names_of in tiers:
        found = [entry for entry in entries if wanted in map(name_key, names_of(entry))]
        if len(found) == 1:
            return found[0]
        if found:
            candidates = list(map(describe, found))
            raise AmbiguousNameError(
                f"{len(found)} {nouns[1]} are called '{name}': {'; '.join(candidates[:20])}. "
                "Use the id",
                candidates,
            )
    known = {name_key(n): n for entry in entries for n in tiers[1](entry) + tiers[-1](entry)}
    near = [key for key in known if wanted and (wanted in key or (len(key) > 1 and key in wanted))]
    near += get_close_matches(wanted[:100], known, _SUGGESTIONS, cutoff=0.5)
    suggestions = [known[key] for key in dict.fromkeys(near)][:_SUGGESTIONS]
    hint = f"Did you mean: {', '.join(suggestions)}?" if suggestions else f"See `kith {nouns[1]}`"
    raise NotFoundError(f"there is no {nouns[0]} called '{name}'. {hint}")
