"""Adds one message or note to the ledger."""

from contextlib import closing
from dataclasses import replace
from difflib import get_close_matches

from kith import config
from kith.api._arguments import checked_text
from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.errors import InvalidArgumentError, NotFoundError
from kith.ledger import door, ids, live, lookup
from kith.ledger.directory import PersonEntry
from kith.ledger.spool import Spool
from kith.ledger.voices import WhoIsMe
from kith.ledger.withholding import Withholding
from kith.sources import limits
from kith.sources.reading import Reading, Time
from kith.sources.times import typed_time
from kith.store import accounts, conversations, imports, messages
from kith.store.rows import Row
from kith.text import zones
from kith.text.names import name_key
from kith.text.stamps import MINUTE
from kith.types import Added, LiveMessage

_NAME_CHARS = 200


def time_of(timestamp: str | None) -> Time | None:
    return None if timestamp is None else typed_time(timestamp)


def instant(home: Home, timestamp: str | None) -> int | None:
    time = time_of(timestamp)
    if time is None or time.basis == "instant":
        return time.ms if time else None
    return zones.WallClock(config.zone(home.settings().timezone)).instant(time.ms)


def add(
    home: Home,
    person: str | None,
    message: LiveMessage,
    *,
    conversation: str | None = None,
    platform: str | None = None,
    is_note: bool = False,
    is_new_contact: bool = False,
) -> Added:
    checked_text(message.text, "note" if is_note else "message", limits.MESSAGE_CHARS)
    if message.kind not in ("text", "media", "forward", "bot"):
        raise InvalidArgumentError(
            f"the kind '{message.kind}' is none of text, media, forward and bot"
        )
    time = time_of(message.timestamp)
    # Names are looked up in the caller's view, so that an agent reaches nothing private.
    with home.reading() as now:
        chat = conversation and lookup.conversation(now.directory, conversation)
        known = _known(now, person, is_note=is_note, is_new=is_new_contact)
        if not (chat or person):
            raise InvalidArgumentError("name the person, or the conversation")
    with home.writing(changes_my_words=message.is_me and not is_note) as now:
        directory, settings = now.directory, now.settings
        found = known and lookup.person(directory, ids.public("person", known.id))
        if is_note and found:
            venue = live.for_notes(directory, settings, found)
        elif chat:
            entry = lookup.conversation(directory, ids.public("conv", chat.id))
            speaker = live.speaker_in(entry, found or person, is_me=message.is_me)
            venue = live.within(directory, settings, entry, speaker)
        elif found:
            venue = live.with_person(directory, settings, found, platform)
        else:
            venue = live.with_stranger(directory, settings, person or "", platform)
        row, is_duplicate = _store(home, now, venue, message, time)
        if row is None:
            name = now.views.veil(venue.their_name)
            return Added(
                message_id=None,
                conversation_id=None,
                person=name,
                person_id=None,
                duplicate=is_duplicate,
            )
        named = [
            one
            for one in accounts.senders(now.db, row.conversation_id)
            if one.name == venue.their_name
        ]
        account = accounts.with_id(now.db, named[-1].account_id or 0) if named else None
        return Added(
            message_id=ids.public("msg", row.id),
            conversation_id=ids.public("conv", row.conversation_id),
            person=now.views.veil(venue.their_name),
            person_id=ids.public("person", account.person_id or 0) if account else None,
            duplicate=is_duplicate,
        )


def _known(now: Snapshot, name: str | None, *, is_note: bool, is_new: bool) -> PersonEntry | None:
    """A name that is like none there is makes a new contact. A near one may be a slip."""
    if name is None:
        return None
    checked_text(name, "name", _NAME_CHARS)
    if is_new and not is_note:
        return None
    try:
        return lookup.person(now.directory, name)
    except NotFoundError as error:
        everyone = [name_key(one.name) for one in now.directory.people.values() if not one.is_me]
        if is_note:
            raise
        if ids.key_of("person", name) or get_close_matches(name_key(name), everyone, 1, 0.5):
            raise NotFoundError(f"{error} For a new contact, use --new") from None
        return None


def _store(
    home: Home, now: Snapshot, venue: live.Venue, message: LiveMessage, time: Time | None
) -> tuple[Row | None, bool]:
    """Returns the message's row, and whether it was there before."""
    db, key = now.db, venue.placement.conversation_id
    if key and message.external_id:
        for row in messages.with_external_ids(db, key, [message.external_id]):
            if row.text == message.text:
                return row, True
    reading = Reading(
        venue.my_name if message.is_me else venue.their_name,
        message.text,
        # An export of the same message will agree on the minute, but not on the second.
        time or Time(home.now(), "instant", "minute"),
        message.kind,
        message.external_id,
        is_me=message.is_me,
    )
    days, who = now.settings.retention_days, WhoIsMe((), config.Settings(), ())
    with closing(Spool(config.zone(now.settings.timezone), home.now())) as spool:
        for _ in spool.take([(venue.chat, reading)], live.FORMAT):
            pass
        spool.pieces[0].placement = replace(venue.placement, is_new=time is None)
        pieces = Withholding(db, spool, who, home.cutoff(days) if days else None).sift()
        if not pieces:
            return None, False
        import_id = conversations.import_of(db, key, live.FORMAT)
        import_id = import_id or imports.begin(db, home.now(), live.FORMAT, (), str(spool.zone), ())
        admitted = door.admit(db, import_id, pieces, who, now=home.now(), observer=True)
        minute = pieces[0].first_at // MINUTE
    if admitted.counts.added:
        return messages.by_id(db, [messages.last_id(db)])[0], False
    twins = messages.in_minutes(db, min(admitted.conversations), [minute])
    return next((row for row in twins if row.text == message.text), None), True
