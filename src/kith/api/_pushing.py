"""Stores a batch of messages, each known by its id, so that a retry never doubles one."""

from collections.abc import Hashable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from kith import config
from kith.api import _live
from kith.api._arguments import checked_text
from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.errors import InputError, InvalidArgumentError, NotFoundError
from kith.ledger import door, ids, live
from kith.ledger.directory import Directory
from kith.ledger.placement import Placement
from kith.ledger.push_targets import Target, Targets, is_private
from kith.ledger.spool import Spool
from kith.ledger.voices import WhoIsMe
from kith.ledger.withholding import Withholding
from kith.sources import limits
from kith.sources.reading import Reading, Time
from kith.store import conversations, imports, messages
from kith.store.rows import Row
from kith.text.names import clean_name
from kith.text.stamps import MINUTE
from kith.types import Pushed, PushedMessage, PushStatus, Receipt

MOST_MESSAGES = 500
_NAME_CHARS = 200


def push(home: Home, batch: Sequence[PushedMessage]) -> Pushed:
    if not 1 <= len(batch) <= MOST_MESSAGES:
        raise InvalidArgumentError(f"push 1 to {MOST_MESSAGES} messages at a time")
    with home.writing(changes_my_words=False) as now:
        receipts = _Batch(home, now, batch).store()
    added = sum(one.status == "added" for one in receipts)
    duplicates = sum(one.status == "duplicate" for one in receipts)
    return Pushed(
        added=added,
        duplicates=duplicates,
        not_stored=len(receipts) - added - duplicates,
        receipts=receipts,
    )


@dataclass
class _Queue:
    """What is new for one chat. It passes the door together, which costs as much as one would."""

    target: Target
    places: dict[str, int] = field(default_factory=dict)
    readings: list[Reading] = field(default_factory=list)
    #: By name: Kith's account, where it is known, and the platform's id.
    speakers: dict[str, tuple[int | None, str | None]] = field(default_factory=dict)
    newcomers: set[str] = field(default_factory=set)


class _Batch:
    def __init__(self, home: Home, now: Snapshot, batch: Sequence[PushedMessage]) -> None:
        self._home, self._db, self._settings, self._batch = home, now.db, now.settings, batch
        self._outcomes: dict[int, tuple[PushStatus, Row | str | None]] = {}
        self._twins_taken: set[int] = set()
        self._directory: Directory
        self._begin(now.directory)

    def store(self) -> tuple[Receipt, ...]:
        for place, message in enumerate(self._batch):
            try:
                self._take(place, _checked(message))
            except (InvalidArgumentError, InputError, NotFoundError) as error:
                self._outcomes[place] = "refused", str(error)
        for queue in self._queues.values():
            self._admit(queue)
        rows = (row for _, row in self._outcomes.values() if isinstance(row, Row))
        if any(row.sender_id not in self._directory.senders for row in rows):
            self._directory = Directory(self._db, hide_private=False)
        return tuple(map(self._receipt, range(len(self._batch))))

    def _begin(self, directory: Directory) -> None:
        self._directory = directory
        self._targets = Targets(directory, self._settings, for_agent=self._home.is_for_agent)
        self._queues: dict[Hashable, _Queue] = {}
        self._stored: dict[int, list[Row]] = {}

    def _take(self, place: int, message: PushedMessage) -> None:
        time, target = _live.time_of(message.timestamp), self._targets.of(message)
        if outcome := self._earlier(message, target):
            self._outcomes[place] = outcome
            return
        venue = target.venue
        speakers = {
            venue.my_name: (venue.placement.accounts.get(venue.my_name), None),
            venue.their_name: (venue.placement.accounts.get(venue.their_name), target.account_id),
        }
        queue = self._queues.setdefault(target.key, _Queue(target))
        has_namesake = any(queue.speakers.get(name, who) != who for name, who in speakers.items())
        if has_namesake or message.external_id in queue.places:
            for waiting in self._queues.values():
                self._admit(waiting)
            self._begin(Directory(self._db, hide_private=False))
            self._take(place, message)
            return
        queue.speakers |= speakers
        queue.newcomers |= {venue.their_name} if target.is_newcomer else set()
        queue.places[message.external_id] = place
        queue.readings.append(
            Reading(
                venue.my_name if message.is_me else venue.their_name,
                message.text,
                # An export of the same message will agree on the minute, but not on the second.
                time or Time(self._home.now(), "instant", "minute"),
                message.kind,
                message.external_id,
                None if message.is_me else target.account_id,
                is_me=message.is_me,
            )
        )

    def _earlier(self, message: PushedMessage, target: Target) -> tuple[PushStatus, Row] | None:
        for chat in set(target.chats) - self._stored.keys():
            wanted = filter(str.isprintable, (one.external_id for one in self._batch))
            self._stored[chat] = messages.with_external_ids(self._db, chat, wanted)
        stored = (row for chat in target.chats for row in self._stored[chat])
        same_id = [row for row in stored if row.external_id == message.external_id]
        for row in same_id:
            if self._is_alike(row, message):
                return "duplicate", row
        key = target.venue.placement.conversation_id
        if taken := next((row for row in same_id if row.conversation_id == key), None):
            return "conflict", taken
        twin = self._imported_twin(message, target, key) if key else None
        return ("duplicate", twin) if twin else None

    def _imported_twin(self, message: PushedMessage, target: Target, key: int) -> Row | None:
        """The same message as an export or a screen gave it, with no id or with another tool's."""
        at = _live.instant(self._home, message.timestamp)
        for row in () if at is None else messages.in_minutes(self._db, key, [at // MINUTE]):
            if not self._is_alike(row, message) or row.id in self._twins_taken:
                continue
            sender = self._directory.senders[row.sender_id]
            if sender.conversation.is_group and not (
                message.is_me or sender.row.name == target.venue.their_name
            ):
                continue
            holders = {one for one, _ in imports.holdings(self._db, range(row.id, row.id + 1))}
            if conversations.import_of(self._db, key, live.FORMAT) not in holders:
                self._twins_taken.add(row.id)
                return row
        return None

    def _is_alike(self, row: Row, message: PushedMessage) -> bool:
        # In a group, an account's id may show a message to be mine that was not sent as such.
        sender = self._directory.senders[row.sender_id]
        is_same_side = sender.is_me == message.is_me or sender.conversation.is_group
        return row.text == message.text and is_same_side

    def _admit(self, queue: _Queue) -> None:
        db, home, venue = self._db, self._home, queue.target.venue
        key, days = venue.placement.conversation_id, self._settings.retention_days
        self._outcomes |= dict.fromkeys(queue.places.values(), ("withheld", None))
        accounts = {name: account for name, (account, _) in queue.speakers.items() if account}
        who, last = WhoIsMe((), config.Settings(), ()), messages.last_id(db)
        with closing(Spool(config.zone(self._settings.timezone), home.now())) as spool:
            withholding = Withholding(db, spool, who, home.cutoff(days) if days else None)
            erased = set(filter(withholding.is_erased, queue.newcomers))
            readings = [(venue.chat, one) for one in queue.readings if one.sender not in erased]
            for _ in spool.take(readings, live.FORMAT):
                pass
            for piece in spool.pieces:
                piece.placement = Placement(key, accounts, is_new=True)
            if not (pieces := withholding.sift()):
                return
            import_id = conversations.import_of(db, key, live.FORMAT) or imports.begin(
                db, home.now(), live.FORMAT, (), str(spool.zone), ()
            )
            door.admit(db, import_id, pieces, who, now=home.now(), observer=True)
        for row in messages.by_id(db, range(last + 1, messages.last_id(db) + 1)):
            self._outcomes[queue.places[row.external_id or ""]] = "added", row

    def _receipt(self, place: int) -> Receipt:
        status, outcome = self._outcomes[place]
        given = self._batch[place].external_id.encode(errors="replace").decode()
        if not isinstance(outcome, Row):
            return Receipt(external_id=given, status=status, reason=outcome)
        sender = self._directory.senders[outcome.sender_id]
        chat = sender.conversation
        if self._home.is_for_agent and is_private(chat, sender.person):
            return Receipt(external_id=given, status=status)
        person = sender.person if chat.is_group else next(iter(chat.others), None)
        return Receipt(
            external_id=given,
            status=status,
            message_id=ids.public("msg", outcome.id),
            conversation_id=ids.public("conv", chat.id),
            person_id=ids.public("person", person.id) if person else None,
        )


def _checked(message: PushedMessage) -> PushedMessage:
    checked_text(message.text, "text", limits.MESSAGE_CHARS)
    if not checked_text(message.external_id, "external_id", _NAME_CHARS).isprintable():
        raise InvalidArgumentError("the external_id has control characters")
    for what in ("person", "account_id", "group", "group_id", "platform", "timestamp"):
        value = getattr(message, what)
        if value is not None and not clean_name(checked_text(value, what, _NAME_CHARS)):
            raise InvalidArgumentError(f"the {what} is empty")
    if message.kind not in ("text", "media", "forward", "bot"):
        raise InvalidArgumentError("the kind is none of text, media, forward and bot")
    return replace(message, platform=message.platform and message.platform.strip())
