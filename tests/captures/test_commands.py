"""Rendered images, the real reader and the real command line."""

import json

import pytest
from PIL import Image

from kith.errors import CaptureError, InputError, InvalidArgumentError
from tests.captures.support import TALK, chat, stored
from tests.models.mock import MockEndpoint
from tests.screens.android.adb_server import AdbServer
from tests.screens.android.apps import Chats, OpenChat
from tests.screens.render import Conversation, Look, Message, Scroll

SAID = [
    ">您好，我是栖木装饰小周",
    "你好，想了解一下全屋装修",
    ">请问房子在哪个城市",
    "杭州",
    ">面积多大呢",
    "120",
    ">我们全包报价是18万",
    "我们家预算大概15万左右",
    ">好的",
    "好的",
    ">我明天出一版方案",
    "麻烦你了，等你消息",
    ">周末方便来店里看看吗",
    "周六下午可以",
]


def conversation(said=SAID, title="李先生"):
    return Conversation(title, tuple(Message(one[0] == ">", one.lstrip(">")) for one in said))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The names put the later screen first."""
    path = tmp_path_factory.mktemp("截图")
    scroll = Scroll(conversation(), Look(scale=1.5))
    for name, offset in (("b.png", 0), ("a.jpg", scroll.last_offset)):
        scroll.shot(offset).image.save(path / name)
    return path


@pytest.fixture
def phone(tmp_path, monkeypatch):
    monkeypatch.setenv("ADBUTILS_ADB_PATH", str(tmp_path / "no-adb"))
    monkeypatch.delenv("ANDROID_ADB_SERVER_HOST", raising=False)
    monkeypatch.delenv("ANDROID_SERIAL", raising=False)
    monkeypatch.setattr("kith.screens.android.open_chat.PAUSE", 0)
    with AdbServer() as server:
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(server.port))
        yield server


def test_screenshots_become_a_card_and_a_line_in_the_log(run, kith, folder):
    report = run.json("capture", "images", "--contact", "李先生", folder)

    assert stored(kith) == " / ".join(SAID)
    assert report["stored"] == {"me": 7, "them": 7}
    assert "screen" in run("contact", "show", "李先生").stdout
    assert report["id"] in run("capture", "log").stdout
    assert "status bar" in run("capture", "log", report["id"]).stdout


def test_reading_stores_nothing_and_draws_on_a_copy(run, kith, folder, tmp_path):
    before = (folder / "b.png").read_bytes()
    found = run.json("capture", "read", folder / "b.png", "--annotate", "--out", tmp_path / "drawn")

    assert (found["title"], found["messages"][1]["text"]) == ("李先生", SAID[1])
    assert (tmp_path / "drawn" / "b.annotated.png").read_bytes() != before
    assert ((folder / "b.png").read_bytes(), stored(kith)) == (before, "")


def test_import_files_a_folder_under_the_titles(kith, folder, tmp_path):
    other = conversation([">图纸发您邮箱了", "看到了"], "王女士")
    Scroll(other, Look(scale=1.5)).shot().image.save(tmp_path / "c.png")
    result = kith.imports.add(folder, tmp_path / "c.png")

    assert (result.format, result.added, result.conversations) == ("screens", 16, 2)
    assert stored(kith, person="王女士") == ">图纸发您邮箱了 / 看到了"


def test_the_wrong_contact_is_an_error_that_names_both(run, kith, folder):
    error = run.error("capture", "images", "--contact", "王女士", folder / "b.png")

    assert ("李先生" in error, "王女士" in error, stored(kith)) == (True, True, "")


@pytest.mark.parametrize("fault", ["cut off", "no image", "no chat", "huge"])
def test_one_bad_image_among_good_ones_is_named_and_nothing_is_stored(
    kith, folder, tmp_path, fault
):
    bad = tmp_path / "bad.png"
    if fault in ("cut off", "no image"):
        bad.write_bytes((folder / "b.png").read_bytes()[:3000] if fault == "cut off" else b"hello")
    else:
        Image.new("1", (600, 900) if fault == "no chat" else (9000, 9000), 1).save(bad)

    with pytest.raises(InputError, match=r"bad\.png"):
        kith.captures.images(folder / "b.png", bad, contact="李先生")
    assert (stored(kith), kith.people.list()) == ("", [])


def test_too_many_images_are_refused_whole(kith, folder):
    with pytest.raises(InputError, match="2"):
        kith.captures.images(folder, contact="李先生", screens=1)
    assert stored(kith) == ""


def test_without_the_extra_it_says_how_to_install_it(kith, folder, monkeypatch):
    monkeypatch.setattr("kith.api._screenshots.find_spec", lambda name: None)

    with pytest.raises(CaptureError, match=r"pip install .*\[screens\]"):
        kith.imports.add(folder)


def test_a_listed_contact_is_never_read_until_the_phone_shows_their_chat(kith, phone):
    phone.app = Chats(["李先生", "王女士", "张师傅", "张师傅"])
    listing = kith.captures.chat_list(enrol=True)
    assert [one.status for one in listing.chats] == ["enrolled"] * 2 + ["duplicate"] * 2

    phone.app = OpenChat(conversation())
    assert kith.captures.android().outcome == "complete"
    assert stored(kith) == " / ".join(SAID)
    assert {card.person: card.state for card in kith.contacts.cards()} == {
        "李先生": "has_facts",
        "王女士": "never_read",
    }


def test_the_vision_reader_is_counted_in_the_usage(kith, tmp_path):
    said = ["你们全包大概多少钱", ">十八万左右"]
    Scroll(conversation(said), Look(scale=1.5)).shot().image.save(tmp_path / "a.png")
    messages = [
        {"speaker": "me" if one[0] == ">" else "them", "kind": "text", "text": one.lstrip(">")}
        for one in said
    ]
    answer = json.dumps({"title": "李先生", "messages": messages, "notices": []})
    with MockEndpoint(lambda request: answer) as mock:
        kith.config.set("model_url", mock.url)
        kith.config.set("model_name", "words")
        kith.captures.images(tmp_path / "a.png", contact="李先生", vision="eyes")

    assert stored(kith) == " / ".join(said)
    assert (len(mock.requests), [one.calls for one in kith.jobs.usage()]) == (1, [1])


def test_no_vision_model_sees_a_private_chat(kith, capture):
    capture(chat().screen(0))
    kith.people.set_private("李先生", True)
    with MockEndpoint(lambda request: "{}") as mock:
        kith.config.set("model_url", mock.url)
        kith.config.set("model_name", "eyes")
        with pytest.raises(InvalidArgumentError, match="private"):
            capture(chat().screen(0), vision=True)

    assert (mock.requests, stored(kith)) == ([], TALK)
