"""The messages that a digest covers: who said what, in which thread, and in answer to what."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import log
from operator import attrgetter

from kith.groups import cues, excerpts
from kith.groups.excerpts import Excerpt, Link
from kith.groups.files.profiles import ACTIVE
from kith.groups.roster import Member, Roster
from kith.groups.threads import Line
from kith.groups.threads.cues import Cues, read_cues
from kith.groups.threads.untangling import untangle_read
from kith.ledger.rows import parts_of
from kith.store.rows import Row
from kith.text.stamps import MINUTE

# A speaker's next line carries on their last one for this long.
_BREATH = 3 * MINUTE
_FRAGMENTS = 4
_COMMAND = re.compile(r"![A-Za-z]|/[a-z]+(?: |$)")
_AFTERMATH, _AFTERMATH_LINES = 20 * MINUTE, 5


@dataclass(eq=False, repr=False)
class Said:
    row: Row
    #: None for someone who is left out, or hidden.
    member: Member | None
    #: What they typed themselves. Empty for media, forwards and those who are left out.
    words: str
    cues: Cues
    thread: int
    addressed: list[Member]
    #: Its index in the stretch.
    place: int
    #: The line that it follows from, and whether the source says so. Else it is inferred.
    parent: "Said | None" = None
    is_linked: bool = False
    #: The line of someone else's that it answers: the parent, or the question that led up to that.
    answers: "Said | None" = None
    replies: list["Said"] = field(default_factory=list)
    #: The speaker's next line, where that carries this one on.
    sequel: "Said | None" = None

    @property
    def follows_at_once(self) -> bool:
        return self.parent is not None and self.parent.place == self.place - 1

    @cached_property
    def excerpt(self) -> Excerpt | None:
        return excerpts.excerpt(self.words, [n for one in self.addressed for n in one.names])

    @cached_property
    def link(self) -> Link | None:
        return excerpts.link_in(self.row, self.words) if self.member else None

    @cached_property
    def asks(self) -> bool:
        return self.excerpt is not None and cues.has("asks", self.excerpt.words)

    @cached_property
    def is_remark(self) -> bool:
        """Words that can be quoted by themselves: no command to a bot, and no lead-in to a link."""
        found = self.excerpt
        is_lead_in = found is not None and found.is_cut and self.link is not None
        return found is not None and not is_lead_in and not _COMMAND.match(found.words)

    @cached_property
    def is_of_another(self) -> bool:
        return cues.has("third_person", self.words)

    @cached_property
    def is_laughter(self) -> bool:
        return self.cues.is_short and cues.has("laughs", self.words)

    @property
    def surely_answers(self) -> "Said | None":
        """What it answers, where there is more to go on than a guess at the thread."""
        other = self.answers
        is_sure = other is not None and (
            self.is_linked
            or other.member in self.addressed
            or self.follows_at_once
            or not set(self.cues.subject).isdisjoint(other.cues.subject)
        )
        return other if is_sure else None

    @property
    def laughers(self) -> set[Member]:
        return {one.member for one in self.replies if one.member and one.is_laughter}

    @property
    def repliers(self) -> set[Member]:
        return {one.member for one in self.replies if one.member}


class Stretch:
    """`rows` are in order, without notices."""

    def __init__(self, rows: Sequence[Row], roster: Roster, left_out: Collection[Member]) -> None:
        self.roster, self.left_out = roster, left_out
        lines = _lines(rows, roster)
        read = read_cues(lines, {key: one.names for key, one in roster.members.items()})
        found = untangle_read(lines, read)
        self.said: list[Said] = []
        for row, its_cues, thread in zip(rows, read, found.thread_of, strict=True):
            member = roster.of_sender.get(row.sender_id)
            member = None if member in left_out else member
            addressed = [roster.members[key] for key in its_cues.addressed]
            words = excerpts.own_words(row) if member else ""
            self.said.append(Said(row, member, words, its_cues, thread, addressed, len(self.said)))
        for one, index, is_certain in zip(self.said, found.parent, found.is_certain, strict=True):
            parent = None if index is None else self.said[index]
            one.parent, one.is_linked = parent, is_certain
            if parent and parent.member is not one.member:
                one.answers = parent if is_certain else _question_behind(parent)
                one.answers.replies.append(one)
            elif parent and one.row.at - parent.row.at <= _BREATH:
                parent.sequel = parent.sequel or one
        self.threads = [[self.said[index] for index in thread] for thread in found.groups()]
        self.by_id = {one.row.id: one for one in self.said}
        by_member: defaultdict[Member, list[Said]] = defaultdict(list)
        for one in self.said:
            if one.member:
                by_member[one.member].append(one)
        #: The most active first, and of equals the one who spoke first.
        self.by_member = dict(sorted(by_member.items(), key=lambda item: -len(item[1])))

    @property
    def active(self) -> list[Member]:
        return [one for one, theirs in self.by_member.items() if len(theirs) >= ACTIVE]

    def around(self, said: Said) -> list[Said]:
        """The lines whose matter it may betray: those just before it, and answers about someone."""
        thread = self.threads[said.thread]
        place = bisect_left(thread, said.place, key=attrgetter("place"))
        before = thread[max(0, place - _AFTERMATH_LINES) : place]
        if said.is_of_another:
            before += self.said[max(0, said.place - _AFTERMATH_LINES) : said.place]
        replies = said.replies[:_FRAGMENTS] if said.cues.asks else []
        return [
            *(one for one in before if said.row.at - one.row.at <= _AFTERMATH),
            *(one for one in replies if one.is_of_another),
        ]

    def after(self, said: Said, lines: int) -> list[Said]:
        return self.said[said.place + 1 : said.place + 1 + lines]

    @cached_property
    def threads_using(self) -> Counter[str]:
        return Counter(
            stem for thread in self.threads for stem in {s for n in thread for s in n.cues.subject}
        )

    def weights(self, thread: Sequence[Said]) -> dict[str, float]:
        """How well each stem tells this thread from the others."""
        uses = Counter(stem for one in thread if one.words for stem in one.cues.subject)
        total = len(self.threads) + 1
        return {
            stem: (1 + log(count)) * log(1 + total / self.threads_using[stem]) / log(1 + total)
            for stem, count in uses.items()
        }


def _question_behind(said: Said) -> Said:
    """People follow a question with details and a picture, and the answer comes after those."""
    earlier = said
    for _ in range(_FRAGMENTS):
        if earlier.cues.asks:
            return earlier
        if earlier.parent is None or earlier.parent.sequel is not earlier:
            break
        earlier = earlier.parent
    return said


def _lines(rows: Sequence[Row], roster: Roster) -> list[Line]:
    places = {row.id: index for index, row in enumerate(rows)}
    known = {n: key for key, one in roster.members.items() for n in (*one.names, *one.ids)}
    lines = []
    for row in rows:
        member = roster.of_sender.get(row.sender_id)
        if member is None:
            lines.append(Line(-row.sender_id, "", row.at, "media"))
            continue
        parts = parts_of(row.parts)
        lines.append(
            Line(
                member.key,
                row.text,
                row.at,
                row.kind,
                places.get(row.reply_to or 0),
                tuple(known[name] for name in parts.mentions if name in known),
                parts.quote.text if parts.quote else "",
            )
        )
    return lines
