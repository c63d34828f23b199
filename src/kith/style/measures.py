"""How alike a candidate is to the reply that the user really gave. Each runs from 0 to 1."""

from collections import Counter
from statistics import fmean

from kith.style.tally import ASCII_MARKS, CHINESE_MARKS
from kith.text import words

#: PersonaMCP's measures. Any two short texts without punctuation score 0.75 on the last.
CLASSIC = (
    "response_length_similarity",
    "vocabulary_overlap",
    "punctuation_similarity",
    "capitalization_similarity",
    "style_similarity_score",
)
ALL = (*CLASSIC, "character_overlap")

_GRAM_SIZES = (1, 2, 3)


def compare(candidate: str, actual: str) -> dict[str, float]:
    ours, theirs = set(words.words(candidate)), set(words.words(actual))
    marks = [(candidate.count(mark), actual.count(mark)) for mark in ASCII_MARKS + CHINESE_MARKS]
    parts = [
        1 - abs(len(candidate) - len(actual)) / max(len(candidate), len(actual), 1),
        len(ours & theirs) / max(len(ours | theirs), 1),
        1 - sum(abs(a - b) for a, b in marks) / max(sum(a + b for a, b in marks), 1),
        float(candidate[:1].isupper() == actual[:1].isupper()),
    ]
    rounded = [round(part, 4) for part in parts]
    values = (*rounded, round(fmean(rounded), 4), round(_character_overlap(candidate, actual), 4))
    return dict(zip(ALL, values, strict=True))


def _character_overlap(candidate: str, actual: str) -> float:
    """The F-score of character 1- to 3-grams: 0 for texts with nothing in common."""
    scores = []
    for size in _GRAM_SIZES:
        ours, theirs = (
            Counter(text[start : start + size] for start in range(len(text) - size + 1))
            for text in (candidate, actual)
        )
        if ours or theirs:
            scores.append(2 * (ours & theirs).total() / (ours.total() + theirs.total()))
    return fmean(scores) if scores else 0.0
