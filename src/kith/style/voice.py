"""The user's voice as of one snapshot: profiles for any audience, and the judge of drafts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from kith.errors import InvalidArgumentError
from kith.style import audience as audiences
from kith.style import check, contrast, profile
from kith.style.audience import Audience
from kith.style.corpus import Corpus, Sides
from kith.style.likeness import Likeness
from kith.style.wording import Wording
from kith.text import words
from kith.text.wording import Language
from kith.types import Contrast, DraftCheck, NoProfile, Profile

NOTHING_WRITTEN = "no text of yours is stored; import chats, and say who you are with --me"

_TRAINING_TEXTS = 1_500
# With fewer, a model of how the user writes to one audience is worse than the general one.
_FEWEST_TO_SPECIALISE = 100
_FEWEST_TO_COMPARE = 8


class Measured(NamedTuple):
    profile: Profile | NoProfile
    #: Against the user's other messages.
    differences: Contrast | None


@dataclass(frozen=True, slots=True)
class Voice:
    corpus: Corpus

    def measure(self, audience: Audience) -> Measured:
        key = "measured", audience.conversations
        return self.corpus.derived.remembered(key, lambda: self._measure(audience))

    def all_profiles(self, fewest: int, veil: Callable[[str], str]) -> dict[str, Profile]:
        """By scope: `global`, and each context and person with enough messages."""
        corpus = self.corpus
        corpus.all_sides()  # First, since it counts the interactions on its way.
        scopes = {"global": audiences.select(corpus)}
        for context in sorted({one.context for one in corpus.everywhere} - {""}):
            scopes[f"context:{context}"] = audiences.select(corpus, context=context)
        for name, chats in audiences.by_name(corpus):
            scope = f"person:{veil(name).casefold()}"
            scopes[f"{scope} #{len(scopes)}" if scope in scopes else scope] = Audience(chats, False)
        profiles = {}
        for scope, audience in scopes.items():
            sides = self._sides(audience)
            if sides.mine.messages >= (1 if scope == "global" else max(1, fewest)):
                profiles[scope] = self._profile(sides)
        return profiles

    def check(
        self, drafts: Iterable[str], audience: Audience, language: Language = "en"
    ) -> list[DraftCheck]:
        everyone, say = self.corpus.all_sides(), Wording(language)
        if not everyone.mine.messages:
            raise InvalidArgumentError(NOTHING_WRITTEN)
        usual = self.corpus.derived.remembered(
            ("usual", audience.conversations), lambda: self._sides(audience).mine
        )
        to = say(audience.named[0], name=audience.named[1]) if audience.named else ""
        caveat: tuple[str, ...] = ()
        if to and usual.messages < _FEWEST_TO_COMPARE:
            note = say("too_few", count=usual.messages, to=to)
            usual, to, caveat = everyone.mine, "", (note,)
        likeness = self._likeness(
            audience if to and usual.messages >= _FEWEST_TO_SPECIALISE else None
        )
        checks = (check.check(draft, likeness, usual, everyone, to, say) for draft in drafts)
        return [replace(one, reasons=one.reasons + caveat) for one in checks]

    def _likeness(self, audience: Audience | None) -> Likeness:
        corpus = self.corpus
        chats = audience.conversations if audience else tuple(corpus.everywhere)
        return corpus.derived.remembered(
            ("likeness", chats),
            lambda: Likeness(
                corpus.latest_texts(chats, mine=True, about=_TRAINING_TEXTS),
                corpus.latest_texts(corpus.everywhere, mine=False, about=_TRAINING_TEXTS),
            ),
        )

    def _sides(self, audience: Audience) -> Sides:
        corpus = self.corpus
        return corpus.all_sides() if audience.is_everyone else corpus.sides(audience.conversations)

    def _measure(self, audience: Audience) -> Measured:
        sides = self._sides(audience)
        if not sides.mine.messages:
            return Measured(NoProfile(message_count=0), None)
        differences = None
        if not audience.is_everyone:
            elsewhere = self.corpus.all_sides().mine.without(sides.mine)
            if elsewhere.messages:
                differences = contrast.between(
                    sides.mine, elsewhere, "your other chats", self._names()
                )
        return Measured(self._profile(sides), differences)

    def _profile(self, sides: Sides) -> Profile:
        apart = contrast.between(sides.mine, sides.theirs, "the people you talk to", self._names())
        return profile.of(sides.mine, apart)

    def _names(self) -> frozenset[str]:
        names = self.corpus.directory.all_names
        return self.corpus.derived.remembered(
            "names", lambda: frozenset(word for name in names for word in words.words(name))
        )
