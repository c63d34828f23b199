"""What the user decided about contacts: values that they set or cleared, and their verdicts."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal

import msgspec
from msgspec import Struct

from kith.ledger.directory import Directory, PersonEntry
from kith.store import decisions, messages
from kith.store.database import Transaction
from kith.types import Judgement


class FactDecision(Struct, frozen=True, kw_only=True):
    schema: str
    field: str
    action: Literal["set", "clear", "lift"]
    value: Any = None
    origin: Literal["user", "agent"]
    #: Ids only rise, so a message beyond this one came after the decision, whatever its clock.
    last_message_id: int


class VerdictDecision(Struct, frozen=True, kw_only=True):
    verdict: Judgement
    reasons: tuple[str, ...]
    message_ids: tuple[int, ...]
    author: str


class Decisions:
    """Each comes with its time."""

    def __init__(self, db: Transaction, directory: Directory) -> None:
        self._facts: defaultdict[PersonEntry, dict[tuple[str, str], tuple[int, FactDecision]]]
        self._facts = defaultdict(dict)
        self._verdicts: dict[PersonEntry, list[tuple[int, VerdictDecision]]] = {}
        for stored in decisions.in_order(db):
            # After a split, it stays with the first of the accounts.
            bearers = filter(None, map(directory.person_with, sorted(stored.accounts)))
            person = next(bearers, None)
            if person and stored.kind == "fact":
                decision = msgspec.json.decode(stored.value, type=FactDecision)
                self._facts[person][decision.schema, decision.field] = stored.at, decision
            elif person and stored.kind == "verdict":
                verdict = msgspec.json.decode(stored.value, type=VerdictDecision)
                person = _cited(db, directory, verdict, [person, *bearers]) or person
                self._verdicts.setdefault(person, []).append((stored.at, verdict))

    def concern(self, person: PersonEntry) -> bool:
        return person in self._facts or person in self._verdicts

    def on_field(
        self, person: PersonEntry, schema: str, field: str
    ) -> tuple[int, FactDecision] | None:
        """The one that holds."""
        found = self._facts.get(person, {}).get((schema, field))
        return found if found and found[1].action != "lift" else None

    def on_fields(self, person: PersonEntry) -> list[tuple[int, FactDecision]]:
        return list(self._facts.get(person, {}).values())

    def verdicts(self, person: PersonEntry) -> list[tuple[int, VerdictDecision]]:
        return self._verdicts.get(person, [])


def _cited(
    db: Transaction, directory: Directory, verdict: VerdictDecision, bearers: list[PersonEntry]
) -> PersonEntry | None:
    """Of those who were one person when it was given, the one whose talk a verdict cites."""
    for row in messages.by_id(db, verdict.message_ids) if len(set(bearers)) > 1 else ():
        if sender := directory.senders.get(row.sender_id):
            talkers = [sender.person, *sender.conversation.others[:1]]
            return next((one for one in talkers if one in bearers), None)
    return None


def record(
    db: Transaction, now: int, person: PersonEntry, decision: FactDecision | VerdictDecision
) -> None:
    kind: decisions.Kind = "fact" if isinstance(decision, FactDecision) else "verdict"
    decisions.record(
        db, now, kind, msgspec.json.encode(decision).decode(), accounts=person.accounts
    )


def purge(db: Transaction) -> None:
    """A verdict's reasons may repeat the messages that it cites, so they go when one does."""
    for stored in decisions.in_order(db):
        if stored.kind == "verdict":
            decision = msgspec.json.decode(stored.value, type=VerdictDecision)
            if (left := _still_there(db, decision.message_ids)) != decision.message_ids:
                decision = msgspec.structs.replace(decision, reasons=(), message_ids=left)
                decisions.reword(db, stored.id, msgspec.json.encode(decision).decode())


def _still_there(db: Transaction, message_ids: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted(row.id for row in messages.by_id(db, message_ids)))
