"""Follows a conversation, and proposes claims for what they say in it."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator

from kith.claims.claim import Proposal
from kith.contacts.reading import answers, interpreting, retractions
from kith.contacts.reading.lexicon import LEXICON
from kith.contacts.reading.parsing import Parsed, Parser
from kith.contacts.reading.question import Question
from kith.contacts.reading.statements import Said, Setting, Statement
from kith.ledger.rows import parts_of
from kith.store.rows import Row
from kith.text.stamps import DAY

#: Raise it with any change to what the reader finds, so that stored results are made again.
VERSION = "2"

# After this long, "120" no longer answers our question.
_PATIENCE = 14 * DAY
# How many of their messages "scratch that" reaches back over, and may still open an answer.
_RECENT = 4
_OPENING = 2
_MOST_JUST_SAID = 8


def read(parser: Parser, rows: Iterable[Row], ours: Collection[int]) -> Iterator[Proposal]:
    """Of a one-to-one chat, oldest first. `ours` are the sender rows on our side."""
    dialogue = _Dialogue(parser)
    for row in rows:
        if row.from_screen and row.parts and parts_of(row.parts).after_gap:
            dialogue.lose_the_thread()
        if row.kind != "text" and not (row.kind == "bot" and row.sender_id in ours):
            continue
        if row.sender_id in ours:
            dialogue.we_said(row)
        else:
            yield from (_proposal(row, one) for one in dialogue.they_said(row))


def read_in_company(parser: Parser, rows: Iterable[Row]) -> Iterator[Proposal]:
    """In a group, only what someone says of themselves in so many words counts."""
    for row in rows:
        if row.kind == "text" and LEXICON.speaker.search(row.text.lower()):
            utterance = parser[row.text].utterance
            for one in _Dialogue(parser).they_said(row) if parser[row.text].mentions else ():
                clause = utterance.clause_at(one.start, one.end)
                owner = LEXICON.speaker if one.field.says.phrases else LEXICON.my_own
                if one.basis == "stated" and owner.search(utterance.text, *clause):
                    yield _proposal(row, one)


class _Dialogue:
    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._setting = Setting(parser.schema, Question(parser, []))
        self._our_turn: list[Row] = []
        self._asked_at = 0
        self._since_statement = 0
        self._their_turn: deque[Parsed] = deque(maxlen=_RECENT)
        self._their_last_turn = self._their_turn.copy()

    def we_said(self, row: Row) -> None:
        self._our_turn.append(row)

    def lose_the_thread(self) -> None:
        """Messages are missing here, so what follows may answer a question that is not stored."""
        self._setting.question, self._our_turn = Question(self._parser, []), []

    def they_said(self, row: Row) -> list[Statement]:
        setting = self._setting
        if self._our_turn:
            self._begin_turn()
        if row.at - self._asked_at > _PATIENCE:
            self.lose_the_thread()
            self._asked_at = row.at
        self._since_statement += 1
        if self._since_statement > _RECENT:
            setting.just_said = []
        parsed = self._parser[row.text]
        found = []
        is_opening = len(self._their_turn) < _OPENING and not setting.in_this_turn
        may_answer = is_opening and answers.may_be_one(self._parser.schema, parsed)
        if parsed.mentions or may_answer:
            found = self._statements(parsed.as_theirs, may_answer)
        if (found or setting.standing) and parsed.takes_back:
            theirs = parsed.as_theirs
            found = retractions.applied(setting, theirs.utterance, theirs.mentions, found)
        self._their_turn.append(parsed)
        if found:
            self._note(found)
        return found

    def _begin_turn(self) -> None:
        setting = self._setting
        setting.question = Question(self._parser, self._our_turn, setting.question)
        self._asked_at, self._our_turn = self._our_turn[-1].at, []
        self._their_last_turn, self._their_turn = self._their_turn, deque(maxlen=_RECENT)

    def _statements(self, parsed: Parsed, may_answer: bool) -> list[Statement]:
        setting, mentioned = self._setting, parsed.mentions
        short = list(answers.of(setting.question, parsed)) if may_answer else []
        if not (mentioned or short):
            return []
        is_on_another = self._is_on_another()
        found = self._interpreted(parsed, is_on_another) if mentioned else []
        if is_on_another or not short:
            return found
        spoken_of = {one.field for one in found if one.stance != "is_not"}
        # A bare answer is taken as it stands only if nothing in it was understood.
        understood = spoken_of | {one.field for one in mentioned if one.form != "bare"}
        short = [
            one
            for one in short
            if one.stance == "is_not"
            or one.field not in (spoken_of if one.basis == "confirmed" else understood)
        ]
        return [*short, *found]

    def _interpreted(self, parsed: Parsed, is_on_another: bool) -> list[Statement]:
        last = self._their_turn[-1] if self._their_turn else None
        is_correction = parsed.is_correction or bool(last and last.is_correction)
        last_words = last.utterance.text if last else ""
        said = Said(self._setting, parsed.utterance, parsed.mentions, is_correction, last_words)
        return interpreting.statements(said, parsed.subjects(is_on_another))

    def _is_on_another(self) -> bool:
        """Whether their last words were of someone else, and we did not turn the talk back."""
        question, earlier = self._setting.question, self._their_last_turn
        is_so = question.is_about_another or any(one.is_from_an_outsider for one in earlier)
        if not is_so and earlier and earlier[-1].mentions:
            is_so = _ends_on_another(earlier, False) and not question.addresses_them
        return _ends_on_another(self._their_turn, is_so)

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


def _ends_on_another(turn: Iterable[Parsed], is_so: bool) -> bool:
    for one in turn:
        is_so = one.as_theirs.subjects(is_so).ends_on_other
    return is_so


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
