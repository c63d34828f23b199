"""Puts jobs to the model endpoint, several at once, and stores each answer as it comes."""

from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Self

from kith.api._home import Home
from kith.claims.jobs import Job, Outcome
from kith.config import Settings
from kith.errors import ModelError
from kith.models.endpoint import Answer, Endpoint, ModelFailure, Question, Usage
from kith.store import changes, decisions, job_log
from kith.store.database import Transaction

Accept = Callable[[Transaction, Job, Any], Outcome]

# So many failures in a row say more about the endpoint than about the jobs.
_MOST_FAILURES = 8


@dataclass(slots=True)
class Tally:
    calls: int = 0
    accepted: int = 0
    #: By task.
    answered: Counter[str] = field(default_factory=Counter)
    refused: Counter[str] = field(default_factory=Counter)
    failed: Counter[str] = field(default_factory=Counter)
    stopped_because: str | None = None


def endpoint(settings: Settings, *, most_seconds: int | None = None) -> Endpoint | None:
    """None while no model is set up. With `most_seconds`, for a caller who is waiting."""
    if not (settings.model_url and settings.model_name):
        return None
    return Endpoint(
        url=settings.model_url,
        model=settings.model_name,
        key_variable=settings.model_key_variable,
        timeout=min(settings.model_timeout, most_seconds or settings.model_timeout),
        retries=0 if most_seconds else 2,
    )


def required_endpoint(settings: Settings) -> Endpoint:
    if found := endpoint(settings):
        return found
    raise ModelError(
        "no model is set up. Use `kith config set model_url URL` and "
        "`kith config set model_name NAME`"
    )


def log(
    db: Transaction, at: int, reader: str, job: Job, outcome: Outcome, usage: Usage | None = None
) -> None:
    usage = usage or Usage()
    cost = usage.calls, usage.input_tokens, usage.output_tokens
    about = reader, job.task, job.conversation_id, outcome.failure
    job_log.record(db, job_log.Entry(at, *about, *cost, outcome.accepted, outcome.refused))


class Asker:
    """No call runs inside a transaction."""

    def __init__(
        self,
        home: Home,
        endpoint: Endpoint,
        budget: int,
        tally: Tally,
        progress: Callable[[int], None] = lambda done: None,
    ) -> None:
        from kith.models.client import Client  # Slow to load.

        self._home, self._model, self._tally, self._progress = home, endpoint.model, tally, progress
        self._parallel = home.settings().model_parallel
        self._stack = ExitStack()
        self._threads = self._stack.enter_context(ThreadPoolExecutor(self._parallel))
        # Closed first, which cancels the calls that the threads are waiting on.
        self._client = self._stack.enter_context(Client(endpoint, budget=budget))
        self._failures_in_a_row = 0
        self._hidden = self._what_is_hidden()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    @property
    def is_stopped(self) -> bool:
        return self._tally.stopped_because is not None

    def run(self, jobs: Iterable[Job], accept: Accept) -> set[str]:
        """Returns the ids of the jobs that were answered."""
        waiting, done = iter(jobs), set[str]()
        running: dict[Future[Answer], Job] = {}
        while True:
            # The jobs were made before, and may hold words that no model should now see.
            if self._what_is_hidden() != self._hidden and not self.is_stopped:
                self._tally.stopped_because = "something was erased or hidden meanwhile"
            for job in islice(waiting, 0 if self.is_stopped else self._parallel - len(running)):
                running[self._threads.submit(self._client.ask, job.question)] = job
            if not running:
                return done
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job = running.pop(future)
                if self._store(job, future, accept):
                    done.add(job.id)

    def ask_once(self, task: str, question: Question) -> dict[str, Any]:
        """For a question that is about no stored chat. Raises `ModelFailure`."""
        job = Job(id=task, task=task, conversation_id=0, subject="", question=question)
        future = self._threads.submit(self._client.ask, question)
        wait([future])
        self._store(job, future, lambda db, job, content: Outcome())
        return future.result().content

    def _what_is_hidden(self) -> tuple[object, ...]:
        with self._home.database.reading() as db:
            return (
                changes.last_removal(db),
                decisions.last(db, "private"),
                self._home.settings().mask,
            )

    def _store(self, job: Job, future: Future[Answer], accept: Accept) -> bool:
        tally, answer = self._tally, None
        try:
            answer = future.result()
            usage, outcome = answer.usage, Outcome()
        except ModelFailure as failure:
            usage, outcome = failure.usage, Outcome(failure=failure.reason)
            if failure.is_lasting or self._failures_in_a_row >= _MOST_FAILURES - 1:
                tally.stopped_because = tally.stopped_because or str(failure)
            if failure.reason == "budget" and not usage.calls:
                return False
        with self._home.database.writing() as db:
            outcome = accept(db, job, answer.content) if answer else outcome
            log(db, self._home.now(), self._model, job, outcome, usage)
        self._failures_in_a_row = 0 if answer else self._failures_in_a_row + 1
        tally.calls += usage.calls
        tally.accepted += outcome.accepted
        tally.refused += outcome.refused
        (tally.failed if outcome.failure else tally.answered)[outcome.failure or job.task] += 1
        self._progress(tally.answered.total())
        return not outcome.failure
