"""The one door through which messages enter the ledger."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from kith.errors import NoMessageOfMineError
from kith.ledger import deciding, people
from kith.ledger.cast import Cast, Casting
from kith.ledger.continuation import Continuations
from kith.ledger.rows import rows_of
from kith.ledger.shifts import Shifts
from kith.ledger.spool import Piece
from kith.ledger.voices import Voice, WhoIsMe, answering_to, voices_of
from kith.ledger.weaving import Counts, Weaver
from kith.sources.reading import Decided
from kith.store import conversations, imports, messages
from kith.store.accounts import ME
from kith.store.conversations import ChatRow
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.text.names import clean_name
from kith.text.stamps import HOUR
from kith.types import Progress

#: The format of what a capture read.
SCREENS = "screens"
_SENDERS_SHOWN = 20


@dataclass(slots=True)
class Admitted:
    counts: Counts = field(default_factory=Counts)
    conversations: set[int] = field(default_factory=set)
    my_messages: int = 0
    warnings: list[str] = field(default_factory=list)


def admit(
    db: Transaction,
    import_id: int,
    pieces: Sequence[Piece],
    who: WhoIsMe,
    *,
    now: int,
    observer: bool,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Admitted:
    """Stores what is new in the pieces. If it raises, the caller's transaction undoes it all."""
    door = _Door(db, import_id, who, sum(piece.count for piece in pieces), progress)
    voices = [voices_of(piece) for piece in pieces]
    for piece, theirs in zip(pieces, voices, strict=True):
        if piece.chat.owner_is_unnamed:
            who.name_the_owner(theirs)
        door.admit(piece, theirs)
    person_of = people.regroup(db)
    if door.decided or door.private:
        deciding.carry_over(db, now, door.decided, door.private)
        person_of = people.regroup(db)
    admitted = door.admitted
    admitted.my_messages = sum(n for key, n in door.spoken.items() if person_of[key] == ME)
    all_voices = [voice for theirs in voices for voice in theirs]
    addressed = any(person_of[key] == ME for key in door.addressees)
    if not (admitted.my_messages or addressed or observer):
        raise no_message_of_mine(all_voices, who)
    admitted.warnings += (
        f"--me '{name}' is none of the senders"
        for name in who.told
        if not answering_to(all_voices, name)
    )
    imports.finish(db, import_id, admitted.counts.added, admitted.counts.duplicates)
    return admitted


def no_message_of_mine(voices: Sequence[Voice], who: WhoIsMe) -> NoMessageOfMineError:
    spoken: Counter[str] = Counter()
    for voice in voices:
        spoken[voice.label] += voice.spoken
    senders = [label for label, count in spoken.most_common() if label and count]
    shown = ", ".join(senders[:_SENDERS_SHOWN]) or "none"
    if len(senders) > _SENDERS_SHOWN:
        shown += f" and {len(senders) - _SENDERS_SHOWN} more"
    cause = f"no message is from {' or '.join(map(repr, who.told))}" if who.told else None
    return NoMessageOfMineError(
        f"{cause or 'no sender is known to be you'}, so nothing was imported. Senders: {shown}. "
        "Say which is you with --me NAME, or use --observer if you never spoke",
        senders,
    )


def _as_the_assistants(rows: list[Row], cast: Cast) -> list[Row]:
    for row in rows:
        if row.kind == "text" and cast.speakers[row.sender_id] != cast.me:
            row.kind = "bot"
    return rows


class _Door:
    def __init__(
        self,
        db: Transaction,
        import_id: int,
        who: WhoIsMe,
        total: int,
        progress: Callable[[Progress], None],
    ) -> None:
        self.admitted = Admitted()
        #: Messages by account.
        self.spoken: Counter[int] = Counter()
        self.addressees: set[int] = set()
        #: What an export of Kith's says was decided: by account, and of conversations.
        self.decided: dict[int, Decided] = {}
        self.private: set[int] = set()
        self._db = db
        self._import_id = import_id
        self._who = who
        self._continuations = Continuations(db, import_id)
        self._done = 0
        self._total = total
        self._progress = progress

    def admit(self, piece: Piece, voices: list[Voice]) -> None:
        overlaps = self._continuations.find(piece, voices)
        if overlaps:
            conversation_id, shifts = overlaps[0].conversation_id, overlaps[0].shifts
        else:
            conversation_id, shifts = conversations.create(self._db), Shifts()
        for bridged in overlaps[1:]:
            self._continuations.merge(bridged.conversation_id, conversation_id)
            self.admitted.conversations.discard(bridged.conversation_id)
        if not shifts.written_alike:
            self.admitted.warnings.append(
                f"the clock of '{piece.chat.title or voices[0].name}' is "
                f"{max(map(abs, shifts.amounts)) / HOUR:g} hours off that of an earlier import; "
                "its messages were matched all the same"
            )
        casting = Casting(self._db, self._import_id, conversation_id, piece)
        cast = casting.cast(voices, overlaps, self._who)
        self.admitted.warnings += (
            f"'{new}' is taken for '{old}' under another name, since they said the same things at "
            "the same times"
            for old, new in cast.renamed
        )
        for voice, account_id in cast.accounts.items():
            self.spoken[account_id] += voice.spoken
            if voice.decided:
                self.decided[account_id] = voice.decided
        if piece.chat.members_are_addressees:
            self.addressees.update(cast.accounts.values())
        if piece.chat.private:
            self.private.add(conversation_id)
        self._continuations.add(
            self._chat_row(piece, conversation_id), loosely_timed=piece.is_loosely_timed
        )
        self.admitted.conversations.add(conversation_id)

        counts = self.admitted.counts
        weaver = Weaver(self._db, self._import_id, conversation_id, cast.speakers, counts)
        windows = (rows_of(one, conversation_id, cast.senders, shifts) for one in piece.windows())
        if piece.chat.with_assistant and cast.me is not None:
            windows = (_as_the_assistants(window, cast) for window in windows)
        loose = conversation_id in self._continuations.loosely_timed
        placement = piece.placement
        is_capture = piece.format == SCREENS
        if placement and placement.is_new:
            weaver.as_new([row for window in windows for row in window], placement.between)
        elif is_capture or (loose and messages.span(self._db, conversation_id)):
            # An export mends what a screen gave as well as a good capture does.
            may_replace = placement is None or placement.may_replace
            weaver.by_sequence([row for w in windows for row in w], may_replace=may_replace)
            self._advance(piece.count)
        else:
            taken = 0
            for window in windows:
                weaver.by_time(
                    window, is_first=not taken, is_last=taken + len(window) == piece.count
                )
                taken += len(window)
                self._advance(len(window))
        weaver.finish()

    def _chat_row(self, piece: Piece, conversation_id: int) -> ChatRow:
        chat = piece.chat
        return ChatRow(
            self._import_id,
            conversation_id,
            piece.format,
            chat.platform,
            chat.id or None,
            clean_name(chat.title),
            piece.file_stem if piece.format == "whatsapp" else "",
            chat.is_group,
            chat.known_by_title,
            chat.with_assistant,
            chat.context,
            piece.last_at,
        )

    def _advance(self, count: int) -> None:
        self._done += count
        self._progress(Progress(stage="storing", done=self._done, total=self._total))
