"""The seats of one server, their tokens, and the hand-overs between them."""

from dataclasses import dataclass
from typing import Literal

from kith.types._contacts import Funnel

#: A person's signs in to the pages. A program's is for the API, MCP and RPC.
TokenKind = Literal["person", "program"]


@dataclass(frozen=True, kw_only=True)
class Seat:
    #: Never used twice, unlike the name.
    id: str
    name: str
    #: Their home is the server's own.
    is_owner: bool
    is_manager: bool
    home: str


@dataclass(frozen=True, kw_only=True)
class SeatToken:
    """What is known of a token, which is never the token itself."""

    id: str
    seat: str
    kind: TokenKind
    label: str
    created_at: str


@dataclass(frozen=True, kw_only=True)
class IssuedToken(SeatToken):
    #: Only its hash is stored, so it cannot be shown again.
    token: str


@dataclass(frozen=True, kw_only=True)
class TokenHolder:
    seat: Seat
    kind: TokenKind


@dataclass(frozen=True, kw_only=True)
class SeatFunnel:
    seat: str
    #: None where the seat's home cannot be read.
    funnel: Funnel | None


@dataclass(frozen=True, kw_only=True)
class SeatHandover:
    id: str
    at: str
    #: Names of seats: who ordered it, who had the customer, and who has them now.
    by: str
    giver: str
    receiver: str
    #: Looked up on display. None once either seat has erased them or made them private.
    person: str | None
    #: Their ids in the two homes. The receiver's is None if the hand-over was cut short.
    giver_person_id: str
    receiver_person_id: str | None
