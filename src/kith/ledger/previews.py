"""Tells what an import's files hold."""

from collections import Counter
from dataclasses import dataclass, field

from kith.ledger.intake import Intake
from kith.ledger.spool import Piece, Signature
from kith.ledger.views import timestamp
from kith.ledger.voices import WhoIsMe, voices_of
from kith.types import ChatPreview, ImportPreview, SenderPreview


@dataclass(slots=True)
class _Chat:
    title: str
    platform: str
    messages: int = 0
    spoken: Counter[Signature] = field(default_factory=Counter)
    mine: set[Signature] = field(default_factory=set)
    ends: list[int] = field(default_factory=list)

    def add(self, piece: Piece, who: WhoIsMe) -> None:
        voices = [voice for voice in voices_of(piece) if voice.is_somebody]
        verdicts = who.judge(voices, self.platform)
        for voice in voices:
            self.spoken[voice.name, voice.id] += voice.spoken
        self.mine |= {(v.name, v.id) for v, basis in verdicts.items() if basis != "other"}
        self.messages += piece.count
        for window in piece.windows():
            self.ends += (reading.time.ms for _, reading in window if reading.time)
            self.ends = [min(self.ends), max(self.ends)] if self.ends else []

    def preview(self) -> ChatPreview:
        others = (name for name, id_ in self.spoken if (name, id_) not in self.mine)
        return ChatPreview(
            title=self.title or ", ".join(list(others)[:3]),
            platform=self.platform,
            messages=self.messages,
            senders=tuple(
                SenderPreview(name=name, id=id_, is_me=(name, id_) in self.mine, messages=count)
                for (name, id_), count in self.spoken.most_common()
            ),
            first_message_at=timestamp(min(self.ends, default=None)),
            last_message_at=timestamp(max(self.ends, default=None)),
        )


def of(pieces: list[Piece], read: Intake, who: WhoIsMe, zone: str, observer: bool) -> ImportPreview:
    chats: dict[object, _Chat] = {}
    for piece in pieces:
        key = (piece.chat.platform, piece.chat.id) if piece.chat.id else piece
        chats.setdefault(key, _Chat(piece.chat.title, piece.chat.platform)).add(piece, who)
    ends = [end for chat in chats.values() for end in chat.ends]
    warnings = list(read.warnings)
    if not observer and not any(chat.mine for chat in chats.values()):
        warnings.append("no sender is known to be you; the import may need --me or --observer")
    return ImportPreview(
        format=read.format,
        files_read=read.files_read,
        messages=sum(chat.messages for chat in chats.values()),
        first_message_at=timestamp(min(ends, default=None)),
        last_message_at=timestamp(max(ends, default=None)),
        timezone=zone,
        chats=tuple(chat.preview() for chat in chats.values()),
        warnings=tuple(warnings),
    )
