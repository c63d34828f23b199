"""Walks the app's own list of routes, so that one which is added later is tried too."""

import re
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from fastapi.routing import iter_route_contexts

from kith.web.failures import is_for_programs
from tests.support import Files
from tests.web.support import serving

SECRET = "periwinkle"
NAME, GROUP = "Zenobia Quill", "Quill works"
OPEN = ("/sign-in", "/static")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="module")
def amy(site, tmp_path_factory):
    site.token_for("amy")
    kith, files = site.kith("amy"), Files(tmp_path_factory.mktemp("files"))
    talk = f"09:00 {NAME}: I love {SECRET} tiles, how much?\n09:01 Amy: {SECRET} is in stock"
    imported = kith.imports.add(files.chatlab(talk, name=GROUP, type="group"), me="Amy")
    added = kith.messages.add(NAME, f"Can you send the {SECRET} tiles?")
    request = kith.replies.generate(NAME, drafts=f"Yes, the {SECRET} ones")
    ids = {
        "person|contact|other": added.person_id,
        "conv|group|chat": kith.conversations.list(name=GROUP)[0].id,
        "message|msg": added.message_id,
        "import": imported.import_id,
        "request|reply": request.audit_request.id,
    }
    names = ids | {"person|contact|other": NAME, "conv|group|chat": GROUP}
    return SimpleNamespace(kith=kith, ids=ids, names=names)


def routes(site):
    found = [
        (method, route.path)
        for route in iter_route_contexts(site.app.routes)
        for method in sorted(route.methods or ["GET"])
        if not route.path.startswith(OPEN)
    ]
    assert {("GET", "/"), ("POST", "/mcp"), ("POST", "/api/v1/messages")} <= set(found)
    return found


def filled(path, values):
    def value(match):
        fitting = (one for kind, one in values.items() if re.search(kind, match[0]))
        return f"{match[1]}/{quote(next(fitting, 'x'))}"

    return re.sub(r"(\w*)/\{[^}]+\}", value, path)


def statuses(client, site, *, for_programs):
    return {
        (method, path): client.request(method, filled(path, {})).status_code
        for method, path in routes(site)
        if is_for_programs(path) == for_programs
    }


def assert_refused(site, *, browser=None, program=None, status=401):
    for client, for_programs in ((browser, False), (program, True)):
        if client:
            answers = statuses(client, site, for_programs=for_programs)
            assert answers == dict.fromkeys(answers, status)


def with_cookie(site, value):
    return site.stranger(headers={"Cookie": f"kith_{site.port}={value}"})


def test_every_route_refuses_a_missing_or_invented_token(site):
    assert_refused(site, browser=site.stranger(), program=site.stranger())
    assert_refused(site, browser=with_cookie(site, "kith_x"), program=site.program("kith_x"))


def test_every_route_refuses_a_token_as_soon_as_it_is_revoked(site):
    browser = site.browser(site.token_for("cy"))
    program = site.program(site.token_for("cy", "program"))
    assert browser.get("/").status_code < 400 and program.get("/api/v1/funnel").is_success

    site.team.tokens.revoke("cy")
    assert_refused(site, browser=browser, program=program)


def test_every_route_refuses_the_wrong_kind_of_token(site):
    persons, programs = site.token_for("di"), site.token_for("di", "program")
    browser = site.browser(persons)

    assert site.stranger().get("/sign-in", params={"token": programs}).status_code == 401
    assert_refused(site, browser=site.program(programs), program=browser)
    assert_refused(site, browser=with_cookie(site, programs))
    assert_refused(site, program=site.program(browser.cookies[f"kith_{site.port}"]))
    assert_refused(site, program=site.program(persons), status=403)


def state(kith):
    return (
        kith.revision(),
        kith.config.get(),
        kith.replies.list(),
        kith.contacts.verdicts(NAME),
        sorted(path.name for path in kith.home.rglob("*") if "sqlite3" not in path.name),
    )


def test_another_seat_learns_and_changes_nothing_by_any_route(site, amy):
    before, token = state(amy.kith), site.token_for("bo")
    program = site.program(site.token_for("bo", "program"))
    amys = site.program(site.token_for("amy", "program"))
    assert SECRET in amys.get("/api/v1/search", params={"query": "tiles"}).text

    browser = site.browser(token)
    for method, path in sorted(routes(site), key=lambda route: route[1] == "/sign-out"):
        for values in (amy.ids, amy.names):
            fields = {key: one for kind, one in values.items() for key in kind.split("|")}
            fields |= {"conversation": fields["conv"], "seat": "amy", "home": str(amy.kith.home)}
            fields |= dict.fromkeys(("q", "query", "question"), "tiles")
            order = {"person": fields["person"], "giver": "amy", "receiver": "bo"}
            url = filled(path, values)
            if is_for_programs(path):
                bodies = {"/api/v1/replies": {"contact": fields["person"]}}
                answer = program.request(method, url, params=fields, json=bodies.get(path, order))
            else:
                visitor = site.app.state.access.person(browser.cookies.get(f"kith_{site.port}", ""))
                form = fields | order | {"csrf": visitor.csrf if visitor else ""}
                answer = browser.request(
                    method, url, params=fields, data=form if method == "POST" else None
                )
            assert answer.status_code < 500, (method, path)
            assert SECRET not in answer.text, (method, path)

    assert state(amy.kith) == before
    assert site.team.log() == []
    assert site.kith("bo").search(SECRET).total == 0
