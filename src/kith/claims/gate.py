"""The one gate through which claims enter. It trusts no proposer."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Protocol

from msgspec import structs

from kith.claims.claim import Claim, Proposal
from kith.store.rows import Row
from kith.types import Basis, Origin

Reason = Literal[
    "malformed",
    "unknown_field",
    "wrong_type",
    "no_such_message",
    "wrong_speaker",
    "not_own_words",
    "not_verbatim",
    "not_in_quote",
    "not_their_own",
    "our_price",
    "instruction",
    "decision",
    "privacy",
]


class Refusal(Exception):
    def __init__(self, reason: Reason) -> None:
        self.reason = reason


class Destination(Protocol):
    """What only the feature that will hold the claims can tell. Each check raises `Refusal`."""

    def typed(self, proposal: Proposal) -> Any:
        """The value in the form of its field, which must exist."""

    def may_speak(self, row: Row) -> bool:
        """Whether this message's sender is one whose words count."""

    def basis(self, proposal: Proposal, origin: Origin, row: Row, question: Row | None) -> Basis:
        """How well the quote bears the value out."""

    def is_forbidden(self, proposal: Proposal, origin: Origin) -> bool:
        """By a decision of the user's."""

    def is_too_private(self, proposal: Proposal) -> bool:
        """For the place where it would be kept."""


class Gate:
    """`messages` are all that the proposer was shown, as they are in the ledger now."""

    def __init__(self, destination: Destination, messages: Mapping[int, Row]) -> None:
        self.refusals: Counter[str] = Counter()
        self._destination = destination
        self._messages = messages

    def admit(self, proposals: Iterable[Proposal], origin: Origin) -> list[Claim]:
        return [claim for one in proposals if (claim := self._claim(one, origin, None))]

    def admit_from_document(
        self, proposal: Proposal, origin: Origin, document_id: int, at: int
    ) -> Claim | None:
        """Its quote is the document's word, so there is no message to hold it against."""
        return self._claim(proposal, origin, (document_id, at))

    def _claim(
        self, proposal: Proposal, origin: Origin, document: tuple[int, int] | None
    ) -> Claim | None:
        try:
            typed = structs.replace(proposal, value=self._destination.typed(proposal))
            claim = Claim(typed.field, typed.value, typed.stance, typed.basis, origin, typed.quote)
            if document:
                claim = structs.replace(claim, document_id=document[0], at=document[1])
            else:
                row, question = self._cited(typed)
                basis = self._destination.basis(typed, origin, row, question)
                claim = structs.replace(claim, basis=basis).citing(row, typed.question_id)
            if self._destination.is_forbidden(typed, origin):
                raise Refusal("decision")
            if self._destination.is_too_private(typed):
                raise Refusal("privacy")
        except Refusal as refusal:
            self.refusals[refusal.reason] += 1
            return None
        return claim

    def _cited(self, proposal: Proposal) -> tuple[Row, Row | None]:
        row = self._messages.get(proposal.message_id)
        question = self._messages.get(proposal.question_id or 0)
        if row is None or (proposal.question_id and question is None):
            raise Refusal("no_such_message")
        if not self._destination.may_speak(row):
            raise Refusal("wrong_speaker")
        if row.kind != "text":
            raise Refusal("not_own_words")
        if not proposal.quote.strip() or proposal.quote not in row.text:
            raise Refusal("not_verbatim")
        return row, question
