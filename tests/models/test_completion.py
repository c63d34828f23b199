import json

import pytest

from kith.models.completion import read_completion
from kith.models.endpoint import Usage
from kith.models.faults import Fault
from tests.models.asking import ask, failure_of
from tests.models.mock import INPUT_TOKENS, OUTPUT_TOKENS, MockEndpoint, Reply, in_turn

AWKWARD = {"facts": [{"quote": "他说 </think> ```{}``` 好"}, {"budget": 200000}]}
WRAPPINGS = [
    "%s",
    "\n %s\n",
    "```json\n%s\n```",
    "```\n%s\n```",
    "Here it is:\n```JSON\n%s\n```\nAnything else?",
    '<think>Perhaps {"facts": []}</think>\n%s',
    "<think>\n</think>\n```json\n%s\n```",
    'Perhaps {"facts": []}\n</think>\n%s',
]


def completion(content, usage=None):
    return json.dumps({"choices": [{"message": {"content": content}}], "usage": usage}).encode()


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_an_answer_is_found_in_a_fence_or_after_thinking(wrapping):
    with MockEndpoint(in_turn(Reply(wrapping % json.dumps(AWKWARD)))) as mock:
        assert ask(mock).content == AWKWARD


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_no_beginning_of_an_answer_passes_for_one(wrapping):
    text = wrapping % json.dumps(AWKWARD)
    for end in range(text.rindex("}") + 1):
        assert isinstance(read_completion(completion(text[:end]))[0], Fault), text[:end]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply('{"budget": 20', finish_reason="length"), "cut_off"),
        (Reply('{"budget": 20'), "cut_off"),
        (Reply('{"budget": 20}', finish_reason="length"), "cut_off"),
        (Reply("{}", finish_reason="content_filter"), "refused"),
        (Reply(None), "malformed"),
        (Reply("They live in 杭州."), "malformed"),
        (Reply('[{"city": "杭州"}]'), "malformed"),
        (Reply('{"budget": NaN}'), "malformed"),
        (Reply('{"budget": 1e999}'), "malformed"),
        (Reply('{"a": 1} {"a": 2}'), "malformed"),
        (Reply('```\n{"a": 1}\n```\nor\n```\n{"a": 2}\n```'), "malformed"),
        (Reply('{"a":' + "[" * 100_000 + "}"), "malformed"),
    ],
)
def test_what_is_not_one_whole_object_fails_and_is_still_counted(reply, reason):
    with MockEndpoint(in_turn(reply)) as mock:
        failure = failure_of(mock)
    assert (failure.reason, failure.is_lasting) == (reason, False)
    assert failure.usage == Usage(1, INPUT_TOKENS, OUTPUT_TOKENS)


@pytest.mark.parametrize(
    "body", [b"", b"<html>Sign in</html>", b"[]", b'{"choices": []}', b'{"usage": "\xff"}']
)
def test_a_body_that_is_no_completion_is_malformed(body):
    with MockEndpoint(in_turn(Reply(body=body))) as mock:
        assert failure_of(mock).reason == "malformed"


@pytest.mark.parametrize("usage", [None, "many", {"prompt_tokens": -1}, {"prompt_tokens": None}])
def test_missing_or_senseless_usage_does_not_cost_the_answer(usage):
    assert read_completion(completion('{"a": 1}', usage)) == ({"a": 1}, Usage())


def test_content_may_come_in_parts():
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": '{"a": 1}'}]
    assert read_completion(completion(parts))[0] == {"a": 1}
