"""How many contacts there are, and of how many anything is known."""

from collections import Counter
from typing import get_args

from kith.contacts import states
from kith.contacts.desk import Desk
from kith.ledger import suggestions
from kith.ledger.directory import PersonEntry
from kith.text import zones
from kith.types import Card, ContactState, Funnel, Judgement


def of(desk: Desk, cards: dict[PersonEntry, Card], filter_: str) -> Funnel:
    speaking = {person for person in cards if states.has_own_words(person)}
    known = {person for person, card in cards.items() if card.facts}
    by_state = Counter(card.state for card in cards.values())
    by_verdict = Counter(
        card.verdict.verdict if card.verdict else "none" for card in cards.values()
    )
    alike = suggestions.suggest(desk.db, desk.directory, desk.derived.kept)
    return Funnel(
        taken_at=zones.iso(desk.now),
        schema_name=desk.schema.name,
        filter=filter_,
        contacts=len(cards),
        with_messages=sum(map(states.has_messages, cards)),
        with_own_words=len(speaking),
        with_a_fact=len(known & speaking),
        by_field={
            name: sum(name in card.facts for card in cards.values()) for name in desk.schema.fields
        },
        by_state={state: by_state[state] for state in get_args(ContactState)},
        by_verdict={verdict: by_verdict[verdict] for verdict in (*get_args(Judgement), "none")},
        known_without_words=len(known - speaking),
        possible_duplicates=sum(all(person in cards for person in one.people) for one in alike),
    )
