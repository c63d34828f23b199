"""Finds past messages of the user's, and past interactions that began like a given message."""

from collections.abc import Iterator, Sequence

from kith.ledger import scopes
from kith.ledger.directory import ConversationEntry
from kith.store import messages, search_index
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.store.search_index import Phrase
from kith.style import interactions
from kith.style.audience import Audience
from kith.style.corpus import Corpus
from kith.style.interactions import Interaction
from kith.text import tokens, words

_MOST_WORDS = 32
# Words are taken rarest first until this many messages match: the rest would only be noise.
_MOST_MATCHES = 4_000
_DEPTHS = (60, 1_000)


def own_messages(corpus: Corpus, audience: Audience, query: str, limit: int) -> list[Row]:
    """The user's messages that have any word of the query, best first."""
    terms = [(phrase,) for phrase in _phrases(words.words(query))]
    if not terms:
        return []
    scope = scopes.of_senders(s for one in audience.conversations for s in one.senders if s.is_me)
    # Twice as many, since forwards are indexed too and are not the user's words.
    scores = search_index.best(corpus.db, terms, scope, 2 * limit + 10, need_all=False)
    rows = {row.id: row for row in messages.by_id(corpus.db, scores)}
    return [rows[key] for key in scores if interactions.is_writing(rows[key])][:limit]


def similar(
    corpus: Corpus, audience: Audience, message: str, limit: int, *, before: int | None = None
) -> list[tuple[Interaction, float]]:
    """Best first, each pair of texts once. `before` is an instant that the reply must precede."""
    others = (s for one in audience.conversations for s in one.senders if not s.is_me)
    scope = Scope(scopes.of_senders(others).senders, until=before)
    telling = [word for word in words.words(message) if not words.is_stop_word(word)]
    # "How are you?" is nothing but stop words, and is like only itself.
    whole = tuple(tokens.tokens(message[:200]))
    phrases = _rarest(corpus, _phrases(telling), scope) if telling else [whole] if whole else []
    found: list[tuple[Interaction, float]] = []
    for depth in _DEPTHS if phrases else ():
        terms = [(phrase,) for phrase in phrases]
        scores = search_index.best(corpus.db, terms, scope, depth, need_all=False)
        rows = messages.by_id(corpus.db, scores)
        if not telling:
            rows = [row for row in rows if tuple(tokens.tokens(row.text)) == whole]
        rows.sort(key=lambda row: (-scores[row.id], -row.at))
        found = _distinct(_interactions(corpus, rows, before), scores, limit)
        if len(found) == limit or len(scores) < depth:
            break
    return found


def conversation_of(corpus: Corpus, row: Row) -> ConversationEntry:
    return corpus.directory.conversations[row.conversation_id]


def _phrases(its_words: Sequence[str]) -> list[Phrase]:
    phrases = (tuple(tokens.tokens(word)) for word in its_words[:_MOST_WORDS])
    return list(dict.fromkeys(filter(None, phrases)))


def _rarest(corpus: Corpus, phrases: list[Phrase], scope: Scope) -> list[Phrase]:
    counts = {
        p: search_index.count(corpus.db, [(p,)], scope, at_most=_MOST_MATCHES) for p in phrases
    }
    chosen: list[Phrase] = []
    for phrase in sorted(filter(counts.get, counts), key=counts.__getitem__):
        if len(chosen) < 2 or sum(map(counts.__getitem__, [*chosen, phrase])) <= _MOST_MATCHES:
            chosen.append(phrase)
    return chosen


def _interactions(corpus: Corpus, rows: list[Row], before: int | None) -> Iterator[Interaction]:
    for row in filter(interactions.is_writing, rows):
        found = interactions.around(corpus.db, row, conversation_of(corpus, row))
        if found and (before is None or found.replies[0].at < before):
            yield found


def _distinct(
    best_first: Iterator[Interaction], scores: dict[int, float], limit: int
) -> list[tuple[Interaction, float]]:
    """An interaction scores as its best incoming message."""
    found: dict[tuple[str, ...], tuple[Interaction, float]] = {}
    for one in best_first:
        key = (*tokens.tokens(one.incoming_text), "", *tokens.tokens(one.reply_text))
        found.setdefault(key, (one, max(scores.get(row.id, 0.0) for row in one.incoming)))
        if len(found) == limit:
            break
    return list(found.values())
