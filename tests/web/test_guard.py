import logging

import pytest
from fastapi import Request

from kith.web import guard, logs
from tests.web.support import serving


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server"), names=["kith.example"]) as running:

        @running.app.post("/import-probe")
        async def count(request: Request):
            return sum([len(part) async for part in request.stream()])

        @running.app.get("/api/probe/{name}")
        def fail(name: str):
            raise ValueError(name)

        yield running


def chunks(count):
    return (b" " * 2**16 for _ in range(count))


def test_a_link_from_another_site_signs_in_and_the_token_leaves_the_address(site):
    answer = site.stranger().get(site.sign_in_url, headers={"Sec-Fetch-Site": "cross-site"})
    cookie = answer.headers["set-cookie"]

    assert (answer.status_code, answer.headers["location"]) == (303, "/")
    assert cookie.startswith(f"kith_{site.port}=") and site.token not in cookie
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and "Secure" not in cookie


def test_behind_a_proxy_the_form_signs_in_with_a_secure_cookie(site):
    proxied = {"Origin": "https://kith.example", "X-Forwarded-Proto": "https"}
    answer = site.stranger().post("/sign-in", data={"token": site.sign_in_url}, headers=proxied)

    assert "Secure" in answer.headers["set-cookie"]
    assert not site.app.state.is_local


@pytest.mark.parametrize("seat", [None, "amy"])
def test_signing_out_ends_a_copy_of_the_cookie_too(site, seat):
    browser = site.browser(seat and site.token_for(seat))
    copy = site.stranger(cookies=dict(browser.cookies))
    assert copy.get("/").status_code < 400

    browser.post("/sign-out")
    assert copy.get("/").status_code == 401


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1", 200),
        ("[::1]", 200),
        ("KITH.example", 200),
        ("other.example", 403),
        ("localhost.other.example", 403),
        ("localhost:80@other.example", 403),
    ],
)
def test_it_answers_only_to_its_own_names(site, host, status):
    assert site.program().get("/api/v1/funnel", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_page_of_another_origin_cannot_post(site, headers):
    browser = site.browser()

    assert browser.post("/sign-out", headers=headers).status_code == 403
    assert browser.post("/sign-in", data={"token": site.token}, headers=headers).status_code == 403
    assert site.program().post("/mcp", json={}, headers=headers).status_code == 403
    assert browser.post("/sign-out", headers={"Origin": site.url}).status_code == 303


@pytest.mark.parametrize("path", ["/", "/nowhere", "/api/v1/funnel", "/sign-in"])
def test_every_answer_has_the_strict_headers(site, path):
    for client in (site.stranger(), site.browser(), site.program()):
        headers = client.get(path).headers
        policy = headers["content-security-policy"]

        assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert headers["x-content-type-options"] == "nosniff"
        assert (headers["cache-control"], headers["referrer-policy"]) == ("no-store", "same-origin")


@pytest.mark.parametrize("path", ["/api/v1/messages", "/rpc", "/mcp"])
def test_a_body_is_bounded_by_its_declared_and_by_its_counted_length(site, path):
    large = b" " * (guard.MOST_BYTES + 1)

    assert site.stranger().post(path, content=large).status_code == 401
    for content in (large, chunks(17)):
        answer = site.program().post(path, content=content)
        assert (answer.status_code, answer.json()["error"]["code"]) == (413, "too_large")


def test_imports_have_a_larger_bound_and_strangers_a_smaller(site, monkeypatch):
    monkeypatch.setattr(guard, "MOST_IMPORT_BYTES", 2**21)

    assert site.browser().post("/import-probe", content=chunks(32)).json() == 2**21
    assert site.browser().post("/import-probe", content=chunks(33)).status_code == 413
    assert site.stranger().post("/sign-in", data={"token": "x" * 5000}).status_code == 413


def test_a_fault_is_logged_by_its_place_and_without_its_words(site, caplog):
    answer = site.program().get("/api/probe/periwinkle?q=periwinkle")
    logged = "".join(one.getMessage() for one in caplog.records if one.name != "httpx2")

    assert (answer.status_code, answer.json()["error"]["code"]) == (500, "fault")
    assert "ValueError" in logged and "in fail" in logged
    assert "periwinkle" not in logged + answer.text


def test_the_log_holds_no_words_of_a_library_or_of_an_exception(caplog):
    words = "periwinkle"
    try:
        raise ExceptionGroup(words, [KeyError(words)])
    except ExceptionGroup as error:
        logging.getLogger("mcp.server").exception(f"failed on {words}")
        logging.getLogger("kith").warning("Reading failed: %s", error)
    logged = "\n".join(map(logs.Discreet().format, caplog.records))

    assert "KeyError" in logged and "Reading failed: ExceptionGroup" in logged
    assert words not in logged
