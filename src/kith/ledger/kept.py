"""What was worked out, kept in memory through changes that do not concern its person or chat."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from kith.ledger.directory import ConversationEntry, PersonEntry
from kith.store import changes
from kith.store.database import Transaction

T = TypeVar("T")


class Kept:
    """For one state of the ledger. It takes over the results of the state before."""

    def __init__(self, db: Transaction, earlier: "Kept | None" = None) -> None:
        self._last_removal = changes.last_removal(db)
        self._last_changes: dict[int, int] | None = None
        self._marks: dict[int, int] = {}
        self._results: dict[Hashable, tuple[object, Any]] = {}
        # Erased words are not to linger, even in results that would never be used.
        if earlier and earlier._last_removal == self._last_removal:
            self._results = earlier._results

    def about(
        self,
        db: Transaction,
        person: PersonEntry,
        what: Hashable,
        basis: object,
        work_out: Callable[[], T],
        holds: Callable[[T], bool] = lambda _: True,
    ) -> T:
        """`basis` is whatever else the result depends on, beside their conversations."""
        basis = basis, [(one.row.id, self._mark(db, one.conversation)) for one in person.senders]
        found = self._results.get((what, person.id))
        if found is None or found[0] != basis or not holds(found[1]):
            found = self._results[what, person.id] = basis, work_out()
        return cast(T, found[1])

    def of_conversation(
        self, db: Transaction, chat: ConversationEntry, what: str, work_out: Callable[[], T]
    ) -> T:
        key, mark = (what, "conversation", chat.id), self._mark(db, chat)
        found = self._results.get(key)
        if found is None or found[0] != mark:
            found = self._results[key] = mark, work_out()
        return cast(T, found[1])

    def _mark(self, db: Transaction, chat: ConversationEntry) -> int:
        """Changes with its messages, and with who is who in it."""
        if chat.id not in self._marks:
            if self._last_changes is None:
                self._last_changes = changes.last_of_each(db)
            kind = chat.platform, chat.is_group, chat.with_assistant, chat.hidden
            senders = ((one.row, one.person and one.person.id) for one in chat.senders)
            self._marks[chat.id] = hash((self._last_changes.get(chat.id), kind, *senders))
        return self._marks[chat.id]
