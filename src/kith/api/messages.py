"""`kith.messages`: the messages themselves, in order."""

from collections.abc import Iterator, Sequence
from datetime import date

from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.errors import InvalidArgumentError, NotFoundError
from kith.ledger import ids, lookup, scopes
from kith.store import messages
from kith.store.rows import Row
from kith.types import Added, Excerpt, LiveMessage, Message, Passage, Pushed, PushedMessage

MOST_NEIGHBOURS = 100


class Messages:
    def __init__(self, home: Home) -> None:
        self._home = home

    def list(
        self,
        *,
        conversation: str | None = None,
        person: str | None = None,
        platform: str | None = None,
        since: date | str | None = None,
        until: date | str | None = None,
    ) -> Iterator[Message]:
        """All of them, oldest first, as a stream from one snapshot. Both dates are included."""
        with self._home.reading() as now:
            scope = now.scope(
                conversation=conversation,
                person=person,
                platform=platform,
                since=since,
                until=until,
            )
            rows = messages.in_order(now.db, scopes.conversations_in(now.directory, scope), scope)
            yield from map(now.views.message, rows)

    def add(
        self,
        person: str | None,
        message: LiveMessage | str,
        *,
        conversation: str | None = None,
        platform: str | None = None,
        new: bool = False,
    ) -> Added:
        """Appends a message to the latest chat with a person, or to a conversation.

        A plain text is theirs, said just now. In a group, `person` is who said it. A name that is
        like none there is makes a new contact, and with `new` any name does.
        """
        from kith.api import _live

        given = LiveMessage(text=message) if isinstance(message, str) else message
        return _live.add(
            self._home,
            person,
            given,
            conversation=conversation,
            platform=platform,
            is_new_contact=new,
        )

    def push(self, batch: Sequence[PushedMessage], *, refresh_files: bool = True) -> Pushed:
        """Stores up to 500 messages in one transaction. Pushing them again adds nothing.

        Without `refresh_files`, the profile files wait for `Kith.catch_up`.
        """
        from kith.api import _pushing

        pushed = _pushing.push(self._home, batch)
        receipts = zip(batch, pushed.receipts, strict=True)
        if any(one.is_me and receipt.status == "added" for one, receipt in receipts):
            self._home.files_are_behind = True
            if refresh_files:
                self._home.refresh_files()
        return pushed

    def add_note(self, person: str, text: str, *, timestamp: str | None = None) -> Added:
        """Keeps a note of the user's on someone. It is never taken for their words."""
        from kith.api import _live

        note = LiveMessage(text=text, is_me=True, timestamp=timestamp)
        return _live.add(self._home, person, note, is_note=True)

    def get(self, message_id: str) -> Message:
        with self._home.reading() as now:
            return now.views.message(find_message(now, message_id))

    def last(self, conversation: str) -> Message:
        """The latest of a conversation."""
        with self._home.reading() as now:
            found = lookup.conversation(now.directory, conversation)
            scope = scopes.narrowed(now.directory, conversation=found)
            for row in messages.newest_first(now.db, found.id, scope):
                return now.views.message(row)
            raise NotFoundError(f"{now.views.veil(found.title)} has no message")

    def around(self, message_id: str, *, before: int = 5, after: int = 5) -> Passage:
        """A message among its neighbours."""
        if not (0 <= before <= MOST_NEIGHBOURS and 0 <= after <= MOST_NEIGHBOURS):
            raise InvalidArgumentError(f"ask for 0 to {MOST_NEIGHBOURS} messages on each side")
        with self._home.reading() as now:
            row = find_message(now, message_id)
            earlier = messages.before(now.db, row, before + 1)
            later = messages.after(now.db, row, after + 1)
            shown = [*reversed(earlier[:before]), row, *later[:after]]
            return Passage(
                conversation=now.views.veil(
                    now.directory.senders[row.sender_id].conversation.title
                ),
                messages=tuple(
                    Excerpt(**now.views.excerpt(one))
                    for one in shown
                    if one.sender_id in now.directory.senders
                ),
                more_before=len(earlier) > before,
                more_after=len(later) > after,
            )


def find_message(now: Snapshot, message_id: str) -> Row:
    for row in messages.by_id(now.db, filter(None, [ids.key_of("msg", message_id)])):
        if row.sender_id in now.directory.senders:
            return row
    raise NotFoundError(f"there is no message '{message_id}'; its id looks like msg_12")
