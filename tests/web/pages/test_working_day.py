"""A salesperson's day, in a real browser."""

import json
import re
import shlex
import sys

from playwright.sync_api import expect

QUESTION = "厨房能不能改成开放式的？燃气公司那边能通过吗"


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def follow(scope, name):
    scope.get_by_role("link", name=name).first.click()


def test_someone_who_is_due_gets_a_reply_that_was_changed_approved_and_copied(site, visit):
    site.kith().messages.add("王姐", "周六能来量房吗？")
    tab = visit(site)
    due = tab.locator("article", has_text="周六能来量房吗？")
    press(due, "Draft a reply")

    tab.get_by_label("Drafts 1").fill("周六上午十点\n我过来")
    tab.get_by_role("button", name="Approve").first.click()
    press(tab, "Copy")
    assert tab.evaluate("navigator.clipboard.readText()") == "周六上午十点\n我过来"

    press(tab, "I have sent it")
    expect(tab.locator("header .tag")).to_have_text("Sent by you")
    (request,) = site.kith().replies.list().requests
    assert [step.action for step in request.trail] == ["requested", "modify", "marked_sent"]
    assert request.audit_result.selected_reply == "周六上午十点\n我过来"


def test_an_agents_draft_is_sent_once_after_approval_and_another_is_rejected(site, visit, tmp_path):
    kith, outbox = site.kith(), tmp_path / "outbox"
    script = f"import sys; open({str(outbox)!r}, 'ab').write(sys.stdin.buffer.read())"
    kith.config.set("send_command", shlex.join([sys.executable, "-c", script]))
    agent = site.team.open(site.team.seat("owner"), for_agent=True)
    agent.replies.generate("王姐", drafts="可以，我去问燃气公司")
    unwanted = agent.replies.generate("Alex Reyes").audit_request.id

    tab = visit(site, "/replies")
    follow(tab, "王姐")
    assert tab.get_by_role("button", name="Send").count() == 0
    press(tab.locator("form", has_text="By an agent"), "Approve")
    tab.get_by_role("button", name="Send", exact=True).dblclick()
    expect(tab.locator("header .tag")).to_have_text("Sent")
    assert outbox.read_text(encoding="utf-8").strip() == "可以，我去问燃气公司"

    tab.goto(f"/replies/{unwanted}")
    press(tab, "Reject")
    expect(tab.get_by_text("No reply is waiting")).to_be_visible()
    assert kith.replies.get(unwanted).state == "rejected"


def test_a_fact_is_found_by_filter_opened_in_context_and_corrected(site, visit):
    tab = visit(site, "/people")
    tab.get_by_label("Fact").select_option("budget")
    tab.get_by_label("Test").select_option(">")
    tab.get_by_label("Value").fill("20万")
    press(tab, "Filter")
    expect(tab.locator("tbody th")).to_have_text(["王姐"])
    with tab.expect_download() as saved:
        follow(tab, "CSV")
    assert "李先生" not in saved.value.path().read_text(encoding="utf-8-sig")

    follow(tab, "王姐")
    follow(tab.locator("#field-budget"), "预算可以加到25万")
    expect(tab.locator(".cited")).to_contain_text("预算可以加到25万")
    expect(tab.locator(".cited")).to_be_in_viewport()

    follow(tab, "Their card")
    budget = tab.locator("#field-budget")
    budget.get_by_text("Change").click()
    budget.get_by_role("combobox").fill("plenty")
    press(budget, "Save")
    expect(budget.get_by_role("alert")).to_contain_text("plenty")
    budget.get_by_role("combobox").fill("30万")
    press(budget, "Save")
    expect(budget).to_contain_text("set by hand")
    assert site.kith().contacts.card("王姐").facts["budget"].display == "30万"

    budget.get_by_text("Change").click()
    press(budget, "Go by their words again")
    expect(budget.locator("b")).to_have_text("25万")


def test_a_verdict_shows_in_the_funnel_and_a_pack_can_be_saved(site, visit):
    tab = visit(site, "/people/王姐")
    tab.get_by_label("Why (optional)").fill("五月交房")
    press(tab, "Later")
    expect(tab.get_by_role("status")).to_have_text("Saved.")
    follow(tab, "Hand over")
    with tab.expect_download() as saved:
        follow(tab, "JSON")
    assert json.loads(saved.value.path().read_bytes())["verdicts"][0]["reasons"] == ["五月交房"]

    tab.goto("/funnel")
    follow(tab, "Later")
    expect(tab.locator("tbody th")).to_have_text(["王姐"])


def test_two_people_are_merged_and_then_erased_after_a_confirmation(site, visit):
    tab = visit(site, "/people/Maya Okafor")
    follow(tab, "Merge with someone")
    press(tab.locator("li", has_text="Alex Reyes"), "Merge")
    expect(tab.get_by_role("status")).to_have_text("Merged.")

    follow(tab, "Erase…")
    expect(tab.get_by_text("26 messages will go")).to_be_visible()
    assert site.kith().search("shellfish").total == 1
    press(tab, "Erase for good")
    expect(tab.get_by_role("status")).to_have_text("26 messages are gone.")
    assert site.kith().search("shellfish").total == 0


def test_a_question_is_asked_and_its_answer_opened_by_keyboard_alone(site, visit):
    tab = visit(site, "/search")
    expect(tab.get_by_role("searchbox")).to_be_focused()
    tab.keyboard.type("What is Maya allergic to?")
    tab.keyboard.press("Enter")
    tab.wait_for_url(re.compile("q=What"))
    answer = tab.locator("a.quote").first
    for _ in range(30):
        tab.keyboard.press("Tab")
        if answer.evaluate("link => link === document.activeElement"):
            break
    tab.keyboard.press("Enter")

    expect(tab.locator(".cited")).to_contain_text("allergic to shellfish")


def test_the_language_and_the_theme_follow_the_browser_until_they_are_chosen(site, visit):
    tab = visit(site, "/?on=2025-04-12", locale="zh-CN", color_scheme="dark")
    expect(tab.locator("article", has_text=QUESTION)).to_contain_text("待回复")
    expect(tab.locator("body")).to_have_css("background-color", "rgb(20, 23, 21)")

    press(tab.locator("article", has_text=QUESTION), "跟进")
    expect(tab.get_by_role("status")).to_have_text("已保存。")
    press(tab, "English")
    press(tab, "Dark")
    press(tab, "Light")
    expect(tab.locator("article", has_text=QUESTION)).to_contain_text("Answer")
    expect(tab.locator("body")).to_have_css("background-color", "rgb(246, 245, 241)")


def test_a_manager_hands_a_customer_over_and_a_colleague_cannot(site, visit):
    token = site.token_for("amy")
    tab = visit(site, "/people/王姐/handover")
    press(tab, "Hand over")

    expect(tab.locator("li", has_text="王姐")).to_contain_text("owner → amy")
    assert site.kith("amy").contacts.card("王姐").facts["city"].display == "杭州"
    assert site.browser(token).get("/team").status_code == 403


def test_signing_out_leads_to_the_form_that_takes_the_token(site, visit):
    tab = visit(site, "/people")
    press(tab, "Sign out")
    tab.get_by_label("Token").fill(site.token)
    press(tab, "Sign in")

    expect(tab.get_by_role("heading", name="Today")).to_be_visible()
