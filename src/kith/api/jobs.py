"""`kith.jobs`: reading by a model endpoint or by the user's agent, and what it costs."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from itertools import islice
from typing import Any

from kith.api import _model_calls
from kith.api._arguments import checked_limit
from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.claims.jobs import Job, Outcome
from kith.contacts import queue, summaries, windows
from kith.contacts.schema import Schema
from kith.errors import InvalidArgumentError, KithError, NotFoundError
from kith.ledger import lookup
from kith.models.answer_schema import strict
from kith.models.endpoint import Question
from kith.store import job_log
from kith.store.database import Transaction
from kith.text import zones
from kith.text.stamps import DAY, MINUTE
from kith.types import Job as PublicJob
from kith.types import ModelCheck, ModelUse, Origin, Prepared, Refreshed, Submitted, Task

_MOST_PREPARED = 20
# A read waits no longer than this for a summary, and leaves a failing endpoint alone for a while.
_READ_SECONDS = 15
_READ_CALLS = 3
_PAUSE_AFTER_FAILURE = 5 * MINUTE


class Jobs:
    """Models and agents are shown only what the user lets them see."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def refresh(
        self,
        *,
        person: str | None = None,
        schema: str | None = None,
        budget: int | None = None,
        rules_only: bool = False,
        progress: Callable[[int], None] = lambda done: None,
    ) -> Refreshed:
        """Reads what is due, by the rules and then by the model if one is set up.

        Each answer is stored as it comes, so a run that is stopped loses nothing.
        """
        chosen, settings = self._home.schema(schema), self._home.settings()
        budget = checked_limit(settings.model_budget if budget is None else budget)
        endpoint = None if rules_only else _model_calls.endpoint(settings)
        with self._home.reading() as now:
            people = _people(now, person)
        tally = _model_calls.Tally()
        if endpoint:
            with self._home.database.only_one("reading") as is_alone:
                if is_alone:
                    with _model_calls.Asker(self._home, endpoint, budget, tally, progress) as asker:
                        self._ask(asker, chosen, people, budget)
                else:
                    tally.stopped_because = "another process is asking the model already"
        with self._home.reading(for_agent=True) as now:
            desk = now.desk(chosen, self._home.now())
            remaining = queue.count(desk, queue.visible(desk, people)) if endpoint else 0
        with self._home.reading() as now:
            desk = now.desk(chosen, self._home.now())
            contacts = queue.visible(desk, people)
            known = sum(
                any(b.value is not None for b in desk.beliefs(p).values()) for p in contacts
            )
            refused = tally.refused + desk.refusals(contacts)
        return Refreshed(
            schema_name=chosen.name,
            contacts=len(contacts),
            with_a_fact=known,
            model=endpoint.model if endpoint else None,
            calls=tally.calls,
            windows_read=tally.answered[f"{windows.TASK} {chosen.name}"],
            summaries=tally.answered[summaries.TASK],
            accepted=tally.accepted,
            refused=dict(refused),
            failed=dict(tally.failed),
            remaining=remaining,
            stopped_because=tally.stopped_because if remaining else None,
        )

    def keep_up(self) -> Refreshed:
        """As `refresh`, for a running server: the model's budget is then that of a day."""
        with self._home.database.reading() as db:
            spent = sum(one.calls for one in job_log.since(db, self._home.now() - DAY))
        left = self._home.settings().model_budget - spent
        return self.refresh(budget=max(left, 1), rules_only=left < 1)

    def _try_summary(self, person: str) -> None:
        """Brings one summary up to date if one call of a model can. A failure is only recorded."""
        with suppress(KithError):
            endpoint = _model_calls.endpoint(self._home.settings(), most_seconds=_READ_SECONDS)
            if endpoint is None:
                return
            with self._home.reading(for_agent=True) as now:
                people = _people(now, person)
                recent = job_log.since(now.db, self._home.now() - _PAUSE_AFTER_FAILURE)
                if any(one.failure and one.task == summaries.TASK for one in recent):
                    return
                desk = now.desk(self._home.schema(None), self._home.now())
                if not any(
                    summaries.is_within_a_step(desk, one) for one in queue.visible(desk, people)
                ):
                    return
            with _model_calls.Asker(
                self._home, endpoint, _READ_CALLS, _model_calls.Tally()
            ) as asker:
                self._summarise(asker, self._home.schema(None), people, rounds=1)

    def prepare(
        self,
        task: Task = "facts",
        *,
        person: str | None = None,
        schema: str | None = None,
        limit: int = 5,
    ) -> Prepared:
        """Jobs for an agent to answer with `submit`, the newest talk first."""
        checked_limit(limit, _MOST_PREPARED)
        if task not in (windows.TASK, summaries.TASK):
            raise InvalidArgumentError(f"the task '{task}' is neither facts nor summary")
        chosen = self._home.schema(schema)
        with self._home.reading(for_agent=True) as now:
            desk = now.desk(chosen, self._home.now())
            people = queue.visible(desk, _people(now, person))
            due = (queue.windows if task == windows.TASK else queue.summaries)(desk, people)
            jobs = list(islice(due, limit))
            form = jobs[0].question if jobs else None
            return Prepared(
                instructions=form.instructions if form else "Nothing is due.",
                answer_schema=form.answer_schema if form else {},
                jobs=tuple(
                    PublicJob(
                        job_id=one.id, task=task, person=one.subject, material=one.question.material
                    )
                    for one in jobs
                ),
                remaining=queue.count(desk, people, task) - len(jobs),
            )

    def submit(
        self, job_id: str, answer: dict[str, Any], *, schema: str | None = None
    ) -> Submitted:
        """Puts an agent's answer through the gate."""
        chosen = self._home.schema(schema)
        with self._home.database.writing() as db:
            taken = self._accept(db, chosen, job_id, answer, "agent")
            if taken:
                _model_calls.log(db, self._home.now(), "agent", *taken)
        if taken is None:
            raise NotFoundError(
                f"'{job_id}' is no job that is due under the schema '{chosen.name}'; prepare again"
            )
        outcome = taken[1]
        if outcome.failure:
            raise InvalidArgumentError(
                f"the answer was refused ({outcome.failure}); follow the instructions and the "
                "answer schema, and submit it again"
            )
        return Submitted(accepted=outcome.accepted, refused=dict(outcome.refused))

    def usage(self, *, since: date | str | None = None) -> list[ModelUse]:
        with self._home.reading() as now:
            entries = defaultdict(list)
            for entry in job_log.since(now.db, now.scope(since=since).since or 0):
                entries[entry.reader, entry.task].append(entry)
        return [
            ModelUse(
                reader=reader,
                task=task,
                jobs=len(some),
                calls=sum(one.calls for one in some),
                input_tokens=sum(one.input_tokens for one in some),
                output_tokens=sum(one.output_tokens for one in some),
                accepted=sum(one.accepted for one in some),
                refused=dict(sum((Counter(one.refused) for one in some), Counter())),
                failed=dict(Counter(one.failure for one in some if one.failure)),
                last_at=zones.iso(some[-1].at),
            )
            for (reader, task), some in entries.items()
        ]

    def check(self) -> ModelCheck:
        """Asks the endpoint one question that holds nothing of the user's."""
        endpoint = _model_calls.required_endpoint(self._home.settings())
        question = Question(
            instructions="Answer with ready set to true.",
            material="Are you ready?",
            answer_schema=strict(ready={"type": "boolean"}),
            max_tokens=50,
        )
        began = time.monotonic()
        with _model_calls.Asker(
            self._home, endpoint, 2 * _READ_CALLS, _model_calls.Tally()
        ) as asker:
            asker.ask_once("check", question)
        seconds = round(time.monotonic() - began, 2)
        return ModelCheck(url=endpoint.url, model=endpoint.model, seconds=seconds)

    def _ask(
        self, asker: _model_calls.Asker, schema: Schema, people: list[int] | None, budget: int
    ) -> None:
        with self._home.reading(for_agent=True) as now:
            desk = now.desk(schema, self._home.now())
            jobs = list(islice(queue.windows(desk, queue.visible(desk, people)), budget + 1))
        asker.run(jobs, lambda db, job, content: self._taken(db, schema, job, content))
        self._summarise(asker, schema, people, rounds=budget)

    def _summarise(
        self, asker: _model_calls.Asker, schema: Schema, people: list[int] | None, rounds: int
    ) -> None:
        """Each step of a summary needs the one before, so they go in rounds."""
        given_up: set[int] = set()
        for _ in range(rounds):
            with self._home.reading(for_agent=True) as now:
                desk = now.desk(schema, self._home.now())
                due = queue.summaries(desk, queue.visible(desk, people))
                jobs = (
                    []
                    if asker.is_stopped
                    else [j for j in due if j.conversation_id not in given_up]
                )
            if not jobs:
                return
            done = asker.run(jobs, lambda db, job, content: self._taken(db, schema, job, content))
            given_up |= {job.conversation_id for job in jobs if job.id not in done}

    def _taken(self, db: Transaction, schema: Schema, job: Job, content: Any) -> Outcome:
        taken = self._accept(db, schema, job.id, content, "model")
        return taken[1] if taken else Outcome(failure="outdated")

    def _accept(
        self, db: Transaction, schema: Schema, job_id: str, content: Any, origin: Origin
    ) -> tuple[Job, Outcome] | None:
        # With the write lock held, this reads just the state that will be written to.
        with self._home.reading(for_agent=True) as now:
            return queue.accept(db, now.desk(schema, self._home.now()), job_id, content, origin)


def _people(now: Snapshot, person: str | None) -> list[int] | None:
    return None if person is None else [lookup.person(now.directory, person).id]
