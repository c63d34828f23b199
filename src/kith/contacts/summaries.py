"""The rolling summary that a model or an agent writes, and the job of carrying it on."""

import re
from collections import Counter
from typing import Any, NamedTuple

from kith.claims import jobs
from kith.claims.jobs import Job, Outcome
from kith.contacts import answer_forms, gist, packs, talk, wording
from kith.contacts.desk import Desk
from kith.ledger import views
from kith.ledger.directory import PersonEntry
from kith.models.answer_schema import strict
from kith.models.endpoint import Question
from kith.store import answers, job_log
from kith.store.answers import AnswerRow
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.text import numerals
from kith.text.folding import fold
from kith.text.quotes import as_line
from kith.types import Card, Origin, Summary

TASK = "summary"
_PROMPT_VERSION = "1"
# A shorter chat is all in the context, and so are this many messages that the summary lacks.
_SHORTEST_CHAT = 17
_MOST_BEHIND = 10
_MATERIAL_CHARS = 6_000
_MESSAGE_CHARS = 300
_MOST_TOKENS = 900
# Counts and dates are put in other words too freely to be checked.
_LEAST_CHECKED = 32
_QUOTED = re.compile('「([^」]+)」|“([^”]+)”|"([^"]+)"')


class _Standing(NamedTuple):
    answer_id: int | None
    answer: AnswerRow | None
    covered: set[int]
    #: Oldest first.
    behind: list[Row]


def current(desk: Desk, person: PersonEntry, card: Card) -> Summary:
    """The written one while it is up to date, else the extractive one."""
    failures = job_log.last_failures(desk.db, TASK)
    failure = next((failures[one.id] for one in person.chats if one.id in failures), None)
    problem = failure and f"the last attempt to summarise failed ({failure})"
    if answers.about(desk.db, (one.id for one in person.chats), TASK):
        _, answer, _, behind = _standing(desk, person)
        if answer and len(behind) <= _MOST_BEHIND:
            text = desk.views.veil(answer.content or "")[: gist.MOST_CHARS]
            return Summary(text=text, origin=answer.origin, message_ids=(), problem=problem)
        if answer:
            problem = problem or f"the written summary is {len(behind):,} messages behind"
    extract = gist.summary(desk, person, card, problem and f"{problem}; this one is extractive")
    return _with_handed_over(desk, person, extract)


def _with_handed_over(desk: Desk, person: PersonEntry, own: Summary) -> Summary:
    """What a colleague's pack said fills the room that our own talk leaves."""
    for pack in packs.received(desk.db, person)[-1:]:
        lines = [f"[{packs.title(pack)}]", *pack.summary.text.splitlines()]
        while lines and len("\n".join([*lines, own.text])) > gist.MOST_CHARS:
            lines.pop()
        if len(lines) > 2:
            text = desk.views.veil("\n".join([*lines, own.text]).strip())[: gist.MOST_CHARS]
            return Summary(
                text=text, origin="rule", message_ids=own.message_ids, problem=own.problem
            )
    return own


def due(desk: Desk, person: PersonEntry) -> Job | None:
    """The next step: the summary so far, and the oldest messages that it lacks."""
    standing = _standing(desk, person)
    is_long = len(standing.covered) + len(standing.behind) >= _SHORTEST_CHAT
    if not is_long or len(standing.behind) <= _MOST_BEHIND:
        return None
    return _step(desk, person, standing)[0]


def is_within_a_step(desk: Desk, person: PersonEntry) -> bool:
    """Whether one more answer would bring it up to date."""
    standing = _standing(desk, person)
    taken = _step(desk, person, standing)[1] if standing.behind else []
    return bool(taken) and len(standing.behind) - len(taken) <= _MOST_BEHIND


def accept(
    db: Transaction, desk: Desk, person: PersonEntry, job_id: str, content: Any, origin: Origin
) -> tuple[Job, Outcome] | None:
    """None if that is no longer the job that is due."""
    standing = _standing(desk, person)
    if not standing.behind:
        return None
    job, rows = _step(desk, person, standing, int(job_id.split(".")[2]))
    if job.id != job_id:
        return None
    sides = [content.get(key) if isinstance(content, dict) else None for key in ("them", "us")]
    if not all(isinstance(side, str) for side in sides):
        return job, Outcome(failure="malformed")
    them, us = (" ".join(str(side).split()) for side in sides)
    words = wording.in_language(talk.is_in_chinese(desk, person))
    parts = ((words["they_said"], them), (words["we_said"], us))
    text = "\n".join(f"{heading}: {part}" for heading, part in parts if part)
    has_spoken = any(not talk.is_mine(desk, row) for row in rows)
    if reason := _objection(text, job.question.material, lacks_them=has_spoken and not them):
        return job, Outcome(refused=Counter([reason]), failure=reason)
    answers.delete(db, filter(None, [standing.answer_id]))
    sources = dict.fromkeys([*standing.covered, *(row.id for row in rows)])
    answers.add(db, AnswerRow(TASK, _PROMPT_VERSION, origin, desk.now, text), sources)
    return job, Outcome(accepted=1)


def _objection(text: str, material: str, *, lacks_them: bool) -> str | None:
    if len(text) > gist.MOST_CHARS:
        return "too_long"
    if lacks_them or not text:
        return "one_sided"
    known = {end for one in numerals.amounts(fold(material)) for end in (one.low, one.high)}
    figures = (one.low for one in numerals.amounts(fold(text)))
    if any(figure >= _LEAST_CHECKED and figure not in known for figure in figures):
        return "not_in_quote"
    quotes = (match[match.lastindex or 0] for match in _QUOTED.finditer(text))
    return "not_verbatim" if any(quote not in material for quote in quotes) else None


def _standing(desk: Desk, person: PersonEntry) -> _Standing:
    chats = {one.id for one in person.chats}
    found: tuple[int | None, AnswerRow | None, set[int]] = None, None, set()
    for key, answer in answers.about(desk.db, chats, TASK).items():
        sources = answers.sources_of(desk.db, key)
        # After a split, or with a chat made private, it may hold what is not theirs to show.
        if chats.issuperset(sources.values()) and len(sources) >= len(found[2]):
            found = key, answer, set(sources)
    worded = (row for row in talk.newest_first(desk, person) if talk.has_words(row.kind, row.text))
    return _Standing(*found, [row for row in worded if row.id not in found[2]][::-1])


def _step(
    desk: Desk, person: PersonEntry, standing: _Standing, most: int | None = None
) -> tuple[Job, list[Row]]:
    so_far = standing.answer and desk.views.veil(standing.answer.content or "")
    lines = [f"Summary so far:\n{so_far}\n\nFurther messages:" if so_far else "Messages:"]
    rows: list[Row] = []
    room = _MATERIAL_CHARS
    for row in standing.behind[:most]:
        day = (views.timestamp(row.written) or "")[:10]
        text = as_line(desk.views.veil(row.text), _MESSAGE_CHARS)
        lines.append(f"{day} {'US' if talk.is_mine(desk, row) else 'THEM'}: {text}".strip())
        rows.append(row)
        if (room := room - len(lines[-1])) < 0:
            break
    question = Question(
        instructions=answer_forms.prompt("summary"),
        material="\n".join(lines),
        answer_schema=strict(them={"type": "string"}, us={"type": "string"}),
        max_tokens=_MOST_TOKENS,
    )
    job = Job(
        id=f"{TASK}.{person.id}.{len(rows)}.{jobs.seal(question)}",
        task=TASK,
        conversation_id=max(one.id for one in person.chats),
        subject=desk.views.veil(person.name),
        question=question,
    )
    return job, rows
