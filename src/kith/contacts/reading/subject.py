"""Whose home or money a place in a message is about, and whether it is so or only supposed."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from kith.contacts.reading.lexicon import LEXICON, consists_of, real
from kith.contacts.reading.mentions import Mention
from kith.contacts.reading.utterance import Utterance
from kith.contacts.schema import Schema

About = Literal["self", "other", "supposed", "former", "our side", "quoted"]

_QUOTATION = re.compile('"[^"]{12,}"|“[^“”]{12,}”|「[^「」]{12,}」|【[^【】]{12,}】')


class _Shift(NamedTuple):
    place: int
    to: About | Literal["now"]
    #: Where it ends by itself. None lasts until the speaker comes back to themselves.
    until: int | None = None


def is_from_an_outsider(schema: Schema, text: str) -> bool:
    """A supplier, an applicant or a wrong number, whose "I" is no customer."""
    return bool(LEXICON.outsider.search(text) or schema.outsiders.search(text))


class Subjects:
    """`began_on_other` carries on from their last message: "my colleague's" / "130 square"."""

    def __init__(
        self, schema: Schema, utterance: Utterance, mentions: list[Mention], began_on_other: bool
    ) -> None:
        self._schema, self._utterance, self._mentions = schema, utterance, mentions
        self._text = utterance.text
        self._is_outsider = is_from_an_outsider(schema, self._text)
        self._began_on_other = began_on_other = began_on_other or self._is_outsider
        away = [*self._other_people(), *self._other_things(), *self._moods()]
        self._shifts = sorted(away, key=lambda shift: shift.place)
        if away or began_on_other:
            self._shifts = sorted([*away, *self._returns(away)], key=lambda shift: shift.place)

    @cached_property
    def ends_on_other(self) -> bool:
        return self.at(len(self._text) + 1) == "other"

    def of(self, mention: Mention) -> About:
        if mention.lead is None:
            return self.at(mention.start + 1)  # 我 in 我的店 is part of the mention.
        about = self.at(mention.start)
        return "other" if about == "self" and self._goes_on_about_another(mention) else about

    def _goes_on_about_another(self, mention: Mention) -> bool:
        """A clause with no subject has that of the last: "she's a vet. obsessed with cats"."""
        clause = self._utterance.clause_at(mention.first, mention.end)
        if LEXICON.first_person.search(self._text, *clause):
            return False
        earlier = [one.to for one in self._shifts if one.place < mention.start]
        return [one for one in earlier if one in ("self", "other")][-1:] == ["other"]

    def at(self, place: int) -> About:
        lasting: About = "other" if self._began_on_other else "self"
        if not self._shifts:
            return lasting
        passing: About | None = None
        for shift in self._shifts[: bisect_right(self._shifts, place - 1, key=lambda s: s.place)]:
            if shift.to == "now":
                lasting, passing = "self" if lasting == "supposed" else lasting, None
            elif shift.to == "self":
                lasting = lasting if lasting == "supposed" else "self"
                passing = passing if passing in ("former", "supposed", "quoted") else None
            elif shift.until is None:
                lasting = shift.to
            elif place <= shift.until:
                passing = shift.to
        return passing or lasting

    def _other_people(self) -> Iterator[_Shift]:
        text = self._text
        for start, end in real(LEXICON.someone_else, LEXICON.not_an_owner, text, 0, len(text)):
            clause = self._utterance.clause_at(start, end)
            if LEXICON.kin.match(text, start) and self._is_the_job(start):
                continue
            owns = LEXICON.possession.search(text, end - 1, clause.end)
            thinks = LEXICON.opinion.search(text, start, clause.end)
            describes = any(start <= one.start < clause.end for one in self._mentions)
            # 我有个朋友，… goes on about them, and 姐妹，… only greets us.
            introduces = start > clause.start and consists_of(
                text, end, clause.end, LEXICON.particle
            )
            is_reported = thinks and not (owns and owns.start() < thinks.start())
            lasts = (owns or describes or introduces) and not is_reported
            # 140平那套是我姐的 names the owner last.
            is_predicate = "是" in text[max(clause.start, start - 2) : start]
            first = clause.start if is_predicate else start
            yield _Shift(first, "other", None if lasts else clause.end)
        for match in LEXICON.other_topic.finditer(text):
            yield _Shift(self._utterance.clause_at(*match.span()).start, "other")
        for match in _QUOTATION.finditer(self._utterance.folded):
            yield _Shift(match.start(), "quoted", match.end())

    def _other_things(self) -> Iterator[_Shift]:
        for match in self._schema.others.finditer(self._text):
            if not self._is_the_job(match.start()):
                yield _Shift(match.start(), "other")

    def _is_the_job(self, start: int) -> bool:
        """Their parents' flat is the one that is meant, if they go on to say they want it done."""
        job = self._schema.job.search(self._text, start)
        if job is None or LEXICON.negator.search(self._text, job.start() - 2, job.end()):
            return False
        return not LEXICON.another_thing.search(self._text, start + 2, job.end() + 4)

    def _moods(self) -> Iterator[_Shift]:
        text, clause_at = self._text, self._utterance.clause_at
        for match in LEXICON.suppose.finditer(text):
            is_english = match[0].isascii()
            yield _Shift(
                match.start(), "supposed", clause_at(*match.span()).end if is_english else None
            )
        for start, end in real(LEXICON.formerly, LEXICON.as_said, text, 0, len(text)):
            yield _Shift(start, "former", clause_at(start, end).end)
        for match in LEXICON.our_side.finditer(text):
            yield _Shift(match.start(), "our side", clause_at(*match.span()).end)

    def _returns(self, away: list[_Shift]) -> Iterator[_Shift]:
        text = self._text
        others = [one.span() for one in LEXICON.someone_else.finditer(text)]
        others += (one.span() for one in self._schema.others.finditer(text))
        others += (one.span() for one in LEXICON.other_topic.finditer(text))
        for match in LEXICON.myself.finditer(text):
            start, end = match.span()
            is_object = self._is_outsider or LEXICON.as_object.ending_at(text, 0, start)
            if not any(a <= end and start < b for a, b in others) and (
                not is_object or LEXICON.my_own.match(text, start)
            ):
                yield _Shift(start, "self")
        for match in LEXICON.actually.finditer(text):
            if not any(abs(shift.place - match.start()) <= 2 for shift in away):
                yield _Shift(match.start(), "now")
