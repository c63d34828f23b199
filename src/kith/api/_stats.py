"""Counts what a home holds."""

from collections import Counter
from pathlib import Path

from kith.api._snapshot import Snapshot
from kith.ledger import views
from kith.style import profile_files
from kith.types import SemanticIndex, Stats


def of(now: Snapshot, home: Path) -> Stats:
    senders = now.directory.senders.values()
    platforms: Counter[str] = Counter()
    for sender in senders:
        platforms[sender.conversation.platform] += sender.row.messages
    first, last = views.written_span(senders)
    interactions = now.corpus.interaction_count(now.corpus.everywhere)
    return Stats(
        messages=platforms.total(),
        conversations=len(now.directory.conversations),
        people=len({s.person for s in senders if s.person and s.row.messages and not s.is_me}),
        user_messages=sum(sender.row.texts for sender in senders if sender.is_me),
        platforms=dict(platforms.most_common()),
        interactions=interactions,
        embeddings=0,
        semantic_index=SemanticIndex(indexed=0, total=interactions, ready=False),
        style_profile=profile_files.exist(home),
        first_message_at=views.timestamp(first),
        last_message_at=views.timestamp(last),
    )
