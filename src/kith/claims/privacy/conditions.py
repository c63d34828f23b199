"""Conditions on the marked words of a text, in the notation that policy.toml explains."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

Span = tuple[int, int]
#: A tag, and the start and end of the words that have it.
Mark = tuple[str, int, int]

_TERM = re.compile(r"(!?)(<<|>>|[<>~^]|)([a-z_/]+)")
_TOUCHING = re.compile(r"[ \-的:]{0,2}")
_CLOSE = re.compile(r"[^,.;!?。\n]{0,5}|(?:'s)?[ \-:]{1,2}(?:[a-z0-9':]{1,20}[ \-]){0,3}")
_SAME_SENTENCE = re.compile(
    r"(?:[^.!?。\n]|\.(?! )|(?<=\b[a-z])\.|(?<=\b(?:st|dr|mr|no))\.){0,120}+"
)
_BEFORE = ("<<", "<", "^")
_GAPS = {"<<": _TOUCHING, ">>": _TOUCHING, "<": _CLOSE, ">": _CLOSE, "~": _CLOSE}


class Marks:
    def __init__(self, folded: str, marks: Iterable[Mark]) -> None:
        self.folded = folded
        self.tags: defaultdict[str, list[Span]] = defaultdict(list)
        for tag, start, end in marks:
            self.tags[tag].append((start, end))
        for spans in self.tags.values():
            spans.sort()


class _Term(NamedTuple):
    is_negated: bool
    where: str
    tags: list[str]

    def beside(self, marks: Marks, start: int, end: int) -> Span | None:
        """The words that meet this term, for a subject at `start` to `end`."""
        is_gap = _GAPS.get(self.where, _SAME_SENTENCE).fullmatch
        for tag in self.tags:
            spans = marks.tags.get(tag, ())
            following = bisect_left(spans, (end, 0))
            after = spans[following : following + 1] if self.where not in _BEFORE else ()
            # Phrases overlap, so the nearest one before may not be the last to have begun.
            before = spans[max(0, following - 3) : following] if ">" not in self.where else ()
            for span in after:
                if is_gap(marks.folded, end, span[0]):
                    return span
            for span in before:
                if is_gap(marks.folded, span[1], start) if span[1] <= start else not self.where:
                    return span
        return None


class Condition:
    def __init__(self, written: str) -> None:
        self.subject, *terms = written.split()
        self._terms = list(map(_term, terms))

    @property
    def tags(self) -> set[str]:
        return {self.subject}.union(*(term.tags for term in self._terms))

    def spans(self, marks: Marks) -> Iterator[Span]:
        """Each subject that meets the condition, with the words that had to be close to it."""
        present = marks.tags.keys()
        terms = []
        for term in self._terms:
            if not present.isdisjoint(term.tags):
                terms.append(term)
            elif not term.is_negated:
                return
        for subject in marks.tags[self.subject]:
            start, end = subject
            for term in terms:
                span = term.beside(marks, *subject)
                if (span is None) != term.is_negated:
                    break
                if span and term.where in _GAPS:
                    start, end = min(start, span[0]), max(end, span[1])
            else:
                yield start, end


def _term(written: str) -> _Term:
    match = _TERM.fullmatch(written)
    if match is None:
        raise ValueError(f"'{written}' is not a term of a condition")
    return _Term(bool(match[1]), match[2], match[3].split("/"))
