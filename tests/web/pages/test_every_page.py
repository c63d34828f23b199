"""Follows every link of a home in which each name and message is markup."""

import re
import threading
from pathlib import Path
from string import Formatter
from urllib.parse import urlsplit

import pytest
from fastapi.routing import iter_route_contexts
from playwright.sync_api import expect

from kith.web import pages
from kith.web.failures import is_for_programs
from kith.web.pages import wording
from tests.support import Files
from tests.web.support import serving

MARKUP = "<script>alert(1)</script>\"'><img src=x onerror=alert(2)>"
NAME = "<i class=planted>Eve"
PHONE = {"width": 375, "height": 700}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    files = Files(tmp_path_factory.mktemp("files"))
    with serving(tmp_path_factory.mktemp("home")) as site:
        kith = site.kith()
        lines = (
            f"09:0{n} {who}: tiles {n} {MARKUP}?" for n, who in enumerate([NAME, "Me", "Bo"] * 3)
        )
        group = files.chatlab("\n".join(lines), name=NAME + "s", type="group")
        kith.imports.add(group, me="Me")
        kith.groups.digest(NAME + "s", since="2000-01-01", out=kith.home / "digests")
        person = kith.messages.add(NAME, f"I love {MARKUP} tiles. Can you send {MARKUP}?").person_id
        kith.contacts.set(person, "work", "<i class=planted>")
        kith.contacts.judge(person, "follow", reasons=[MARKUP])
        kith.messages.add_note(person, MARKUP)
        kith.replies.generate(person, drafts=f"</textarea>{MARKUP}")
        kith.preferences.update("goal/tiles", "<i class=planted>", new=True)
        yield site


def shape(address):
    parts = urlsplit(address)
    return re.sub(r"\d+", "", parts.path), re.sub("=[^&]*", "", parts.query)


@pytest.mark.parametrize("locale", ["en-GB", "zh-CN"])
def test_markup_is_text_on_every_page_and_each_fits_a_phone(planted, visit, locale):
    tab = visit(planted, locale=locale, viewport=PHONE)
    waiting, seen, shown = ["/", "/search?q=tiles", "/search?q=tiles&mode=words"], set(), 0
    while waiting:
        address = waiting.pop()
        if shape(address) in seen:
            continue
        seen.add(shape(address))
        answer = tab.request.get(address)
        assert answer.status < 400, address
        if "attachment" in answer.headers.get("content-disposition", ""):
            continue
        tab.goto(address)
        expect(tab.locator("[data-follow]")).to_have_count(0)
        found = tab.evaluate(_SURVEY)
        assert found["faults"] == [], address
        shown += found["showsMarkup"]
        waiting += found["links"]

    assert shown >= 10
    assert {"/brain", "/funnel", "/insights", "/settings"} <= {path for path, _ in seen}


_SURVEY = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const unlabelled = all("input:not([type=hidden]), select, textarea")
        .filter((field) => !field.labels.length && !field.ariaLabel);
    return {
        faults: [
            ...all(".planted, body script, img[src=x]").map((one) => one.outerHTML),
            ...unlabelled.map((one) => `no label: ${one.name}`),
            ...(document.documentElement.scrollWidth > innerWidth ? ["too wide"] : []),
            ...(document.title.includes("Eve") ? ["a name in the title"] : []),
        ],
        showsMarkup: /<script>|<i class/.test(document.body.textContent),
        links: all("a[href^='/']").map((one) => one.getAttribute("href")),
    };
}"""


def test_every_form_is_refused_without_the_visitors_own_csrf_field(planted):
    client = planted.browser()
    paths = [
        re.sub(r"\{[^}]+\}", "x", route.path)
        for route in iter_route_contexts(planted.app.routes)
        if "POST" in (route.methods or ())
        if not is_for_programs(route.path) and not route.path.startswith("/sign-")
    ]
    others = planted.browser(planted.token_for("amy")).get("/people").text
    wrong = re.search(r'name="csrf" value="([^"]+)"', others)[1]

    assert len(paths) > 20
    for form in ({}, {"csrf": wrong}):
        answers = {path: client.post(path, data=form).status_code for path in paths}
        assert answers == dict.fromkeys(paths, 403)


def test_a_slow_view_says_so_and_then_becomes_the_page(planted, visit, monkeypatch):
    contacts, release, calls = planted.kith().contacts, threading.Event(), []
    funnel = contacts.funnel
    monkeypatch.setattr("kith.web.pages.waiting._PATIENCE_SECONDS", 0.05)
    monkeypatch.setattr(contacts, "funnel", lambda: (calls.append(1), release.wait(), funnel())[2])

    tab = visit(planted, "/funnel")
    expect(tab.get_by_role("status")).to_contain_text("Kith is reading")
    release.set()
    expect(tab.get_by_text("With a known fact")).to_be_visible()
    assert len(calls) == 1


def test_every_phrase_has_both_languages_with_the_same_values():
    def values(text):
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    for key, (english, chinese) in wording.entries().items():
        assert english and chinese and values(english) == values(chinese), key


def test_every_phrase_that_a_page_names_exists():
    folder = Path(pages.__file__).parent
    files = [*folder.glob("*.py"), *folder.glob("templates/*.html")]
    named = re.compile(r"""say\(\s*["'](\w+\.\w+)["']\s*[,)]""")
    keys = {key for file in files for key in named.findall(file.read_text(encoding="utf-8"))}

    assert len(keys) > 200 and keys - wording.entries().keys() == set()
