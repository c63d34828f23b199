"""The hand-over packs that this home has received. Each lies in a notice, as a document."""

from collections.abc import Iterator
from datetime import UTC, datetime

import msgspec

from kith.claims.claim import Claim, Proposal
from kith.claims.gate import Gate
from kith.contacts.schema import Schema
from kith.ledger.directory import PersonEntry
from kith.ledger.rows import parts_of
from kith.store import messages
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.types import Handover

_decode = msgspec.json.Decoder(Handover).decode


def in_row(row: Row) -> Handover | None:
    try:
        return _decode(document) if (document := parts_of(row.parts).document) else None
    except msgspec.DecodeError:  # An export may carry a document of any shape.
        return None


def received(db: Transaction, person: PersonEntry) -> list[Handover]:
    """Oldest first."""
    rows = messages.with_documents(db, (one.id for one in person.chats))
    return list(filter(None, map(in_row, rows)))


def title(pack: Handover) -> str:
    return f"hand-over pack from {pack.made_by}, {pack.made_at[:10]}"


def claims_in(row: Row, schema: Schema, gate: Gate) -> Iterator[Claim]:
    pack = in_row(row)
    for name, fact in (
        pack.card.facts.items() if pack and pack.card.schema_name == schema.name else ()
    ):
        quotes = [one.quote for one in fact.evidence] + [one.quote for one in fact.documents]
        proposal = Proposal(
            field=name,
            value=fact.value,
            basis=fact.reliability.basis,
            message_id=row.id,
            quote=quotes[0] if quotes else fact.display,
        )
        at = min(_instant(fact.reliability.said_at) or row.at, row.at)
        if claim := gate.admit_from_document(proposal, fact.origin, row.id, at):
            yield claim


def _instant(timestamp: str | None) -> int | None:
    try:
        moment = datetime.fromisoformat(timestamp or "")
        return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)
    except (ValueError, OverflowError):
        return None
