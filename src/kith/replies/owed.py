"""What is open in a contact's latest talk, kept until that talk changes."""

from collections.abc import Collection, Sequence
from datetime import tzinfo
from functools import cache
from hashlib import blake2b
from pathlib import Path

import msgspec

from kith.insights import obligations
from kith.insights.obligations import Obligations
from kith.insights.open_items import Item
from kith.ledger.derived import Derived
from kith.store import segments
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.segments import Segment

_KIND = "owed"
# Places in the rows, and no words: the rows may be of several chats, which are erased apart.
_decode = msgspec.msgpack.Decoder(list[list[tuple[int, int, int, int | None, bool]]]).decode


def in_talk(
    db: Transaction, derived: Derived, rows: Sequence[Row], ours: Collection[int], zone: tzinfo
) -> Obligations:
    """`rows` are of all their chats at once, since a question in one may be answered in another."""
    read = msgspec.msgpack.encode((_version(), str(zone), sorted(ours), rows))
    basis, chat = blake2b(read, digest_size=12).hexdigest(), rows[-1].conversation_id
    for stored in segments.of(db, _KIND, chat):
        if stored.basis == basis:
            return Obligations(
                *(
                    [
                        Item(rows[n], rows[n].text[start:end], due_at, is_promised)
                        for n, start, end, due_at, is_promised in kind
                    ]
                    for kind in _decode(stored.content)
                )
            )
    found = obligations.open_in(rows, ours, zone)
    places = [
        [(rows.index(one.row), *_span(one), one.due_at, one.is_promised) for one in kind]
        for kind in (found.questions, found.requests, found.promises)
    ]
    content = msgspec.msgpack.encode(places)
    derived.unsaved[_KIND, chat, 0] = Segment(_KIND, chat, 0, derived.watermark, basis, content)
    return found


def _span(one: Item) -> tuple[int, int]:
    start = max(0, one.row.text.find(one.quote))
    return start, start + len(one.quote)


@cache
def _version() -> bytes:
    """Of the rules and their word lists, so that a change in either has the talk read again."""
    folder = Path(obligations.__file__).parent
    files = sorted((*folder.glob("*.py"), *folder.glob("*.toml")))
    return blake2b(b"".join(file.read_bytes() for file in files), digest_size=8).digest()
