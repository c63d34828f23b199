"""The job in which a model or an agent reads the user's turns, and the gate for its answers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from kith.claims import jobs
from kith.claims.claim import Proposal
from kith.claims.jobs import Job, Outcome
from kith.ledger.directory import ConversationEntry
from kith.ledger.views import Views
from kith.models.answer_schema import strict
from kith.models.endpoint import Question
from kith.preferences import checks, wordings
from kith.preferences.desk import TASK, Desk, mine
from kith.preferences.observation import CLASSES, Sign, proposal
from kith.store import answers, messages
from kith.store.answers import AnswerRow, ClaimRow
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.text import wordlists
from kith.text.quotes import as_line
from kith.types import Origin, ProposedFacet

_PROMPT_VERSION = "1"
_SIZE = 8
_MESSAGE_CHARS = 800
_MOST_TOKENS = 500
_MOST_PROPOSALS = 20
_LONG_REPLY_CHARS = 500
_CONDENSED_TOKENS = 900


def due(desk: Desk, views: Views, most_in_a_chat: int, *, only_weighty: bool) -> Iterator[Job]:
    """Newest first. A weighty turn is one that drew a long reply, or several between tool calls."""
    for chat in (one for one in desk.chats if one.with_assistant):
        earlier = answers.about(desk.db, [chat.id], TASK).values()
        allowed = most_in_a_chat - sum(one.basis == _PROMPT_VERSION for one in earlier)
        if allowed < 1:
            continue
        read = {key for key, _ in answers.already_read(desk.db, [chat.id], TASK, _PROMPT_VERSION)}
        turns = [
            row
            for row, replies in _turns(desk, chat)
            if row.id not in read
            and (not only_weighty or len(replies) > 1 or sum(replies) > _LONG_REPLY_CHARS)
        ]
        for end in range(len(turns), 0, -_SIZE)[:allowed]:
            yield _job(views, chat, turns[max(end - _SIZE, 0) : end])


def accept(
    db: Transaction, desk: Desk, views: Views, job_id: str, content: Any, origin: Origin, now: int
) -> tuple[Job, Outcome] | None:
    """None for a job that there is not, or no longer. `db` is the writing transaction."""
    keys = [k for k in job_id.partition(".")[2].partition(".")[0].split("-") if k.isdecimal()]
    rows = messages.by_id(desk.db, (int(key) for key in keys[:_SIZE] if len(key) < 19))
    rows.sort(key=lambda row: (row.at, row.seq))
    chat = desk.directory.conversations.get(rows[0].conversation_id) if rows else None
    if not (chat and chat.with_assistant and all(row.sender_id in mine(chat) for row in rows)):
        return None
    job = _job(views, chat, rows)
    read = answers.already_read(db, [chat.id], TASK, _PROMPT_VERSION)
    if job.id != job_id or all((row.id, 0) in read for row in rows):
        return None
    listed = content.get("facets") if isinstance(content, dict) else None
    if not isinstance(listed, list):
        return job, Outcome(failure="malformed")
    given = [_cited(rows, one) for one in listed[:_MOST_PROPOSALS]]
    answer = AnswerRow(TASK, _PROMPT_VERSION, origin, now)
    outcome = admit(db, answer, rows, [one for one in given if one])
    outcome.refused += Counter(malformed=len(listed) - sum(map(bool, given)))
    return job, outcome


def admit(
    db: Transaction, answer: AnswerRow, shown: list[Row], given: Sequence[tuple[Row, ProposedFacet]]
) -> Outcome:
    """`shown` are turns of the user's. What a reader infers never counts as explicit."""
    gate = checks.gate(shown, {row.sender_id for row in shown}, with_assistant=True)
    claims = gate.admit((_proposal(*one) for one in given), answer.origin)
    kept = (
        ClaimRow(c.field, c.value, c.stance, c.basis, c.message_id or 0, c.quote, None)
        for c in claims
    )
    answers.add(db, answer, dict.fromkeys((row.id for row in shown), 0), kept)
    return Outcome(len(claims), gate.refusals)


def condensing(markdown: str) -> Question:
    return Question(
        instructions=wordlists.beside(__file__)["condensed"][0],
        material=markdown,
        answer_schema=strict(markdown={"type": "string"}),
        max_tokens=_CONDENSED_TOKENS,
    )


def _turns(desk: Desk, chat: ConversationEntry) -> list[tuple[Row, list[int]]]:
    """Each with the lengths of the replies to it."""
    turns: list[tuple[Row, list[int]]] = []
    me = mine(chat)
    for row in messages.in_order(desk.db, [chat.id], Scope()):
        if row.sender_id in me and row.kind == "text":
            turns.append((row, []))
        elif turns and row.kind == "bot":
            turns[-1][1].append(len(row.text))
    return turns


def _job(views: Views, chat: ConversationEntry, turns: list[Row]) -> Job:
    options = (
        f"- {name.replace('/', ': ')} = {' | '.join(v)}" for name, v in checks.OPTIONS.items()
    )
    facet = strict(
        message={"type": "integer"},
        **{"class": {"type": "string", "enum": list(CLASSES)}},
        key={"type": ["string", "null"]},
        value={"type": "string"},
        quote={"type": "string"},
    )
    question = Question(
        instructions=wordlists.beside(__file__)["facets"][0].format(options="\n".join(options)),
        material="\n".join(
            f"{number}. {as_line(views.veil(row.text), _MESSAGE_CHARS)}"
            for number, row in enumerate(turns, 1)
        ),
        answer_schema=strict(facets={"type": "array", "items": facet, "maxItems": _SIZE}),
        max_tokens=_MOST_TOKENS,
    )
    return Job(
        id=f"{TASK}.{'-'.join(str(row.id) for row in turns)}.{jobs.seal(question)}",
        task=TASK,
        conversation_id=chat.id,
        subject="me",
        question=question,
    )


def _cited(rows: list[Row], given: Any) -> tuple[Row, ProposedFacet] | None:
    number = given.get("message") if isinstance(given, dict) else None
    if type(number) is not int or not 1 <= number <= len(rows):
        return None
    try:
        return rows[number - 1], msgspec.convert(given, ProposedFacet)
    except msgspec.ValidationError:
        return None


def _proposal(row: Row, given: ProposedFacet) -> Proposal:
    is_free = not given.key or given.facet_class in ("goal", "veto")
    key = wordings.key_for(given.value) if is_free else "_".join((given.key or "").lower().split())
    confidence = min(1.0, max(0.0, given.confidence))
    sign = Sign(given.value, "behavioral", confidence, "reflection", is_free)
    return proposal(given.facet_class, key, sign, row, given.quote or row.text)
