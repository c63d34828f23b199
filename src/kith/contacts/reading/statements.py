"""What a message says of a field, and the talk that it is read against."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kith.claims.claim import Stance
from kith.contacts.reading.mentions import Mention
from kith.contacts.reading.question import Question
from kith.contacts.reading.utterance import Clause, Utterance
from kith.contacts.schema import Field, Schema
from kith.store.rows import Row
from kith.types import Basis

_OPEN_TURNS = 4


class Statement(NamedTuple):
    field: Field
    value: Any
    stance: Stance
    basis: Basis
    start: int
    end: int
    #: Our message, where theirs means nothing without it.
    answers: Row | None = None
    #: Of several values for one field in one message, the highest counts.
    rank: int = 0


@dataclass(slots=True)
class Setting:
    """What the talk so far has established."""

    schema: Schema
    question: Question
    #: The last that they said of each field, the most recent last.
    standing: dict[Field, Statement] = field(default_factory=dict)
    #: What their last few messages said, which "scratch that" takes back.
    just_said: list[Statement] = field(default_factory=list)

    @property
    def in_this_turn(self) -> set[Field]:
        """The fields that they have spoken of since our last message."""
        return self.question.answered

    def still_open(self, wanted: Field) -> Row | None:
        """Our message that asked for it a few turns ago, if they have not answered since."""
        asked = (one.passed_over.get(wanted) for one in self.question.earlier(_OPEN_TURNS))
        return None if wanted in self.standing else next(filter(None, asked), None)


@dataclass(slots=True)
class Said:
    """One message of theirs in its setting."""

    setting: Setting
    utterance: Utterance
    mentions: list[Mention]
    #: It, or their last, says that something was wrong.
    is_correction: bool
    #: Their last message, if it is in this turn: 预算 / 15万.
    last_words: str
    #: Its mentions that are of someone else's home or money.
    of_others: list[Mention] = field(default_factory=list)
    #: What has been made of its mentions so far.
    found: list[Statement] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.utterance.text

    def clause_of(self, mention: Mention) -> Clause:
        return self.utterance.clause_at(mention.first, mention.end)


def stated(mention: Mention, value: Any, answers: Row | None = None, rank: int = 0) -> Statement:
    span = mention.first, mention.end
    return Statement(mention.field, value, "is", "stated", span[0], span[1], answers, rank)


def to_come(event: Statement) -> Statement:
    """Until the keys are handed over, they are not."""
    before = event.field.options[event.value].before
    return event._replace(value=before) if before else event._replace(stance="is_not")
