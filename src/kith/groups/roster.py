"""The members of one group, under the names that they bear there and no others."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import islice

from kith.groups import cues
from kith.groups.draft import one_line
from kith.groups.wording import Wording
from kith.ledger import ids
from kith.ledger.directory import ConversationEntry, Directory, PersonEntry, Sender
from kith.store import accounts, decisions, imports, messages
from kith.store.database import Transaction
from kith.store.scope import Scope
from kith.text import contact_details
from kith.text.names import name_key
from kith.text.words import EMOJI, HAS_HAN
from kith.types import DigestVersion

_LONGEST_NAME = 60
_MENTIONS_READ = 5_000
_QUOTE_MARKS = str.maketrans("「」《》", "''''")
# What would let a line that begins with a name pass for a heading, a bullet or a rank.
_STRUCTURE = re.compile(r"^[•#>📊🤖⏱\s]+|(?<=^\d\.) |(?<=^\d\d\.) |(?<=[:：]) ")


@dataclass(eq=False, slots=True)
class Member:
    #: The person's key in the ledger. Below 0 for someone who is known from files alone.
    key: int
    #: What their files are named by. There are several after a merge, and the first counts.
    ids: list[str]
    name: str
    #: Oldest first.
    earlier_names: list[str]
    #: The user's own names for them, and those from other chats.
    private_names: list[str]
    #: What others call them, by their profile.
    aliases: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [self.name, *self.earlier_names]


class Roster:
    """`chosen` gives the name for an id where the user has set one for this group."""

    def __init__(
        self,
        db: Transaction,
        directory: Directory,
        group: ConversationEntry,
        wording: Wording,
        chosen: Mapping[str, str],
        my_name: str = "",
    ) -> None:
        self._my_name = my_name
        self._db, self._group, self._wording = db, group, wording
        self._mentions: str | None = None
        theirs: defaultdict[PersonEntry, list[Sender]] = defaultdict(list)
        for sender in sorted(group.senders, key=lambda one: one.row.last_at or 0):
            if sender.person:
                theirs[sender.person].append(sender)
        tables = {
            one.id
            for one in imports.newest_first(db)
            if one.paths and all(path.lower().endswith(".csv") for path in one.paths)
        }
        self._further = {
            seen.sender_id: (seen.import_id in tables, seen.other_names)
            for seen in accounts.appearances(db)
            if seen.other_names
        }
        self.members = {one.id: self._member(one, its, chosen) for one, its in theirs.items()}
        self.of_sender = {s.row.id: self.members[p.id] for p, its in theirs.items() for s in its}
        self._heirs = directory.merged_people
        self._tell_namesakes_apart()
        self.excluded = {
            self.members[person.id]: scope
            for person, scope in exclusions(db, directory).items()
            if person.id in self.members
        }

    def get(self, key: int) -> Member | None:
        return self.members.get(self._heirs.get(key, key))

    def left_out(self, version: DigestVersion) -> set[Member]:
        return {one for one, scope in self.excluded.items() if scope in ("everything", version)}

    def _member(
        self, person: PersonEntry, senders: list[Sender], chosen: Mapping[str, str]
    ) -> Member:
        member_ids = ids_of(senders)
        borne = [self._public_name(person, sender) for sender in senders]
        set_name = next((chosen[key] for key in member_ids if key in chosen), "")
        if person.is_me and borne[-1].casefold() in cues.listed("names_for_me"):
            set_name = set_name or self._my_name  # "Me" means nothing to the others.
        name = tidy_name(set_name) or self._legible(borne[-1], member_ids[0], person.is_me)
        # The user sets a name where the source's is a remark of theirs.
        earlier = [] if set_name else [tidy_name(one) for one in borne if _is_a_name(one)]
        public = {name_key(one) for one in (name, *earlier, *(() if set_name else borne))}
        return Member(
            person.id,
            member_ids,
            name,
            [one for one in dict.fromkeys(earlier) if one != name and one not in member_ids],
            [one for one in person.names if name_key(one) not in public and not person.is_me],
        )

    def _public_name(self, person: PersonEntry, sender: Sender) -> str:
        """Exports of WeChat and QQ may show the user's remark, with the nickname beside it."""
        shown = sender.row.name
        from_table, further = self._further.get(sender.row.id, (False, ()))
        if not further or self._group.platform not in ("wechat", "qq") or person.is_me:
            return shown
        remarks = {person.given_name}
        for chat in person.direct_conversations:
            remarks.update(chat.titles, (s.row.name for s in chat.senders if s.person is person))
        # WeChat's tables put the remark first. So has wx-cli, if it gives two names beside it.
        is_remark = self._group.platform == "wechat" and (from_table or len(further) > 1)
        names = [*further, shown] if is_remark else [shown, *further]
        return min(names, key=lambda name: (not self._is_mentioned(name), name in remarks))

    def _is_mentioned(self, name: str) -> bool:
        if self._mentions is None:
            rows = islice(messages.newest_first(self._db, self._group.id, Scope()), _MENTIONS_READ)
            self._mentions = "\n".join(row.text for row in rows if "@" in row.text) + "\n"
        return any(f"@{name}{end}" in self._mentions for end in "\u2005 \n")

    def _legible(self, name: str, member_id: str, is_me: bool) -> str:
        if not _is_a_name(name) or (name == member_id and name.startswith("wxid_")):
            return self._marked(self._wording("member"), member_id)
        name = tidy_name(name)
        is_slight = len(name) < 2 or EMOJI.fullmatch(name) or not any(map(str.isalnum, name))
        if self._group.platform == "wechat" and not HAS_HAN.search(name):
            is_slight = is_slight or len(name) == 2
        is_placeholder = is_slight or name.casefold() in cues.listed("placeholder_names")
        return self._marked(name, member_id) if is_placeholder and not is_me else name

    def _marked(self, name: str, member_id: str) -> str:
        return self._wording("bracketed", name=name, note=f"…{one_line(member_id)[-4:]}")

    def _tell_namesakes_apart(self) -> None:
        bearers = Counter(one.name for one in self.members.values())
        for one in self.members.values():
            if bearers[one.name] > 1:
                one.name = self._marked(one.name, one.ids[0])


def tidy_name(name: str, most: int = _LONGEST_NAME) -> str:
    return _STRUCTURE.sub("", one_line(name).translate(_QUOTE_MARKS))[:most].strip()


def _is_a_name(name: str) -> bool:
    """WhatsApp shows a stranger by their number, and some people put theirs in their name."""
    return bool(tidy_name(name)) and not contact_details.find(name)


def ids_of(senders: Iterable[Sender]) -> list[str]:
    """The platform's ids first. Others are made from the name, to be the same in every home."""
    found = {}
    for account in (sender.account for sender in senders if sender.account):
        given = account.external_id
        if contact_details.find(given or account.name) and not (given or "").startswith("wxid_"):
            found[1, account.id] = ids.public("account", account.id)
        elif given:
            found[0, account.id] = given
        else:
            found[1, account.id] = f"member_{sha256(account.name.encode()).hexdigest()[:10]}"
    return list(dict.fromkeys(found[key] for key in sorted(found)))


def exclusions(db: Transaction, directory: Directory) -> dict[PersonEntry, str]:
    """Who has opted out, of "everything" or of the "roast"."""
    scopes: dict[int, str] = {}
    for decision in decisions.in_order(db):
        if decision.kind == "exclude":
            scopes |= dict.fromkeys(decision.accounts, decision.value)
    return {
        person: min(theirs)
        for person in (directory.people.values() if scopes else ())
        if (theirs := {scopes.get(key, "nothing") for key in person.accounts} - {"nothing"})
    }
