"""What one member did in a stretch, counted."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from kith.groups.roster import Member
from kith.groups.stretch import Said
from kith.groups.writing.checks import Checks
from kith.groups.writing.strands import Strand
from kith.text.tokens import width

_QUOTABLE = range(12, 150)
_TRIED = 6


@dataclass(eq=False)
class Conduct:
    member: Member
    lines: list[Said]
    #: Those that they typed to the group.
    texts: list[Said]
    #: The topics in which they spoke, those where they said most first.
    strands: list[Strand]
    longest_run: int
    checks: Checks

    @cached_property
    def started(self) -> list[Strand]:
        return [
            s
            for s in self.strands
            if s.first.member is self.member and len(s.people) > 1 and len(s.lines) > 2
        ]

    @cached_property
    def helped(self) -> list[Member]:
        """Those whose questions they replied to."""
        asked = (one.surely_answers for one in self.texts if one.cues.subject and not one.asks)
        return list(dict.fromkeys(q.member for q in asked if q and q.member and q.asks))

    @cached_property
    def partner(self) -> Member | None:
        """Whom they both answered and were answered by, most."""
        given = Counter(one.answers.member for one in self.lines if one.answers)
        taken = Counter(reply.member for one in self.lines for reply in one.replies)
        mutual = {one: given[one] + taken[one] for one in given if one and taken[one]}
        best = max(mutual, key=mutual.__getitem__, default=None)
        return best if best and mutual[best] >= 4 else None

    @cached_property
    def questions(self) -> int:
        return sum(one.asks for one in self.texts)

    @cached_property
    def links(self) -> int:
        return sum(one.link is not None for one in self.lines)

    @cached_property
    def pictures(self) -> int:
        return sum(one.row.kind == "media" and not one.link for one in self.lines)

    @cached_property
    def usual_width(self) -> int:
        return sorted(width(one.words) for one in self.texts or self.lines)[len(self.texts) // 2]

    def best_line(self, told: set[int], *, lasting: bool = False) -> Said | None:
        """A line that stands by itself and drew replies. One not yet `told` is preferred."""

        def merit(said: Said) -> float:
            substance = min(len(said.cues.subject), 6) / 2 + 1.5 * min(len(said.repliers), 3)
            substance += 2 * bool(said.laughers)
            return substance - 2 * said.cues.asks - said.cues.answers - 2 * (said.row.id in told)

        telling = (
            one
            for one in self.texts
            if len(one.cues.subject) > 1
            and one.is_remark
            and not one.is_laughter
            and "\n" not in one.words
        )
        for said in sorted(telling, key=merit, reverse=True)[:_TRIED]:
            fits = said.excerpt and width(said.excerpt.words) in _QUOTABLE and not said.link
            if fits and self.checks.may_quote(said, lasting=lasting):
                return said
        return None


def of_everyone(checks: Checks, strands: list[Strand], for_bot: set[Said]) -> list[Conduct]:
    runs: dict[Member | None, int] = {}
    for member, run in groupby(checks.stretch.said, key=lambda one: one.member):
        runs[member] = max(runs.get(member, 0), len(list(run)))
    titled = {one: strand for strand in strands if strand.title for one in strand.lines}
    found = []
    for member, lines in checks.stretch.by_member.items():
        texts = [one for one in lines if one.words and one not in for_bot]
        spoken = Counter(
            titled[one] for one in lines if one in titled and one.words and not one.cues.is_reaction
        )
        theirs = [strand for strand, _ in spoken.most_common()]
        found.append(Conduct(member, lines, texts, theirs, runs[member], checks))
    return found
