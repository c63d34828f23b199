from datetime import date

import pytest
from playwright.sync_api import expect

from tests.web.pages.test_brain import MARKUP

ANN = f"Ann {MARKUP}"
TALK = f"""1 09:00 {ANN}: Thanks, the kitchen design looks great
    09:01 Me: Glad that you like the kitchen
    20 14:00 {ANN}: Our budget is $20,000 for the kitchen {MARKUP}
    14:01 Me: I'll send you the quote by Friday
    21 19:00 {ANN}: How long will the kitchen take?"""


@pytest.fixture
def chat(new_site, files):
    kith = new_site.kith()
    kith.config.set("timezone", "UTC")
    kith.imports.add(files.chatlab(TALK, name=ANN), me="Me")
    kith.imports.add(files.whatsapp("25 09:00 Bo: climbing tonight\n09:01 Me: yes"), me="Me")
    return kith.conversations.list(name="Ann")[0].id


def card(tab, title):
    return tab.locator("section").filter(has=tab.get_by_role("heading", name=title, exact=True))


def test_a_chat_is_chosen_and_its_debts_and_charts_follow_the_period(new_site, chat, visit):
    tab = visit(new_site, "/insights")
    expect(tab.get_by_text("From 7 messages")).to_be_visible()
    tab.get_by_role("combobox").select_option(label=ANN)
    tab.get_by_role("button", name="Show").click()
    expect(tab.get_by_role("heading", level=1)).to_have_text(ANN)
    assert "Ann" not in tab.title() + tab.url
    promised = card(tab, "What you promised")
    expect(promised).to_contain_text("Overdue since 2025-03-21")
    (said,) = new_site.kith().search("quote").results
    expect(promised.get_by_role("link")).to_have_attribute("href", f"/messages/{said.id}#{said.id}")
    expect(card(tab, "Requirements")).to_contain_text("20,000")
    expect(card(tab, "Requirements")).to_contain_text(MARKUP)
    expect(card(tab, "Keywords")).to_contain_text("kitchen")
    expect(card(tab, "Who writes how much")).to_contain_text(ANN)
    expect(tab.locator(".timeline rect")).to_have_count(3)
    tab.get_by_role("link", name="7 days").click()
    expect(tab.get_by_text("From 3 messages")).to_be_visible()
    tab.get_by_label("To", exact=True).fill("2025-03-16")
    tab.get_by_role("button", name="Set").click()
    expect(tab.get_by_text("There are no messages in these days")).to_be_visible()


def test_charts_follow_the_theme_and_the_pages_language(new_site, chat, visit):
    person = new_site.kith().people.get(ANN).id
    tab = visit(new_site, f"/insights?person={person}", locale="zh-CN")
    expect(card(tab, "要点")).to_contain_text("你有 1 项承诺尚未兑现")
    expect(card(tab, "情绪")).to_contain_text("正面")
    column = tab.locator(".timeline rect").first
    light = column.evaluate("one => getComputedStyle(one).fill")
    tab.emulate_media(color_scheme="dark")
    expect(column).not_to_have_css("fill", light)


def test_the_recent_days_end_with_the_talk_and_shrink_when_it_is_busy(new_site, chat):
    new_site.kith().preferences.observe("A turn of today's, with an assistant.")
    recent = new_site.kith().insights.recent_days
    assert recent() == (date(2025, 2, 24), date(2025, 3, 25))
    assert recent(chat, most_messages=5) == (date(2025, 2, 20), date(2025, 3, 21))
    assert recent(person=ANN, most_messages=2) == (date(2025, 3, 21), date(2025, 3, 21))
    assert recent(most_messages=1) == (date(2025, 3, 25), date(2025, 3, 25))


def test_too_long_a_period_is_refused_with_the_form_still_there(new_site, chat, monkeypatch):
    monkeypatch.setattr("kith.web.pages.insights._MOST_MESSAGES", 5)
    assert new_site.kith().insights.size(chat, until="2025-03-20") == 4
    shown = new_site.browser().get("/insights").text
    assert "over 5 messages" in shown and 'name="since"' in shown


def test_an_empty_home_and_a_bad_choice_are_explained(new_site):
    client = new_site.browser()
    assert "no messages to look at" in client.get("/insights").text
    assert client.get("/insights?conversation=conv_9").status_code == 404
    assert client.get("/insights?since=soon").status_code == 422
