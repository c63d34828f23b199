"""Adds a turn of the user's with an assistant to the ledger, as it is typed."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager

from kith import config
from kith.api import _preference_upkeep as upkeep
from kith.api._arguments import checked_text
from kith.api._home import Home
from kith.errors import BusyError, KithError
from kith.ledger import door, ids, live
from kith.ledger.placement import Placement
from kith.ledger.spool import Spool
from kith.ledger.voices import WhoIsMe
from kith.ledger.withholding import Withholding
from kith.preferences import views
from kith.preferences.desk import TASK
from kith.sources import limits
from kith.sources.formats.assistants import hooks, transcripts, turns
from kith.sources.formats.assistants.hooks import Turn
from kith.sources.reading import Reading, Time
from kith.store import conversations, imports, messages, preferences
from kith.store.answers import AnswerRow
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.text import zones
from kith.text.stamps import MINUTE
from kith.types import HookAnswer, ObservedTurn, ProposedFacet

# The user's prompt waits for the hook.
_HOOK_LOCK_SECONDS = 1.0
_HOOK_READING_SECONDS = 0.8
_POLL_SECONDS = 0.03
# An agent that passes on the same words again so soon is retrying.
_RETRY = 2 * MINUTE


def hook(home: Home, given: str, client: str | None) -> HookAnswer:
    if not home.settings().preferences_enabled:
        return HookAnswer(prompt="", recorded=False, warnings=())
    row, warnings = None, []
    try:
        turn = hooks.read(given, client)
        if turn.text:
            with _writing_within(home, _HOOK_LOCK_SECONDS) as db:
                row, _ = _record(home, db, turn)
    except KithError as error:
        warnings.append(f"this turn was not recorded: {error}")
    deadline = time.monotonic() + _HOOK_READING_SECONDS
    found = upkeep.bring_up_to_date(home, deadline=deadline)
    return HookAnswer(
        prompt=found.prompt, recorded=row is not None, warnings=(*warnings, *found.warnings)
    )


def observe(
    home: Home, text: str, session: str | None, facets: Sequence[ProposedFacet]
) -> ObservedTurn:
    words = transcripts.typed(checked_text(text, "message", limits.MESSAGE_CHARS))
    if not (words and home.settings().preferences_enabled):
        return ObservedTurn(message_id=None)
    platform = live.RELAYED if home.is_for_agent else hooks.UNNAMED
    refused: dict[str, int] = {}
    with home.database.writing() as db:
        row, is_duplicate = _record(home, db, Turn(platform, session, words))
        if row and facets:
            from kith.preferences import reflection

            answer = AnswerRow(TASK, "observed", "agent", home.now())
            refused |= reflection.admit(db, answer, [row], [(row, one) for one in facets]).refused
    if row is None:
        return ObservedTurn(message_id=None)
    upkeep.bring_up_to_date(home)
    with home.reading() as now:
        found = [one for one in upkeep.desk(now).observations() if one.message_id == row.id]
        return ObservedTurn(
            message_id=ids.public("msg", row.id),
            duplicate=is_duplicate,
            observations=tuple(views.observations(now.db, now.views, found)),
            refused=refused,
        )


@contextmanager
def _writing_within(home: Home, seconds: float) -> Iterator[Transaction]:
    """Waits less than other writers do, since the user's prompt is waiting too."""
    deadline = time.monotonic() + seconds
    with ExitStack() as stack:
        while True:
            try:
                db = stack.enter_context(home.database.writing(wait=False))
                break
            except BusyError:
                if time.monotonic() > deadline:
                    raise BusyError("another Kith process is writing") from None
                time.sleep(_POLL_SECONDS)
        yield db


def _record(home: Home, db: Transaction, turn: Turn) -> tuple[Row | None, bool]:
    """The turn's row, unless its chat was erased, and whether it was there before."""
    now, text = home.now(), turn.text[: limits.MESSAGE_CHARS]
    session = turn.session or zones.iso(now)[:10]
    key = preferences.conversation_known_as(db, turn.platform, session)
    if key and (earlier := _repeated(db, key, turn, now)):
        return earlier, True
    # Its transcript will agree on the minute at best.
    said = turns.turn(transcripts.PERSON, text, Time(now, "instant", "minute"), turn.id, ())
    readings = [turn.after, said] if turn.after and _is_new(db, key, turn.after, now) else [said]
    chat = transcripts.new_chat(turn.platform, session)
    who, zone = WhoIsMe((), config.Settings(), ()), config.zone(home.settings().timezone or "UTC")
    with closing(Spool(zone, now)) as spool:
        for _ in spool.take(((chat, reading) for reading in readings), live.FORMAT):
            pass
        spool.pieces[0].placement = Placement(key, is_new=True)
        if not (pieces := Withholding(db, spool, who, None).sift()):
            return None, False
        import_id = conversations.import_of(db, key, live.FORMAT)
        import_id = import_id or imports.begin(db, now, live.FORMAT, (), str(zone), ())
        door.admit(db, import_id, pieces, who, now=now, observer=True)
    added = messages.by_id(db, [messages.last_id(db)])
    return next((row for row in added if row.text == text), None), False


def _repeated(db: Transaction, key: int, turn: Turn, now: int) -> Row | None:
    if turn.id:
        rows = messages.with_external_ids(db, key, [turn.id])
    elif turn.platform == live.RELAYED:
        rows = list(messages.in_order(db, [key], Scope(since=now - _RETRY)))
    else:
        return None
    return next((row for row in rows if row.text == turn.text), None)


def _is_new(db: Transaction, key: int | None, reply: Reading, now: int) -> bool:
    if reply.time is None or reply.time.ms > now:
        return False
    rows = messages.in_minutes(db, key, [reply.time.ms // MINUTE]) if key else []
    return len(reply.text) <= limits.MESSAGE_CHARS and all(row.text != reply.text for row in rows)
