from dataclasses import replace

import pytest

from kith.models.client import Client
from kith.models.endpoint import ModelFailure
from tests.models.asking import QUESTION


def test_a_real_server_gives_json_that_fits_the_schema_and_its_usage(llama_server):
    with Client(llama_server, budget=1) as client:
        answer = client.ask(replace(QUESTION, material="Customer: I live in Paris."))
    assert list(answer.content) == ["city"]
    assert isinstance(answer.content["city"], str)
    assert len(answer.content["city"]) <= 30
    assert answer.usage.calls == 1
    assert answer.usage.input_tokens > answer.usage.output_tokens > 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"max_tokens": 3}, "before the answer's end"),
        ({"material": "word " * 9000}, "too long"),
        ({"images": (b"\x89PNG\r\n\x1a\n",)}, "vision model"),
    ],
)
def test_a_real_servers_failures_are_understood_at_the_first_call(llama_server, change, message):
    with Client(llama_server, budget=1) as client, pytest.raises(ModelFailure, match=message):
        client.ask(replace(QUESTION, **change))
