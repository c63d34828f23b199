"""Files a capture under its chat, through the ledger's door, and logs what came of it."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

import msgspec
from msgspec import structs

from kith import config
from kith.api._capture_log import Tally
from kith.api._snapshot import Snapshot
from kith.api._whose_chat import PLATFORM, Chosen
from kith.ledger import capture_traces, door, enrolment, live
from kith.ledger.placement import Placement
from kith.ledger.rows import parts_of
from kith.ledger.spool import Piece, Spool
from kith.ledger.voices import WhoIsMe
from kith.ledger.withholding import Withholding
from kith.screens.capture import Capture, Captured
from kith.sources.reading import Chat, Member, Parts, Reading
from kith.store import accounts, captures, conversations, imports, messages
from kith.store.captures import CaptureRow, HeldRow
from kith.store.conversations import ChatRow
from kith.store.database import Transaction
from kith.text import slips
from kith.types import CaptureOutcome, CaptureSource, Sides

_NOBODY = WhoIsMe((), config.Settings(), ())
_MOST_DISCARDS = 500


@dataclass(slots=True)
class Filing:
    """A capture on its way into the store. It may wait there for a word on its title."""

    #: A message in doubt has its place in `doubts`, counted from 1, as `parts.in_doubt`.
    readings: list[Reading]
    doubts: list[tuple[str, bytes | None]]
    outcome: CaptureOutcome
    row: CaptureRow
    tally: Tally
    paths: Sequence[str] = field(default_factory=tuple)


def of_capture(
    capture: Capture,
    source: CaptureSource,
    now: int,
    *,
    taken: int | None = None,
    crop: Callable[[Captured], bytes | None] = lambda message: None,
) -> Filing:
    readings, doubts = (
        readings_of(capture),
        [(one.doubt, crop(one)) for one in capture.messages if one.doubt],
    )
    mine = sum(reading.is_me for reading in readings)
    tally = Tally(
        screens=capture.screens,
        read=Sides(me=mine, them=len(readings) - mine),
        gaps=capture.gaps,
        is_group=capture.is_group,
        taken=taken or now,
        read_as=capture.outcome,
        has_small_text=capture.has_small_text,
    )
    discards = [(one.discard.text, one.discard.reason) for one in capture.discards]
    row = CaptureRow(
        id=0,
        at=now,
        source=source,
        conversation_id=None,
        import_id=None,
        outcome=capture.outcome,
        cause=capture.cause,
        name=capture.title,
        title=capture.title_check.seen if capture.title_check else capture.title,
        title_png=capture.title_check.png or None if capture.title_check else None,
        counts="",
        discards=msgspec.json.encode(discards[:_MOST_DISCARDS]).decode(),
    )
    return Filing(readings, doubts, capture.outcome, row, tally)


def of_held_chat(row: CaptureRow, held: HeldRow) -> Filing:
    tally, readings = Tally.of(row), capture_traces.readings_in(held)
    doubts = [("its speaker was not clear", None)] * len(readings)
    return Filing(readings, list(doubts), tally.read_as, row._replace(cause=""), tally)


def readings_of(capture: Capture) -> list[Reading]:
    found, doubts = [], 0
    for number, stretch in enumerate(capture.stretches):
        for place, one in enumerate(stretch.messages):
            doubts += bool(one.doubt)
            parts = structs.replace(
                one.reading.parts or Parts(),
                after_gap=number > 0 and place == 0,
                in_doubt=doubts if one.doubt else 0,
            )
            found.append(structs.replace(one.reading, parts=None if parts == Parts() else parts))
    return found


def store(now: Snapshot, filing: Filing, chosen: Chosen, cutoff: int | None) -> CaptureRow:
    """The row that was logged. Its id is 0 if the chat is erased, and nothing may be kept."""
    db, row = now.db, filing.row._replace(name=chosen.name, outcome=filing.outcome)
    key = chosen.conversation.id if chosen.conversation else None
    if chosen.only_listed and filing.readings:
        enrolment.withdraw(db, chosen.only_listed)
    venue = _venue(now, chosen, filing)
    with closing(Spool(config.zone(now.settings.timezone), filing.tally.taken)) as spool:
        withholding = Withholding(db, spool, _NOBODY, cutoff)
        readings = _of_those_who_stay(filing.readings, chosen, withholding)
        pieces = _sifted(spool, withholding, venue, _named(readings, venue, chosen))
        tally = structs.replace(filing.tally, withheld=withholding.withheld)
        if withholding.met_erased_chat or (
            not chosen.is_known and withholding.is_erased(chosen.name)
        ):
            return row._replace(counts=tally.encoded(), discards="[]", title_png=None)
        # What was left out may be in the discards too, as a quote or a notice.
        row = row._replace(discards="[]") if tally.withheld else row
        if withholding.is_erased(row.title):
            row = row._replace(
                title="", cause="the title is that of an erased chat", title_png=None
            )
        admitted = door.Admitted()
        if pieces:
            import_id = imports.begin(db, row.at, door.SCREENS, filing.paths, str(spool.zone), ())
            admitted = door.admit(db, import_id, pieces, _NOBODY, now=row.at, observer=True)
            row, key = row._replace(import_id=import_id), min(admitted.conversations)
            _remember_title(db, import_id, key, row.title, chosen)
    if key is None and filing.outcome != "wrong_contact":
        account = min(chosen.person.accounts) if chosen.person else None
        (key,) = enrolment.enrol(
            db, row.at, PLATFORM, [(chosen.name, account)], are_groups=chosen.is_group
        )
    counts = admitted.counts
    mine = sum(
        counts.added_by[one.id]
        for one in accounts.senders(db, key or 0)
        if one.name == venue.my_name
    )
    stored = Sides(me=mine, them=counts.added - mine)
    tally = structs.replace(
        tally, stored=stored, duplicates=counts.duplicates, healed=counts.updated
    )
    row = row._replace(conversation_id=key, counts=tally.encoded())
    row = row._replace(id=captures.record(db, row))
    _release_superseded(now, key, filing.readings)
    for held, after, before in counts.in_doubt:
        number = parts_of(held.parts).in_doubt
        reading = next(one for one in filing.readings if one.parts and one.parts.in_doubt == number)
        reason, png = filing.doubts[number - 1]
        content = msgspec.msgpack.encode([reading])
        captures.hold(db, HeldRow(0, row.id, "message", reason, content, png, after, before))
    return row


def hold(now: Snapshot, filing: Filing, reason: str, cutoff: int | None) -> CaptureRow:
    """Keeps a whole chat back until the user says whose it is. Nothing erased is kept."""
    name = filing.row.title
    chosen = Chosen(name, filing.tally.is_group)
    venue = _venue(now, chosen, filing)
    with closing(Spool(config.zone(now.settings.timezone), filing.tally.taken)) as spool:
        withholding = Withholding(now.db, spool, _NOBODY, cutoff)
        readings = _of_those_who_stay(filing.readings, chosen, withholding)
        pieces = _sifted(spool, withholding, venue, readings)
        readings = [reading for piece in pieces for _, reading in piece]
    tally = structs.replace(filing.tally, withheld=withholding.withheld)
    row = filing.row._replace(outcome="held", cause=reason, counts=tally.encoded())
    row = row._replace(discards="[]") if tally.withheld else row
    if not readings:
        return row._replace(outcome=filing.outcome, cause=filing.row.cause)
    row = row._replace(id=captures.record(now.db, row))
    captures.hold(now.db, HeldRow(0, row.id, "chat", reason, msgspec.msgpack.encode(readings)))
    return row


def settle_message(now: Snapshot, held: HeldRow, venue: live.Venue, *, is_me: bool, at: int) -> int:
    """Stores a held message between its neighbours. Returns how many were added."""
    (reading,) = capture_traces.readings_in(held)
    parts = structs.replace(reading.parts or Parts(), in_doubt=0)
    sender = venue.my_name if is_me else venue.their_name
    reading = structs.replace(reading, sender=sender, is_me=is_me, parts=parts)
    placement = replace(venue.placement, is_new=True, between=(held.after_id, held.before_id))
    with closing(Spool(config.zone(now.settings.timezone), at)) as spool:
        withholding = Withholding(now.db, spool, _NOBODY, None)
        if pieces := _sifted(spool, withholding, replace(venue, placement=placement), [reading]):
            import_id = imports.begin(now.db, at, door.SCREENS, (), str(spool.zone), ())
            door.admit(now.db, import_id, pieces, _NOBODY, now=at, observer=True)
            captures.settle(now.db, held, messages.last_id(now.db))
            return 1
    captures.release(now.db, [held.id])
    return 0


def _venue(now: Snapshot, chosen: Chosen, filing: Filing) -> live.Venue:
    directory, settings = now.directory, now.settings
    if chosen.conversation:
        venue = live.within(directory, settings, chosen.conversation, chosen.person)
    elif chosen.person:
        venue = live.with_person(directory, settings, chosen.person, PLATFORM)
    else:
        venue = live.with_stranger(directory, settings, chosen.name or "?", PLATFORM)
    title = "" if chosen.conversation else chosen.name
    members = [Member(venue.my_name, is_me=True)] if chosen.is_group else venue.chat.members
    chat = Chat(
        PLATFORM,
        title=title,
        is_group=chosen.is_group,
        members=[] if chosen.conversation else members,
        known_by_title=bool(title),
    )
    bound = dict(venue.placement.accounts)
    may_replace = filing.outcome != "failed" and not filing.tally.has_small_text
    placement = Placement(venue.placement.conversation_id, bound, may_replace=may_replace)
    return replace(venue, chat=chat, placement=placement)


def _remember_title(
    db: Transaction, import_id: int, conversation_id: int, title: str, chosen: Chosen
) -> None:
    """The title that the screen showed finds this chat the next time. It does not rename it."""
    if title and slips.key(title) not in map(slips.key, chosen.names):
        about = door.SCREENS, PLATFORM, None, title, "", chosen.is_group, True, False, "", 0
        conversations.add_chat(db, ChatRow(import_id, conversation_id, *about))


def _of_those_who_stay(
    readings: list[Reading], chosen: Chosen, withholding: Withholding
) -> list[Reading]:
    """A screen shows no ids, so the name above a bubble is all that tells an erased member."""
    senders = chosen.conversation.senders if chosen.conversation else []
    strangers = {one.sender for one in readings} - {"", *(one.row.name for one in senders)}
    erased = set(filter(withholding.is_erased, strangers if chosen.is_group else ()))
    kept = [one for one in readings if one.sender not in erased]
    withholding.withheld += len(readings) - len(kept)
    return kept


def _named(readings: list[Reading], venue: live.Venue, chosen: Chosen) -> list[Reading]:
    """Under the names that the conversation has. A screen loses emoji and spaces from them."""
    senders = chosen.conversation.senders if chosen.conversation else []
    spellings = {slips.key(one.row.name): one.row.name for one in senders if not one.is_me}

    def name(reading: Reading) -> str:
        if reading.parts and reading.parts.in_doubt:
            return ""
        if reading.is_me or not chosen.is_group:
            return venue.my_name if reading.is_me else venue.their_name
        known = spellings.setdefault(slips.key(reading.sender), reading.sender)
        return f"{known} (2)" if known == venue.my_name else known

    named = ((reading, name(reading)) for reading in readings)
    return [
        structs.replace(one, sender=sender, is_me=one.is_me and bool(sender))
        for one, sender in named
    ]


def _sifted(
    spool: Spool, withholding: Withholding, venue: live.Venue, readings: list[Reading]
) -> list[Piece]:
    for _ in spool.take(((venue.chat, reading) for reading in readings), door.SCREENS):
        pass
    for piece in spool.pieces:
        piece.placement = venue.placement
    return withholding.sift()


def _release_superseded(
    now: Snapshot, conversation_id: int | None, readings: list[Reading]
) -> None:
    """A message that was held has now been read again, and is stored or held anew."""
    read = {slips.key(reading.text) for reading in readings}
    superseded = []
    for held in captures.waiting(now.db):
        capture = captures.with_id(now.db, held.capture_id) if held.kind == "message" else None
        if capture and capture.conversation_id == conversation_id:
            (reading,) = capture_traces.readings_in(held)
            beside = messages.by_id(now.db, filter(None, (held.after_id, held.before_id)))
            if read.issuperset(map(slips.key, [reading.text, *(one.text for one in beside)])):
                superseded.append(held.id)
    captures.release(now.db, superseded)
