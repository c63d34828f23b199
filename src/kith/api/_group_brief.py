"""What the groups' profiles say of a person, for a brief. The roast's are never read."""

from collections.abc import Iterator
from contextlib import suppress

from kith.api._snapshot import Snapshot
from kith.errors import KithError
from kith.groups import places
from kith.groups.desk import hidden_names
from kith.groups.discretion import Unnamed
from kith.groups.files.folder import checksum
from kith.groups.files.profile import Profile
from kith.groups.files.profiles import Profiles, quoted_in
from kith.groups.roster import ids_of
from kith.ledger.directory import PersonEntry
from kith.store import group_folders, messages
from kith.store.scope import Scope
from kith.types import Evidence, MemberProfile

_LATEST = 3
_QUOTE_CHARS = 200


def profiles_of(now: Snapshot, person: PersonEntry) -> list[MemberProfile]:
    found: dict[str, MemberProfile] = {}
    for row in group_folders.latest_first(now.db):
        group = places.group_of(row, now.directory)
        # To an agent, a folder with no group may be that of a private one.
        is_theirs = group in person.conversations if group else not now.directory.is_partial
        if row.group_id in found or not is_theirs:
            continue
        senders = [one for one in person.senders if group in (None, one.conversation)]
        with suppress(KithError, OSError):
            shelf = Profiles(places.current(now.db, row), "normal")
            for profile in list((shelf.of(ids_of(senders)) or {}).values())[:1]:
                title = group.title if group else row.name
                found[row.group_id] = _shown(now, person, title, shelf, profile)
    return list(found.values())


def _shown(
    now: Snapshot, person: PersonEntry, group: str, shelf: Profiles, profile: Profile
) -> MemberProfile:
    visible = (name for one in now.directory.people.values() for name in one.names)
    hidden = Unnamed(hidden_names(now.directory), visible)

    def entries(section: str) -> tuple[str, ...]:
        return tuple(now.views.veil(one) for one in profile.entries(section) if one not in hidden)

    return MemberProfile(
        group=now.views.veil(group),
        name=now.views.veil(profile.name),
        tags=(*map(now.views.veil, profile.tags), *entries("tags")),
        interests=entries("interests"),
        style=" ".join(entries("style")),
        events=entries("events")[-_LATEST:],
        quotes=tuple(quotes_in(now, person, shelf, profile)),
    )


def quotes_in(
    now: Snapshot, person: PersonEntry, shelf: Profiles, profile: Profile
) -> Iterator[Evidence]:
    """Only a quote that the ledger holds under their name is shown as their words."""
    marks = group_folders.lines(now.db, shelf.folder.row.id, shelf.place(profile.wxid))
    theirs = Scope(frozenset(one.row.id for one in person.senders if one.conversation.is_group))
    for entry in profile.entries("quotes")[-_LATEST:]:
        words = quoted_in(entry)
        cited = messages.by_id(now.db, marks.get(checksum(entry), ()))
        rows = cited or (messages.containing(now.db, [words], theirs) if words else ())
        said = (r for r in rows if r.kind == "text" and theirs.allows(r.sender_id, r.at))
        if row := next((one for one in said if words in one.text), None):
            yield now.views.evidence(row, _QUOTE_CHARS, [words])
