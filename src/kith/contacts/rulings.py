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


class FactRuling(Struct, frozen=True, kw_only=True):
    schema: str
    field: str
    action: Literal["set", "clear", "lift"]
    value: Any = None
    origin: Literal["user", "agent"]
    #: Ids only rise, so a message beyond this one came after the decision, whatever its clock.
    last_message_id: int


class VerdictRuling(Struct, frozen=True, kw_only=True):
    verdict: Judgement
    reasons: tuple[str, ...]
    message_ids: tuple[int, ...]
    author: str


class Rulings:
    """Each comes with its time."""

    def __init__(self, db: Transaction, directory: Directory) -> None:
        self._facts: defaultdict[PersonEntry, dict[tuple[str, str], tuple[int, FactRuling]]]
        self._facts = defaultdict(dict)
        self._verdicts: dict[PersonEntry, list[tuple[int, VerdictRuling]]] = {}
        for decision in decisions.in_order(db):
            # After a split, it stays with the first of the accounts.
            bearers = filter(None, map(directory.person_with, sorted(decision.accounts)))
            person = next(bearers, None)
            if person and decision.kind == "fact":
                ruling = msgspec.json.decode(decision.value, type=FactRuling)
                self._facts[person][ruling.schema, ruling.field] = decision.at, ruling
            elif person and decision.kind == "verdict":
                verdict = msgspec.json.decode(decision.value, type=VerdictRuling)
                person = _cited(db, directory, verdict, [person, *bearers]) or person
                self._verdicts.setdefault(person, []).append((decision.at, verdict))

    def concern(self, person: PersonEntry) -> bool:
        return person in self._facts or person in self._verdicts

    def on_field(
        self, person: PersonEntry, schema: str, field: str
    ) -> tuple[int, FactRuling] | None:
        """The one that holds."""
        found = self._facts.get(person, {}).get((schema, field))
        return found if found and found[1].action != "lift" else None

    def on_fields(self, person: PersonEntry) -> list[tuple[int, FactRuling]]:
        return list(self._facts.get(person, {}).values())

    def verdicts(self, person: PersonEntry) -> list[tuple[int, VerdictRuling]]:
        return self._verdicts.get(person, [])


def _cited(
    db: Transaction, directory: Directory, verdict: VerdictRuling, bearers: list[PersonEntry]
) -> PersonEntry | None:
    """Of those who were one person when it was given, the one whose talk a verdict cites."""
    for row in messages.by_id(db, verdict.message_ids) if len(set(bearers)) > 1 else ():
        if sender := directory.senders.get(row.sender_id):
            talkers = [sender.person, *sender.conversation.others[:1]]
            return next((one for one in talkers if one in bearers), None)
    return None


def record(
    db: Transaction, now: int, person: PersonEntry, ruling: FactRuling | VerdictRuling
) -> None:
    kind: decisions.Kind = "fact" if isinstance(ruling, FactRuling) else "verdict"
    decisions.record(db, now, kind, msgspec.json.encode(ruling).decode(), accounts=person.accounts)


def purge(db: Transaction) -> None:
    """A verdict's reasons may repeat the messages that it cites, so they go when one does."""
    for decision in decisions.in_order(db):
        if decision.kind == "verdict":
            ruling = msgspec.json.decode(decision.value, type=VerdictRuling)
            if (left := _still_there(db, ruling.message_ids)) != ruling.message_ids:
                ruling = msgspec.structs.replace(ruling, reasons=(), message_ids=left)
                decisions.reword(db, decision.id, msgspec.json.encode(ruling).decode())


def _still_there(db: Transaction, message_ids: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted(row.id for row in messages.by_id(db, message_ids)))
