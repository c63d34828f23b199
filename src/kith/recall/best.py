"""The messages that best match any of some words, by BM25."""

from collections.abc import Iterable

from kith.recall import matching
from kith.recall.postings import Postings
from kith.recall.terms import Term
from kith.store import messages, search_index
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.store.search_index import Phrase

# The index's own BM25 reads every match of every word, which is quick only up to here.
_SMALL_ARCHIVE = 30_000
_LEAST_LISTED = 120
_LARGE_SHARE = 0.25


def with_any(
    db: Transaction, phrases: Iterable[Phrase], scope: Scope, total: int, count: int
) -> list[tuple[Row, float]]:
    """Best first. `total` is how many messages the scope has."""
    if messages.last_id(db) <= _SMALL_ARCHIVE:
        scores = search_index.best(db, [(one,) for one in phrases], scope, count, need_all=False)
        by_id = {row.id: row for row in messages.by_id(db, scores)}
        return [(by_id[key], score) for key, score in scores.items()]
    terms = [Term(" ".join(phrase), (phrase,)) for phrase in phrases]
    most, last_id = max(_LEAST_LISTED, 2 * count), messages.last_id(db)
    rows: list[Row] = []
    # Asking the index for everyone's is quicker than having it look each sender up.
    if total >= _LARGE_SHARE * last_id and scope.until is None:
        postings = Postings(db, terms, Scope(), last_id, most, enough=2 * count)
        likely = postings.best(int(2 * count * last_id / total))
        rows = [row for row in messages.by_id(db, likely) if scope.allows(row.sender_id, row.at)]
    if len(rows) < count:
        postings = Postings(db, terms, scope, total, most, enough=count)
        rows = messages.by_id(db, postings.best(2 * count))
    matcher = matching.Matcher(db, postings)
    matches = [(row, matcher.of(row)) for row in rows]
    usual_length = max(sum(one.length for _, one in matches) / max(len(matches), 1), 1)
    scored = [(row, sum(matching.bm25(one, usual_length).values())) for row, one in matches]
    return sorted(scored, key=lambda one: (-one[1], -one[0].id))[:count]
