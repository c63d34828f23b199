"""Finds past messages of the user's, and past interactions that began like a given message."""

from collections.abc import Iterator, Sequence

from kith.ledger import scopes
from kith.ledger.directory import ConversationEntry, Sender
from kith.recall import best
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.store.search_index import Phrase
from kith.style import interactions
from kith.style.audience import Audience
from kith.style.corpus import Corpus
from kith.style.interactions import Interaction
from kith.text import tokens, words

_MOST_WORDS = 32
_DEPTHS = (24, 200, 1_000)


def own_messages(corpus: Corpus, audience: Audience, query: str, limit: int) -> list[Row]:
    """The user's messages that have any word of the query, best first."""
    phrases = _phrases(words.words(query))
    mine = [s for one in audience.conversations for s in one.senders if s.is_me]
    # More than are wanted, since forwards are indexed too and are not the user's words.
    found = _best(corpus, phrases, mine, limit + 10) if phrases else []
    return [row for row, _ in found if interactions.is_writing(row)][:limit]


def similar(
    corpus: Corpus, audience: Audience, message: str, limit: int, *, before: int | None = None
) -> list[tuple[Interaction, float]]:
    """Best first, each pair of texts once. `before` is an instant that the reply must precede."""
    others = [s for one in audience.conversations for s in one.senders if not s.is_me]
    telling = [word for word in words.words(message) if not words.is_stop_word(word)]
    # "How are you?" is nothing but stop words, and is like only itself.
    whole = tuple(tokens.tokens(message[:200]))
    phrases = _phrases(telling) if telling else [whole] if whole else []
    found: list[tuple[Interaction, float]] = []
    for depth in _DEPTHS if phrases else ():
        matches = _best(corpus, phrases, others, max(depth, 4 * limit), before)
        scores, rows = {row.id: score for row, score in matches}, [row for row, _ in matches]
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


def _best(
    corpus: Corpus,
    phrases: list[Phrase],
    senders: list[Sender],
    count: int,
    until: int | None = None,
) -> list[tuple[Row, float]]:
    scope = Scope(scopes.of_senders(senders).senders, until=until)
    return best.with_any(corpus.db, phrases, scope, sum(one.row.texts for one in senders), count)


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
