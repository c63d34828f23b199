"""Finds people who may be one person. It merges nobody."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import Literal, NamedTuple

from kith.ledger.directory import Directory, PersonEntry
from kith.ledger.kept import Kept
from kith.store import messages
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.text import contact_details
from kith.text.names import name_key
from kith.text.tokens import width

Reason = Literal["phone", "email", "id", "name"]
_STRONGEST_FIRST: tuple[Reason, ...] = ("phone", "email", "id", "name")

# What more people share is a switchboard, or a name like "Deleted Account".
_MOST_BEARERS = 6
_SHORTEST_ID = 6
# In letters, a Chinese character counting as two.
_SHORTEST_FORM = 4
_LONGEST_COMPARED = 40

_Bearer = tuple[PersonEntry, str]


class Clue(NamedTuple):
    reason: Reason
    key: str
    spelling: str
    said_in: Row | None = None


class Likeness(NamedTuple):
    people: tuple[PersonEntry, PersonEntry]
    clues: tuple[Clue, Clue]


def suggest(db: Transaction, directory: Directory, kept: Kept) -> list[Likeness]:
    bearers: defaultdict[tuple[Reason, str], dict[PersonEntry, Clue]] = defaultdict(dict)
    for person, clue in (*_in_accounts(directory), *_in_messages(db, directory, kept)):
        bearers[clue.reason, clue.key].setdefault(person, clue)
    found: dict[tuple[PersonEntry, PersonEntry], Likeness] = {}
    for key in sorted(bearers, key=lambda key: _STRONGEST_FIRST.index(key[0])):
        clues = bearers[key] if len(bearers[key]) <= _MOST_BEARERS else {}
        for one, other in combinations(sorted(clues, key=lambda person: person.id), 2):
            found.setdefault((one, other), Likeness((one, other), (clues[one], clues[other])))
    for alike in _nearly_namesakes(directory):
        pair = sorted(alike, key=lambda bearer: bearer[0].id)
        first, second = (Clue("name", name_key(name), name) for _, name in pair)
        people = pair[0][0], pair[1][0]
        found.setdefault(people, Likeness(people, (first, second)))
    return list(found.values())


def _nearly_namesakes(directory: Directory) -> Iterator[tuple[_Bearer, _Bearer]]:
    """Members of one group who have no id, and whose names are one misread character apart."""
    for group in (one for one in directory.conversations.values() if one.is_group):
        by_form: defaultdict[str, dict[PersonEntry, str]] = defaultdict(dict)
        has_id = {s.person for s in group.senders if s.account and s.account.external_id}
        for sender in group.senders:
            if sender.person:
                for form in _forms(sender.row.name):
                    by_form[form].setdefault(sender.person, sender.row.name)
        for bearers in (one for one in by_form.values() if len(one) <= _MOST_BEARERS):
            pairs = combinations(bearers.items(), 2)
            yield from (pair for pair in pairs if not has_id.issuperset(dict(pair)))


def _forms(name: str) -> set[str]:
    """Two names that differ by one character, or by emoji and marks alone, share one of these."""
    plain = "".join(filter(str.isalnum, name_key(name)))[:_LONGEST_COMPARED]
    shorter = (plain[:place] + plain[place + 1 :] for place in range(len(plain)))
    return {plain, *(one for one in shorter if width(one) >= _SHORTEST_FORM)} - {""}


def _in_accounts(directory: Directory) -> Iterator[tuple[PersonEntry, Clue]]:
    for person in directory.people.values():
        for text in (*person.handles, *person.names):
            # WhatsApp's own ids are a number in international form, less its plus sign.
            spelt = f"+{text.partition('@')[0]}" if text.endswith("@s.whatsapp.net") else text
            details = list(_details(spelt))
            yield from ((person, clue) for clue, _ in details)
            if not details and text in person.handles and len(text) >= _SHORTEST_ID:
                yield person, Clue("id", name_key(text), text)
        yield from ((person, Clue("name", name_key(name), name)) for name in person.names)


def _in_messages(
    db: Transaction, directory: Directory, kept: Kept
) -> Iterator[tuple[PersonEntry, Clue]]:
    for chat in directory.conversations.values():
        for row, clue in kept.of_conversation(db, chat, "clues", partial(_given, db, chat.id)):
            sender = directory.senders.get(row.sender_id)
            if sender and sender.person:
                yield sender.person, clue._replace(said_in=row)


def _given(db: Transaction, conversation_id: int) -> list[tuple[Row, Clue]]:
    """The numbers and addresses that people gave as their own."""
    return [
        (row, clue)
        for row in messages.with_figures_or_address(db, conversation_id)
        for clue, detail in _details(row.text)
        if contact_details.is_given_as_own(row.text, detail)
    ]


def _details(text: str) -> Iterator[tuple[Clue, contact_details.Detail]]:
    for detail in contact_details.find(text):
        if detail.kind == "phone" or detail.kind == "email":
            key = contact_details.comparable(text, detail)
            yield Clue(detail.kind, key, text[detail.start : detail.end]), detail
