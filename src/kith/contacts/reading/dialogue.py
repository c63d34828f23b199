"""Follows a conversation, and proposes claims for what they say in it."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator

from kith.claims.claim import Proposal
from kith.contacts.reading import answers, interpreting, mentions, retractions
from kith.contacts.reading.lexicon import LEXICON
from kith.contacts.reading.mentions import Mention
from kith.contacts.reading.question import Question
from kith.contacts.reading.statements import Said, Setting, Statement
from kith.contacts.reading.subject import Subjects
from kith.contacts.reading.utterance import Utterance
from kith.contacts.schema import Field, Schema
from kith.store.rows import Row
from kith.text.stamps import DAY

#: Raise it with any change to what the reader finds, so that stored results are made again.
VERSION = "1"

# After this long, "120" no longer answers our question.
_PATIENCE = 14 * DAY
# How many of their messages "scratch that" reaches back over, and may still open an answer.
_RECENT = 4
_OPENING = 2
_MOST_JUST_SAID = 8


def read(schema: Schema, rows: Iterable[Row], ours: Collection[int]) -> Iterator[Proposal]:
    """Of a one-to-one chat, oldest first. `ours` are the sender rows on our side."""
    dialogue = _Dialogue(schema)
    for row in rows:
        if row.kind != "text" and not (row.kind == "bot" and row.sender_id in ours):
            continue
        if row.sender_id in ours:
            dialogue.we_said(row)
        else:
            yield from (_proposal(row, one) for one in dialogue.they_said(row))


def read_in_company(schema: Schema, rows: Iterable[Row]) -> Iterator[Proposal]:
    """In a group, only what someone says of themselves in so many words counts."""
    for row in rows:
        if row.kind == "text" and ("我" in row.text or "i" in row.text or "I" in row.text):
            utterance = Utterance(row.text)
            if not LEXICON.speaker.search(utterance.text):
                continue
            for one in _Dialogue(schema).they_said(row):
                clause = utterance.clause_at(one.start, one.end)
                owner = LEXICON.speaker if one.field.says.phrases else LEXICON.my_own
                if one.basis == "stated" and owner.search(utterance.text, *clause):
                    yield _proposal(row, one)


class _Dialogue:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._setting = Setting(schema, Question(schema, [], {}))
        self._our_turn: list[Row] = []
        self._asked_at = 0
        self._since_statement = 0
        #: What we asked in each of our last turns.
        self._asked: deque[dict[Field, Row]] = deque(maxlen=_RECENT)
        self._their_turn: deque[tuple[Utterance, list[Mention]]] = deque(maxlen=_RECENT)
        self._their_last_turn = self._their_turn.copy()

    def we_said(self, row: Row) -> None:
        self._our_turn.append(row)

    def they_said(self, row: Row) -> list[Statement]:
        setting = self._setting
        if self._our_turn:
            self._begin_turn()
        if row.at - self._asked_at > _PATIENCE:
            setting.question, setting.still_open = Question(self._schema, [], {}), {}
            self._asked_at = row.at
        self._since_statement += 1
        if self._since_statement > _RECENT:
            setting.just_said = []
        utterance = Utterance(row.text)
        if aside := LEXICON.to_a_machine.search(utterance.text):
            utterance.cut_at(aside.start())
        mentioned = mentions.find(self._schema, utterance)
        found = self._statements(utterance, mentioned)
        if (found or setting.standing) and LEXICON.taking_back.search(utterance.text):
            found = retractions.applied(setting, utterance, mentioned, found)
        self._their_turn.append((utterance, mentioned))
        self._note(found)
        return found

    def _begin_turn(self) -> None:
        setting = self._setting
        # A question that they passed over stays open through one "sure" of ours.
        passed_over = setting.question.asked_afresh
        passed_over = {f: row for f, row in passed_over.items() if f not in setting.in_this_turn}
        self._asked.append(passed_over)
        setting.still_open = {
            field: row
            for turn in self._asked
            for field, row in turn.items()
            if field not in setting.standing
        }
        setting.question = Question(self._schema, self._our_turn, passed_over)
        setting.in_this_turn = set()
        self._asked_at, self._our_turn = self._our_turn[-1].at, []
        self._their_last_turn, self._their_turn = self._their_turn, deque(maxlen=_RECENT)

    def _statements(self, utterance: Utterance, mentioned: list[Mention]) -> list[Statement]:
        setting = self._setting
        is_opening = len(self._their_turn) < _OPENING and not setting.in_this_turn
        short = list(answers.of(setting.question, utterance)) if is_opening else []
        if not (mentioned or short):
            return []
        is_on_another = self._is_on_another()
        found = self._interpreted(utterance, mentioned, is_on_another) if mentioned else []
        spoken_of = {one.field for one in found if one.stance != "is_not"}
        # A bare answer is taken as it stands only if nothing in it was understood.
        understood = spoken_of | {one.field for one in mentioned if one.form != "bare"}
        short = [
            one
            for one in ([] if is_on_another else short)
            if one.stance == "is_not"
            or one.field not in (spoken_of if one.basis == "confirmed" else understood)
        ]
        return [*short, *found]

    def _interpreted(
        self, utterance: Utterance, mentioned: list[Mention], is_on_another: bool
    ) -> list[Statement]:
        last_words = self._their_turn[-1][0].text if self._their_turn else ""
        is_correction = utterance.folded[:1] == "*" or any(
            LEXICON.correction.search(text) for text in (utterance.text, last_words)
        )
        said = Said(self._setting, utterance, mentioned, is_correction, last_words)
        subjects = Subjects(self._schema, utterance, mentioned, is_on_another)
        return interpreting.statements(said, subjects)

    def _is_on_another(self) -> bool:
        """Whether their last words were of someone else, and we did not turn the talk back."""
        question, earlier = self._setting.question, self._their_last_turn
        is_so = question.is_about_another
        if any(LEXICON.outsider.search(one.text) for one, _ in earlier):
            is_so = self._ends_on_another(earlier, False)
        if not is_so and earlier and earlier[-1][1] and not question.addresses_them:
            is_so = self._ends_on_another(earlier, False)
        return self._ends_on_another(self._their_turn, is_so)

    def _ends_on_another(
        self, turn: Iterable[tuple[Utterance, list[Mention]]], is_so: bool
    ) -> bool:
        for utterance, mentioned in turn:
            is_so = Subjects(self._schema, utterance, mentioned, is_so).ends_on_other
        return is_so

    def _note(self, found: list[Statement]) -> None:
        setting = self._setting
        for one in found:
            if one.stance in ("is", "instead", "also"):
                setting.standing.pop(one.field, None)
                setting.standing[one.field] = one
                setting.in_this_turn.add(one.field)
                setting.just_said = [*setting.just_said[-_MOST_JUST_SAID:], one]
                self._since_statement = 0
            elif one.stance == "withdrawn":
                setting.standing.pop(one.field, None)


def _proposal(row: Row, one: Statement) -> Proposal:
    return Proposal(
        field=one.field.name,
        value=one.value,
        stance=one.stance,
        basis=one.basis,
        message_id=row.id,
        quote=row.text[one.start : one.end],
        question_id=one.answers.id if one.answers else None,
    )
