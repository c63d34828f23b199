import shutil

import pytest
from playwright.sync_api import expect

from kith import Kith
from kith.errors import InvalidArgumentError, NotFoundError
from tests.web.pages.test_brain import MARKUP, post

KAI = f"Kai {MARKUP}"
TALK = f"""09:00 {KAI}: Is floor heating worth the money in a flat like ours?
    09:01 Fang: Floor heating is worth it if you keep it on all winter
    09:02 {KAI}: How thick is the floor heating under {MARKUP} tiles?
    09:03 Lin: The floor heating takes about eight centimetres of height
    09:04 {KAI}: Then I will ask the builder about floor heating
    09:05 Fang: Ask the builder about the boiler as well
    09:06 Fang: Our boiler was far too small for the flat
    16 09:00 Lin: Who wants to share an inspector for the handover?
    09:01 Fang: I would share an inspector with you"""


@pytest.fixture
def group(new_site, files, tmp_path, monkeypatch):
    (tmp_path / "cwd").mkdir()
    monkeypatch.chdir(tmp_path / "cwd")
    kith = new_site.kith()
    kith.config.set("timezone", "UTC")
    kith.imports.add(files.chatlab(TALK, name=f"Owners {MARKUP}", type="group"), me="Lin")
    yield kith.conversations.list()[0].id
    assert not list((tmp_path / "cwd").iterdir())


def digest(kith, group, day="2025-03-14", **options):
    options.setdefault("out", kith.digests.shelf(group).root)
    return kith.groups.digest(group, since=day, until=day, **options).digests[0]


def test_a_digest_is_made_read_copied_and_then_carried_on(new_site, group, visit):
    tab = visit(new_site, "/groups")
    tab.get_by_role("link", name=f"Owners {MARKUP}").click()
    expect(tab.get_by_label("From")).to_have_value("2025-03-16")
    for label in ("From", "To"):
        tab.get_by_label(label, exact=True).fill("2025-03-14")
    tab.get_by_role("button", name="Digest these days").click()
    expect(tab.get_by_role("article")).to_contain_text(f"1. {KAI}")
    assert "Owners" not in tab.title() + tab.url
    tab.get_by_role("button", name="Copy").click()
    expect(tab.get_by_role("button", name="Copied")).to_be_visible()
    saved = new_site.kith().digests.read(group, "2025-03-14")
    assert tab.evaluate("navigator.clipboard.readText()") == saved.text and KAI in saved.text
    assert list((new_site.kith().home / "digests").glob("*/2025-03-14.md"))

    tab.get_by_role("link", name="Digests").click()
    tab.get_by_role("button", name="Digest what is new").click()
    expect(tab.get_by_role("article")).to_contain_text("2025-03-16")
    tab.get_by_role("link", name="Digests").click()
    expect(tab.get_by_role("listitem")).to_contain_text(["2025-03-16", "2025-03-14"])
    expect(tab.get_by_role("button", name="Digest what is new")).to_have_count(0)


def test_a_long_digest_is_copied_in_parts(new_site, group, visit):
    kith = new_site.kith()
    with open(digest(kith, group).path, "a", encoding="utf-8") as file:  # noqa: PTH123
        file.write("".join(f"\nThe host's own line {n}, added by hand.\n" for n in range(40)))
    tab = visit(new_site, f"/groups/{group}/digests/2025-03-14")
    tab.get_by_role("button", name="Copy part 2").click()
    expect(tab.get_by_role("button", name="Copied")).to_be_visible()
    copied = tab.evaluate("navigator.clipboard.readText()")
    assert "(2/2)" in copied and "own line 39" in copied and len(copied) <= 1500


def test_a_member_has_quotes_in_context_no_roast_and_can_opt_out(new_site, group, visit):
    kith = new_site.kith()
    digest(kith, group, version="roast")
    for version, has_profile in (("roast", True), ("normal", False)):
        members = kith.digests.members(group, version=version).members
        assert any(one.profile or one.quotes for one in members) == has_profile
    digest(kith, group)
    tab = visit(new_site, f"/groups/{group}/members")
    row = tab.get_by_role("listitem").filter(has=tab.get_by_role("link", name=KAI, exact=True))
    cited = kith.digests.members(group).members
    quote = next(one for one in cited if one.name == KAI).quotes[0]
    expect(row.locator(f"a.quote[href^='/messages/{quote.message_id}#']")).to_be_visible()
    row.get_by_text("Opting out").click()
    row.get_by_role("button", name="Leave out of everything").click()
    expect(tab.get_by_text("They are left out of all digests")).to_be_visible()
    expect(row.locator("a.quote")).to_have_count(0)
    assert "Kai" not in kith.digests.read(group, "2025-03-14").text
    row.get_by_text("Opting out").click()
    row.get_by_role("button", name="Let in again").click()
    expect(tab.get_by_text("They will be in the next digests")).to_be_visible()
    assert kith.groups.excluded() == []


def test_a_digest_downloads_as_a_picture_and_as_a_page(new_site, group):
    digest(new_site.kith(), group, version="roast")
    client, here = new_site.browser(), f"/groups/{group}/digests/2025-03-14-roast"
    picture, page = client.get(f"{here}/png"), client.get(f"{here}/html")
    assert picture.content.startswith(b"\x89PNG")
    assert page.headers["content-disposition"].startswith("attachment")
    assert "&lt;script&gt;" in page.text and MARKUP not in page.text


def test_days_that_are_empty_or_in_the_wrong_order_are_explained(new_site, group):
    client, here = new_site.browser(follow_redirects=True), f"/groups/{group}/digests"
    assert "Nobody wrote on those days" in post(client, here, since="2025-03-15").text
    refused = post(client, here, since="2025-03-16", until="2025-03-14")
    assert refused.status_code == 422 and "in that order" in refused.text
    assert client.get(f"{here}/2025-03-15").status_code == 404


def test_digests_stay_in_the_groups_folder_while_it_exists(new_site, group, tmp_path):
    kith = new_site.kith()
    digest(kith, group, out=tmp_path / "mine")
    assert kith.digests.shelf(group).root == str(tmp_path / "mine")
    shutil.rmtree(tmp_path / "mine")
    shelf = kith.digests.shelf(group)
    assert (shelf.root, shelf.digests) == (str(kith.home / "digests"), ())


def test_only_a_digests_name_opens_a_file_and_never_for_an_agent(new_site, group):
    kith = new_site.kith()
    digest(kith, group)
    (kith.home / "digests" / "2025-03-14.md").write_text("outside the folder")
    for name in ("../2025-03-14", "memory", "2025-02-31", ""):
        with pytest.raises(NotFoundError):
            kith.digests.read(group, name)
    with Kith(kith.home, for_agent=True) as agent, pytest.raises(InvalidArgumentError):
        agent.digests.read(group, "2025-03-14")
