"""What the gate checks of a claim about a contact."""

from collections.abc import Collection, Iterable
from typing import Any

from kith.claims.claim import Proposal
from kith.claims.gate import Refusal
from kith.contacts import support, values
from kith.contacts.prices import Prices
from kith.contacts.reading.parsing import Parser
from kith.store.rows import Row
from kith.text import contact_details
from kith.types import Basis, Origin

AFFIRMING = ("is", "instead", "also")


class ContactChecks:
    """For one conversation. `talk` is all of it that came before, oldest first, read on demand."""

    def __init__(
        self,
        parser: Parser,
        theirs: Collection[int],
        ours: Collection[int],
        talk: Iterable[Row] = (),
        *,
        is_private: bool = False,
    ) -> None:
        self._parser, self._schema = parser, parser.schema
        self._theirs, self._is_private = theirs, is_private
        self._prices = Prices(parser, talk, ours)

    def typed(self, proposal: Proposal) -> Any:
        if (field := self._schema.fields.get(proposal.field)) is None:
            raise Refusal("unknown_field")
        if proposal.stance == "withdrawn":
            return None
        if (value := values.proper(field, proposal.value)) is None:
            raise Refusal("wrong_type")
        return value

    def fits(self, name: str, value: Any) -> bool:
        """Whether a claim that was let through earlier still fits the schema."""
        field = self._schema.fields.get(name)
        return field is not None and (value is None or values.proper(field, value) == value)

    def may_speak(self, row: Row) -> bool:
        return row.sender_id in self._theirs

    def basis(self, proposal: Proposal, origin: Origin, row: Row, question: Row | None) -> Basis:
        field = self._schema.fields[proposal.field]
        affirms = proposal.stance in AFFIRMING
        if affirms and field.type == "money" and self._prices.is_ours(field, proposal.value, row):
            raise Refusal("our_price")
        # The rules took the value out of the quote with the very code that would check it.
        if origin == "rule":
            return proposal.basis
        return support.basis(self._parser, field, proposal, row, question)

    def is_forbidden(self, proposal: Proposal, origin: Origin) -> bool:
        return self._is_private and origin != "rule"

    def is_too_private(self, proposal: Proposal) -> bool:
        """A card is handed around, so it holds no ID number, card number or key."""
        if self._schema.fields[proposal.field].type != "text" or proposal.value is None:
            return False
        items = proposal.value if isinstance(proposal.value, list) else [proposal.value]
        return any(map(contact_details.has_secret, items))
