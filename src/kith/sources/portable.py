"""What Kith's exports add under the key `kith`, so that importing them loses nothing.

Other tools ignore the key. Each row carries its own, so any part of an export can be imported.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from kith.sources.reading import Chat, Decided, Member, Parts, Reading, Time
from kith.types import Kind, Precision

_Milliseconds = Annotated[int, Meta(ge=-2_208_988_800_000, le=7_258_118_400_000)]


class MemberExtras(Struct, omit_defaults=True):
    name: str
    id: str | None = None
    is_me: bool = False
    other_names: tuple[str, ...] = ()
    other_ids: tuple[str, ...] = ()
    decided: Decided | None = None


class ChatExtras(Struct, omit_defaults=True):
    platform: str
    id: str | None = None
    title: str = ""
    is_group: bool | None = None
    address_book_names: bool = False
    known_by_title: bool = False
    with_assistant: bool = False
    context: str = ""
    private: bool = False
    #: On a conversation's first row only.
    members: tuple[MemberExtras, ...] = ()


class TimeExtras(Struct, omit_defaults=True):
    ms: _Milliseconds
    basis: Literal["instant", "wall_clock", "approximate"]
    precision: Precision = "second"
    offset: _Milliseconds | None = None


class MessageExtras(Struct, omit_defaults=True):
    chat: ChatExtras
    sender: str
    sender_id: str | None = None
    is_me: bool = False
    time: TimeExtras | None = None
    kind: Kind = "text"
    edited: _Milliseconds = 0
    parts: Parts | None = None
    from_screen: bool = False
    partial: bool = False

    def restore(self, chat: Chat, reading: Reading) -> None:
        time = self.time
        reading.time = Time(time.ms, time.basis, time.precision, time.offset) if time else None
        for name in ("sender", "sender_id", "is_me", "kind", "edited", "parts"):
            setattr(reading, name, getattr(self, name))
        reading.from_screen, reading.partial = self.from_screen, self.partial
        for name in ChatExtras.__struct_fields__[:-1]:
            setattr(chat, name, getattr(self.chat, name))
        if self.chat.members:
            chat.members = [
                Member(one.name, one.id, one.is_me, one.other_names, one.other_ids, one.decided)
                for one in self.chat.members
            ]
