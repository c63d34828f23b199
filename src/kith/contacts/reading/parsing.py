"""What a message holds whatever was said before it, worked out once for each distinct text."""

from functools import cached_property

from kith.contacts.reading import mentions
from kith.contacts.reading.lexicon import LEXICON
from kith.contacts.reading.mentions import Mention
from kith.contacts.reading.subject import Subjects, is_from_an_outsider
from kith.contacts.reading.utterance import Clause, Utterance
from kith.contacts.schema import Field, Schema

# Stock questions and short answers come back in every chat.
_MOST_REMEMBERED = 10_000


class Parsed:
    def __init__(self, schema: Schema, message: str) -> None:
        self._schema = schema
        self.utterance = Utterance(message)
        self._mentions: list[Mention] | None = None
        self._subjects: dict[bool, Subjects] = {}

    @property
    def mentions(self) -> list[Mention]:
        if self._mentions is None:
            self._mentions = mentions.find(self._schema, self.utterance)
        return self._mentions

    def subjects(self, began_on_other: bool) -> Subjects:
        if began_on_other not in self._subjects:
            found = Subjects(self._schema, self.utterance, self.mentions, began_on_other)
            self._subjects[began_on_other] = found
        return self._subjects[began_on_other]

    @cached_property
    def as_theirs(self) -> "Parsed":
        """Up to where it begins to talk to a machine."""
        aside = LEXICON.to_a_machine.search(self.utterance.text)
        if aside is None:
            return self
        start = self.utterance.clause_at(aside.start(), aside.start()).start
        return Parsed(self._schema, self.utterance.message[:start])

    @cached_property
    def takes_back(self) -> bool:
        text = self.utterance.text
        return bool(LEXICON.taking_back.search(text) or self._schema.disowns.search(text))

    @cached_property
    def is_correction(self) -> bool:
        text = self.utterance.text
        return self.utterance.folded[:1] == "*" or bool(LEXICON.correction.search(text))

    @cached_property
    def is_from_an_outsider(self) -> bool:
        return is_from_an_outsider(self._schema, self.utterance.text)

    @cached_property
    def asks(self) -> list[Field]:
        """For a message of ours: the fields that it asks for, in its order."""
        said = self.utterance
        if not self._schema.any_ask.search(said.text):
            return []
        places = [
            (match.start(), field)
            for field in self._schema.fields.values()
            for match in field.asks.finditer(said.text)
            if self._inquires(clause := said.clause_at(*match.span()))
            and (not field.says.phrases or self._awaits_an_answer(field, clause))
        ]
        return [field for _, field in sorted(places, key=lambda place: place[0])]

    @cached_property
    def put_to_them(self) -> list[Clause]:
        """For a message of ours: the clauses that ask, or that want a yes."""
        said, words = self.utterance, (LEXICON.confirming, LEXICON.or_)
        return [
            clause
            for clause in said.clauses
            if said.is_question(clause) or any(one.search(said.text, *clause) for one in words)
        ]

    def _awaits_an_answer(self, field: Field, clause: Clause) -> bool:
        """Any words may pass for a free text, so the question must be plain, and our last."""
        said = self.utterance
        if field.not_with.search(said.text, *clause):
            return False
        if said.text[clause.start].isascii() and len(said.clauses) > 1:
            return [one for one in said.clauses if said.is_question(one)][-1:] == [clause]
        return said.is_question(clause) or not LEXICON.speaker.search(said.text, *clause)

    def _inquires(self, clause: Clause) -> bool:
        """To bring a field up is to ask for it, unless we say something of it: 面积够了."""
        text = self.utterance.text
        if clause in self.put_to_them or LEXICON.inquiring.search(text, *clause):
            return True
        return not (LEXICON.telling.search(text, *clause) or LEXICON.pitch.search(text, *clause))


class Parser(dict[str, Parsed]):
    """For one schema. It holds the words of messages, so it lasts no longer than one read."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema

    def __missing__(self, message: str) -> Parsed:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        self[message] = parsed = Parsed(self.schema, message)
        return parsed
