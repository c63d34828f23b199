"""The chats of an export, as an analysis reads them. Nothing is stored."""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from operator import itemgetter
from pathlib import Path

from kith.errors import InputError
from kith.insights.talk import Speaker, Talk
from kith.ledger import clock, intake
from kith.ledger.rows import encode_parts
from kith.ledger.spool import Piece, Signature, Spool
from kith.ledger.views import timestamp
from kith.ledger.voices import WhoIsMe, voices_of
from kith.sources import assistant_files
from kith.sources.source import ReadOptions
from kith.store.rows import Row
from kith.types import Evidence

_UNKNOWN = "unknown"


class FileTalks:
    def __init__(self, path: Path, spool: Spool, options: ReadOptions, who: WhoIsMe) -> None:
        self._who = who
        self._captured_at: int | None = None
        self.titles: list[str] = []
        self.warnings: list[str] = []
        try:
            read = intake.read(
                [path], spool, format_name=None, options=options, progress=lambda _: None
            )
        except InputError as error:
            if error.cause != "holds no messages":
                raise
        else:
            self.warnings += read.warnings
            if read.format == "chat_records" and not any(any(p.bases) for p in spool.pieces):
                self._captured_at = _time_of_capture(path, spool)
        # An export may hold one chat in several files.
        self._chats: dict[object, list[Piece]] = {}
        for piece in spool.pieces:
            key = (piece.chat.platform, piece.chat.id) if piece.chat.id else piece
            self._chats.setdefault(key, []).append(piece)

    def __iter__(self) -> Iterator[Talk]:
        knows_me = False
        for number, pieces in enumerate(self._chats.values(), 1):
            chat, people = pieces[0].chat, self._people(pieces)
            others = list(
                dict.fromkeys(name for name, is_me in people.values() if name and not is_me)
            )
            has_me = any(is_me for _, is_me in people.values())
            is_group = (
                len(others) > (1 if has_me else 2) if chat.is_group is None else chat.is_group
            )
            title = chat.title or ", ".join(others[:3]) or _UNKNOWN
            written_to = others[0] if others and not is_group else title
            speakers = {
                key: Speaker(name, is_me, (written_to if is_me else name) or _UNKNOWN)
                for key, (name, is_me) in enumerate(people.values())
            }
            knows_me |= has_me
            self.titles.append(title)
            yield Talk(
                self._rows(pieces, number, {one: key for key, one in enumerate(people)}),
                speakers,
                partial(_cited, speakers),
                is_group or chat.with_assistant,
                is_dated=bool(self._captured_at) or any(any(piece.bases) for piece in pieces),
            )
        if self._chats and not knows_me:
            self.warnings.append("no sender is known to be you; give --me to see what you owe")

    def _people(self, pieces: list[Piece]) -> dict[Signature, tuple[str, bool]]:
        """Each sender's name, and whether they are the user."""
        people: dict[Signature, tuple[str, bool]] = {}
        for piece in pieces:
            voices = voices_of(piece)
            verdicts = self._who.judge([v for v in voices if v.is_somebody], piece.chat.platform)
            for voice in voices:
                is_me = verdicts.get(voice, "other") != "other"
                for signature in voice.signatures or [(voice.name, voice.id)]:
                    people[signature] = voice.name if voice.is_somebody else "", is_me
            # A format that marks my messages knows me even where I have not answered yet.
            if piece.chat.owner_is_unnamed and not any(is_me for _, is_me in people.values()):
                people["", "me"] = "", True
        return people

    def _rows(self, pieces: list[Piece], chat: int, ids: dict[Signature, int]) -> Iterator[Row]:
        for number, (at, one) in enumerate(heapq.merge(*pieces, key=itemgetter(0)), 1):
            time = one.time
            yield Row(
                id=number,
                conversation_id=chat,
                sender_id=ids[one.sender, one.sender_id],
                at=self._captured_at or at,
                seq=number,
                written=time.ms if time else None,
                time_basis=time.basis if time else "unknown",
                precision=time.precision if time else None,
                kind=one.kind,
                text=one.text,
                external_id=one.id,
                reply_ref=one.reply_to,
                edited=one.edited,
                parts=encode_parts(one.parts) if one.parts else None,
                from_screen=one.from_screen,
                partial=one.partial,
            )


def _time_of_capture(path: Path, spool: Spool) -> int | None:
    """All that dates a capture whose messages have no times."""
    with suppress(InputError, ValueError, TypeError, KeyError, OverflowError):
        written = datetime.fromisoformat(assistant_files.load(path)["timestamp"])
        return clock.instant(written, spool.zone)
    return None


def _cited(speakers: dict[int, Speaker], row: Row, quote: str) -> Evidence:
    """A message that is not stored has no id, so it is named by its place: #1 is the first."""
    return Evidence(
        message_id=f"#{row.id}",
        external_id=row.external_id,
        conversation_id=f"#{row.conversation_id}",
        sender=speakers[row.sender_id].name,
        timestamp=timestamp(row.written),
        time_basis=row.time_basis,
        quote=quote,
        truncated=quote != row.text,
    )
