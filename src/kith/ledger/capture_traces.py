"""Takes out of the capture log, and out of what is held, whatever an erasure must reach."""

from collections.abc import Collection

import msgspec

from kith.sources.reading import Reading
from kith.store import captures
from kith.store.captures import HeldRow
from kith.store.database import Transaction
from kith.text import slips

_decode = msgspec.msgpack.Decoder(list[Reading]).decode


def readings_in(held: HeldRow) -> list[Reading]:
    return _decode(held.content)


def purge(
    db: Transaction, touched: Collection[int], names: Collection[str], texts: Collection[str]
) -> None:
    """`names` are those of what was erased, and `texts` those of single messages."""
    keys, erased_words = set(map(slips.key, names)) - {""}, set(map(slips.key, texts))
    logged = {one.id: one for one in captures.newest_first(db)}
    named = [
        one.id for one in logged.values() if keys & {slips.key(one.title), slips.key(one.name)}
    ]
    captures.delete(db, (key for key in named if logged[key].conversation_id is None))
    for one in logged.values():
        # A discard may be a quote, a notice or the lettering of an avatar; a title, a wrong one.
        if one.conversation_id in touched or (one.id in named and one.conversation_id):
            kept = one._replace(title="", cause="", title_png=None) if one.id in named else one
            captures.record(db, kept._replace(discards="[]"))

    def is_erased(held: HeldRow, reading: Reading) -> bool:
        is_here = logged[held.capture_id].conversation_id in touched
        may_be_theirs = keys and is_here and not reading.sender
        quote = reading.parts.quote if reading.parts else None
        people = {slips.key(reading.sender), slips.key(quote.sender) if quote else ""} - {""}
        words = {slips.key(reading.text), slips.key(quote.text) if quote else ""} - {""}
        return bool(may_be_theirs or people & keys or (is_here and words & erased_words))

    waiting = captures.waiting(db)
    captures.release(db, (h.id for h in waiting if any(is_erased(h, r) for r in readings_in(h))))


def purge_before(db: Transaction, cutoff: int) -> None:
    """For the retention period. The outcomes stay, since the funnel goes by them."""
    old = [one for one in captures.newest_first(db) if one.at < cutoff]
    keys = {one.id for one in old}
    captures.release(db, (held.id for held in captures.waiting(db) if held.capture_id in keys))
    captures.delete(db, (one.id for one in old if one.conversation_id is None))
    for one in old:
        captures.record(db, one._replace(discards="[]", title_png=None))
