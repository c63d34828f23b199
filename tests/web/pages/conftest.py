import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from kith import Kith, demo
from tests.web.support import serving

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")


expect.set_options(timeout=20_000)


@pytest.fixture(autouse=True)
def _however_slow_the_machine(monkeypatch):
    """A page waits for its content, unless the test is of the waiting."""
    monkeypatch.setattr("kith.web.pages.waiting._PATIENCE_SECONDS", 30)
    monkeypatch.setattr("kith.web.pages.tasks._QUICK_SECONDS", 30)


@pytest.fixture(scope="module")
def browser():
    """For one module at a time, since Playwright keeps an event loop running in this thread."""
    program = next(filter(None, map(shutil.which, _BROWSERS)), None)
    if program is None:
        pytest.skip("there is no browser: install Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def demo_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("demo") / "home"
    with Kith(home) as kith:
        demo.run(kith)
    return home


@pytest.fixture
def site(demo_home, tmp_path):
    """A server on a copy of the demo's home."""
    with serving(shutil.copytree(demo_home, tmp_path / "home")) as running:
        yield running


@pytest.fixture
def new_site(tmp_path):
    with serving(tmp_path / "new") as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens a signed-in tab. A script's error, a breach of the content policy, a dialog or a
    request to anywhere else fails the test."""
    contexts, faults = [], []

    def opened(site, path="/", *, token=None, **options):
        context = browser.new_context(base_url=site.url, **{"locale": "en-GB"} | options)
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.set_default_timeout(20_000)
        contexts.append(context)
        context.request.get(f"/sign-in?token={token or site.token}", max_redirects=0)
        tab = context.new_page()
        tab.on("pageerror", faults.append)
        tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        tab.on("console", lambda one: "Security Policy" in one.text and faults.append(one.text))
        tab.on("request", lambda one: one.url.startswith(site.url) or faults.append(one.url))
        tab.goto(path)
        return tab

    yield opened
    for context in contexts:
        context.close()
    assert faults == []
