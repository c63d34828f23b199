"""A message as the store holds it."""

from typing import NamedTuple

from msgspec import Struct, structs

from kith.types import Kind, Precision, TimeBasis

#: The kinds that hold words. The text of the others is only a label.
WORDED: frozenset[Kind] = frozenset({"text", "forward", "bot"})
LOOSE: frozenset[TimeBasis] = frozenset({"approximate", "unknown"})


class Content(NamedTuple):
    """The part of a message in which two imports' readings can differ."""

    written: int | None
    time_basis: TimeBasis
    precision: Precision | None
    kind: Kind
    text: str
    external_id: str | None
    reply_ref: str | None
    edited: int
    parts: str | None
    from_screen: bool
    partial: bool


class Row(Struct, gc=False):
    """The columns of `messages`, in order. The id of a row that is not stored yet is 0."""

    id: int
    conversation_id: int
    sender_id: int
    at: int
    seq: int
    written: int | None
    time_basis: TimeBasis
    precision: Precision | None
    kind: Kind
    text: str
    external_id: str | None
    reply_ref: str | None
    edited: int
    parts: str | None
    from_screen: bool
    partial: bool
    reply_to: int | None = None

    @property
    def content(self) -> Content:
        return Content._make(structs.astuple(self)[5:16])

    def showing(self, content: Content) -> "Row":
        return Row(
            self.id,
            self.conversation_id,
            self.sender_id,
            self.at,
            self.seq,
            *content,
            self.reply_to,
        )
