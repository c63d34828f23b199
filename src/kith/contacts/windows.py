"""The job of reading facts: windows of a chat, newest first, and the gate for their answers."""

from collections.abc import Iterator
from typing import Any

from kith.claims import jobs
from kith.claims.claim import Proposal
from kith.claims.gate import Gate
from kith.claims.jobs import Job, Outcome
from kith.contacts import answer_forms, talk, values
from kith.contacts.checks import ContactChecks
from kith.contacts.desk import Desk, sides
from kith.errors import InvalidArgumentError
from kith.ledger.directory import ConversationEntry
from kith.models.endpoint import Question
from kith.store import answers, messages
from kith.store.answers import AnswerRow, ClaimRow
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.text.quotes import as_line
from kith.types import Origin

TASK = "facts"
_PROMPT_VERSION = "1"
_SIZE = 8
# These lead in, and are read in the window before.
_OVERLAP = 3
_MOST_TOKENS = 300
_MESSAGE_CHARS = 500
_MOST_PROPOSALS = 40


def due(desk: Desk, chat: ConversationEntry) -> Iterator[tuple[list[Row], int]]:
    """Newest first: each window, with how many of its messages only lead in."""
    theirs, ours = sides(chat)
    rows = _worded(desk, chat)
    read = answers.already_read(desk.db, [chat.id], desk.task, _basis(desk))
    last = len(rows) - 1
    while last >= 0:
        row = rows[last]
        if row.sender_id not in theirs or (row.id, rows[last - 1].id if last else 0) in read:
            last -= 1
            continue
        first = max(0, last + 1 - _SIZE)
        window, lead = rows[first : last + 1], _OVERLAP if first else 0
        if first and not any(one.sender_id in ours for one in window[: lead + 1]):
            # However many fragments they answer in, the question stays in view.
            asking = next(
                (rows[n] for n in range(first - 1, -1, -1) if rows[n].sender_id in ours), None
            )
            window = [asking or window[0], *window[1:]]
        yield window, lead
        last = first + lead - 1


def job(desk: Desk, chat: ConversationEntry, window: list[Row], lead: int) -> Job:
    lines = (
        f"{number}. {'US' if talk.is_mine(desk, row) else 'THEM'}: "
        + as_line(desk.views.veil(row.text), _MESSAGE_CHARS)
        for number, row in enumerate(window, 1)
    )
    question = Question(
        instructions=answer_forms.instructions(desk.schema),
        material="\n".join(lines),
        answer_schema=answer_forms.of_facts(desk.schema),
        max_tokens=_MOST_TOKENS,
    )
    return Job(
        id=f"{TASK}.{lead}.{'-'.join(str(row.id) for row in window)}.{jobs.seal(question)}",
        task=desk.task,
        conversation_id=chat.id,
        subject=desk.views.veil(chat.others[0].name),
        question=question,
    )


def found_again(desk: Desk, job_id: str) -> tuple[Job, list[Row], int] | None:
    """None if its messages, their sides or the schema are not as they were."""
    try:
        _, lead, keys, _ = job_id.split(".")
        wanted, overlap = list(map(int, keys.split("-")[:_SIZE])), int(lead)
    except ValueError:
        return None
    rows = {row.id: row for row in messages.by_id(desk.db, (k for k in wanted if k < 2**62))}
    window = [rows[key] for key in wanted if key in rows]
    senders = [desk.directory.senders.get(row.sender_id) for row in window]
    chats = {sender.conversation if sender else None for sender in senders}
    chat = chats.pop() if len(chats) == 1 else None
    in_order = sorted(window, key=lambda row: (row.at, row.seq)) == window
    if (
        chat is None
        or not in_order
        or chat.is_group
        or not chat.others
        or overlap not in (0, _OVERLAP)
    ):
        return None
    again = job(desk, chat, window, overlap)
    return (again, window, overlap) if again.id == job_id else None


def accept(
    db: Transaction, desk: Desk, window: list[Row], lead: int, content: Any, origin: Origin
) -> Outcome:
    """`db` is the writing transaction, and the desk reads the state that it began with."""
    listed = content.get("facts") if isinstance(content, dict) else None
    if not isinstance(listed, list):
        return Outcome(failure="malformed")
    chat = desk.directory.conversations[window[0].conversation_id]
    theirs, ours = sides(chat)
    history = messages.in_order(desk.db, [chat.id], Scope(until=window[-1].at + 1))
    is_private = chat.private or any(person.private for person in chat.others)
    checks = ContactChecks(desk.parser, theirs, ours, history, is_private=is_private)
    gate = Gate(checks, {row.id: row for row in window})
    proposals = [_proposal(desk, window, ours, one) for one in listed[:_MOST_PROPOSALS]]
    claims = gate.admit(filter(None, proposals), origin)
    gate.refusals["malformed"] += proposals.count(None) + len(listed[_MOST_PROPOSALS:])

    before = _predecessors(desk, chat, window[lead:])
    sources = {row.id: before.get(row.id) if row.sender_id in theirs else None for row in window}
    answers.delete(db, answers.outdated_by(db, desk.task, _basis(desk), sources))
    answers.add(
        db,
        AnswerRow(desk.task, _basis(desk), origin, desk.now),
        sources,
        (
            ClaimRow(c.field, c.value, c.stance, c.basis, c.message_id or 0, c.quote, c.question_id)
            for c in claims
        ),
    )
    return Outcome(len(claims), +gate.refusals)


def _proposal(desk: Desk, window: list[Row], ours: set[int], given: Any) -> Proposal | None:
    """The proposer cites a message by its number, and code takes the quote."""
    if not isinstance(given, dict) or "value" not in given:
        return None
    number, name, value = given.get("message"), given.get("field"), given["value"]
    if type(number) is not int or not isinstance(name, str):
        return None
    row = window[number - 1] if 1 <= number <= len(window) else None
    field = desk.schema.fields.get(name)
    if field and isinstance(value, str) and values.proper(field, value) is None:
        try:
            value = values.typed(desk.schema, field, value) if not field.options else value
        except InvalidArgumentError:
            value = given["value"]
    asking = next((one for one in reversed(window[: number - 1]) if one.sender_id in ours), None)
    adds = field is not None and field.type == "text" and field.is_list
    quote = given.get("quote")
    return Proposal(
        field=name,
        value=value,
        stance="withdrawn" if value is None else "also" if adds else "is",
        message_id=row.id if row else 0,
        quote=quote if isinstance(quote, str) else row.text if row else "",
        question_id=asking.id if asking and row else None,
    )


def _basis(desk: Desk) -> str:
    return f"{_PROMPT_VERSION} {desk.schema.version}"


def _worded(desk: Desk, chat: ConversationEntry) -> list[Row]:
    return [row for row in messages.in_order(desk.db, [chat.id], Scope()) if _is_worded(desk, row)]


def _predecessors(desk: Desk, chat: ConversationEntry, rows: list[Row]) -> dict[int, int]:
    """A message is read again if another arrives just before it, which may be its question."""
    if not rows:
        return {}
    earlier = messages.newest_first(desk.db, chat.id, Scope(until=rows[0].at + 1))
    previous = next(
        (
            row.id
            for row in earlier
            if (row.at, row.seq) < (rows[0].at, rows[0].seq) and _is_worded(desk, row)
        ),
        0,
    )
    return dict(zip((row.id for row in rows), [previous, *(row.id for row in rows)], strict=False))


def _is_worded(desk: Desk, row: Row) -> bool:
    is_shown = row.sender_id in desk.directory.senders
    return is_shown and row.kind == "text" and talk.has_words(row.kind, row.text)
