"""Keeps a turn that a hook recorded from doubling when its transcript is imported.

The door pairs the two where they fall in the same minute. But a hook has only its own clock, and
a prompt that was queued is logged minutes after it was typed.
"""

from collections import defaultdict

from kith.ledger import live, undo
from kith.store import imports, message_writes, messages, meta, preferences
from kith.store.database import Transaction
from kith.store.rows import Row

_SETTLED = "live turns settled"


def unsettled(db: Transaction) -> list[tuple[int, int, int]]:
    return preferences.imported_after_live(db, live.FORMAT, meta.get(db, _SETTLED) or 0)


def settle(db: Transaction) -> None:
    """The transcript's reading stays. The live import holds it too, so that no undo takes it."""
    found, touched = unsettled(db), set()
    for conversation_id, live_import, later_import in sorted(found):
        hooked = preferences.held_by(db, conversation_id, live_import)
        logged = preferences.held_by(db, conversation_id, later_import)
        twins: defaultdict[tuple[int, str], list[Row]] = defaultdict(list)
        for row in messages.by_id(db, logged - hooked):
            twins[row.sender_id, row.text].append(row)
        for row in messages.by_id(db, sorted(hooked - logged)):
            alike = twins[row.sender_id, row.text]
            if later := [
                (abs(one.at - row.at), n) for n, one in enumerate(alike) if one.id > row.id
            ]:
                twin = alike.pop(min(later)[1])
                imports.hold(db, live_import, [range(twin.id, twin.id + 1)])
                message_writes.delete(db, [row])
                touched.add(conversation_id)
    if touched:
        undo.tidy(db, touched)
    if found:
        meta.put(db, _SETTLED, max(later_import for _, _, later_import in found))
