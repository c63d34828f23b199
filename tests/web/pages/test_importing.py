import io
import shutil
import time
import zipfile

import pytest

from kith import scratch
from kith.web.pages import uploads
from tests.web.pages.clerk import MARKUP, Clerk, words
from tests.web.support import serving

CHAT = (
    "14/03/2025, 09:00 - Ada: I moved to Leeds\n"
    "14/03/2025, 09:01 - Sam: how is it?\n"
    "14/03/2025, 09:02 - Ada: rainy\n"
)
FILE = ("WhatsApp Chat with Ada.txt", CHAT)
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
    document.querySelector(".drop").dispatchEvent(event);
}"""


def copies(home):
    return [path for path in home.iterdir() if scratch.is_scratch(path.name) and path.is_dir()]


def said(kith):
    return [(one.is_me, one.text) for one in kith.messages.list()]


def test_the_first_run_leads_to_an_import_that_can_be_undone(new_site, visit, monkeypatch):
    monkeypatch.setattr("kith.web.pages.tasks._QUICK_SECONDS", 0)
    tab, kith = visit(new_site, "/welcome", timezone_id="Asia/Shanghai"), new_site.kith()
    tab.get_by_label("Customers").check()
    tab.get_by_role("button", name="Next").click()
    tab.wait_for_url("**/import")
    settings = kith.config.get()
    assert (settings.timezone, settings.contact_schema) == ("Asia/Shanghai", "renovation")

    tab.evaluate(DROP, [f"{MARKUP}<img src=x>.txt", CHAT.replace("Ada", MARKUP) + MARKUP])
    tab.get_by_role("button", name="Import", exact=True).click()
    assert "tick who you are" in tab.get_by_role("alert").inner_text()
    assert f"{MARKUP} · 2" in tab.inner_text("main") and not said(kith)
    tab.get_by_label("Sam").check()
    tab.get_by_role("button", name="Import", exact=True).click()
    tab.get_by_role("heading", name="Imported").wait_for()
    assert [is_me for is_me, _ in said(kith)] == [False, True, False]
    assert copies(kith.home) == []

    tab.get_by_role("link", name="Import more").click()
    tab.get_by_text("script__img src=x_.txt").wait_for()
    tab.get_by_text("Undo", exact=True).click()
    tab.get_by_role("button", name="Undo this import").click()
    tab.get_by_text("3 messages were removed").wait_for()
    assert said(kith) == []


def test_pasted_text_is_given_its_day_in_chinese(new_site, visit):
    tab = visit(new_site, "/import?way=paste", locale="zh-CN")
    tab.locator("textarea").fill("王姐 09:30\n预算20万\n\n小周 09:31\n好的\n\n王姐 09:32\n周六见\n")
    tab.get_by_role("button", name="预览").click()
    tab.get_by_label("无日期消息是哪一天").fill("2025-03-14")
    assert tab.get_by_role("button", name="导入").is_disabled()
    tab.get_by_role("button", name="重新读取").click()
    tab.get_by_text("3 条消息 · 2025-03-14").first.wait_for()
    tab.get_by_label("我不在这些聊天里").check()
    tab.get_by_role("button", name="导入").click()
    tab.get_by_role("heading", name="导入完成").wait_for()

    stored = new_site.kith().messages.list()
    assert [(one.is_me, one.timestamp[:10]) for one in stored] == [(False, "2025-03-14")] * 3


def test_several_files_and_a_zip_keep_their_titles_though_names_repeat(new_site):
    clerk, archive = Clerk(new_site), io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("_chat.txt", "15/04/2025, 10:00 - Bo: lunch?\n15/04/2025, 10:01 - Sam: yes")
    later = (FILE[0], "20/05/2025, 08:00 - Ada: back in York\n")
    preview = clerk.upload(
        FILE, later, ("WhatsApp Chat - Lunch club.zip", archive.getvalue()), ("a.jpg", b"x")
    )
    assert "3 chats · 6 messages" in words(preview) and "1 picture was not read" in words(preview)

    clerk.post(f"{preview.url.path}/chats", me="Sam")
    kith = new_site.kith()
    assert {one.title for one in kith.conversations.list()} == {"Ada", "Lunch club"}
    listed = clerk.get("/import")
    assert "Several uploaded files" in words(listed) and str(kith.home) not in listed.text


@pytest.mark.parametrize(
    "file",
    [
        ("chat.txt", "03/04/2025, 09:00 - Ada: hello\n"),
        ("chat.csv", "time,sender,text\n03/04/2025 09:00,Ada,hello\n"),
    ],
)
def test_a_date_that_reads_either_way_is_asked_about(new_site, file):
    clerk = Clerk(new_site)
    preview = clerk.upload(file)
    assert "Order of dates" in words(preview) and "--" not in words(preview)

    clerk.post(f"{preview.url.path}/dates", date_order="mdy", day="")
    clerk.post(f"{preview.url.path}/chats", observer="1")
    assert next(new_site.kith().messages.list()).timestamp.startswith("2025-03-04")


def test_the_user_is_recognised_the_second_time_and_can_overrule_it(new_site):
    clerk = Clerk(new_site)
    clerk.post(f"{clerk.upload(FILE).url.path}/chats", me="Sam")
    other = "01/05/2025, 09:00 - Sam: another Sam\n21/05/2025, 09:01 - Samuel: and this is me\n"
    preview = clerk.upload(("other.txt", other))
    assert 'value="Sam" checked' in preview.text

    assert clerk.post(f"{preview.url.path}/chats", me="Nobody").status_code == 422
    clerk.post(f"{preview.url.path}/chats", me="Samuel")
    assert said(new_site.kith())[3:] == [(False, "another Sam"), (True, "and this is me")]


def test_a_failure_deletes_the_upload_and_names_no_folder_of_the_server(new_site):
    answer, home = Clerk(new_site).upload(("notes.txt", "no chat at all")), new_site.kith().home
    assert "notes.txt is not a chat export" in words(answer) and str(home) not in answer.text
    assert copies(home) == []


def test_an_upload_belongs_to_its_seat_until_it_is_cancelled(new_site):
    amy, owner = Clerk(new_site, "amy"), Clerk(new_site)
    address, home = amy.upload(FILE).url.path, new_site.kith("amy").home

    assert owner.get(address).status_code == 404 and address not in owner.get("/import").text
    assert owner.post(f"{address}/chats", me="Sam").status_code == 404
    owner.post(f"{address}/cancel")
    assert len(copies(home)) == 1 and address in amy.get("/import").text

    amy.post(f"{address}/cancel")
    assert copies(home) == [] and amy.get(address).status_code == 404


def test_an_erasure_takes_the_uploads_that_wait(new_site):
    clerk, kith = Clerk(new_site), new_site.kith()
    ada = kith.messages.add("Ada", "I moved to Leeds").person_id
    clerk.upload(FILE)

    clerk.post(f"/erase/person/{ada}")
    assert copies(kith.home) == []


def test_an_upload_that_is_left_expires(tmp_path, monkeypatch):
    monkeypatch.setattr(uploads, "KEPT_MINUTES", 0.001)
    upload = uploads.of_files(tmp_path, [("chat.txt", io.BytesIO(b"words"))])
    for _ in range(400):
        time.sleep(0.05 * bool(copies(tmp_path)))
    assert copies(tmp_path) == [] and uploads.find(tmp_path, upload.key) is None


def test_no_upload_outlasts_the_server_even_if_it_was_killed(tmp_path):
    with serving(tmp_path / "home") as site:
        Clerk(site, "amy").upload(FILE)
        home = site.kith("amy").home
        (copy,) = copies(home)
        shutil.copytree(copy, tmp_path / "as it was")
    assert copies(home) == []

    shutil.copytree(tmp_path / "as it was", copy)
    with serving(tmp_path / "home"):
        assert copies(home) == []


@pytest.mark.parametrize(
    ("given", "safe"),
    [
        ("../../config.json", "config.json"),
        ("C:\\Users\\me\\聊天 记录.txt", "聊天 记录.txt"),
        ("..", "file"),
        (".hidden\0.txt", "hidden_.txt"),
        ("NUL.txt", "_NUL.txt"),
        ("长" * 200 + ".png", "长" * 66 + ".png"),
    ],
)
def test_a_file_keeps_as_much_of_its_name_as_is_safe(given, safe):
    assert uploads.safe_name(given) == safe


def test_a_path_is_only_ever_text(new_site, files):
    clerk, path = Clerk(new_site), str(files.write("chat.txt", CHAT))
    assert "Leeds" not in clerk.post("/import/text", text=path).text
    assert clerk.post("/import/files", [("files", (None, path))]).is_client_error
    assert uploads.of_home(new_site.kith().home) == []
