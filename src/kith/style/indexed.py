"""Counts the interactions whose incoming messages all have vectors."""

from collections.abc import Iterable

from kith.ledger.directory import ConversationEntry
from kith.recall.coverage import Tallies
from kith.store import messages, vectors
from kith.store.scope import Scope
from kith.style import interactions
from kith.style.corpus import Corpus
from kith.text.stamps import HOUR

# The longest that the reply can follow the first of its incoming messages.
_REPLY_WITHIN = 6 * HOUR


def count(corpus: Corpus, conversations: Iterable[ConversationEntry], tallies: Tallies) -> int:
    return sum(_count(corpus, one, tallies) for one in conversations) if tallies else 0


def _count(corpus: Corpus, conversation: ConversationEntry, tallies: Tallies) -> int:
    theirs = [sender.row for sender in conversation.senders if not sender.is_me]
    counted = [tallies.get(sender.id, (0, 0)) for sender in theirs]
    done = sum(map(sum, counted))
    if not any(indexed for indexed, _ in counted):
        return 0
    total = corpus.interaction_count([conversation])
    if done == sum(sender.messages for sender in theirs):
        return total
    lacking = corpus.derived.remembered("lacking vectors", dict[tuple[int, int], int])
    if (conversation.id, done) not in lacking:
        lacking[conversation.id, done] = _lacking(corpus, conversation)
    return total - lacking[conversation.id, done]


def _lacking(corpus: Corpus, conversation: ConversationEntry) -> int:
    due = vectors.due_in(corpus.db, conversation.id)
    period = Scope(None, min(due.values()), max(due.values()) + _REPLY_WITHIN + 1)
    found = interactions.pair(messages.in_order(corpus.db, [conversation.id], period), conversation)
    return sum(any(row.id in due for row in one.incoming) for one in found)
