"""One invented question, and short ways to put it to a mock."""

from dataclasses import replace

import pytest

from kith.models.client import Client
from kith.models.endpoint import Endpoint, ModelFailure, Question

QUESTION = Question(
    instructions="Say which city the customer lives in.",
    material="客户: 我住在杭州",
    answer_schema={
        "type": "object",
        "properties": {"city": {"type": "string", "maxLength": 30, "description": "城市"}},
        "required": ["city"],
        "additionalProperties": False,
    },
    max_tokens=200,
)
CITY = {"city": "杭州"}


def client_of(url, *, budget=20, **settings):
    return Client(Endpoint(url=url, model="small", **settings), budget=budget)


def ask(mock, *, question=None, **settings):
    with client_of(mock.url, **settings) as client:
        return client.ask(replace(QUESTION, **question or {}))


def failure_of(mock, **settings):
    with pytest.raises(ModelFailure) as caught:
        ask(mock, **settings)
    return caught.value
