"""The job of writing a digest: batches of whole threads, and the gate for their answers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

import msgspec

from kith.claims.jobs import Job, Outcome
from kith.groups import excerpts
from kith.groups.desk import Desk
from kith.groups.files import memory
from kith.groups.files.folder import checksum
from kith.groups.files.saved import Name
from kith.groups.period import Period
from kith.groups.stretch import Said
from kith.groups.writing import answers, loose_ends
from kith.groups.writing.checks import Checks
from kith.models.endpoint import Question
from kith.store import messages
from kith.store.database import Transaction
from kith.text import wordlists
from kith.text.quotes import as_line
from kith.text.tokens import width
from kith.types import DigestVersion, Origin

_PROMPTS = wordlists.beside(__file__)
_BATCH_WIDTH, _BATCH_LINES = 9_000, 150
_MESSAGE_CHARS, _NOTE_CHARS = 500, 400
_MOST_TOKENS = 3_000
_MOST_PEOPLE = 15


@dataclass(frozen=True)
class Batch:
    job: Job
    lines: list[Said]
    #: Whether a stored answer covers it.
    is_answered: bool
    version: DigestVersion
    for_bot: list[Said]
    checks: Checks


def batches(
    desk: Desk, covered: Period, version: DigestVersion, veil: Callable[[str], str]
) -> list[Batch]:
    """`desk` must show only what models may see."""
    stretch = desk.stretch(covered, version)
    checks = desk.checks(stretch, version)
    stored = answers.stored(desk.db, desk.group.id, checks, version)
    answered = set().union(*(one.messages for one in stored))
    for_bot = loose_ends.for_the_bot(stretch, desk.preferences.bot_aliases)
    material = _Material(desk, checks, Name(covered.first, covered.last, version), for_bot)
    instructions = "\n".join(
        (*_PROMPTS["digest"], *_PROMPTS[version], *_PROMPTS[desk.wording.language])
    )
    unread = (
        [s for s in thread if s.member and s.row.id not in answered] for thread in stretch.threads
    )
    read = [[one for one in stretch.said if one.row.id in answer.messages] for answer in stored]
    found = []
    for lines in (*read, *_packed(unread)):
        question = Question(
            instructions=instructions,
            material=veil(material.of(lines)),
            answer_schema=answers.schema(),
            max_tokens=_MOST_TOKENS,
        )
        seal = checksum(repr([(one.row.id, one.row.text) for one in lines])) % 16**10
        after = "{}_{}".format(*covered.after) if covered.after else ""
        parts = (
            answers.TASK,
            version,
            desk.group.id,
            covered.first,
            covered.last,
            after,
            f"{seal:x}",
        )
        job = Job(
            id=".".join(map(str, parts)),
            task=answers.TASK,
            conversation_id=desk.group.id,
            subject=desk.title,
            question=question,
        )
        found.append(Batch(job, lines, lines[0].row.id in answered, version, for_bot, checks))
    return found


def named_by(job_id: str) -> tuple[int, Period, DigestVersion] | None:
    """The conversation, the period and the version."""
    try:
        _, version, key, first, last, after, _ = job_id.split(".")
        at, _, seq = after.partition("_")
        position = (int(at), int(seq)) if after else None
        covered = Period(date.fromisoformat(first), date.fromisoformat(last), position)
        return int(key), covered, "roast" if version == "roast" else "normal"
    except ValueError:
        return None


def accept(db: Transaction, batch: Batch, content: Any, origin: Origin, at: int) -> Outcome:
    """Only what the gate lets through is stored."""
    shown = sorted((one.row for one in batch.lines), key=lambda row: row.id)
    if sorted(messages.by_id(db, (row.id for row in shown)), key=lambda row: row.id) != shown:
        return Outcome(failure="outdated")
    checks = Checks(batch.checks.stretch, batch.checks.discretion, batch.checks.wording)
    try:
        proposed = answers.read(content, batch.lines, batch.for_bot, checks, batch.version)
    except msgspec.ValidationError:
        return Outcome(failure="malformed")
    draft = checks.draft(proposed, origin)
    answers.save(db, draft, checks, batch.lines, batch.version, origin, at)
    return Outcome(checks.accepted, checks.refusals)


def _packed(threads: Iterator[list[Said]]) -> Iterator[list[Said]]:
    """A thread is cut only if it is too long for a batch of its own."""
    batch: list[Said] = []
    size = 0
    for thread in threads:
        widths = [width(one.row.text[:_MESSAGE_CHARS]) + 20 for one in thread]
        is_full = size + sum(widths) > _BATCH_WIDTH or len(batch) + len(thread) > _BATCH_LINES
        for place, (said, its_width) in enumerate(zip(thread, widths, strict=True)):
            is_over = size + its_width > _BATCH_WIDTH or len(batch) == _BATCH_LINES
            if batch and (is_over or (is_full and not place)):
                yield sorted(batch, key=lambda one: (one.row.at, one.row.seq))
                batch, size = [], 0
            batch.append(said)
            size += its_width
    if batch:
        yield sorted(batch, key=lambda one: (one.row.at, one.row.seq))


class _Material:
    """No times are shown, so that nothing can be deduced from them."""

    def __init__(self, desk: Desk, checks: Checks, name: Name, for_bot: list[Said]) -> None:
        self._checks, self._brief, self._for_bot = checks, desk.brief(checks, name), set(for_bot)
        self._head = [f"GROUP: {as_line(desk.title, _NOTE_CHARS)}", f"DAYS: {name.dates}"]
        self._head += (f"KNOWN: {fact}" for fact in self._sayable(memory.facts(desk.folder)))

    def of(self, lines: list[Said]) -> str:
        speakers = {one.member for one in lines}
        active = [one for one in self._checks.stretch.active if one in speakers][:_MOST_PEOPLE]
        notes = list(self._head)
        for member in active:
            notes.append(f"PORTRAY: {member.name}")
            if known := self._brief.known.get(member):
                labels = self._sayable([*known.other_names, *known.attributes, *known.tags])
                past = [" / ".join(labels), *self._sayable([*known.quotes, *known.events])]
                notes += (f"  BEFORE: {one}" for one in past if one)
        numbers = {one: number for number, one in enumerate(lines, 1)}
        threads = {thread: n for n, thread in enumerate(dict.fromkeys(s.thread for s in lines), 1)}
        for said, number in numbers.items():
            marks = [f"thread {threads[said.thread]}"]
            marks += [f"reply to {numbers[said.answers]}"] if said.answers in numbers else []
            marks += ["for the bot"] * (said in self._for_bot)
            name = said.member.name if said.member else ""
            notes.append(f"{number}. ({', '.join(marks)}) {name}: {self._shown(said)}")
        return "\n".join(notes)

    def _shown(self, said: Said) -> str:
        if said.words:
            # No sentence could rest on it, so it need not leave the machine.
            is_private = said.excerpt and not self._checks.may_quote(said)
            is_unnamed = self._checks.discretion.names_the_unnamed(said.words)
            shown = as_line(said.words, _MESSAGE_CHARS)
            return "[withheld]" if is_private or is_unnamed else shown
        if said.link:
            return f"[shared] 《{said.link.title}》 {said.link.url}"
        if said.row.kind == "media":
            return f"[media] {self._brief.describe(said)}".strip()
        return "[a digest]" if excerpts.is_digest(said.row.text) else "[someone else's words]"

    def _sayable(self, notes: list[str]) -> list[str]:
        named = self._checks.discretion.names_the_unnamed
        return [as_line(one, _NOTE_CHARS) for one in notes if not named(one)]
