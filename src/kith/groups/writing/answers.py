"""What a model or an agent answers: its form, its reading as a draft, and its storing."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from kith.groups.draft import (
    TOKEN,
    BotRequest,
    Draft,
    Portrait,
    Problem,
    Sentence,
    Status,
    Topic,
    one_line,
)
from kith.groups.files.profile import SECTIONS
from kith.groups.stretch import Said
from kith.groups.writing.checks import Checks
from kith.models.answer_schema import strict
from kith.store import answers
from kith.store.answers import AnswerRow
from kith.store.database import Transaction
from kith.text.words import EMOJI
from kith.types import DigestVersion, Origin

TASK = "digest"

_OTHER_MARKS = re.compile(
    r'「[^「」]*」|“([^“”]+)”|"([^"]+)"|『([^『』]+)』|‘([^‘’]{6,})’(?!\w)|(?<=[说道问称：])【([^【】]+)】'
    r"|(?<![A-Za-z0-9])'([^' ](?:[^']|(?<=[a-z])'(?=[a-z])){4,})'(?![A-Za-z0-9])"
)
_STOP_INSIDE = re.compile(r"「([^「」]+?)([,.，。])」")
_MARKDOWN = re.compile(r"^[#>*\-•\s]+|\*\*|`")
_LONGEST, _LONGEST_LABEL = 600, 60
_MOST_ITEMS = 40


class _Line(Struct):
    text: str
    messages: list[int] = []


class _Topic(Struct):
    title: str
    sentences: list[_Line]
    emoji: str = ""


class _Problem(Struct):
    question: _Line
    background: _Line | None = None
    status: Status = "open"
    remedy: _Line | None = None


class _Request(Struct):
    request: _Line
    answer: str = ""


class _Note(Struct):
    section: str
    text: str
    messages: list[int] = []


class _Portrait(Struct):
    name: str
    role: str = ""
    jab: str = ""
    bullets: list[_Line] = []
    profile: list[_Note] = []


class _Answer(Struct):
    topics: list[_Topic]
    opening: list[_Line] = []
    problems: list[_Problem] = []
    bot_requests: list[_Request] = []
    portraits: list[_Portrait] = []


class Stored(Struct):
    draft: Draft
    #: What the gate refused of it, and how many of its citations did not pass as they were.
    refused: dict[str, int]
    fixed: int
    #: The messages that its writer was shown.
    messages: set[int] = set()


def schema() -> dict[str, Any]:
    """In the form that OpenAI's strict mode wants: every key required, and no defaults."""
    _, parts = msgspec.json.schema_components([_Answer], ref_template="{name}")

    def inlined(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(inlined, node))
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            return inlined(parts[node["$ref"]])
        if "properties" not in node:
            typed = {"type": "string"} if "enum" in node else {}
            return typed | {key: inlined(value) for key, value in node.items() if key != "default"}
        return strict(**{key: inlined(value) for key, value in node["properties"].items()})

    return dict(inlined(parts[_Answer.__name__]))


def read(
    content: Any,
    batch: Sequence[Said],
    for_bot: Sequence[Said],
    checks: Checks,
    version: DigestVersion,
) -> Draft:
    """Raises `msgspec.ValidationError`. Nothing in the result has been checked."""
    answer = msgspec.convert(content, _Answer)
    reader = _Reader(batch, checks)
    asked = {one.row.id for one in for_bot}
    requests = [(reader.line(one.request), one.answer) for one in answer.bot_requests[:_MOST_ITEMS]]
    return Draft(
        reader.lines(answer.opening),
        [reader.topic(one) for one in answer.topics[:_MOST_ITEMS]],
        [],
        [reader.problem(one) for one in answer.problems[:_MOST_ITEMS]],
        [
            BotRequest(request, reader.reply(text, request))
            for request, text in requests
            if asked.intersection(request.sources)
        ],
        [reader.portrait(one, version) for one in answer.portraits[:_MOST_ITEMS]],
    )


def save(
    db: Transaction,
    draft: Draft,
    checks: Checks,
    batch: Sequence[Said],
    version: DigestVersion,
    origin: Origin,
    at: int,
) -> None:
    content = msgspec.json.encode(
        Stored(draft, dict(checks.refusals), checks.attribution.fixed)
    ).decode()
    answers.add(db, AnswerRow(TASK, version, origin, at, content), {s.row.id: None for s in batch})


def stored(
    db: Transaction, conversation_id: int, checks: Checks, version: DigestVersion
) -> list[Stored]:
    """The answers about this stretch. Of two about one message, the later counts."""
    found: list[Stored] = []
    free = {one.row.id for one in checks.stretch.said if one.member}
    for key, answer in reversed(answers.about(db, [conversation_id], TASK).items()):
        if answer.basis == version and (shown := set(answers.sources_of(db, key))) <= free:
            found.insert(0, msgspec.json.decode(answer.content or "", type=Stored))
            found[0].messages = shown
            free -= shown
    return found


class _Reader:
    def __init__(self, batch: Sequence[Said], checks: Checks) -> None:
        self._batch, self._checks = batch, checks

    def lines(self, given: list[_Line]) -> list[Sentence]:
        return [self.line(one) for one in given[:_MOST_ITEMS]]

    def line(self, given: _Line | _Note, sources: Sequence[int] = ()) -> Sentence:
        """Whatever stands in quotation marks is a quote. It cites the message that it is in."""
        text = _MARKDOWN.sub("", one_line(given.text))[:_LONGEST]
        text = _OTHER_MARKS.sub(lambda m: f"「{m[m.lastindex]}」" if m.lastindex else m[0], text)
        text = _STOP_INSIDE.sub(self._with_stop_outside, text)
        numbers = given.messages[:_MOST_ITEMS]
        cited = [self._batch[n - 1] for n in numbers if 1 <= n <= len(self._batch)]
        for quote in re.findall("「([^「」]+)」", text):
            if not any(quote in one.words for one in cited):
                cited += [one for one in self._batch if quote in one.words][:1]
        keys = dict.fromkeys((*sources, *(one.row.id for one in cited)))
        return Sentence(self._checks.discretion.tokenised(text), tuple(keys))

    def _with_stop_outside(self, quote: re.Match[str]) -> str:
        """Writers close a quote with the comma or the stop of their own sentence."""
        is_theirs = any(quote[1] + quote[2] in one.words for one in self._batch)
        return quote[0] if is_theirs else f"「{quote[1]}」{quote[2]}"

    def reply(self, text: str, request: Sentence) -> Sentence:
        """The bot's own words, in which quotation marks cite nobody unless a member is named."""
        if not self._checks.discretion.names_a_member(text):
            text = _MARKDOWN.sub("", one_line(text))[:_LONGEST]
            return Sentence(re.sub('[“”"「」『』《》]', "'", text), request.sources)
        return self.line(_Line(text), request.sources)

    def topic(self, given: _Topic) -> Topic:
        body = self.lines(given.sentences)
        cited = [self._checks.stretch.by_id[key] for one in body for key in one.sources]
        threads = {one.thread for one in cited}
        shown = [one for one in self._batch if one.thread in threads]
        is_emoji = EMOJI.fullmatch(given.emoji) and given.emoji not in "📊🤖⏱️"
        title = self._label(given.title, cited)
        return Topic(
            given.emoji if is_emoji else "💬", title, body, len(shown), next(iter(body), None)
        )

    def problem(self, given: _Problem) -> Problem:
        """Who asked is not the writer's to say."""
        question = self.line(given.question)
        asker = self._checks.stretch.by_id[question.sources[0]].member if question.sources else None
        background, remedy = (
            self.line(one) if one else None for one in (given.background, given.remedy)
        )
        return Problem(asker.key if asker else 0, question, background, given.status, remedy)

    def portrait(self, given: _Portrait, version: DigestVersion) -> Portrait:
        named = TOKEN.fullmatch(self._checks.discretion.tokenised(one_line(given.name)))
        key = int(named[1]) if named else 0
        theirs = [one for one in self._batch if one.member and one.member.key == key]
        role = self._label(given.role, theirs)
        notes = {"tags": [role]}
        for note in given.profile[:_MOST_ITEMS]:
            if note.section in SECTIONS[version] and (
                note.section != "quotes" or "「" in self.line(note).text
            ):
                notes.setdefault(note.section, []).append(self.line(note))
        return Portrait(key, role, self.lines(given.bullets), self._label(given.jab, theirs), notes)

    def _label(self, text: str, about: list[Said]) -> Sentence:
        """A few words that sum up several messages."""
        shown = [one.row.id for one in about if not one.excerpt or self._checks.may_quote(one)]
        return self.line(_Line(text[:_LONGEST_LABEL]), shown[:_MOST_ITEMS])
