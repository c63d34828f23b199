import socket
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from types import SimpleNamespace

import anyio
import pytest

from kith.models.client import LONGEST_PAUSE
from kith.models.endpoint import Answer, ModelFailure, Usage
from tests.models.asking import CITY, QUESTION, ask, client_of, failure_of
from tests.models.mock import INPUT_TOKENS, OUTPUT_TOKENS, MockEndpoint, Reply, in_turn


def test_an_answer_comes_with_its_usage():
    with MockEndpoint(in_turn(CITY)) as mock:
        assert ask(mock) == Answer(CITY, Usage(1, INPUT_TOKENS, OUTPUT_TOKENS))
    assert mock.paths == ["/v1/chat/completions"]


@pytest.mark.parametrize(
    "trouble",
    [
        *(Reply(status=status) for status in (429, 500, 502, 503, 504, 529)),
        Reply(CITY, drop="head"),
        Reply(CITY, drop="body"),
    ],
)
def test_passing_trouble_is_retried_after_growing_pauses(trouble, pauses):
    with MockEndpoint(in_turn(trouble, trouble, CITY)) as mock:
        assert ask(mock) == Answer(CITY, Usage(3, INPUT_TOKENS, OUTPUT_TOKENS))
    assert 0 < pauses[0] < pauses[1] <= 1


@pytest.mark.parametrize(
    ("reply", "reason", "is_lasting", "calls"),
    [
        (Reply(status=429), "rate_limited", False, 3),
        (Reply(status=429, error="insufficient_quota"), "rate_limited", False, 3),
        (Reply(status=429, error="platform.openai.com: insufficient_quota"), "refused", True, 1),
        (Reply(status=500), "refused", False, 3),
        (Reply(status=503), "unreachable", True, 3),
        (Reply(drop="head"), "unreachable", True, 3),
        (Reply(status=400), "refused", False, 1),
        (Reply(status=409), "refused", False, 1),
        (Reply(status=401), "refused", True, 1),
        (Reply(status=402), "refused", True, 1),
        (Reply(status=404), "refused", True, 1),
        (Reply(status=400, error="Model Not Exist"), "refused", True, 1),
        (Reply(status=400, error="Arrearage"), "refused", True, 1),
        (Reply(status=400, error="exceeds the available context size"), "refused", False, 1),
        (Reply(status=500, error="image input is not supported"), "refused", False, 1),
    ],
)
def test_a_failure_says_why_and_whether_it_lasts(reply, reason, is_lasting, calls):
    with MockEndpoint(in_turn(reply)) as mock:
        failure = failure_of(mock)
    assert (failure.reason, failure.is_lasting) == (reason, is_lasting)
    assert failure.usage.calls == len(mock.requests) == calls


@pytest.mark.parametrize(
    ("header", "least", "most"),
    [
        ("7", 7, 7),
        ("86400", LONGEST_PAUSE, LONGEST_PAUSE),
        ("Fri, 01 Jan 2100 00:00:00 GMT", LONGEST_PAUSE, LONGEST_PAUSE),
        *((nonsense, 0.3, 0.5) for nonsense in ("soon", "-5", "nan")),
    ],
)
def test_retry_after_is_obeyed_up_to_a_cap(header, least, most, pauses):
    with MockEndpoint(in_turn(Reply(status=429, headers={"Retry-After": header}), CITY)) as mock:
        ask(mock)
    assert least <= pauses[0] <= most


@pytest.mark.parametrize("slow", [{"delay": 60}, {"trickle": "head"}, {"trickle": "body"}])
def test_the_time_out_bounds_the_whole_request(slow):
    with MockEndpoint(in_turn(Reply(CITY, **slow))) as mock:
        failure = failure_of(mock, timeout=0.5, retries=0)
    assert (failure.reason, failure.is_lasting, failure.usage) == ("timeout", False, Usage(1))


def test_a_time_out_is_retried():
    with MockEndpoint(in_turn(Reply(delay=60), CITY)) as mock:
        assert ask(mock, timeout=0.5).content == CITY


def test_a_port_that_nothing_listens_on_is_unreachable():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{held.getsockname()[1]}"
        failure = failure_of(SimpleNamespace(url=f"http://{place}/v1"), retries=0)
    assert (failure.reason, failure.is_lasting) == ("unreachable", True)
    assert f"{place} cannot be reached" in str(failure)


def test_retries_and_fallbacks_count_against_the_budget(pauses):
    replies = in_turn(Reply(status=400, error="no response_format"), Reply(status=429), CITY)
    with MockEndpoint(replies) as mock:
        failure = failure_of(mock, budget=2)
    assert (failure.reason, failure.is_lasting, failure.usage) == ("budget", True, Usage(2))
    assert len(mock.requests) == 2
    assert not pauses


def test_no_budget_sends_nothing():
    with MockEndpoint(in_turn(CITY)) as mock:
        assert failure_of(mock, budget=0).usage == Usage()
    assert not mock.requests


def test_the_budget_is_exact_from_many_threads():
    def calls_of_one_question(_):
        try:
            return client.ask(QUESTION).usage.calls
        except ModelFailure as failure:
            return failure.usage.calls

    with (
        MockEndpoint(lambda _: CITY if len(mock.requests) % 3 else Reply(status=429)) as mock,
        client_of(mock.url, budget=37) as client,
        ThreadPoolExecutor(16) as pool,
    ):
        calls = sum(pool.map(calls_of_one_question, range(80)))
    assert calls == len(mock.requests) == 37


def test_threads_ask_at_the_same_time():
    all_arrived = threading.Barrier(4, timeout=20)

    with (
        MockEndpoint(lambda _: {"place": all_arrived.wait()}) as mock,
        client_of(mock.url) as client,
        ThreadPoolExecutor(4) as pool,
    ):
        places = {answer.content["place"] for answer in pool.map(client.ask, [QUESTION] * 4)}
    assert places == {0, 1, 2, 3}


def test_closing_ends_a_question_that_another_thread_waits_for():
    arrived = threading.Event()
    with (
        MockEndpoint(lambda _: arrived.set() or Reply(CITY, delay=60)) as mock,
        ThreadPoolExecutor(1) as pool,
    ):
        with client_of(mock.url) as client:
            waiting = pool.submit(client.ask, QUESTION)
            assert arrived.wait(20)
        with pytest.raises(CancelledError):
            waiting.result(20)
    assert len(mock.requests) == 1


def test_it_can_be_asked_from_inside_an_event_loop():
    async def tool():
        return ask(mock)

    with MockEndpoint(in_turn(CITY)) as mock:
        assert anyio.run(tool).content == CITY
