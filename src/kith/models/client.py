"""Asks an OpenAI-compatible endpoint, within a budget of calls."""

import random
import threading
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import sleep
from typing import Self

from kith.models.completion import read_completion
from kith.models.dialect import Dialect
from kith.models.endpoint import Answer, Endpoint, Question, Usage
from kith.models.faults import Fault, fault_of
from kith.models.transport import Transport

FIRST_PAUSE = 0.5
LONGEST_PAUSE = 30


class Client:
    """A context manager, safe to share between threads. `budget` counts every HTTP request."""

    def __init__(self, endpoint: Endpoint, *, budget: int) -> None:
        self._endpoint = endpoint
        self._calls_left = budget
        self._lock = threading.Lock()
        self._dialect = Dialect()
        self._transport = Transport(endpoint)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._transport.close()

    def ask(self, question: Question) -> Answer:
        """The model's answer, or a `ModelFailure`. Both carry the usage of all their requests."""
        dialect = first_dialect = self._dialect
        usage, retries = Usage(), 0
        while True:
            request = dialect.request(self._endpoint.model, question)
            if not self._take_call():
                raise Fault.BUDGET.failure(self._endpoint, usage)
            response = self._transport.post(request)
            usage += Usage(calls=1)
            if isinstance(response, Fault):
                fault, status, retry_after = response, None, None
            elif response.status >= 300:
                fault = fault_of(response.status, response.body)
                status, retry_after = response.status, response.retry_after
            else:
                content, tokens = read_completion(response.body)
                usage += tokens
                if dialect != first_dialect:
                    self._dialect = dialect
                if not isinstance(content, Fault):
                    return Answer(content, usage)
                fault, status, retry_after = content, None, None

            if (adapted := dialect.after(fault)) != dialect:
                dialect = adapted
            elif fault.value.is_retried and retries < self._endpoint.retries:
                if self._calls_left > 0:
                    sleep(_pause(retries, retry_after))
                retries += 1
            else:
                raise fault.failure(self._endpoint, usage, status)

    def _take_call(self) -> bool:
        with self._lock:
            self._calls_left -= 1
            return self._calls_left >= 0


def _pause(retries: int, retry_after: str | None) -> float:
    if retry_after and (asked := _seconds_in(retry_after)) >= 0:
        return min(asked, LONGEST_PAUSE)
    # Uneven, so that threads which failed together do not come back together.
    return min(FIRST_PAUSE * 2.0 ** min(retries, 10), LONGEST_PAUSE) * random.uniform(0.75, 1)


def _seconds_in(retry_after: str) -> float:
    """The header holds seconds or a date. Negative if it holds neither."""
    with suppress(ValueError):
        return float(retry_after)
    with suppress(ValueError, TypeError, OverflowError):
        return (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
    return -1
