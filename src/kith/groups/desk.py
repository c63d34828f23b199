"""One group in one folder, as of one state of the ledger."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from functools import cached_property
from itertools import islice

from kith.errors import InputError
from kith.groups import period
from kith.groups.discretion import Discretion, erased_names
from kith.groups.draft import one_line
from kith.groups.files import memory
from kith.groups.files.extend import Preferences
from kith.groups.files.folder import Folder, id_part
from kith.groups.files.profiles import Profiles
from kith.groups.files.saved import Name
from kith.groups.period import Period
from kith.groups.roster import Member, Roster, tidy_name
from kith.groups.stretch import Said, Stretch
from kith.groups.wording import Wording, language_of
from kith.groups.writing.checks import Checks
from kith.groups.writing.composing import Brief
from kith.ledger.directory import ConversationEntry, Directory
from kith.store import messages
from kith.store.database import Transaction
from kith.store.scope import Scope
from kith.text.wording import Language
from kith.types import DigestVersion

_LANGUAGE_SAMPLE = 500
_DESCRIPTION_CHARS = 100


@dataclass(frozen=True)
class Desk:
    db: Transaction
    directory: Directory
    group: ConversationEntry
    folder: Folder
    preferences: Preferences
    zone: tzinfo
    #: The configured one.
    my_name: str
    language: Language | None = None
    _stretches: dict[tuple[Period, frozenset[Member]], Stretch] = field(default_factory=dict)

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.language or language_in(self.db, self.group))

    @cached_property
    def title(self) -> str:
        return title_of(self.group) or self.wording("group")

    @cached_property
    def roster(self) -> Roster:
        chosen = memory.names(self.folder)
        if self.preferences.self_wxid and self.preferences.self_display:
            chosen[self.preferences.self_wxid] = self.preferences.self_display
        return Roster(
            self.db,
            self.directory,
            self.group,
            self.wording,
            chosen,
            self.preferences.self_display or self.my_name,
        )

    @cached_property
    def is_erased(self) -> Callable[[str], bool] | None:
        return erased_names(self.db)

    def speaking(self, language: Language | None) -> "Desk":
        return (
            self if language == self.language else replace(self, language=language, _stretches={})
        )

    def stretch(self, covered: Period, version: DigestVersion) -> Stretch:
        key = covered, frozenset(self.roster.left_out(version))
        if key not in self._stretches:
            rows = period.rows_in(self.db, self.group.id, covered, self.zone)
            self._stretches[key] = Stretch(rows, self.roster, key[1])
        return self._stretches[key]

    def checks(self, stretch: Stretch, version: DigestVersion) -> Checks:
        shown = [one for one in self.roster.members.values() if one not in stretch.left_out]
        discretion = Discretion(
            shown,
            stretch.left_out,
            roast=version == "roast",
            hidden=hidden_names(self.directory) if self.group.hidden else (),
            is_erased=self.is_erased,
        )
        return Checks(stretch, discretion, self.wording)

    def brief(self, checks: Checks, name: Name) -> Brief:
        """The normal digest knows only the normal profiles, and the roast only its own."""
        shelf = Profiles(self.folder, name.version)
        known = {one: shelf.background(one, name) for one in checks.stretch.active}

        def describe(said: Said) -> str:
            is_picture = said.row.kind == "media" and said.row.external_id
            try:
                text = is_picture and self.folder.text(
                    f"imgs/{id_part(said.row.external_id or '')}.txt"
                )
            except InputError:
                return ""
            line = tidy_name(one_line(text or ""), _DESCRIPTION_CHARS)
            return line if line and checks.discretion.allows_quote(line) else ""

        return Brief(
            name.version == "roast",
            (name.last - name.first).days + 1,
            self.preferences.bot_aliases,
            {member: background for member, background in known.items() if background},
            describe,
        )


def hidden_names(directory: Directory) -> set[str]:
    """Of those whom agents and models are not shown."""
    return set(directory.all_names).difference(*(one.names for one in directory.people.values()))


def title_of(group: ConversationEntry) -> str:
    """Never the title that Kith makes up from the user's names for its members."""
    return one_line(group.titles[0]) if group.titles else ""


def id_of(group: ConversationEntry) -> str:
    return group.external_ids[0] if group.external_ids else f"group_{group.key[:10]}"


def language_in(db: Transaction, group: ConversationEntry) -> Language:
    rows = islice(messages.newest_first(db, group.id, Scope()), _LANGUAGE_SAMPLE)
    return language_of(row.text for row in rows if row.kind == "text")
