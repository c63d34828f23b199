"""`kith.digests`: reads the digests and member profiles that `kith.groups` has saved."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, get_args

from kith import config
from kith.api import _group_brief
from kith.api._arguments import checked_limit
from kith.api._group_runs import group_named
from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.errors import InputError, InvalidArgumentError, NotFoundError
from kith.groups import period, places, roster
from kith.groups.files import extend, history, saved
from kith.groups.files.folder import Folder
from kith.groups.files.profile import SECTIONS
from kith.groups.files.profiles import Profiles
from kith.groups.pages import companions, parts
from kith.ledger import ids, views
from kith.ledger.directory import ConversationEntry, PersonEntry, Sender
from kith.types import (
    DigestLine,
    DigestShelf,
    DigestText,
    DigestVersion,
    GroupMember,
    GroupMembers,
    SavedDigest,
)

_LATEST_ENTRIES = 6


class Digests:
    """Of the group's folder that was last written to. A digest is named as 2025-04-08-roast."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def shelf(self, group: str) -> DigestShelf:
        """The saved digests, and what the next could be of."""
        with self._opened(group) as (now, entry, folder):
            zone, new = config.zone(now.settings.timezone), None
            with suppress(InputError):  # Days can still be chosen.
                cursor = history.cursor(folder, zone)
                new = period.following(now.db, entry.id, cursor, zone) if cursor else None
            latest, records = period.last_day(now.db, entry.id, zone), history.records(folder)
            names = filter(None, map(saved.name_of, folder.files()))
            ordered = sorted(names, key=lambda one: (-one.last.toordinal(), one))
            return DigestShelf(
                root=folder.row.root,
                digests=tuple(_listed(one, records) for one in ordered),
                latest_day=str(latest) if latest else None,
                new_since=str(new.first) if new else None,
            )

    def read(self, group: str, name: str) -> DigestText:
        with self._opened(group) as (_, _, folder):
            found = saved.name_of(f"{name}.md")
            text = folder.text(found.file) if found else None
            if not (found and text and text.strip()):
                raise NotFoundError(f"this group has no saved digest '{name[:40]}'")
            digest = _listed(found, history.records(folder))
        lines, _ = companions.shown(text.lstrip())
        return DigestText(
            digest=digest,
            text=text,
            lines=tuple(
                DigestLine(
                    role=one.role, text=saved.BULLET.sub("", one.text).strip(), number=one.number
                )
                for one in lines
                if one.role != "blank"
            ),
            parts=tuple(parts.of(lines, companions.PART_CHARS)),
        )

    def html(self, group: str, name: str) -> str:
        """One page that loads nothing."""
        from kith.groups.pages import web_page

        return web_page.of(*companions.shown(self.read(group, name).text.lstrip()))

    def png(self, group: str, name: str) -> bytes:
        """One long picture."""
        from kith.groups.pages import picture

        return picture.of(companions.shown(self.read(group, name).text.lstrip())[0], None)

    def members(
        self, group: str, *, version: DigestVersion = "normal", start: int = 0, limit: int = 50
    ) -> GroupMembers:
        """Each with their profile of that version. `start` is how many to skip."""
        if version not in get_args(DigestVersion):
            raise InvalidArgumentError(f"the version '{version}' is neither normal nor roast")
        if start < 0:
            raise InvalidArgumentError("the number to skip must be 0 or more")
        with self._opened(group) as (now, entry, folder):
            senders: defaultdict[PersonEntry, list[Sender]] = defaultdict(list)
            for sender in entry.senders:
                if sender.person:
                    senders[sender.person].append(sender)
            ordered = sorted(senders, key=lambda one: (-views.message_count(senders[one]), one.id))
            shelf, excluded = Profiles(folder, version), roster.exclusions(now.db, now.directory)
            shown = (
                _member(now, one, senders[one], shelf, excluded.get(one, "nothing"))
                for one in ordered[start : start + checked_limit(limit)]
            )
            return GroupMembers(total=len(ordered), members=tuple(shown))

    @contextmanager
    def _opened(self, group: str) -> Iterator[tuple[Snapshot, ConversationEntry, Folder]]:
        if self._home.is_for_agent:
            raise InvalidArgumentError("an agent is not shown saved digests, which name everyone")
        with self._home.reading() as now:
            entry = group_named(now, group)
            existing = (one for one in self._folders(now, entry) if one.path.is_dir())
            yield now, entry, next(existing, None) or _under(self._inside(), now, entry)

    def _folders(self, now: Snapshot, group: ConversationEntry) -> Iterator[Folder]:
        for row in places.folders_of(now.db, now.directory, group):
            yield places.current(now.db, row)
        if root := extend.load(self._home.path).data_root:
            yield _under(root.resolve(), now, group)

    def _inside(self) -> Path:
        return (self._home.path / "digests").resolve()


def _under(root: Path, now: Snapshot, group: ConversationEntry) -> Folder:
    return Folder(now.db, places.located(now.db, now.directory, group, root, None))


def _listed(name: saved.Name, records: dict[str, history.Record]) -> SavedDigest:
    return SavedDigest(
        name=name.file.removesuffix(".md"),
        first_day=str(name.first),
        last_day=str(name.last),
        version=name.version,
        messages=records[name.file].messages if name.file in records else None,
    )


def _member(
    now: Snapshot, person: PersonEntry, senders: list[Sender], shelf: Profiles, left_out_of: Any
) -> GroupMember:
    is_shown = left_out_of not in ("everything", shelf.version)
    profile = next(iter(((is_shown and shelf.of(roster.ids_of(senders))) or {}).values()), None)
    sections = {
        key: (*(profile.tags if key == "tags" else ()), *profile.entries(key)[-_LATEST_ENTRIES:])
        for key in SECTIONS[shelf.version]
        if profile and key != "quotes"
    }
    latest = max(senders, key=lambda one: one.row.last_at or 0)
    return GroupMember(
        person_id=ids.public("person", person.id),
        name=(profile and profile.name) or latest.row.name or person.name,
        is_me=person.is_me,
        messages=views.message_count(senders),
        left_out_of=left_out_of,
        profile={key: entries for key, entries in sections.items() if entries},
        quotes=tuple(_group_brief.quotes_in(now, person, shelf, profile)) if profile else (),
    )
