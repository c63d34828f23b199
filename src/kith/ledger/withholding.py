"""Keeps out of an import whatever was erased, or is past the retention period."""

from collections.abc import Iterator

from msgspec import structs

from kith.ledger.marks import Marks
from kith.ledger.recognition import Recognised, Recogniser
from kith.ledger.spool import Piece, Placed, Spool, signature
from kith.ledger.voices import WhoIsMe, voices_of
from kith.sources.reading import Reading
from kith.store import tombstones
from kith.store.database import Transaction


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

    @property
    def warnings(self) -> list[str]:
        warning = (
            f"{self.withheld:,} message(s) are left out, as erased or past the retention period; "
            "`kith erase --lift NAME` lifts an erasure"
        )
        return [warning] if self.withheld else []

    def sift(self) -> list[Piece]:
        return [kept for piece in self._spool.pieces if (kept := self._sift(piece))]

    def is_erased(self, name: str) -> bool:
        """Whether an erased person, and nobody else, bore that name."""
        return bool(self._erased) and self._marks.person_named(name) in self._erased

    def _sift(self, piece: Piece) -> Piece | None:
        # A document may quote words much older than itself.
        is_recent = self._cutoff is None or (piece.first_at >= self._cutoff and piece.count > 1)
        if is_recent and not self._erased:
            return piece
        found = self._recognise(piece) if self._erased else Recognised()
        if piece.placement and piece.placement.conversation_id is None:
            strangers = {
                m.name for m in piece.chat.members if not m.is_me
            } - piece.placement.accounts.keys()
            found.whole_chat |= any(map(self.is_erased, strangers))
        self.met_erased_chat |= found.whole_chat
        kept = None if found.whole_chat else self._spool.rewritten(piece, self._kept(piece, found))
        if kept and found.people:
            handles = {voice.id or voice.name for voice in found.people}
            kept.chat.members = [m for m in kept.chat.members if (m.id or m.name) not in handles]
            kept.chat.is_group = True  # With a member gone, it could pass for a chat of two.
        self.withheld += piece.count - (kept.count if kept else 0)
        return kept

    def _recognise(self, piece: Piece) -> Recognised:
        voices = [voice for voice in voices_of(piece) if voice.is_somebody]
        verdicts = self._who.judge(voices, piece.chat.platform)
        others = [voice for voice in voices if verdicts.get(voice, "other") == "other"]
        return Recogniser(self._marks, self._erased, piece, others).recognise(len(voices))

    def _kept(self, piece: Piece, found: Recognised) -> Iterator[Placed]:
        erased_senders = {spelt for voice in found.people for spelt in voice.signatures}
        for place, (at, reading) in enumerate(piece):
            too_old = self._cutoff is not None and at < self._cutoff
            erased = place in found.places or signature(reading) in erased_senders
            if too_old or erased or self._forwards_erased(reading):
                continue
            if reading.parts and reading.parts.document:
                left = self._redacted(reading.parts.document)
                if left is None:
                    self.met_erased_chat = True
                    continue
                reading.parts = structs.replace(reading.parts, document=left)
            if reading.parts and self._marks.quotes(self._erased, reading.parts):
                reading.parts = structs.replace(reading.parts, quote=None)
            yield at, reading

    def _redacted(self, document: str) -> str | None:
        from kith.ledger import pack_traces

        return pack_traces.redacted(document, self._marks, self._erased, self._cutoff)

    def _forwards_erased(self, reading: Reading) -> bool:
        author = reading.parts.forwarded_from if reading.parts else ""
        return reading.kind == "forward" and self._marks.forwards(
            self._erased, author, reading.text
        )
