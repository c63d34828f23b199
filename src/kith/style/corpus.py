"""The user's own writing in a set of conversations, and that of the people in them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise

import msgspec
from msgspec import Struct, field

from kith.ledger.derived import Derived, Reader
from kith.ledger.directory import NOTES, ConversationEntry, Directory
from kith.store import messages
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.style import interactions, tally
from kith.style.tally import Tally
from kith.text.contact_details import mask
from kith.text.stamps import MINUTE

#: Up to this many texts of the user's, every word and phrase is kept and every count is exact.
SMALL_HOME = 30_000
# Beyond, each period keeps its commonest words and phrases, and reads a sample of the others.
_MOST_WORDS = 600
_MOST_PHRASES = 200
_MOST_OTHERS = 250
_PAIRING_VERSION = "1"


class Sides(Struct):
    mine: Tally = field(default_factory=Tally)
    theirs: Tally = field(default_factory=Tally)


_decode = msgspec.msgpack.Decoder(Sides).decode


@dataclass(frozen=True, slots=True)
class Corpus:
    db: Transaction
    directory: Directory
    derived: Derived
    #: Leaves out the numbers and keys that agents must not see.
    masked: bool

    @property
    def everywhere(self) -> list[ConversationEntry]:
        """Prompts to an assistant are not how one writes to people, unless given a context."""
        return [
            one
            for one in self.directory.conversations.values()
            if one.platform != NOTES and (one.context or not one.with_assistant)
        ]

    def sides(self, conversations: Iterable[ConversationEntry]) -> Sides:
        total, is_small = Sides(), self.directory.my_texts <= SMALL_HOME
        kind, version = "style, masked" if self.masked else "style", f"{tally.VERSION} {is_small}"
        for conversation in conversations:
            mine = interactions.my_senders(conversation)
            read = partial(_read_sides, mine, is_small, self.masked)
            readers = Reader(kind, version, read), _interaction_counter(conversation)
            for content in self.derived.segments(self.db, conversation, *readers):
                sides = _decode(content)
                total.mine.add(sides.mine)
                total.theirs.add(sides.theirs)
        return total

    def all_sides(self) -> Sides:
        return self.derived.remembered("all sides", lambda: self.sides(self.everywhere))

    def interaction_count(self, conversations: Iterable[ConversationEntry]) -> int:
        counts = self.derived.remembered("interactions", dict[int, int])
        total = 0
        for one in conversations:
            if one.id not in counts:
                found = self.derived.segments(self.db, one, _interaction_counter(one))
                counts[one.id] = sum(map(int, found))
            total += counts[one.id]
        return total

    def latest_texts(
        self, conversations: Iterable[ConversationEntry], *, mine: bool, about: int
    ) -> list[str]:
        """At most `about` texts: the latest of each conversation, in proportion to its size."""
        senders = {one: [s for s in one.senders if s.is_me == mine] for one in conversations}
        sizes = {one: sum(s.row.texts for s in theirs) for one, theirs in senders.items()}
        share = about / max(sum(sizes.values()), about)
        found: list[Row] = []
        for one, size in sizes.items():
            scope = Scope(frozenset(sender.row.id for sender in senders[one]))
            rows = filter(interactions.is_writing, messages.newest_first(self.db, one.id, scope))
            found += islice(rows, int(size * share) + 1 if size else 0)
        return [row.text for row in sorted(found, key=lambda row: (row.at, row.seq))[-about:]]


def _interaction_counter(conversation: ConversationEntry) -> Reader:
    def count(lead_in: list[Row], rows: list[Row]) -> bytes:
        found = interactions.pair(lead_in + rows, conversation) if rows else ()
        return b"%d" % sum(one.replies[0].at >= rows[0].at for one in found)

    return Reader("interactions", _PAIRING_VERSION, count)


def _read_sides(
    mine: frozenset[int], is_small: bool, masked: bool, lead_in: list[Row], rows: list[Row]
) -> bytes:
    written = list(filter(interactions.is_writing, rows))
    own = [row for row in written if row.sender_id in mine]
    others = [row.text for row in written if row.sender_id not in mine]
    if not is_small:
        others = others[:: len(others) // _MOST_OTHERS + 1]
    own_texts = [row.text for row in own]
    if masked:
        own_texts, others = (
            [mask(text, label=" ") for text in side] for side in (own_texts, others)
        )
    sides = Sides(
        tally.in_full(own_texts, None if is_small else _MOST_PHRASES), tally.for_comparison(others)
    )
    before = [row for row in lead_in if row.sender_id in mine and interactions.is_writing(row)]
    sides.mine.counts["bursts"] = sum(
        later.at - earlier.at <= MINUTE and later.written is not None
        for earlier, later in pairwise(before[-1:] + own)
    )
    if not is_small:
        _prune(sides)
    return msgspec.msgpack.encode(sides, enc_hook=dict)


def _prune(sides: Sides) -> None:
    sides.mine.words = tally.commonest(sides.mine.words, _MOST_WORDS)
    # Both sides keep the same words, or a word that only one of them lost would look distinctive.
    together = dict(sides.mine.words_in)
    for word, count in sides.theirs.words_in.items():
        together[word] = together.get(word, 0) + count
    kept = tally.commonest(together, _MOST_WORDS)
    for side in (sides.mine, sides.theirs):
        side.words_in = {word: side.words_in[word] for word in kept if word in side.words_in}
