"""The reading jobs that are due: whatever no stored answer covers."""

import heapq
import re
from collections.abc import Iterator
from typing import Any

from kith.claims.jobs import Job, Outcome
from kith.contacts import summaries as summary_jobs
from kith.contacts import windows as window_jobs
from kith.contacts.desk import Desk
from kith.ledger.directory import ConversationEntry, PersonEntry
from kith.store import messages
from kith.store.database import Transaction
from kith.types import Origin

_SUMMARY_ID = re.compile(rf"{summary_jobs.TASK}\.([0-9]{{1,18}})\.[1-9][0-9]{{0,5}}\.\w+")


def visible(desk: Desk, chosen: list[int] | None) -> list[PersonEntry]:
    """The chosen people, or all contacts, as far as this desk shows them."""
    if chosen is None:
        return desk.contacts()
    people = (desk.directory.people.get(key) for key in chosen)
    return [one for one in people if one and not one.is_me]


def windows(desk: Desk, people: list[PersonEntry]) -> Iterator[Job]:
    """Everyone's newest window before anyone's second, so that a budget reaches most people."""

    def ranked(chat: ConversationEntry) -> Iterator[tuple[int, int, int, int, list[int], int]]:
        # Only ids are held, since every chat is waiting at once.
        plan = [(w[-1].at, [row.id for row in w], lead) for w, lead in window_jobs.due(desk, chat)]
        # Chats that failed go last and one by one, so that a few bad windows cannot stall the rest.
        late = chat.id if chat.id in desk.model_failures else 0
        return (
            (late, turn, -at, chat.id, keys, lead) for turn, (at, keys, lead) in enumerate(plan)
        )

    for *_, key, keys, lead in heapq.merge(*map(ranked, _chats(people))):
        rows = sorted(messages.by_id(desk.db, keys), key=lambda row: (row.at, row.seq))
        yield window_jobs.job(desk, desk.directory.conversations[key], rows, lead)


def summaries(desk: Desk, people: list[PersonEntry]) -> Iterator[Job]:
    by_recency = sorted(people, key=lambda one: -max(s.row.last_at or 0 for s in one.senders))
    return filter(None, (summary_jobs.due(desk, one) for one in by_recency if _chats([one])))


def count(desk: Desk, people: list[PersonEntry], task: str | None = None) -> int:
    total = 0
    if task != summary_jobs.TASK:
        total += sum(1 for chat in _chats(people) for _ in window_jobs.due(desk, chat))
    if task != window_jobs.TASK:
        total += sum(1 for _ in summaries(desk, people))
    return total


def accept(
    db: Transaction, desk: Desk, job_id: str, content: Any, origin: Origin
) -> tuple[Job, Outcome] | None:
    """None for a job that there is not, or no longer."""
    if match := _SUMMARY_ID.fullmatch(job_id):
        person = desk.directory.people.get(int(match[1]))
        return summary_jobs.accept(db, desk, person, job_id, content, origin) if person else None
    if found := window_jobs.found_again(desk, job_id):
        job, window, lead = found
        return job, window_jobs.accept(db, desk, window, lead, content, origin)
    return None


def _chats(people: list[PersonEntry]) -> list[ConversationEntry]:
    chats = (chat for person in people for chat in person.chats if not chat.with_assistant)
    return list(dict.fromkeys(chats))
