"""The profiles of one version in one folder: what they remember, and how they grow."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from kith.errors import InputError
from kith.groups.draft import CITED, Sentence
from kith.groups.files import profile as profile_file
from kith.groups.files.folder import Folder, checksum, id_part
from kith.groups.files.profile import DATED, Profile, Unreadable
from kith.groups.files.saved import Name
from kith.groups.roster import Member
from kith.groups.wording import Wording
from kith.store import group_folders
from kith.text.filenames import safe_part
from kith.text.names import name_key
from kith.types import DigestVersion

FOLDERS: dict[DigestVersion, str] = {"normal": "profiles", "roast": "profiles-roast"}
#: So many messages earn a portrait and count as an appearance.
ACTIVE = 3

# The sections that are merged stay short. The others only grow.
_ROOM = {"tags": 6, "interests": 12, "style": 1, "interaction": 6}
_RECALLED = 4


@dataclass(frozen=True)
class Background:
    """What was known of a member before a digest. It is never printed."""

    other_names: list[str]
    attributes: list[str]
    tags: list[str]
    quotes: list[str]
    events: list[str]
    usual_messages: float


class Profiles:
    def __init__(self, folder: Folder, version: DigestVersion) -> None:
        self.folder, self.version = folder, version
        self._db, self._folder_id = folder.db, folder.row.id

    def place(self, member_id: str) -> str:
        return f"{FOLDERS[self.version]}/{member_id}"

    def files(self) -> list[str]:
        return [file for file in self.folder.files(FOLDERS[self.version]) if file.endswith(".md")]

    def read(self, file: str) -> Profile:
        """Raises `Unreadable`."""
        try:
            return profile_file.parse(self.folder.text(file) or "", self.version)
        except InputError as error:
            raise Unreadable(error.cause) from None

    def everyone(self) -> Iterator[tuple[str, Profile]]:
        for file in self.files():
            try:
                yield file, self.read(file)
            except Unreadable as fault:
                self._warn(file, fault)

    def of(self, member_ids: Sequence[str]) -> dict[str, Profile] | None:
        """By file. None if one cannot be read, since writing would then lose what it holds."""
        found, files = {}, self.files()
        for member_id in member_ids:
            prefix = f"{FOLDERS[self.version]}/{id_part(member_id)}-"
            for file in (one for one in files if one.startswith(prefix)):
                try:
                    profile = self.read(file)
                except Unreadable as fault:
                    self._warn(file, fault)
                    return None
                profile.wxid = profile.wxid or member_id
                if profile.wxid == member_id:
                    found[file] = profile
        return found

    def background(self, member: Member, name: Name) -> Background | None:
        """Without what this very digest added, so that writing it again gives the same."""
        known = next(iter((self.of(member.ids) or {}).values()), None)
        if known is None or not known.first_seen or known.first_seen >= name.last:
            return None
        own = self.counts(known).get(name.file, 0)
        others = known.digest_appearances - (own >= ACTIVE)

        def latest(section: str) -> list[str]:
            dated = ((DATED.match(one), one) for one in known.entries(section))
            return [one for day, one in dated if not day or day[1] < str(name.last)][-_RECALLED:]

        usual = (known.total_messages - own) / others if others > 0 else 0
        tags = known.entries("tags")
        return Background(
            known.names[1:], known.tags, tags, latest("quotes"), latest("events"), usual
        )

    def counts(self, profile: Profile) -> dict[str, int]:
        return group_folders.counts(self._db, self._folder_id, self.place(profile.wxid))

    def open(self, member: Member) -> "Revision | None":
        found = self.of(member.ids)
        return None if found is None else Revision(self, member, found)

    def _warn(self, file: str, fault: Unreadable) -> None:
        self.folder.warnings.append(f"{self.folder.path / file} was left alone: {fault}")


class Revision:
    """One member's profile while it is being brought up to date."""

    def __init__(self, shelf: Profiles, member: Member, found: dict[str, Profile]) -> None:
        self._shelf, self._member, self._files = shelf, member, list(found)
        self._db, self._folder_id = shelf.folder.db, shelf.folder.row.id
        self._place = shelf.place(member.ids[0])
        self.is_new = not found
        first, *others = found.values() or [Profile(shelf.version, member.ids[0])]
        if self.is_new:  # Whoever deletes a profile begins it afresh.
            group_folders.forget_place(self._db, self._folder_id, self._place)
        self.profile, self.counts = first, shelf.counts(first)
        self._seen = first.first_seen, first.last_seen
        self._marks = group_folders.lines(self._db, self._folder_id, shelf.place(first.wxid))
        for other in others:
            self._absorb(other)
        self._old_places = {shelf.place(one.wxid) for one in found.values()}

    def spans(self, name: Name) -> bool:
        """Whether the profile, as it was found, reached from before this digest to after it."""
        first, last = self._seen
        return bool(first and last and first <= name.last <= last)

    def count(self, name: Name, messages: int, counted_unseen: int = 0) -> None:
        """`counted_unseen` is what another writer of this folder has counted for the digest."""
        profile, before = self.profile, self.counts.get(name.file, counted_unseen)
        profile.total_messages = max(0, profile.total_messages + messages - before)
        profile.digest_appearances += (messages >= ACTIVE) - (before >= ACTIVE)
        self.counts[name.file] = messages
        if messages:
            self._see(name.last)

    def add(self, section: str, note: Sentence, day: date | None = None) -> None:
        """Once only: what the user has since reworded or removed does not come back."""
        entry = f"[{day}] {note.text}" if day and section in ("quotes", "events") else note.text
        present = self.profile.entries(section)
        has_room = len(present) < _ROOM.get(section, len(present) + 1)
        is_new = _gist(section, entry) not in {_gist(section, one) for one in present}
        if checksum(entry) not in self._marks and has_room and is_new:
            self.profile.add(section, entry)
            self._marks[checksum(entry)] = set(note.sources)

    def save(self, say: Wording, aliases: Iterable[str] = ()) -> None:
        profile, member, folder = self.profile, self._member, self._shelf.folder
        private = set(map(name_key, member.private_names))

        def sayable(names: Iterable[str], but: Sequence[str]) -> list[str]:
            kept = (one for one in names if one and name_key(one) not in private)
            return [one for one in dict.fromkeys(kept) if one not in but]

        earlier = [*profile.group_nicknames, *member.earlier_names, profile.name]
        profile.name, profile.wxid = member.name, member.ids[0]
        profile.group_nicknames = sayable(earlier, [member.name])
        profile.aliases = sayable(
            [*profile.aliases, *aliases], profile.names[: 1 + len(profile.group_nicknames)]
        )
        stem = f"{FOLDERS[profile.version]}/{id_part(profile.wxid)}-{safe_part(profile.name)}"
        # Two members may differ only in case, or in what no file's name can hold.
        others = {one.casefold() for one in self._shelf.files() if one not in self._files}
        is_taken = f"{stem}.md".casefold() in others
        file = f"{stem}.{checksum(profile.wxid) % 16**6:06x}.md" if is_taken else f"{stem}.md"
        # Where case is ignored, the file under its old name is the very file that is written.
        file = next((one for one in self._files if one.casefold() == file.casefold()), file)
        folder.remove(self._files)
        folder.write(file, profile.text(say))
        for place in self._old_places:
            group_folders.forget_place(self._db, self._folder_id, place)
        group_folders.put_counts(self._db, self._folder_id, self._place, self.counts)
        for mark, sources in self._marks.items():
            group_folders.add_line(self._db, self._folder_id, self._place, mark, sources)

    def _see(self, day: date) -> None:
        self.profile.first_seen = min(self.profile.first_seen or day, day)
        self.profile.last_seen = max(self.profile.last_seen or day, day)

    def _absorb(self, other: Profile) -> None:
        """After two people were found to be one."""
        profile, is_copy = self.profile, other.wxid == self.profile.wxid
        if not is_copy:
            profile.total_messages += other.total_messages
            profile.digest_appearances += other.digest_appearances
            for file, messages in self._shelf.counts(other).items():
                profile.digest_appearances -= min(self.counts.get(file, 0), messages) >= ACTIVE
                self.counts[file] = self.counts.get(file, 0) + messages
            self._marks |= group_folders.lines(
                self._db, self._folder_id, self._shelf.place(other.wxid)
            )
        for day in filter(None, (other.first_seen, other.last_seen)):
            self._see(day)
        profile.group_nicknames += [*other.group_nicknames, other.name]
        profile.aliases += other.aliases
        profile.tags = list(dict.fromkeys(profile.tags + other.tags))
        profile.extras = list(dict.fromkeys(profile.extras + other.extras))
        for section in other.body:
            for entry in other.entries(section):
                if entry not in profile.entries(section):
                    profile.add(section, entry)


def quoted_in(entry: str) -> str:
    """The words of an entry among the quotes, without the roast's comment."""
    words, end, _ = entry.partition("「")[2].partition("」")
    return words.partition(" — ")[0] if end else ""


def as_roast_quote(note: Sentence) -> Sentence:
    """The roast's library has the quote and its comment inside one pair of marks."""
    cited = CITED.search(note.text)
    if cited is None:
        return note
    comment = CITED.sub("", note.text[cited.end() :]).strip(" —，,:：…")
    return Sentence(f"「{cited[1]}{f' — {comment}' * bool(comment)}」", note.sources)


def _gist(section: str, entry: str) -> str:
    """What is equal for two entries that say the same."""
    if section == "quotes" and quoted_in(entry):
        return name_key(quoted_in(entry))
    return re.sub(r"[\W\d]" if section == "flaws" else r"\W", "", name_key(entry))
