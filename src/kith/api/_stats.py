"""Counts what a home holds."""

from collections import Counter
from pathlib import Path

from kith.api import _meaning
from kith.api._snapshot import Snapshot
from kith.ledger import views
from kith.recall import coverage
from kith.style import profile_files
from kith.types import SemanticIndex, Stats


def of(now: Snapshot, home: Path) -> Stats:
    from kith.style import indexed  # Slow to load.

    senders = now.directory.senders.values()
    platforms: Counter[str] = Counter()
    for sender in senders:
        platforms[sender.conversation.platform] += sender.row.messages
    first, last = views.written_span(senders)
    interactions = now.corpus.interaction_count(now.corpus.everywhere)
    tallies = coverage.tallies(now.db, _meaning.space_name(now.settings))
    with_vectors = indexed.count(now.corpus, now.corpus.everywhere, tallies)
    return Stats(
        messages=platforms.total(),
        conversations=len(now.directory.conversations),
        people=len({s.person for s in senders if s.person and s.row.messages and not s.is_me}),
        user_messages=sum(sender.row.texts for sender in senders if sender.is_me),
        platforms=dict(platforms.most_common()),
        interactions=interactions,
        embeddings=with_vectors,
        semantic_index=SemanticIndex(
            indexed=with_vectors, total=interactions, ready=0 < with_vectors == interactions
        ),
        style_profile=profile_files.exist(home),
        first_message_at=views.timestamp(first),
        last_message_at=views.timestamp(last),
    )
