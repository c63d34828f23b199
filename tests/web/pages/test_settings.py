from datetime import UTC, datetime

import pytest

from kith.types import LiveMessage
from tests.models.mock import MockEndpoint, Reply
from tests.web.pages.clerk import MARKUP, Clerk, words

KEY = {"key_variable": "KITH_API_KEY"}


def test_retention_says_how_many_messages_would_go_before_any_does(new_site, visit):
    kith = new_site.kith()
    for stamp in ("2020-01-01T09:00", "2020-01-02T09:00", datetime.now(UTC).isoformat()):
        kith.messages.add("Ada", LiveMessage(text=f"said at {stamp}", timestamp=stamp))
    tab = visit(new_site, "/settings/privacy")
    tab.get_by_label("Days").fill("30")
    tab.get_by_label("Days").press("Enter")
    tab.get_by_role("heading", name="Erase 2 messages?").wait_for()
    assert (kith.stats().messages, kith.config.get().retention_days) == (3, None)

    kith.messages.add("Ada", LiveMessage(text="one more", timestamp="2020-01-03T09:00"))
    tab.get_by_role("button", name="Erase 2 messages").click()
    tab.get_by_role("button", name="Erase 3 messages").click()
    tab.get_by_text("Saved.").wait_for()
    assert (kith.stats().messages, kith.config.get().retention_days) == (1, 30)

    Clerk(new_site).post("/settings/retention", days="")
    assert kith.config.get().retention_days is None


def test_a_seat_changes_its_own_settings_and_names_no_file(new_site, tmp_path):
    amy, owners = Clerk(new_site, "amy"), new_site.kith().config.get()
    amy.post("/settings/name", name="Amy")
    assert MARKUP in words(amy.post("/settings/aliases", alias=MARKUP))
    amy.post("/settings", timezone="Europe/Paris", contact_schema="renovation")
    amy.post("/settings/privacy", mask="1")

    now = new_site.kith("amy").config.get()
    assert (now.name, now.aliases, now.timezone) == ("Amy", (MARKUP,), "Europe/Paris")
    assert (now.contact_schema, now.mask, now.preferences_enabled) == ("renovation", True, False)
    for fields in ({"contact_schema": str(tmp_path / "a.toml")}, {"timezone": "Mars/Olympus"}):
        refusal = Clerk(new_site).post("/settings", **{"timezone": "UTC"} | fields)
        assert "from the list" in words(refusal)
    assert new_site.kith().config.get() == owners


def test_only_the_owner_reaches_the_model_the_channel_and_the_store(new_site):
    new_site.token_for("lin", manager=True)
    lin, before = Clerk(new_site, "lin"), new_site.kith("lin").config.get()
    with MockEndpoint(lambda request: {"ready": True}) as mock:
        fields = KEY | {"url": mock.url, "name": "m", "test": "1"}
        fields |= {"channel": "webhook", "webhook": mock.url}
        for part in ("model", "sending", "store"):
            assert f"/settings/{part}" not in lin.get("/settings").text
            assert lin.get(f"/settings/{part}").status_code == 403
        for part in ("model", "model/read", "sending", "store"):
            assert lin.post(f"/settings/{part}", **fields).status_code == 403
    assert (new_site.kith("lin").config.get(), mock.requests) == (before, [])


def test_the_model_is_tested_and_then_reads(new_site):
    clerk = Clerk(new_site)
    new_site.kith().messages.add("Ada", "I moved to Leeds last week")
    with MockEndpoint(lambda request: {"ready": True}) as mock:
        tested = clerk.post("/settings/model", url=mock.url, name="small", test="1", **KEY)
        assert "the model answers" in words(tested) and "Leeds" not in str(mock.requests)

        assert "Failed: 1" in words(clerk.post("/settings/model/read"))
        assert "Leeds" in str(mock.requests)

    with MockEndpoint(lambda request: Reply(status=401)) as mock:
        tested = clerk.post("/settings/model", url=mock.url, name="small", test="1", **KEY)
        assert "KITH_API_KEY" in words(tested) and "the model answers" not in words(tested)


@pytest.mark.parametrize(
    "fault", [{"url": "no address"}, {"key_variable": "sk-the-key-itself"}, {"name": ""}]
)
def test_a_faulty_endpoint_changes_no_setting(new_site, fault):
    before = new_site.kith().config.get()
    with MockEndpoint(lambda request: {}) as mock:
        fields = {"url": mock.url, "name": "small", "key_variable": "OTHER_KEY"} | fault
        answer = Clerk(new_site).post("/settings/model", **fields)
    assert answer.status_code == 422 and "sk-the" not in answer.text
    assert new_site.kith().config.get() == before


def test_one_channel_is_set_at_a_time(new_site):
    clerk, config = Clerk(new_site), new_site.kith().config
    with MockEndpoint(lambda request: {}) as mock:
        for channel, expected in [
            ("command", ("my-bot send", "")),
            ("webhook", ("", mock.url)),
            ("none", ("", "")),
        ]:
            clerk.post(
                "/settings/sending", channel=channel, command="my-bot send", webhook=mock.url
            )
            assert (config.get().send_command, config.get().send_webhook) == expected


def test_the_store_is_checked_and_mended(new_site):
    kith, clerk = new_site.kith(), Clerk(new_site)
    kith.messages.add("Ada", "hello")
    (kith.home / ".kith-left.tmp").write_text("left behind")

    assert "Mend it" in words(clerk.get("/settings/store?check=1"))
    mended = words(clerk.post("/settings/store"))
    assert "The store is sound" in mended and "Mend it" not in mended
