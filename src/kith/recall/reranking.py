"""Has a cross-encoder read the best results against the question. It knows only English."""

from collections.abc import Callable, Sequence

from kith.ledger.directory import Directory
from kith.models.embedding import Reranker
from kith.recall import fusion
from kith.recall.ranking import Scored
from kith.store.rows import Row
from kith.text import words
from kith.text.quotes import shortened

#: So many results are read.
DEPTH = 24
_PASSAGE_CHARS = 800
_LATIN = frozenset({"Latin"})


def can_read(question: str) -> bool:
    return words.scripts(question) == _LATIN and any(map(words.is_stop_word, words.words(question)))


def passage(
    directory: Directory, row: Row, focus: Sequence[str], veil: Callable[[str], str]
) -> str | None:
    """None for a message in another script."""
    text = " ".join(shortened(veil(row.text), _PASSAGE_CHARS, focus).split())
    speaker = veil(directory.senders[row.sender_id].row.name)
    return f"{speaker}: {text}" if words.scripts(text) <= _LATIN else None


def reranked(
    reranker: Reranker, question: str, ranked: Sequence[Scored], passages: Sequence[str | None]
) -> list[Scored]:
    """`passages` are those of the first results. These only gain, and so stay before the rest."""
    readable = {place: text for place, text in enumerate(passages) if text}
    scores = reranker.score(question, list(readable.values()))
    least, weight = min(scores), fusion.WEIGHTS["reranker"]
    worth = {place: weight * (one - least) for place, one in zip(readable, scores, strict=True)}
    for place, value in enumerate(fusion.for_all(worth, len(passages))):
        ranked[place].reasons["reranker" if place in worth else "not reranked"] = value
    first = sorted(ranked[: len(passages)], key=lambda one: -one.score)
    return [*first, *ranked[len(passages) :]]
