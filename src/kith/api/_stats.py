"""Counts what a home holds."""

from collections import Counter, defaultdict
from pathlib import Path

from kith import config
from kith.api import _meaning
from kith.api._snapshot import Snapshot
from kith.ledger import live, views
from kith.ledger.directory import NOTES, Sender
from kith.recall import coverage
from kith.store import conversations, imports
from kith.style import profile_files
from kith.text import zones
from kith.types import PlatformUse, SemanticIndex, Stats


def by_platform(now: Snapshot) -> list[PlatformUse]:
    senders: defaultdict[str, list[Sender]] = defaultdict(list)
    for sender in now.directory.senders.values():
        if sender.row.messages and sender.conversation.platform != NOTES:
            senders[sender.conversation.platform].append(sender)
    # Messages that are pushed all count as one import, which is dated by the first.
    times = {one.id: one.at for one in imports.newest_first(now.db) if one.format != live.FORMAT}
    imported: dict[str, int] = {}
    for chat in conversations.chats(now.db):
        entry = now.directory.conversations.get(chat.conversation_id)
        if entry and chat.import_id in times:
            imported[entry.platform] = max(imported.get(entry.platform, 0), times[chat.import_id])
    zone, uses = config.zone(now.settings.timezone), []
    for platform, some in senders.items():
        dated = [one.row.last_at or 0 for one in some if one.row.last_written is not None]
        uses.append(
            PlatformUse(
                platform=platform,
                messages=views.message_count(some),
                conversations=len({one.conversation for one in some}),
                latest_day=str(zones.day_of(max(dated), zone)) if dated else None,
                last_import_at=zones.iso(imported[platform]) if platform in imported else None,
            )
        )
    return sorted(uses, key=lambda one: (-one.messages, one.platform))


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
