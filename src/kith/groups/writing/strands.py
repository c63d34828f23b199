"""A stretch of talk on one subject: how much it weighs, where it begins and what it is called."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from math import log

from kith.groups import cues
from kith.groups.draft import Sentence
from kith.groups.roster import Member
from kith.groups.stretch import Said
from kith.groups.writing import titles
from kith.groups.writing.checks import Checks
from kith.text.tokens import width

LONG = 15
MOST_WEIGHED = 150
# The width of a line that is worth a mention even if nobody replied.
_SUBSTANTIAL = 70
# In lines after the first.
_NEAR, _EARLY = 6, 12


@dataclass(eq=False)
class Strand:
    """A thread that may become a topic."""

    lines: list[Said]
    checks: Checks

    @cached_property
    def people(self) -> list[Member]:
        return list(dict.fromkeys(one.member for one in self.lines if one.member))

    @cached_property
    def weight(self) -> float:
        substance = sum(min(len(one.cues.subject), 4) / 4 for one in self.lines if one.words)
        if len(self.people) < 2:
            is_notable = any(
                width(one.words) >= _SUBSTANTIAL and not one.asks for one in self.lines
            )
            return 0.5 if is_notable else 0
        return (1 + substance) ** 0.8 * log(1 + len(self.people)) if substance else 0

    @cached_property
    def weights(self) -> dict[str, float]:
        return self.checks.stretch.weights(self.lines)

    @cached_property
    def opening(self) -> list[Said]:
        """The first lines that may be shown. None if the thread is about a private matter."""
        telling = (one for one in self.lines if one.link or (one.excerpt and one.cues.subject))
        first = [one for _, one in zip(range(6), telling, strict=False)]
        shown = [one for one in first if self.checks.may_quote(one) or self.checks.may_share(one)]
        if shown[:1] != first[:1]:
            return []
        anchor = self._anchor() if len(self.lines) >= LONG else None
        return [anchor, *shown] if anchor and self.checks.may_quote(anchor) else shown

    def _anchor(self) -> Said | None:
        """A long thread may begin with small talk. This is where its main matter was raised."""
        spoken = Counter(one.member for one in self.lines)

        def merit(place: int, said: Said) -> float:
            on_topic = sorted(
                (self.weights.get(stem, 0) for stem in said.cues.subject), reverse=True
            )
            raises = said.asks or cues.has("trouble", said.words)
            is_reply = (
                bool(said.addressed) or said.cues.answers or cues.has("other_person", said.words)
            )
            standing = (1.5 if raises else 1) * (0.5 if is_reply else 1) * (1 if place else 1.6)
            return float(sum(on_topic[:5]) * standing * spoken[said.member] ** 0.5 * 0.98**place)

        early = enumerate(self.lines[: min(len(self.lines) // 2, MOST_WEIGHED)])
        merits = {
            one: merit(n, one) for n, one in early if one.excerpt and len(one.cues.subject) > 1
        }
        best = max(merits, key=merits.__getitem__, default=None)
        return None if best is None or self.lines.index(best) < _NEAR else best

    @cached_property
    def title(self) -> Sentence | None:
        found = titles.title_of(self.opening, self.weights)
        if found is None or not self.checks.discretion.allows_quote(found[0]):
            return None
        return Sentence(found[0], (found[1].row.id,))

    @cached_property
    def first(self) -> Said:
        """Where the telling begins: past a greeting, at the line that names the subject."""
        named = self.checks.stretch.by_id[self.title.sources[0]] if self.title else None
        lead = self.opening[0]
        return named if named and not lead.link else lead

    def worth(self, said: Said) -> float:
        """Zero for a line that has no clear tie to the opening, since threads are inferred."""
        first = self.first
        core = {*first.cues.subject, *(first.sequel.cues.subject if first.sequel else ())}
        shared = len(core.intersection(said.cues.subject))
        to_opener = said.answers is not None and said.answers.member is first.member
        distance = self.lines.index(said) - self.lines.index(first)
        is_early = distance < _EARLY
        is_own = said.member is first.member
        is_answer = said.answers is not None and said.answers.asks and not said.asks
        is_near = distance < _NEAR and not (said.addressed or said.cues.opens)
        is_tied = (
            shared or said.is_linked or is_near or (is_early and (to_opener or is_own or is_answer))
        )
        on_topic = sorted((self.weights.get(stem, 0) for stem in said.cues.subject), reverse=True)
        return (
            sum(on_topic[:5]) / 3
            + 1.2 * min(shared, 2)
            + min(len(said.repliers), 3)
            + 1.5 * (to_opener and not said.asks)
            + 2 * (said.answers is first and not said.asks)
            + is_early
            if is_tied
            else 0
        )
