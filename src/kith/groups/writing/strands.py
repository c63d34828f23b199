"""A stretch of talk on one subject: how much it weighs, where it begins and what it is called."""

from collections import Counter, defaultdict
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
# A word that no more threads than this use ties two lines together.
_FEW_THREADS = 4
_ANCHORS = 2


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
        # A question that was solved is of use to more people than spoke of it.
        use = 1.5 if self._is_solved() else 1
        return use * (1 + substance) ** 0.8 * log(1 + len(self.people)) if substance else 0

    def _is_solved(self) -> bool:
        asker = self.lines[0].member
        theirs = [one for one in self.lines[2:] if one.member is asker][-2:]
        is_trouble = self.lines[0].asks or cues.has("trouble", self.lines[0].words)
        return bool(theirs) and is_trouble and any(cues.has("solved", s.words) for s in theirs)

    @cached_property
    def weights(self) -> dict[str, float]:
        return self.checks.stretch.weights(self.lines)

    @cached_property
    def themes(self) -> dict[str, float]:
        """The weights of the words that come back, and more if others took them up."""
        users: defaultdict[str, list[Member | None]] = defaultdict(list)
        for said in self.lines:
            for stem in said.cues.subject if said.words else ():
                users[stem].append(said.member)
        return {
            stem: self.weights[stem] * (1.5 if len(set(theirs)) > 1 else 1)
            for stem, theirs in users.items()
            if len(theirs) > 1
        }

    @cached_property
    def opening(self) -> list[Said]:
        """The first lines that may be shown. None if the thread is about a private matter."""
        telling = (one for one in self.lines if one.link or (one.is_remark and one.cues.subject))
        first = [one for _, one in zip(range(6), telling, strict=False)]
        shown = [one for one in first if self.checks.may_quote(one) or self.checks.may_share(one)]
        if shown[:1] != first[:1]:
            return []
        anchors = self._anchors() if len(self.lines) >= LONG else []
        return [*filter(self.checks.may_quote, anchors), *shown]

    def _anchors(self) -> list[Said]:
        """A long thread may begin with small talk. Its main matter was raised in one of these."""
        spoken = Counter(one.member for one in self.lines)
        spoken.update(called for one in self.lines for called in one.addressed)
        heard = Counter[Member | None]()
        # The shorter it is, the less it can have drifted from its first line.
        lead = 1 + 2 * (LONG / len(self.lines)) ** 2

        def merit(place: int, said: Said) -> float:
            on_topic = sorted((self.themes.get(s, 0) for s in said.cues.subject), reverse=True)
            raises = said.asks or cues.has("trouble", said.words)
            is_reply = (
                bool(said.addressed) or said.cues.answers or cues.has("other_person", said.words)
            )
            standing = (1.5 if raises else 1) * (0.3 if is_reply else 1) * (1 if place else lead)
            # People say what they came for in their first lines.
            standing *= 0.8 ** heard[said.member]
            heard[said.member] += 1
            return float(sum(on_topic[:5]) * standing * spoken[said.member] ** 0.5 * 0.98**place)

        early = self.lines[: min(len(self.lines) // 2, MOST_WEIGHED)]
        telling = (one for one in early if one.is_remark and len(one.cues.subject) > 1)
        merits = {one: merit(place, one) for place, one in enumerate(telling)}
        return sorted(filter(merits.get, merits), key=lambda one: -merits[one])[:_ANCHORS]

    @cached_property
    def title(self) -> Sentence | None:
        themes = self.themes if len(self.lines) >= LONG else {}
        found = titles.title_of(self.opening, self.weights | themes, themes)
        if found is None or not self.checks.discretion.allows_quote(found[0]):
            return None
        return Sentence(found[0], (found[1].row.id,))

    @cached_property
    def first(self) -> Said:
        """Where the telling begins: past a greeting, at the line that names the subject."""
        named = self.checks.stretch.by_id[self.title.sources[0]] if self.title else None
        lead = self.opening[0]
        return named if named and not lead.link else lead

    @cached_property
    def _places(self) -> dict[Said | None, int]:
        return {one: place for place, one in enumerate(self.lines)}

    def worth(self, said: Said) -> float:
        """Zero for a line that has no clear tie to the opening, since threads are inferred."""
        first = self.first
        core = {*first.cues.subject, *(first.sequel.cues.subject if first.sequel else ())}
        using = self.checks.stretch.threads_using
        usual = max(_FEW_THREADS, len(self.checks.stretch.threads) // 30)
        shared = sum(using[stem] <= usual for stem in core.intersection(said.cues.subject))
        to_opener = said.answers is not None and said.answers.member is first.member
        distance = self._places[said] - self._places[first]
        is_early = distance < _EARLY
        is_own = said.member is first.member
        is_answer = said.surely_answers in self._places and not said.asks
        is_near = distance < _NEAR and said.follows_at_once and not said.cues.opens
        is_on_theme = sum(using[s] <= usual for s in said.cues.subject if s in self.themes)
        is_tied = (
            shared
            or said.is_linked
            or is_near
            or (is_early and (is_own or is_answer or is_on_theme or said.answers is first))
            or ((to_opener or is_own) and is_on_theme)
        )
        # Someone else's question is a matter of their own, unless it is put to the opener.
        if said.asks and not (is_own or shared or said.is_linked or first.member in said.addressed):
            is_tied = is_near and distance < _NEAR // 2
        weights = (self.themes.get(s) or self.weights.get(s, 0) / 2 for s in said.cues.subject)
        on_topic = sorted(weights, reverse=True)
        return (
            sum(on_topic[:5]) / 3
            + 1.2 * min(shared, 2)
            + min(len(said.repliers), 3)
            + 1.5 * (to_opener and not said.asks)
            + 2 * (said.answers is first and not said.asks)
            + is_early
            + 2 * cues.has("objects", said.words)
            + (not said.asks)
            if is_tied
            else 0
        )
