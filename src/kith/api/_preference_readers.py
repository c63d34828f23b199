"""`kith.preferences.readers`: a model endpoint or the user's agent proposes further preferences."""

from itertools import islice
from typing import Any

from kith.api import _model_calls
from kith.api._arguments import checked_limit
from kith.api._home import Home
from kith.api._preference_upkeep import bring_up_to_date, desk
from kith.claims.jobs import Job, Outcome
from kith.errors import InvalidArgumentError, NotFoundError
from kith.preferences import reflection
from kith.store import job_log
from kith.store.database import Transaction
from kith.text.stamps import DAY
from kith.types import Origin, Reflected, Submitted

_MOST_PREPARED = 20


class Readers:
    """They are shown only what the user lets them see, and their answers pass the gate."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def reflect(self, *, budget: int | None = None) -> Reflected:
        """Has the model read the user's turns that no model or agent has read."""
        settings = self._home.settings()
        budget = checked_limit(settings.model_budget if budget is None else budget)
        return self._ask(budget, only_weighty=False)

    def keep_up(self) -> None:
        """For a running server: only turns that drew long replies, within the budget of a day."""
        settings = self._home.settings()
        if _model_calls.endpoint(settings):
            with self._home.database.reading() as db:
                spent = sum(one.calls for one in job_log.since(db, self._home.now() - DAY))
            if spent < settings.model_budget:
                self._ask(settings.model_budget - spent, only_weighty=True)

    def prepare(self, *, limit: int = 5) -> dict[str, Any]:
        """Jobs for an agent to answer with `submit`, the newest talk first."""
        jobs = self._due(only_weighty=False)
        shown = jobs[: checked_limit(limit, _MOST_PREPARED)]
        return {
            "instructions": shown[0].question.instructions if shown else "Nothing is due.",
            "answer_schema": shown[0].question.answer_schema if shown else {},
            "jobs": [{"job_id": one.id, "material": one.question.material} for one in shown],
            "remaining": len(jobs) - len(shown),
        }

    def submit(self, job_id: str, answer: dict[str, Any]) -> Submitted:
        with self._home.database.writing() as db:
            if taken := self._accept(db, job_id, answer, "agent"):
                _model_calls.log(db, self._home.now(), "agent", *taken)
        if taken is None:
            raise NotFoundError(f"'{job_id}' is no job that is due; prepare again")
        if taken[1].failure:
            raise InvalidArgumentError("the answer has no list `facets`; follow the answer schema")
        bring_up_to_date(self._home)
        return Submitted(accepted=taken[1].accepted, refused=dict(taken[1].refused))

    def _ask(self, budget: int, *, only_weighty: bool) -> Reflected:
        endpoint, tally = (
            _model_calls.required_endpoint(self._home.settings()),
            _model_calls.Tally(),
        )
        jobs = self._due(only_weighty=only_weighty)
        if jobs:
            with _model_calls.Asker(self._home, endpoint, budget, tally) as asker:
                asker.run(islice(jobs, budget + 1), self._taken)
            bring_up_to_date(self._home)
        remaining = len(jobs) - tally.answered.total()
        return Reflected(
            calls=tally.calls,
            accepted=tally.accepted,
            refused=dict(tally.refused),
            failed=dict(tally.failed),
            remaining=remaining,
            stopped_because=tally.stopped_because if remaining else None,
        )

    def _due(self, *, only_weighty: bool) -> list[Job]:
        with self._home.reading(for_agent=True) as now:
            most = now.settings.max_reflections_per_session * now.settings.preferences_enabled
            return list(reflection.due(desk(now), now.views, most, only_weighty=only_weighty))

    def _taken(self, db: Transaction, job: Job, content: Any) -> Outcome:
        taken = self._accept(db, job.id, content, "model")
        return taken[1] if taken else Outcome(failure="outdated")

    def _accept(
        self, db: Transaction, job_id: str, content: Any, origin: Origin
    ) -> tuple[Job, Outcome] | None:
        # With the write lock held, this reads just the state that will be written to.
        with self._home.reading(for_agent=True) as now:
            at = self._home.now()
            return reflection.accept(db, desk(now), now.views, job_id, content, origin, at)
