"""The hand-over packs that this home has received. Each lies in a notice, as a document."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime

from kith.claims.claim import Claim, Proposal
from kith.claims.gate import Gate
from kith.contacts.schema import Schema
from kith.ledger import ids, pack_traces
from kith.ledger.directory import PersonEntry
from kith.ledger.rows import parts_of
from kith.store import messages
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.types import Evidence, Handover


def in_row(row: Row) -> Handover | None:
    return pack_traces.pack_in(parts_of(row.parts).document)


def received(db: Transaction, person: PersonEntry) -> list[Handover]:
    """Oldest first."""
    rows = messages.with_documents(db, (one.id for one in person.chats))
    return list(filter(None, map(in_row, rows)))


def standing(db: Transaction, person: PersonEntry) -> dict[int, Handover]:
    """By the id of its notice, the last pack of each colleague. It replaces their earlier ones."""
    rows = messages.with_documents(db, (one.id for one in person.chats))
    last = {pack.made_by: (row.id, pack) for row in rows if (pack := in_row(row))}
    return dict(last.values())


def notes(db: Transaction, person: PersonEntry, veil: Callable[[str], str]) -> list[Evidence]:
    """Colleagues' notes. Their own ids mean nothing here, so each points at its pack."""
    return [
        replace(
            note,
            message_id=ids.public("msg", key),
            sender=veil(note.sender),
            quote=veil(note.quote),
        )
        for key, pack in standing(db, person).items()
        for note in pack.notes
    ]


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
