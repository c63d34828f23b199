import sys

import pytest

from kith.screens import joining
from kith.web.pages import uploads, watching
from tests.captures.conftest import pictures  # noqa: F401
from tests.captures.support import TALK, chat, misread, stored
from tests.screens.scrolls import Said, Scroll
from tests.web.pages.clerk import MARKUP, Clerk, words

BUDGET = "我们家预算大概15万左右"
WANG = ">王女士您好 图纸发您邮箱了 / 看到了 厨房想再改一下布局 / 阳台那边也想封起来做书房"
OTHER = "请问你们接不接办公室的活 / >接的 您在哪个区 / 我们公司在城西银泰附近"


@pytest.fixture
def shots(pictures):  # noqa: F811
    return lambda *screens: [(f"{n}.png", png) for n, png in enumerate(pictures(*screens))]


@pytest.fixture
def desktop(monkeypatch):
    """Stands in for the screen, on which these chats are shown."""

    def show(*scrolls):
        visits = [joining.join([scroll.shot()]) for scroll in scrolls]
        monkeypatch.setenv("DISPLAY", "stand-in")
        monkeypatch.setattr("kith.screens.desktop.follow", lambda *area, **more: iter(visits))
        monkeypatch.setattr("kith.screens.desktop.watch", lambda *area, **more: visits[0])

    return show


def test_screenshots_are_previewed_filed_and_reviewed_beside_their_image(new_site, visit, shots):
    talk = f"{TALK} / {MARKUP}"
    ((name, png),) = shots(misread(chat(talk).screen(0), BUDGET, doubt="green, on their side"))
    tab, kith = visit(new_site, "/import"), new_site.kith()
    tab.set_input_files("[type=file]", {"name": name, "mimeType": "image/png", "buffer": png})
    tab.get_by_text(MARKUP).wait_for()
    assert (tab.input_value("[name=name]"), stored(kith)) == ("李先生", "")

    tab.fill("[name=name]", MARKUP)
    tab.get_by_role("button", name="Import", exact=True).click()
    tab.get_by_role("heading", name=MARKUP).wait_for()
    tab.wait_for_load_state()
    assert tab.locator("article img").evaluate("image => image.naturalWidth") > 0
    assert uploads.of_home(kith.home) == [] and BUDGET not in stored(kith)

    tab.get_by_role("button", name="They did").click()
    tab.get_by_text("Filed.").wait_for()
    assert stored(kith) == talk and tab.locator("article").count() == 0


def test_in_a_group_the_member_who_said_it_is_named(new_site, shots):
    said = [
        Said("周六去爬山吗", sender="阿青"),
        Said("几点集合", sender="老吴"),
        Said("八点", True),
    ]
    screen = misread(Scroll(said, "周末山友", members=12).screen(0), "几点集合", doubt="unclear")
    clerk, kith = Clerk(new_site), new_site.kith()
    preview = clerk.upload(*shots(screen))
    assert 'value="group" selected' in preview.text

    filed = clerk.post(f"{preview.url.path}/screenshots", kind="group", name="周末山友")
    assert "Member's name" in words(filed)
    clerk.post(f"/captures/{kith.captures.log()[0].held[0].id}/speaker", speaker="老吴")
    assert [one.sender for one in kith.messages.list() if not one.is_me] == ["阿青", "老吴"]


def test_screenshots_of_several_chats_go_under_their_titles(new_site, shots):
    clerk = Clerk(new_site)
    preview = clerk.upload(*shots(chat().screen(0), chat(WANG, "王女士").screen(0)))
    assert "Several chats" in words(preview)

    clerk.post(f"{preview.url.path}/screenshots")
    assert {one.title for one in new_site.kith().conversations.list()} == {"李先生", "王女士"}


def test_namesakes_are_offered_by_id_and_the_screenshots_wait_for_the_choice(new_site, shots):
    kith, clerk = new_site.kith(), Clerk(new_site)
    kith.messages.add("李先生", "早")
    second = kith.messages.add("李先生", "晚", new=True).person_id
    preview = clerk.upload(*shots(chat().screen(0)))
    assert f'value="{second}"' in preview.text

    refused = clerk.post(f"{preview.url.path}/screenshots", name="李先生")
    assert f'href="{preview.url.path}"' in refused.text
    clerk.post(f"{preview.url.path}/screenshots", name=second)
    assert kith.people.get(second).messages == 5


def test_one_chat_is_read_from_the_screen(new_site, desktop):
    desktop(chat())
    clerk = Clerk(new_site)
    assert "Start reading" in words(clerk.get("/import?way=screen"))
    assert clerk.post("/captures/screen", mode="one").status_code == 422

    assert "New messages 8" in words(clerk.post("/captures/screen", mode="one", name="李先生"))
    assert stored(new_site.kith()) == TALK


def test_followed_chats_wait_until_they_are_named_discarded_or_accepted(new_site, desktop):
    last = "周六量房可以吗 / >可以的 上午十点"
    desktop(chat(), chat(WANG, MARKUP), chat(OTHER, "赵总"), chat(last, "孙姐"))
    clerk, kith = Clerk(new_site), new_site.kith()
    log = words(clerk.post("/captures/screen", mode="follow"))
    assert "4 wait for you" in log and MARKUP in log and "Accept all new titles" in log
    held = {one.name: one.held[0].id for one in kith.captures.log()}

    assert Clerk(new_site, "amy").post(f"/captures/{held['孙姐']}/discard").status_code == 404
    clerk.post(f"/captures/{held[MARKUP]}/chat", name="王女士")
    clerk.post(f"/captures/{held['赵总']}/discard")
    clerk.post(f"/captures/{held['孙姐']}/title")
    assert "wait for you" not in words(clerk.post("/captures/accept-new"))
    assert {one.title for one in kith.conversations.list()} == {"李先生", "王女士", "孙姐"}


def test_only_the_owner_at_the_server_may_read_its_screen(new_site, desktop):
    desktop(chat())
    amy, owner = Clerk(new_site, "amy"), Clerk(new_site)
    new_site.app.state.is_local = False
    assert owner.post("/captures/screen", mode="follow").status_code == 403

    new_site.app.state.is_local = True
    assert "way=screen" not in amy.get("/import").text
    assert amy.post("/captures/screen", mode="follow").status_code == 403
    assert new_site.kith("amy").captures.log() == new_site.kith().captures.log() == []


def test_the_page_says_why_no_screen_can_be_read(new_site, monkeypatch):
    clerk = Clerk(new_site)
    monkeypatch.delenv("DISPLAY", raising=False)
    if sys.platform == "linux":
        assert "no display" in words(clerk.get("/import?way=screen"))

    monkeypatch.setattr(watching, "find_spec", lambda name: None)
    assert "is not installed" in words(clerk.get("/import?way=screen"))
