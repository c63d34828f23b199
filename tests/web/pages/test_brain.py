import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from kith import Kith
from kith.style import habits
from kith.types import PushedMessage

MARKUP = "<script>alert(1)</script>"
TABS = ("/brain", "/brain/preferences", "/brain/goals", "/brain/sources", "/brain/graph")


def post(client, path, **fields):
    csrf = re.search(r'name="csrf" value="([^"]+)"', client.get("/groups").text)[1]
    return client.post(path, data={"csrf": csrf, **fields})


def ties(graph):
    names = {one.person_id: one.name for one in graph.people}
    return {
        " ".join(sorted(map(names.get, one.person_ids))): (one.direct_messages, one.group_exchanges)
        for one in graph.ties
    }


def test_a_draft_is_scored_for_anyone_or_one_person_and_stays_out_of_the_address(site, visit):
    tab = visit(site, "/brain")
    expect(tab.get_by_role("row", name="Start with a capital")).to_contain_text("0%")
    draft = f"Dear Sir; I would be delighted to attend. </textarea>{MARKUP}"
    tab.get_by_label("Draft").fill(draft)
    tab.get_by_role("combobox").select_option(label="Alex Reyes")
    tab.get_by_role("button", name="Check").click()
    expect(tab.get_by_role("status")).to_contain_text("It does not sound like you")
    expect(tab.get_by_role("status")).to_contain_text("to Alex Reyes")
    expect(tab.get_by_role("heading", name="How you write to Alex Reyes")).to_be_visible()
    expect(tab.get_by_label("Draft")).to_have_value(draft)
    assert tab.url == f"{site.url}/brain"


def test_the_reasons_and_habits_are_in_the_pages_language(site):
    client = site.browser(headers={"Accept-Language": "zh-CN"})
    shown = post(client, "/brain", draft="Dear Sir, I would be delighted.").text
    assert "这条以大写字母开头" in shown and "start with a capital" not in shown.lower()
    names = {site.kith().style.habit_name(one.phrase, "zh") for one in habits.ALL}
    assert len(names) == len(habits.ALL)
    assert post(client, "/brain", draft=" ").status_code == 422
    assert post(client, "/brain", draft="hi", person="person_999").status_code == 404


def test_a_preference_is_pinned_changed_forgotten_and_allowed_again(new_site, visit):
    kith = new_site.kith()
    for session in "ab":
        kith.preferences.observe(f"I prefer terse answers. Look at {session}.", session=session)
    fades = kith.preferences.why("style/verbosity").fades_at["active"]
    tab = visit(new_site, "/brain/preferences")
    row = tab.get_by_role("listitem").filter(has_text="length of answers")
    expect(row).to_contain_text("In use")
    expect(row).to_contain_text(f"goes out of use on {fades[:4]}")
    expect(row.locator("a.quote").first).to_have_attribute("href", re.compile("^/messages/msg_"))
    for button, then in (("Pin", "Pinned"), ("Unpin", "In use")):
        row.get_by_role("button", name=button, exact=True).click()
        expect(row.locator(".tag").first).to_have_text(then)
    row.get_by_text("Change").click()
    row.get_by_label("New value").fill(MARKUP)
    row.get_by_role("button", name="Save").click()
    expect(row.locator("b").first).to_have_text(MARKUP)
    row.get_by_role("button", name="Forget").click()
    expect(row).to_contain_text("Forgotten")
    assert kith.preferences.list(facet_class="style").count == 0
    row.get_by_role("button", name="Allow it again").click()
    expect(row).to_contain_text("Terse")


def test_goals_are_added_and_dropped_one_by_one(new_site, visit):
    tab = visit(new_site, "/brain/goals")
    for goal in ("存 10000 元", f"存 20000 元 {MARKUP}"):
        tab.get_by_label("A new goal").fill(goal)
        tab.get_by_role("button", name="Add").click()
        expect(tab.get_by_role("listitem").filter(has_text=goal)).to_be_visible()
    tab.get_by_role("listitem").filter(has_text=MARKUP).get_by_role("button", name="Drop").click()
    expect(tab.get_by_role("status")).to_contain_text("Forgotten")
    expect(tab.get_by_role("listitem")).to_have_count(1)
    assert [one.value for one in new_site.kith().preferences.list().facets] == ["存 10000 元"]


def test_an_empty_home_has_every_tab_and_bad_forms_are_refused(new_site):
    client = new_site.browser()
    assert [client.get(path).status_code for path in TABS] == [200] * len(TABS)
    assert post(client, "/brain/goals", goal="长" * 301).status_code == 422
    assert post(client, "/brain/preferences", facet="style/x", decision="pin").status_code == 404
    assert client.post("/brain/goals", data={"goal": "no csrf"}).status_code == 403


def test_each_platform_tells_how_fresh_it_is(new_site, files):
    kith = new_site.kith()
    kith.config.set("timezone", "Asia/Shanghai")
    kith.imports.add(files.chatlab("23:00 Bo: hi\n23:01 Me: hello"), me="Me")
    then = (datetime.now(UTC) - timedelta(days=3)).isoformat()
    pushed = PushedMessage(external_id="1", person="Cy", text="hi", platform="qq", timestamp=then)
    kith.messages.push([pushed])
    imported, live = kith.conversations.platforms()
    assert (imported.platform, imported.messages, imported.latest_day) == (
        "wechat",
        2,
        "2025-03-15",
    )
    assert imported.last_import_at == kith.imports.list()[-1].imported_at
    assert live.last_import_at is None
    assert "3 days ago" in new_site.browser().get("/brain/sources").text


def test_members_are_tied_by_replies_mentions_and_turns(kith, files):
    talk = """09:00 Ann: who has a ladder
        09:01 Bob: I do
        10:00 Cy: @Ann 我也有
        11:00 Dee: write to me@Bob.example or @Bobby
        12:00 Eve: a long one"""
    extras = {"I do": {"platformMessageId": "m2"}, "a long one": {"replyToMessageId": "m2"}}
    kith.imports.add(files.chatlab(talk, extras=extras, name="Street", type="group"), observer=True)
    kith.imports.add(files.chatlab("09:00 Ann: hi\n09:01 Me: hello\n09:02 Me: well"), me="Me")
    kith.preferences.observe("An assistant is nobody to draw.")
    in_group = {"Ann Bob": (0, 1), "Ann Cy": (0, 1), "Bob Eve": (0, 1)}
    assert ties(kith.people.graph()) == in_group | {"Ann Me": (3, 0)}
    assert ties(kith.people.graph(group="Street")) == in_group
    kith.people.set_private("Bob")
    with Kith(kith.home, for_agent=True) as agent:
        assert set(ties(agent.people.graph())) == {"Ann Cy", "Ann Me"}


@pytest.mark.parametrize("width", [1280, 390])
def test_a_crowded_graph_is_bounded_legible_and_says_what_it_left_out(
    new_site, visit, files, width
):
    names = [MARKUP, *(f"云溪苑三栋的业主{n}号" for n in range(29))]
    talk = "\n".join(f"09:{n:02} {name}: 你好{n}" for n, name in enumerate(names))
    new_site.kith().imports.add(files.chatlab(talk, name=MARKUP, type="group"), observer=True)
    tab = visit(new_site, "/brain/graph", viewport={"width": width, "height": 800})
    expect(tab.locator("figcaption")).to_contain_text("6 quieter people are left out")
    expect(tab.get_by_role("table")).to_contain_text(MARKUP)
    link = tab.locator("svg").get_by_role("link", name=MARKUP)
    expect(link).to_have_attribute("href", f"/people/{new_site.kith().people.get(MARKUP).id}")
    boxes = tab.locator("svg text").evaluate_all("all => all.map(e => e.getBoundingClientRect())")
    assert len(boxes) == 24
    for n, one in enumerate(boxes):
        assert one["height"] >= 10 and one["left"] >= 0 and one["right"] <= width
        for other in boxes[:n]:
            is_beside = one["left"] >= other["right"] or other["left"] >= one["right"]
            assert is_beside or abs(one["top"] - other["top"]) >= one["height"]
