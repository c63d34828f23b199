"""Answers a question in prose: recall finds, a model reads, and the gate checks what it says."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec

from kith.api import _ask_material, _model_calls, _recalling
from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.claims.jobs import Job, Outcome
from kith.claims.statements import Checker, Said
from kith.errors import KithError, NotFoundError, StoreError
from kith.models.endpoint import Endpoint, ModelFailure, Question, Usage
from kith.store import changes, decisions
from kith.types import Answered, Recalled, Statement

TASK = "ask"
# Enough for a retry, and to find out how the server takes a question.
_MOST_CALLS = 6


def ask(home: Home, request: _recalling.Request) -> Answered:
    endpoint = _model_calls.endpoint(home.settings())
    if endpoint is None:
        return _unanswered(_recalling.recall(home, request))
    with home.reading() as now:
        everything = request.scope(now)
    hidden_before = _what_is_hidden(home)
    try:
        found = _recalling.recall(home, replace(request, for_agent=True))
    except NotFoundError:
        hidden = "those chats are private, so the model was not asked"
        return _unanswered(_recalling.recall(home, request), hidden)
    with home.reading(for_agent=True) as now:
        is_whole = request.scope(now) == everything
        lines, left_out = _ask_material.chosen(now, found)
        question = _ask_material.question(now, request.question, lines, home.now())
    warnings = [
        "" if is_whole else "private chats were left out; `kith recall` searches them too",
        f"the last {left_out} results did not fit into the model's material" if left_out else "",
    ]
    answered = _unanswered(found, *warnings)
    if not lines:
        return answered
    answered = _answered(home, endpoint, question, list(lines), answered)
    if _what_is_hidden(home) != hidden_before:
        outdated = "something was erased or hidden meanwhile, so the model's answer was dropped"
        answered = _unanswered(_recalling.recall(home, request), outdated)
    return replace(answered, model=endpoint.model)


def _what_is_hidden(home: Home) -> tuple[object, ...]:
    with home.database.reading() as db:
        return changes.last_removal(db), decisions.last(db, "private"), home.settings().mask


def _unanswered(found: Recalled, *warnings: str) -> Answered:
    return Answered(
        status="evidence_only" if found.results else "not_in_chats",
        answer=None,
        statements=(),
        refused={},
        model=None,
        results=found.results,
        relevance=found.relevance,
        retrieval_mode=found.retrieval_mode,
        coverage=found.coverage,
        warnings=tuple(filter(None, (found.problem, *warnings))),
    )


def _answered(
    home: Home, endpoint: Endpoint, question: Question, keys: list[int], plain: Answered
) -> Answered:
    from kith.models.client import Client  # Slow to load.

    try:
        with Client(endpoint, budget=min(_MOST_CALLS, home.settings().model_budget)) as client:
            answer = client.ask(question)
    except ModelFailure as failure:
        _log(home, endpoint, question, Outcome(failure=failure.reason), failure.usage)
        return _warned(plain, str(failure))
    except KithError as error:
        return _warned(plain, str(error))
    proposed = answer.content.get("statements")
    if not isinstance(proposed, list):
        _log(home, endpoint, question, Outcome(failure="malformed"), answer.usage)
        return _warned(plain, "the model's answer has not the form that was asked for")
    with home.reading(for_agent=True) as now:
        shown = _ask_material.as_shown(now, keys)
        checker = Checker({n: shown[key] for n, key in enumerate(keys, 1) if key in shown})
        statements = tuple(_statements(now, checker, proposed))
    _log(home, endpoint, question, Outcome(len(statements), checker.refusals), answer.usage)
    checked = replace(plain, refused=dict(checker.refusals))
    if statements:
        text = " ".join(one.text for one in statements)
        return replace(checked, status="answered", answer=text, statements=statements)
    if proposed:
        return _warned(checked, "the messages bore out nothing that the model said")
    return replace(checked, status="not_in_chats")


def _statements(now: Snapshot, checker: Checker, proposed: list[Any]) -> Iterator[Statement]:
    for number, one in enumerate(proposed):
        try:
            said = (
                msgspec.convert(one, Said, strict=False)
                if number < _ask_material.MOST_STATEMENTS
                else None
            )
        except msgspec.ValidationError:
            said = None
        if said is None:
            checker.refusals["malformed"] += 1
        elif quotes := checker.evidence(said):
            evidence = (
                replace(now.views.evidence(row, 1), quote=quote, truncated=quote != row.text)
                for row, quote in quotes
            )
            yield Statement(
                text=" ".join(said.text.split()), evidence=tuple(dict.fromkeys(evidence))
            )


def _warned(answered: Answered, warning: str) -> Answered:
    return replace(answered, warnings=(*answered.warnings, warning))


def _log(home: Home, endpoint: Endpoint, question: Question, how: Outcome, usage: Usage) -> None:
    """Unless another process is writing: an answer does not wait for the lock."""
    job = Job(id=TASK, task=TASK, conversation_id=0, subject="", question=question)
    with suppress(StoreError), home.database.writing(wait=False) as db:
        _model_calls.log(db, home.now(), endpoint.model, job, how, usage)
