"""The question under discussion: what our last turn asked, checked or offered."""

from functools import cached_property
from typing import NamedTuple

from kith.contacts.reading import figures, mentions
from kith.contacts.reading.lexicon import LEXICON
from kith.contacts.reading.mentions import Mention
from kith.contacts.reading.subject import Subjects
from kith.contacts.reading.utterance import Clause, Utterance
from kith.contacts.schema import Field, Schema
from kith.store.rows import Row

# Of a longer turn, a reader remembers the end.
_LAST_MESSAGES = 4


class Offer(NamedTuple):
    """A value in a message of ours."""

    mention: Mention
    utterance: Utterance
    row: Row


class Question:
    """Everything is worked out only if their answer needs it."""

    def __init__(self, schema: Schema, turn: list[Row], unanswered: dict[Field, Row]) -> None:
        self._schema = schema
        self._rows = turn[-_LAST_MESSAGES:]
        self._unanswered = unanswered

    @cached_property
    def _said(self) -> list[tuple[Row, Utterance]]:
        return [(row, Utterance(row.text)) for row in self._rows]

    @cached_property
    def asked(self) -> dict[Field, Row]:
        """The fields that we asked for, in our order, each with the message that asks."""
        if not self.asked_afresh and self._unanswered and self._is_mere_acknowledgement:
            return self._unanswered
        return self.asked_afresh

    @cached_property
    def asked_afresh(self) -> dict[Field, Row]:
        found: dict[Field, Row] = {}
        for row, utterance in self._said:
            if not self._schema.any_ask.search(utterance.text):
                continue
            places = [
                (match.start(), field)
                for field in self._schema.fields.values()
                for match in field.asks.finditer(utterance.text)
                if _inquires(utterance, utterance.clause_at(*match.span()))
            ]
            found |= {field: row for _, field in sorted(places, key=lambda place: place[0])}
        return found

    @property
    def _is_mere_acknowledgement(self) -> bool:
        return not any(
            any(map(str.isdigit, utterance.text))
            or any(map(utterance.is_question, utterance.clauses))
            for _, utterance in self._said
        )

    @cached_property
    def offers(self) -> list[Offer]:
        return [
            Offer(mention, utterance, row)
            for row, utterance in self._said
            for mention in mentions.find(self._schema, utterance)
        ]

    @cached_property
    def checks(self) -> list[Offer]:
        """What our last question put to them as theirs, which a plain yes confirms."""
        for row, utterance in reversed(self._said):
            clauses = [one for one in utterance.clauses if _puts_to_them(utterance, one)]
            if clauses and LEXICON.reading_back.search(utterance.text, *clauses[-1]):
                clauses = utterance.clauses
            if clauses:
                offers = [offer for offer in self.offers if offer.row is row]
                return _checked(self._schema, utterance, offers, clauses[-1])
        return []

    @cached_property
    def read_back(self) -> list[Offer]:
        """What our last message said as if it were theirs, which only a firm yes confirms."""
        for row, utterance in self._said[-1:]:
            offers = [offer for offer in self.offers if offer.row is row]
            if offers and not LEXICON.pitch.search(utterance.text):
                return _checked(self._schema, utterance, offers, utterance.clauses[-1])
        return []

    @cached_property
    def is_proposal(self) -> bool:
        """Whether "fine" answers it as well as "yes" does."""
        return any(LEXICON.settling.search(utterance.text) for _, utterance in self._said[-1:])

    @cached_property
    def addresses_them(self) -> bool:
        return any(LEXICON.you.search(utterance.text) for _, utterance in self._said)

    @cached_property
    def is_about_another(self) -> bool:
        """It asks after someone else: "how big is your sister's?"."""
        for _, utterance in self._said[-1:]:
            other = LEXICON.third_person.search(utterance.text)
            if other and not LEXICON.you.search(utterance.text, other.end()):
                return utterance.is_question(utterance.clause_at(*other.span()))
        return False

    def raises(self, field: Field) -> Row | None:
        """The message that asked for a field, or asked about a value of it."""
        if field in self.asked:
            return self.asked[field]
        for mention, utterance, row in self.offers:
            if mention.field is field and mention.form in ("named", "event"):
                is_put = any(_puts_to_them(utterance, one) for one in utterance.clauses)
                if is_put and field.type != "money":
                    return row
        return None


def _inquires(utterance: Utterance, clause: Clause) -> bool:
    """To bring a field up is to ask for it, unless we say something of it: 面积够了."""
    text = utterance.text
    if utterance.is_question(clause) or LEXICON.inquiring.search(text, *clause):
        return True
    return not LEXICON.telling.search(text, *clause) and not LEXICON.pitch.search(text, *clause)


def _puts_to_them(utterance: Utterance, clause: Clause) -> bool:
    words = LEXICON.confirming, LEXICON.or_
    return utterance.is_question(clause) or any(
        one.search(utterance.text, *clause) for one in words
    )


def _checked(schema: Schema, said: Utterance, offers: list[Offer], last: Clause) -> list[Offer]:
    text = said.text
    is_proposal = LEXICON.proposing.search(text, *last) and not LEXICON.settling.search(text)
    if is_proposal or LEXICON.open_question.search(text, *last):
        return []
    mentioned = [offer.mention for offer in offers]
    subjects = Subjects(schema, said, mentioned, False)
    found = []
    for offer in offers:
        clause = said.clause_at(offer.mention.start, offer.mention.end)
        is_ours = LEXICON.pitch.search(text, 0 if clause != last else last.start, clause.end)
        is_theirs = LEXICON.you.search(text, *clause) or LEXICON.reading_back.search(text)
        if (is_ours and not is_theirs) or subjects.of(offer.mention) in ("other", "supposed"):
            continue
        is_listed = figures.stands_alone(text, offer.mention, clause, mentioned)
        if (
            clause == last
            or is_theirs
            or is_listed
            or LEXICON.tag.search(text, clause.start)
            or _puts_to_them(said, clause)
        ):
            found.append(offer)
    return found
