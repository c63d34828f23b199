"""Why to believe a value."""

from collections.abc import Mapping
from typing import Literal

from kith.claims.claim import Claim
from kith.contacts.schema import Field
from kith.ledger import views
from kith.ledger.rows import parts_of
from kith.store.rows import Row
from kith.text import zones
from kith.text.stamps import DAY
from kith.types import Basis, Reliability

_Source = Literal["typed", "screen", "transcribed", "document", "decision"]

# A wish or a stage grows stale sooner than the size of a home.
_STALE_DAYS = {True: 180, False: 730}
_BASES: dict[Basis, tuple[int, str]] = {
    "set": (0, "set"),
    "stated": (0, "stated"),
    "confirmed": (1, "confirmed by a short answer"),
    "inferred": (2, "inferred"),
}
_SOURCES: dict[_Source, tuple[int, str]] = {
    "typed": (0, "typed"),
    "screen": (1, "read from a screen"),
    "transcribed": (1, "transcribed from speech"),
    "document": (1, "handed over"),
}


def of_claims(
    field: Field,
    support: list[Claim],
    rows: Mapping[int, Row],
    now: int,
    *,
    changed: bool,
    disputed: bool,
) -> Reliability:
    """Each doubt lowers the level by one: high has none, and low two or more."""
    best = min(
        reversed(support), key=lambda one: _BASES[one.basis][0] + _SOURCES[_source(one, rows)][0]
    )
    source, latest = _source(best, rows), support[-1]
    said_at = rows[latest.message_id].written if latest.message_id else latest.at
    age = None if said_at is None else max(0, (now - latest.at) // DAY)
    times = len({one.message_id or one.document_id for one in support})
    doubts = [_BASES[best.basis], _SOURCES[source]]
    if best.message_id and all(one.origin != "rule" for one in support):
        doubts.append((1, f"read by {'a model' if best.origin == 'model' else 'an agent'}"))
    doubts.append((int((age or 0) > _STALE_DAYS[field.is_fleeting]), _ago(age)))
    doubts += [(0, f"said {times} times")] * (times > 1)
    doubts += [(0, "replaces an earlier value")] * changed
    doubts += [(1, "they have since said otherwise")] * disputed
    return Reliability(
        level=_level(sum(weight for weight, _ in doubts)),
        basis=best.basis,
        source=source,
        said_at=views.timestamp(said_at),
        age_days=age,
        times_said=times,
        contradicted=changed or disputed,
        why="; ".join(words for _, words in doubts),
    )


def of_decision(
    field: Field, by: str, at: int, now: int, *, changed: bool, disputed: bool
) -> Reliability:
    age = max(0, (now - at) // DAY)
    doubts = [(int(by != "user"), "set by you" if by == "user" else "set by an agent")]
    doubts.append((int(age > _STALE_DAYS[field.is_fleeting]), _ago(age)))
    doubts += [(0, "replaces what they said")] * changed
    doubts += [(1, "they have since said otherwise")] * disputed
    return Reliability(
        level=_level(sum(weight for weight, _ in doubts)),
        basis="set",
        source="decision",
        said_at=zones.iso(at),
        age_days=age,
        times_said=0,
        contradicted=changed or disputed,
        why="; ".join(words for _, words in doubts),
    )


def _source(claim: Claim, rows: Mapping[int, Row]) -> _Source:
    if claim.message_id is None:
        return "document"
    row = rows[claim.message_id]
    return (
        "transcribed"
        if parts_of(row.parts).transcribed
        else "screen"
        if row.from_screen
        else "typed"
    )


def _level(doubts: int) -> Literal["high", "medium", "low"]:
    return "high" if not doubts else "medium" if doubts == 1 else "low"


def _ago(days: int | None) -> str:
    return (
        "undated"
        if days is None
        else "today"
        if not days
        else f"{days:,} day{'s' * (days > 1)} ago"
    )
