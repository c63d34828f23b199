import gzip
import traceback

import pytest

from kith.errors import InvalidArgumentError
from kith.models.transport import MAX_RESPONSE_BYTES, _is_loopback
from tests.models.asking import CITY, QUESTION, ask, client_of, failure_of
from tests.models.mock import MockEndpoint, Reply, in_turn

KEY = "invented-key-1234"


def test_the_key_comes_from_the_named_variable(monkeypatch):
    monkeypatch.setenv("KITH_API_KEY", "another")
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    with MockEndpoint(in_turn(CITY)) as mock:
        ask(mock, key_variable="OPENAI_API_KEY")
    assert mock.headers[0]["authorization"] == f"Bearer {KEY}"


def test_openais_own_variables_are_not_used(monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    custom = (f"{name}: {KEY}" for name in ("Authorization", "X-Team", "Accept", "Host"))
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "\n".join(custom))
    with MockEndpoint(in_turn(CITY)) as mock, MockEndpoint(in_turn(CITY)) as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        ask(mock)
    assert not other.requests
    assert "authorization" not in mock.headers[0]
    assert KEY not in str(mock.headers)


@pytest.mark.parametrize("key", [f"{KEY}\nmore", f"“{KEY}”"])
def test_a_key_that_no_header_can_hold_is_refused_unshown(key, monkeypatch):
    monkeypatch.setenv("KITH_API_KEY", key)
    with (
        MockEndpoint(in_turn(CITY)) as mock,
        pytest.raises(InvalidArgumentError, match="KITH_API_KEY") as caught,
    ):
        ask(mock)
    assert KEY not in str(caught.value)


@pytest.mark.parametrize("status", [200, 400, 401, 429, 500])
def test_a_failure_repeats_neither_key_nor_material_nor_answer(status, monkeypatch):
    monkeypatch.setenv("KITH_API_KEY", KEY)
    echo = f"{KEY} {QUESTION.material}"
    with MockEndpoint(in_turn(Reply(echo, status=status, error=echo))) as mock:
        failure = failure_of(mock)
    logged = "".join(traceback.format_exception(failure))
    assert KEY not in logged
    assert "杭州" not in logged
    assert failure.__context__ is None


@pytest.mark.parametrize("status", [302, 307, 308])
def test_a_redirect_is_not_followed(status):
    with MockEndpoint(in_turn(CITY)) as other:
        moved = Reply(status=status, headers={"Location": f"{other.url}/chat/completions"})
        with MockEndpoint(in_turn(moved)) as mock:
            failure = failure_of(mock)
    assert (failure.reason, failure.is_lasting) == ("refused", True)
    assert not other.requests


def test_a_loopback_address_does_not_go_through_the_proxy(monkeypatch):
    with MockEndpoint(in_turn(CITY)) as mock, MockEndpoint(in_turn(CITY)) as proxy:
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        ask(mock)
    assert (len(mock.requests), len(proxy.requests)) == (1, 0)


def test_loopback_is_known_by_all_its_usual_names():
    local = ["localhost", "app.localhost.", "127.0.0.2", "::1", "::ffff:127.0.0.1", "0.0.0.0"]
    assert all(map(_is_loopback, local))
    assert not any(map(_is_loopback, ["localhost.example", "127.0.0.1.example", "192.0.2.1"]))


def test_other_addresses_go_through_the_proxy(monkeypatch):
    monkeypatch.setattr("kith.models.transport._is_loopback", lambda host: False)
    monkeypatch.setenv("no_proxy", "")
    with MockEndpoint(in_turn(CITY)) as mock, MockEndpoint(in_turn(CITY)) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        ask(mock)
        assert proxy.paths == [f"{mock.url}/chat/completions"]

        monkeypatch.setenv("http_proxy", proxy.url.replace("http", "gopher"))
        with pytest.raises(InvalidArgumentError, match="proxy"):
            client_of(mock.url)


@pytest.mark.parametrize("status", [200, 500])
@pytest.mark.parametrize("is_compressed", [False, True])
def test_a_response_past_the_limit_is_given_up(status, is_compressed):
    body, headers = b" " * (MAX_RESPONSE_BYTES + 1), {}
    if is_compressed:
        body, headers = gzip.compress(body), {"Content-Encoding": "gzip"}
    with MockEndpoint(in_turn(Reply(status=status, body=body, headers=headers))) as mock:
        failure = failure_of(mock)
    assert failure.reason == "malformed"
    assert "far more" in str(failure)


def test_a_compressed_answer_is_read():
    body = gzip.compress(b'{"choices": [{"message": {"content": "{}"}}]}')
    with MockEndpoint(in_turn(Reply(body=body, headers={"Content-Encoding": "gzip"}))) as mock:
        assert ask(mock).content == {}
