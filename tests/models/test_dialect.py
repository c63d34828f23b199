import base64
import json

import pytest

from kith.errors import InvalidArgumentError
from kith.models.dialect import TOKENS_FOR_THINKING
from kith.models.endpoint import ModelFailure, Usage
from tests.models.asking import CITY, QUESTION, ask, client_of, failure_of
from tests.models.mock import INPUT_TOKENS, OUTPUT_TOKENS, MockEndpoint, Reply, in_turn

NO_FORMAT = Reply(status=400, error="This response_format type is unavailable now")


def format_of(request):
    return request.get("response_format", {"type": "text"})["type"]


def asked_twice(reply):
    with MockEndpoint(reply) as mock, client_of(mock.url, retries=0) as client:
        assert [client.ask(QUESTION).content for _ in range(2)] == [CITY, CITY]
    return mock.requests


def test_the_first_request_asks_for_the_schema_and_keeps_the_material_apart():
    with MockEndpoint(in_turn(CITY)) as mock:
        ask(mock)
    [request] = mock.requests
    system, user = request["messages"]
    assert (request["model"], request["temperature"], request["max_tokens"]) == ("small", 0, 200)
    assert request["response_format"]["json_schema"]["schema"] == QUESTION.answer_schema
    assert system["content"].startswith(QUESTION.instructions)
    assert user == {"role": "user", "content": QUESTION.material}


@pytest.mark.parametrize(
    "refusal",
    [
        NO_FORMAT,
        Reply(status=422, error="response_format.type `json_schema` is unavailable now"),
        Reply(status=400, error="JSON schema conversion failed"),
        Reply(status=400, error="The schema contains features not supported by xgrammar."),
        Reply(status=500, error="invalid JSON schema in format"),
    ],
)
def test_a_refused_schema_falls_back_to_json_mode_which_is_remembered(refusal):
    requests = asked_twice(lambda it: refusal if format_of(it) == "json_schema" else CITY)
    assert [*map(format_of, requests)] == ["json_schema", "json_object", "json_object"]


def test_plain_text_is_the_last_resort_and_every_prompt_shows_the_schema():
    requests = asked_twice(lambda it: NO_FORMAT if "response_format" in it else CITY)
    assert [*map(format_of, requests)] == ["json_schema", "json_object", "text", "text"]
    for request in requests:
        prompt, _, schema = request["messages"][0]["content"].rpartition("\n")
        assert "json" in prompt
        assert json.loads(schema) == QUESTION.answer_schema


def test_a_fallback_that_did_not_help_is_forgotten():
    replies = in_turn(NO_FORMAT, NO_FORMAT, NO_FORMAT, CITY)
    with MockEndpoint(replies) as mock, client_of(mock.url) as client:
        with pytest.raises(ModelFailure, match="each way of asking"):
            client.ask(QUESTION)
        client.ask(QUESTION)
    assert format_of(mock.requests[-1]) == "json_schema"


def test_a_request_repeated_in_an_error_is_not_taken_for_the_complaint():
    def validating(request):
        return Reply(status=400, error=str([{"msg": "Field required", "input": request}]))

    with MockEndpoint(validating) as mock:
        assert failure_of(mock).usage.calls == 1


def test_a_reasoning_model_gets_its_own_name_for_the_limit_and_no_temperature():
    def reasoning_model(request):
        if "max_tokens" in request:
            return Reply(status=400, error="Use 'max_completion_tokens' instead.")
        if "temperature" in request:
            return Reply(status=400, error="'temperature' does not support 0 with this model.")
        return CITY

    requests = asked_twice(reasoning_model)
    assert len(requests) == 4
    assert (requests[-1]["max_completion_tokens"], format_of(requests[-1])) == (200, "json_schema")


def test_thinking_is_switched_off_where_the_server_demands_it():
    demand = Reply(status=400, error="enable_thinking must be set to false for non-streaming calls")
    requests = asked_twice(lambda it: CITY if it.get("enable_thinking") is False else demand)
    assert [*map(format_of, requests)] == ["json_schema"] * 3


def test_a_model_that_must_think_is_asked_in_plain_text():
    def always_thinking(request):
        if request.get("enable_thinking") is False:
            return Reply(status=400, error="The enable_thinking parameter is restricted to True.")
        if "response_format" in request:
            return Reply(
                status=400, error="Json mode is not supported when enable_thinking is true"
            )
        return CITY

    requests = asked_twice(always_thinking)
    assert [*map(format_of, requests)] == ["json_schema", "json_object", "text", "text"]


@pytest.mark.parametrize(
    "spent",
    [
        Reply("", reasoning="The customer says", finish_reason="length"),
        Reply("<think>The customer says", finish_reason="length"),
    ],
)
def test_a_model_that_thinks_past_the_limit_is_given_room(spent):
    requests = asked_twice(lambda it: spent if it["max_tokens"] == 200 else CITY)
    assert [it["max_tokens"] - 200 for it in requests] == [0, *[TOKENS_FOR_THINKING] * 2]

    with MockEndpoint(in_turn(spent)) as mock:
        failure = failure_of(mock)
    assert failure.reason == "cut_off"
    assert failure.usage == Usage(2, 2 * INPUT_TOKENS, 2 * OUTPUT_TOKENS)


def test_images_go_as_data_urls_of_their_own_type():
    png, jpeg = b"\x89PNG\r\n\x1a\npixels", b"\xff\xd8\xff\xe0pixels"
    with MockEndpoint(in_turn(CITY)) as mock:
        ask(mock, question={"images": (png, jpeg)})
    *images, text = mock.requests[0]["messages"][1]["content"]
    assert [image["image_url"]["url"] for image in images] == [
        f"data:image/png;base64,{base64.b64encode(png).decode()}",
        f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}",
    ]
    assert text == {"type": "text", "text": QUESTION.material}


def test_another_kind_of_image_is_refused_before_any_request():
    with MockEndpoint(in_turn(CITY)) as mock, pytest.raises(InvalidArgumentError, match="PNG"):
        ask(mock, question={"images": (b"GIF89a",)})
    assert not mock.requests


def test_half_an_emoji_does_not_stop_a_question():
    with MockEndpoint(in_turn(CITY)) as mock:
        ask(mock, question={"material": "杭州\ud83d"})
    assert mock.requests[0]["messages"][1]["content"] == "杭州?"
