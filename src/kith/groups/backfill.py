"""Makes profiles out of saved digests alone. Each entry says which digest it is from."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from kith.groups.discretion import Discretion
from kith.groups.draft import CITED, Sentence, one_line
from kith.groups.files import history, saved
from kith.groups.files.folder import Folder
from kith.groups.files.profiles import ACTIVE, Profiles, Revision
from kith.groups.files.saved import Name
from kith.groups.roster import Member, tidy_name
from kith.groups.wording import Wording, in_any_language, language_of
from kith.groups.writing import attribution
from kith.text.tokens import width
from kith.types import DigestVersion

#: Whether a member said these words in a digest's days. None where the ledger cannot tell.
Verify = Callable[[Member, str, Name], bool | None]

_FEWEST_DIGESTS = 3
_QUOTES_A_DIGEST = 3
_SHORTEST_QUOTE = 5
# The width of a few words that only lead in to a quote.
_LEAD_IN = 8
_TALLIES = (
    *("helped", "helped_many", "partner", "links", "pictures", "spoke", "no_topic"),
    *("more_than_usual", "less_than_usual", "other_role", "same_role"),
)
_TAG_BREAK = re.compile(" ?[/／、] ?")


@dataclass
class _Appearance:
    name: str
    #: None for someone who has a portrait but is not among the ten on the leaderboard.
    messages: int | None = None
    tag: str = ""
    remarks: list[str] = field(default_factory=list)
    quotes: list[str] = field(default_factory=list)


@dataclass
class Backfill:
    folder: Folder
    #: Everyone whose id is known, and of them those who must not be written about.
    members: Sequence[Member]
    left_out: Sequence[Member]
    verify: Verify
    is_erased: Callable[[str], bool] | None
    skipped: list[str] = field(default_factory=list)
    refusals: Counter[str] = field(default_factory=Counter)

    def run(self, version: DigestVersion) -> tuple[int, int]:
        """Returns how many profiles came of how many digests."""
        names = sorted(
            n for n in map(saved.name_of, self.folder.files()) if n and n.version == version
        )
        texts = {name: self.folder.text(name.file) or "" for name in names}
        say = Wording(language_of(line for text in texts.values() for line in text.split("\n")))
        shown = [one for one in self.members if one not in self.left_out]
        discretion = Discretion(
            shown, self.left_out, roast=version == "roast", is_erased=self.is_erased
        )
        bearers: defaultdict[str, set[Member]] = defaultdict(set)
        for member in self.members:
            for name in (*member.names, *member.private_names, *member.aliases):
                bearers[name].add(member)
        seen: defaultdict[Member | str, dict[Name, _Appearance]] = defaultdict(dict)
        for digest, text in texts.items():
            for one in _appearances(text):
                found = bearers[one.name]
                seen[next(iter(found)) if len(found) == 1 else one.name][digest] = one
        written = 0
        for who, theirs in seen.items():
            if len(theirs) < _FEWEST_DIGESTS or who in self.left_out:
                continue
            if isinstance(who, str):
                self.skipped.append(who)
            elif revision := Profiles(self.folder, version).open(_latest_named(who, theirs)):
                self._count(revision, theirs)
                for digest, one in theirs.items():
                    self._note(revision, who, digest, one, discretion, say)
                revision.save(say)
                written += 1
        return written, len(names)

    def _count(self, revision: Revision, theirs: dict[Name, _Appearance]) -> None:
        """A digest within a profile's dates was counted by whoever wrote the profile."""
        ours, least = history.records(self.folder), []
        for digest, one in theirs.items():
            count = ACTIVE if one.messages is None else one.messages
            is_known = digest.file in revision.counts or (
                digest.file in ours and not revision.is_new
            )
            if not is_known:
                revision.count(digest, count, count if revision.spans(digest) else 0)
            least += [count] * (count >= ACTIVE)
        profile = revision.profile
        profile.total_messages = max(profile.total_messages, sum(least))
        profile.digest_appearances = max(profile.digest_appearances, len(least))

    def _note(
        self,
        revision: Revision,
        member: Member,
        digest: Name,
        one: _Appearance,
        discretion: Discretion,
        say: Wording,
    ) -> None:
        def admitted(prose: str, quotes: Sequence[str]) -> bool:
            is_private = not discretion.allows_prose(discretion.tokenised(prose)) or not all(
                discretion.allows_quote(quote, True) for quote in quotes
            )
            is_false = any(self.verify(member, quote, digest) is False for quote in quotes)
            self.refusals.update(["privacy"] if is_private else ["not_verbatim"] * is_false)
            return not (is_private or is_false)

        # What Kith's own run chose for a profile is there already.
        if digest.file in history.records(self.folder) and not revision.is_new:
            return
        source = say("according_to", file=digest.file)
        for tag in filter(None, _TAG_BREAK.split(one.tag)):
            if admitted(tag, ()):
                revision.add("tags", Sentence(tag))
        for quote in one.quotes[:_QUOTES_A_DIGEST]:
            if admitted("", [quote]):
                revision.add("quotes", Sentence(f"「{quote}」{source}"), digest.last)
        for remark in one.remarks:
            quotes = re.findall("「([^「」]+)」", remark)
            if admitted(remark, quotes):
                section = "flaws" if digest.version == "roast" and not quotes else "events"
                revision.add(section, Sentence(remark + source), digest.last)


def _latest_named(member: Member, theirs: dict[Name, _Appearance]) -> Member:
    """Someone who is not in the ledger bears the latest name that the digests give them."""
    borne = [tidy_name(one.name) for one in theirs.values() if one.name not in member.private_names]
    name = borne[-1] if borne and member.key < 0 else member.name
    earlier = [one for one in borne if one not in member.aliases]
    return Member(
        member.key, member.ids, name, [*earlier, *member.earlier_names], member.private_names
    )


@cache
def _tallies() -> re.Pattern[str]:
    """The lines of Kith's own portraits that tell of no event."""
    forms = (re.escape(form) for key in _TALLIES for form in in_any_language(key))
    return re.compile("|".join(re.sub(r"\\{\w+\\}", " ?.{1,200}", form) for form in forms))


def _appearances(text: str) -> Iterator[_Appearance]:
    lines = list(saved.read(text))
    found = {line.name: _Appearance(line.name) for line in lines if line.name}
    people = [Member(key, [], name, [], []) for key, name in enumerate(found, 1)]
    names, keys = Discretion(people, (), roast=False), {one.name: one.key for one in people}
    for line in lines:
        said = one_line(
            saved.BULLET.sub("", line.text, count=1) if line.role == "bullet" else line.text
        )
        if line.role == "rank":
            found[line.name].messages = line.number
        elif line.role == "member":
            found[line.name].tag = one_line(line.tag)
        elif line.role in ("text", "bullet") and line.section != "bot":
            cited = list(attribution.citations(names.tokenised(said), keys.get(line.name)))
            for one in cited:
                if one.speaker and not one.is_title and len(one.words) >= _SHORTEST_QUOTE:
                    quotes = found[people[one.speaker - 1].name].quotes
                    quotes += [one.words] * (one.words not in quotes)
            is_bare_quote = bool(cited) and width(CITED.sub("", said)) <= _LEAD_IN
            if line.name and not is_bare_quote and not _tallies().fullmatch(said):
                found[line.name].remarks.append(said)
    yield from found.values()
