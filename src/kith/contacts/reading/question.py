"""The question under discussion: what our last turn asked, checked or offered."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from kith.contacts.reading import figures
from kith.contacts.reading.lexicon import LEXICON
from kith.contacts.reading.mentions import Mention
from kith.contacts.reading.parsing import Parsed, Parser
from kith.contacts.reading.utterance import Clause, Utterance
from kith.contacts.schema import Field
from kith.store.rows import Row

# Of a longer turn, a reader remembers the end.
_LAST_MESSAGES = 4
_BARE_OPTIONS_CHARS = 6


class Offer(NamedTuple):
    """A value in a message of ours."""

    mention: Mention
    utterance: Utterance
    row: Row


class Question:
    """Nothing is worked out until their answer needs it, which in most talk it never does."""

    def __init__(self, parser: Parser, turn: list[Row], before: "Question | None" = None) -> None:
        self._parser, self.schema = parser, parser.schema
        self._rows = turn[-_LAST_MESSAGES:]
        self._before = before
        #: The fields that they spoke of in their turn after it.
        self.answered: set[Field] = set()

    def earlier(self, turns: int) -> Iterator["Question"]:
        """The questions before it, the latest first."""
        question = self
        for _ in range(turns):
            if question._before is None:
                return
            yield (question := question._before)

    @cached_property
    def _parsed(self) -> list[tuple[Row, Parsed]]:
        return [(row, self._parser[row.text]) for row in self._rows]

    @cached_property
    def passed_over(self) -> dict[Field, Row]:
        """For a question whose turn is over."""
        return {
            field: row for field, row in self._asked_afresh.items() if field not in self.answered
        }

    @cached_property
    def _asked_afresh(self) -> dict[Field, Row]:
        return {field: row for row, one in self._parsed for field in one.asks}

    @cached_property
    def asked(self) -> dict[Field, Row]:
        """The fields that we asked for, in our order, each with the message that asks."""
        if self._asked_afresh or self._before is None:
            return self._asked_afresh
        # A question that they passed over stays open through one "sure" of ours.
        waiting = self._before.passed_over
        return waiting if waiting and self._is_mere_acknowledgement else {}

    @cached_property
    def offers(self) -> list[Offer]:
        return [Offer(m, one.utterance, row) for row, one in self._parsed for m in one.mentions]

    @property
    def _said(self) -> list[tuple[Row, Utterance]]:
        return [(row, one.utterance) for row, one in self._parsed]

    @property
    def _is_mere_acknowledgement(self) -> bool:
        return not any(
            any(map(str.isdigit, utterance.text))
            or any(map(utterance.is_question, utterance.clauses))
            for _, utterance in self._said
        )

    @cached_property
    def checks(self) -> list[Offer]:
        """What our last question put to them as theirs, which a plain yes confirms."""
        for row, one in reversed(self._parsed):
            if clauses := one.put_to_them:
                reads_back = LEXICON.reading_back.search(one.utterance.text, *clauses[-1])
                return _checked(row, one, one.utterance.clauses[-1] if reads_back else clauses[-1])
        return []

    @cached_property
    def read_back(self) -> list[Offer]:
        """What our last message said as if it were theirs, which only a firm yes confirms."""
        for row, one in self._parsed[-1:]:
            if one.mentions and not LEXICON.pitch.search(one.utterance.text):
                return _checked(row, one, one.utterance.clauses[-1])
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
        for row, one in self._parsed if self.offers and field.type != "money" else ():
            names_it = any(m.field is field and m.form in ("named", "event") for m in one.mentions)
            if names_it and self._is_put_to_them(one, field):
                return row
        return None

    def _is_put_to_them(self, ours: Parsed, field: Field) -> bool:
        text = ours.utterance.text
        if field.type == "place":
            # 在信阳呢 is where we are.
            of_them = LEXICON.you, LEXICON.tag, self.schema.matter
            if not (any(one.search(text) for one in of_them) or text.rstrip().endswith("吗")):
                return False
        # 新房旧房 asks, though nothing in it says so.
        is_bare = (
            bool(field.options) and len(text) <= _BARE_OPTIONS_CHARS and text[-1] not in "了的"
        )
        return is_bare or bool(ours.put_to_them)


def _checked(row: Row, ours: Parsed, last: Clause) -> list[Offer]:
    said, text = ours.utterance, ours.utterance.text
    is_proposal = LEXICON.proposing.search(text, *last) and not LEXICON.settling.search(text)
    if not ours.mentions or is_proposal or LEXICON.open_question.search(text, *last):
        return []
    found = []
    for mention in ours.mentions:
        clause = said.clause_at(mention.start, mention.end)
        lead = clause if clause == last else said.before(clause) or clause
        is_ours = LEXICON.pitch.search(text, lead.start, clause.end)
        is_theirs = LEXICON.you.search(text, *clause) or LEXICON.reading_back.search(text)
        if (is_ours and not is_theirs) or ours.subjects(False).of(mention) in ("other", "supposed"):
            continue
        if (
            clause == last
            or is_theirs
            or clause in ours.put_to_them
            or LEXICON.tag.search(text, clause.start)
            or figures.stands_alone(text, mention, clause, ours.mentions)
        ):
            found.append(Offer(mention, said, row))
    return found
