"""Claims: "this is so of this person", with the words that show it."""

from typing import Any, Literal

from msgspec import Struct, structs

from kith.store.rows import Row
from kith.types import Basis, Origin

#: What a claim does to the value so far. `instead` is an express correction, `also` adds to a
#: list, `is_not` denies one value, and `withdrawn` takes back whatever there was.
Stance = Literal["is", "instead", "also", "is_not", "withdrawn"]


class Proposal(Struct, frozen=True, kw_only=True, gc=False):
    """What a proposer would have believed. Nothing in it is trusted."""

    field: str
    value: Any
    stance: Stance = "is"
    basis: Basis = "stated"
    message_id: int
    #: Words of that message, verbatim.
    quote: str
    #: The message that it answers, where it means nothing alone.
    question_id: int | None = None


class Claim(Struct, frozen=True, array_like=True, gc=False):
    """A proposal that the gate let through."""

    field: str
    value: Any
    stance: Stance
    basis: Basis
    origin: Origin
    quote: str
    #: None where the quote is a document's.
    message_id: int | None = None
    document_id: int | None = None
    question_id: int | None = None
    #: Who said it, and its place in time.
    sender_id: int | None = None
    at: int = 0
    seq: int = 0

    def citing(self, row: Row, question_id: int | None) -> "Claim":
        return structs.replace(
            self,
            message_id=row.id,
            question_id=question_id,
            sender_id=row.sender_id,
            at=row.at,
            seq=row.seq,
        )
