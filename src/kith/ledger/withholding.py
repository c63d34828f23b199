"""Keeps out of an import whatever was erased, or is past the retention period."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import structs

from kith.ledger.marks import Marks, Role
from kith.ledger.pairing import is_distinctive
from kith.ledger.spool import Piece, Placed, Signature, Spool, signature
from kith.ledger.voices import Voice, WhoIsMe, voices_of
from kith.sources.reading import Reading
from kith.store import tombstones
from kith.store.database import Transaction
from kith.text.names import name_key


@dataclass(slots=True)
class _Hits:
    """How many of a run of messages are marked as erased."""

    seen: int = 0
    count: int = 0
    #: With the sender's name too, or too long for chance.
    named: int = 0
    distinctive: int = 0
    first: int = 0
    last: int = 0

    def add(self, *, hit: bool, named: bool = False, distinctive: bool = False) -> None:
        self.seen += 1
        if hit:
            self.first, self.last = self.first or self.seen, self.seen
            self.count += 1
            self.named += named
            self.distinctive += distinctive

    @property
    def are_dense(self) -> bool:
        """Chance hits, such as two people laughing in one minute, lie far apart."""
        return self.count > 0 and self.count >= 0.8 * (self.last - self.first + 1)

    @property
    def convince(self) -> bool:
        return self.are_dense and (self.count >= 3 or (self.count == 2 and self.distinctive > 0))


class Withholding:
    def __init__(self, db: Transaction, spool: Spool, who: WhoIsMe, cutoff: int | None) -> None:
        self.withheld = 0
        #: Whether a whole chat was erased, so that even its file's name is best not kept.
        self.met_erased_chat = False
        self._spool = spool
        self._who = who
        self._cutoff = cutoff
        self._erased = tombstones.all_marks(db)
        self._marks = Marks(tombstones.salt(db) if self._erased else b"")

    def sift(self) -> list[Piece]:
        return [kept for piece in self._spool.pieces if (kept := self._sift(piece))]

    def _sift(self, piece: Piece) -> Piece | None:
        if not self._erased and (self._cutoff is None or piece.first_at >= self._cutoff):
            return piece
        voices = voices_of(piece)
        erased, is_erased_chat = self._recognise(piece, voices) if self._erased else ([], False)
        self.met_erased_chat |= is_erased_chat
        signatures = {spelt for voice in erased for spelt in voice.signatures}
        kept = None
        if not is_erased_chat:
            kept = self._spool.rewritten(piece, self._kept(piece, signatures))
        if kept:
            handles = {voice.id or voice.name for voice in erased}
            kept.chat.members = [m for m in kept.chat.members if (m.id or m.name) not in handles]
            # With a member gone, a group could pass for a chat of two.
            if erased and kept.chat.is_group is None:
                kept.chat.is_group = True
        self.withheld += piece.count - (kept.count if kept else 0)
        return kept

    def _has(self, role: Role, placed: Placed, witness: str = "") -> bool:
        at, reading = placed
        written = reading.time.ms if reading.time else None
        return not self._erased.isdisjoint(
            self._marks.message(role, written, at, reading.text, witness)
        )

    def _recognise(self, piece: Piece, voices: list[Voice]) -> tuple[list[Voice], bool]:
        """The erased people among the voices, and whether the chat is erased as a whole."""
        chat, marks = piece.chat, self._marks
        by_sender: defaultdict[Signature, _Hits] = defaultdict(_Hits)
        in_chat, theirs = _Hits(), _Hits()
        for placed in piece:
            reading = placed[1]
            if reading.kind == "notice":
                continue
            of_person = self._has("person", placed)
            of_theirs = of_person or self._has("chat, theirs", placed)
            role: Role = "person" if of_person else "chat, theirs"
            named = of_theirs and self._has(role, placed, _name(reading))
            distinctive = of_theirs and is_distinctive(reading.text)
            # Without a time, a name and "好的" could be anyone's.
            named &= reading.time is not None or distinctive
            by_sender[signature(reading)].add(hit=of_person, named=named, distinctive=distinctive)
            theirs.add(hit=of_theirs and not of_person, named=named, distinctive=distinctive)
            in_chat.add(hit=of_theirs or self._has("chat, mine", placed))

        verdicts = self._who.judge(voices, chat.platform)
        others = [v for v in voices if v.is_somebody and verdicts.get(v, "other") == "other"]
        erased = [
            voice
            for voice in others
            if (voice.id and marks.account(chat.platform, voice.id) in self._erased)
            or (
                chat.address_book_names
                and marks.address_book_name(chat.platform, voice.name) in self._erased
            )
            or any(by_sender[s].named or by_sender[s].convince for s in voice.signatures)
        ]
        somebodies = sum(voice.is_somebody for voice in voices)
        is_direct = chat.is_group is False or (chat.is_group is None and somebodies <= 2)
        same_title = bool(chat.title) and marks.title(chat.platform, chat.title) in self._erased
        # My own words alone may be a greeting that I sent to everyone.
        same_talk = in_chat.are_dense and (
            same_title
            or (
                theirs.count > 0
                and in_chat.count >= (2 if theirs.named or theirs.distinctive else 3)
            )
            or (in_chat.count == in_chat.seen and (theirs.named > 0 or not others))
        )
        return erased, (
            (bool(chat.id) and marks.conversation(chat.platform, chat.id or "") in self._erased)
            or (same_title and chat.known_by_title)
            or (bool(erased) and is_direct)
            or same_talk
        )

    def _kept(self, piece: Piece, erased_senders: set[Signature]) -> Iterator[Placed]:
        before: list[str] = []
        for at, reading in piece:
            too_old = self._cutoff is not None and at < self._cutoff
            erased = bool(self._erased) and (
                signature(reading) in erased_senders or self._is_erased((at, reading), before)
            )
            # An erased neighbour may have been there when this one was marked, or not.
            before = [*before[:1], reading.text] if erased else [reading.text]
            if too_old or erased:
                continue
            if reading.parts and self._marks.quotes(self._erased, reading.parts):
                reading.parts = structs.replace(reading.parts, quote=None)
            yield at, reading

    def _is_erased(self, placed: Placed, before: list[str]) -> bool:
        at, reading = placed
        if reading.kind == "forward":
            author = reading.parts.forwarded_from if reading.parts else ""
            if self._marks.repeats(self._erased, author, reading.text):
                return True
        if reading.id:
            witness = f"id {reading.id} of {name_key(reading.sender)}"
            if self._has("single", (at, structs.replace(reading, text="")), witness):
                return True
        witnesses = ("", _name(reading), *(f"after {text}" for text in before))
        return (
            any(self._has("single", placed, witness) for witness in witnesses)
            or (is_distinctive(reading.text) and self._has("person", placed))
            or (reading.kind == "notice" and self._is_erased_persons_notice(placed))
        )

    def _is_erased_persons_notice(self, placed: Placed) -> bool:
        sender = placed[1].sender
        return bool(sender) and self._marks.person_named(sender) in self._erased


def _name(reading: Reading) -> str:
    return f"name {name_key(reading.sender)}"
