"""Finds past interactions whose incoming messages mean what a given message means."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from kith.ledger import scopes
from kith.models.embedding import Floats
from kith.recall.meaning import Index
from kith.recall.quantising import unit
from kith.store import messages
from kith.store.scope import Scope
from kith.style import examples, interactions
from kith.style.audience import Audience
from kith.style.corpus import Corpus
from kith.style.interactions import Interaction
from kith.text import tokens, words

#: PersonaMCP's bound on the cosine.
LEAST_SIMILAR = 0.25
# A run of several messages ranks otherwise than its nearest one, so more are looked at.
_SPARE = 30

Found = list[tuple[Interaction, float]]


def similar(
    corpus: Corpus, index: Index, audience: Audience, query: Floats, limit: int, before: int | None
) -> Found:
    """Best first, each pair of texts once. A run of messages counts as the mean of its vectors."""
    others = (s for one in audience.conversations for s in one.senders if not s.is_me)
    scope = Scope(scopes.of_senders(others).senders, until=before)
    found = []
    for one in islice(_nearest_first(corpus, index, query, scope), limit + _SPARE):
        wholes = index.wholes(row.id for row in one.incoming)
        if len(wholes) == len(one.incoming):
            parts = [wholes[row.id] * tokens.width(row.text) for row in one.incoming]
            found.append((one, float(unit(np.sum(parts, axis=0)) @ query)))
    return sorted(found, key=lambda pair: -pair[1])[:limit]


def unindexed(
    corpus: Corpus, index: Index, audience: Audience, message: str, limit: int, before: int | None
) -> Found:
    """Those that lack a vector and share words with the message, by the cosine of those words."""
    found = []
    asked = _telling(message)
    for one, _ in examples.similar(corpus, audience, message, limit + _SPARE, before=before):
        if len(index.wholes(row.id for row in one.incoming)) < len(one.incoming):
            theirs = _telling(one.incoming_text)
            cosine = len(asked & theirs) / math.sqrt(max(len(asked) * len(theirs), 1))
            found.append((one, max(cosine, LEAST_SIMILAR)))
    return sorted(found, key=lambda pair: -pair[1])[:limit]


def _nearest_first(
    corpus: Corpus, index: Index, query: Floats, scope: Scope
) -> Iterator[Interaction]:
    cosines = index.cosines(query, index.shortlist(query, scope))
    rows = filter(interactions.is_writing, messages.by_id(corpus.db, cosines))
    seen: set[tuple[str, ...]] = set()
    for row in sorted(rows, key=lambda row: (-cosines[row.id][0], -row.at)):
        one = interactions.around(corpus.db, row, examples.conversation_of(corpus, row))
        if one and (scope.until is None or one.replies[0].at < scope.until):
            key = (*tokens.tokens(one.incoming_text), "", *tokens.tokens(one.reply_text))
            if key not in seen:
                seen.add(key)
                yield one


def _telling(text: str) -> set[str]:
    its_words = set(words.words(text))
    return {word for word in its_words if not words.is_stop_word(word)} or its_words
