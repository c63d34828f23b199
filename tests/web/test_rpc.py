import pytest

from tests.web.support import serving

EDITOR = {"class": "tooling", "key": "editor"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as running:
        yield running


def call(name, params=None, **more):
    given = {} if params is None else {"params": params}
    return {"jsonrpc": "2.0", "method": f"openhuman.learning_{name}", **given, **more}


def test_every_method_has_the_specified_result_and_keeps_to_its_seat(site):
    client = site.program(site.token_for("amy", "program"))
    site.kith("amy").preferences.observe("I always use vim as my editor.")

    def result(name, params=None):
        return client.post("/rpc", json=call(name, params, id=1)).json()["result"]

    listed = result("list_facets", {"class": "tooling"})
    assert (listed["count"], listed["facets"][0]["key"]) == (1, "tooling/editor")
    assert (
        site.program().post("/rpc", json=call("list_facets", id=1)).json()["result"]["count"] == 0
    )
    assert result("get_facet", ["tooling", "editor"])["found"]
    pinned = result("pin_facet", EDITOR)["facet"]
    assert (pinned["class"], pinned["user_state"], pinned["stability"]) == (
        "tooling",
        "pinned",
        None,
    )
    assert result("unpin_facet", EDITOR)["facet"]["user_state"] == "auto"
    assert result("update_facet", EDITOR | {"value": "emacs"})["facet"]["value"] == "emacs"
    assert result("rebuild_cache").keys() >= {"added", "evicted", "kept", "total_size"}
    assert result("cache_stats")["by_class"] == {"tooling": 1}
    assert result("reset_cache") == {"deleted": 0, "pinned_preserved": 1}
    assert result("forget_facet", EDITOR)["facet"]["user_state"] == "forgotten"
    assert result("forget_facet", EDITOR | {"key": "absent"}) == {"facet": None}
    assert result("get_facet", EDITOR) == {"facet": None, "found": False}
    saved = result("save_profile", {"markdown": "A tiler."})
    assert saved["path"] == str(site.kith("amy").home / "PROFILE.md") and saved["bytes"]
    enriched = result("linkedin_enrichment", {"profile_url": "https://www.linkedin.com/in/amy"})
    assert enriched.keys() == {"profile_url", "profile_data", "stages", "log"}


@pytest.mark.parametrize(
    ("given", "code"),
    [
        (call("nothing", id=1), -32601),
        (call("list_facets", {"class": "colour"}, id=1), -32602),
        (call("pin_facet", EDITOR, id=1), -32602),
        (call("pin_facet", {}, id=1), -32602),
        (call("cache_stats", [1], id=1), -32602),
        (call("linkedin_enrichment", {"export": "Profile.csv"}, id=1), -32602),
        (call("save_profile", {"markdown": "x", "summarize": True}, id=1), -32000),
        (call("cache_stats", "text", id=1), -32600),
        (call("cache_stats", id=True), -32600),
        ({"method": "openhuman.learning_cache_stats"}, -32600),
        ([], -32600),
        ([call("cache_stats")] * 51, -32600),
    ],
)
def test_a_bad_call_has_the_standard_code(site, given, code):
    assert site.program().post("/rpc", json=given).json()["error"]["code"] == code


@pytest.mark.parametrize("body", [b"", b"{", b'"\xff"', b"[" * 100_000])
def test_what_is_not_json_is_a_parse_error(site, body):
    answer = site.program().post("/rpc", content=body).json()

    assert (answer["id"], answer["error"]["code"]) == (None, -32700)


def test_a_batch_answers_its_calls_and_not_its_notifications(site):
    client = site.program()
    notes = [call("save_profile", {"markdown": "A joiner."}), call("nothing")]
    batch = [call("cache_stats", id="a"), *notes, 7, call("cache_stats", id=None)]

    answers = client.post("/rpc", json=batch).json()
    assert [(one["id"], "result" in one) for one in answers] == [
        ("a", True),
        (None, False),
        (None, True),
    ]
    assert "A joiner." in (site.kith().home / "PROFILE.md").read_text()
    assert client.post("/rpc", json=notes).status_code == 204
