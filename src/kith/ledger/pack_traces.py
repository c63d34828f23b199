"""Takes out of a hand-over pack the words that were erased, or are past the retention period."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

import msgspec

from kith.ledger.marks import Marks
from kith.sources.reading import Parts, Quote
from kith.text import zones
from kith.types import Evidence, Fact, Handover, OtherValue, Summary, Verdict, Withdrawn

Field = TypeVar("Field", Fact, Withdrawn)

_decode = msgspec.json.Decoder(Handover).decode
_SUMMARY_LINE = re.compile(r"- (?:([0-9]{4}-[0-9]{2}-[0-9]{2}) )?(.*)")


def pack_in(document: str) -> Handover | None:
    try:
        return _decode(document) if document else None
    except msgspec.DecodeError:  # An export may carry a document of any shape.
        return None


def redacted(document: str, marks: Marks, erased: Container[int], cutoff: int | None) -> str | None:
    """None if the pack is about someone who was erased."""
    pack = pack_in(document)
    if pack is None:
        return document
    if marks.person_named(pack.person) in erased:
        return None
    since = "" if cutoff is None else zones.iso(cutoff)[:10]
    kept = _Redaction(marks, erased, since, (pack.person, pack.made_by)).of(pack)
    return document if kept == pack else msgspec.json.encode(kept).decode()


@dataclass(frozen=True, slots=True)
class _Redaction:
    marks: Marks
    erased: Container[int]
    #: The first day that is kept.
    since: str
    #: For words whose speaker the pack does not name.
    speakers: tuple[str, ...]

    def of(self, pack: Handover) -> Handover:
        card, asked = pack.card, pack.open_questions
        facts = {name: one for name, one in card.facts.items() if self._stands(one)}
        kept = replace(
            pack,
            card=replace(
                card,
                facts={name: self._fact(one) for name, one in facts.items()},
                withdrawn={name: self._field(one) for name, one in card.withdrawn.items()},
                verdict=card.verdict and self._verdict(card.verdict),
            ),
            verdicts=tuple(map(self._verdict, pack.verdicts)),
            open_questions=replace(
                asked, theirs=self._left(asked.theirs), ours=self._left(asked.ours)
            ),
            notes=self._left(pack.notes),
            quotes=self._left(pack.quotes),
        )
        return replace(kept, summary=self._summary(pack.summary, has_lost_words=kept != pack))

    def _is_gone(self, words: str, timestamp: str | None, *speakers: str) -> bool:
        if timestamp and timestamp[:10] < self.since:
            return True
        quoted = (Parts(quote=Quote(words, name)) for name in speakers or self.speakers)
        return any(self.marks.quotes(self.erased, parts) for parts in quoted)

    def _left(self, evidence: Iterable[Evidence]) -> tuple[Evidence, ...]:
        return tuple(e for e in evidence if not self._is_gone(e.quote, e.timestamp, e.sender))

    def _stands(self, value: Fact | OtherValue) -> bool:
        is_cited = any(self._is_gone(one.quote, one.timestamp) for one in value.documents)
        return not is_cited and self._left(value.evidence) == value.evidence

    def _fact(self, fact: Fact) -> Fact:
        return replace(self._field(fact), in_answer_to=self._left(fact.in_answer_to))

    def _field(self, field: Field) -> Field:
        return replace(
            field,
            evidence=self._left(field.evidence),
            history=tuple(filter(self._stands, field.history)),
            contrary=tuple(filter(self._stands, field.contrary)),
        )

    def _verdict(self, verdict: Verdict) -> Verdict:
        """Its reasons may repeat the messages that it cites."""
        left = self._left(verdict.evidence)
        return verdict if left == verdict.evidence else replace(verdict, evidence=left, reasons=())

    def _summary(self, summary: Summary, *, has_lost_words: bool) -> Summary:
        if summary.origin != "rule":  # Which words a model drew on cannot be told.
            return replace(summary, text="") if has_lost_words else summary
        return replace(summary, text="\n".join(self._lines_left(summary.text.split("\n"))))

    def _lines_left(self, lines: list[str]) -> Iterator[str]:
        for line in lines:
            said = _SUMMARY_LINE.fullmatch(line)
            if not (said and self._is_gone(said[2], said[1])):
                yield line
