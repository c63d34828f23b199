import io
import sys
import zipfile

import pytest

from kith import Kith
from kith.errors import InputError, InvalidArgumentError
from kith.sources import limits, registry
from tests.sources.support import SAMPLES
from tests.support import said

CHAT = "09:00 Teo: hello there\n09:01 Nora: hi"
WHATSAPP = "14/03/2025, 09:00 - Nora: hello\n"


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_one_bad_file_leaves_the_store_as_it_was(kith, files):
    good, bad = files.whatsapp(CHAT), files.write("b.json", '{"messages": [')

    with pytest.raises(InputError, match=r"b\.json"):
        kith.imports.add(good, bad, me="Nora")

    assert (kith.stats().messages, kith.imports.list()) == (0, [])


def test_an_interruption_while_storing_leaves_the_store_as_it_was(kith, files):
    def interrupt(progress):
        if progress.stage == "storing":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        kith.imports.add(files.whatsapp(CHAT), me="Nora", progress=interrupt)

    assert (kith.search("hello").total, kith.people.list()) == (0, [])


def test_progress_reaches_the_end_of_both_stages(kith, files):
    seen, path = [], files.whatsapp(CHAT)

    kith.imports.add(path, me="Nora", progress=seen.append)

    size = path.stat().st_size
    assert [(p.stage, p.done, p.total) for p in seen] == [
        ("reading", size, size),
        ("storing", 2, 2),
    ]


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("notes.txt", "just some notes", "Supported formats: .*whatsapp"),
        ("empty.txt", "", "is empty"),
        ("none.json", '{"conversations": [{"messages": []}]}', "holds no messages"),
        ("table.csv", "a,b\n1,2\n", "--columns"),
        ("cut.zip", "PK\x03\x04 and no more", "damaged ZIP"),
    ],
)
def test_a_file_without_messages_is_an_error_that_says_why(kith, files, name, content, complaint):
    with pytest.raises(InputError, match=f"{name}.*{complaint}"):
        kith.imports.add(files.write(name, content), me="Nora")


def test_a_missing_file_and_a_wrong_or_unknown_format_are_named(kith, files, tmp_path):
    with pytest.raises(InputError, match=r"absent\.txt: no such file"):
        kith.imports.add(tmp_path / "absent.txt")
    with pytest.raises(InputError, match="no such file"):
        kith.imports.add("~$notes.xlsx")
    with pytest.raises(InvalidArgumentError, match="empty"):
        kith.imports.add("")
    with pytest.raises(InputError, match="not in the format 'telegram'"):
        kith.imports.add(files.whatsapp(CHAT), format="telegram")
    with pytest.raises(InvalidArgumentError, match="Supported formats"):
        kith.imports.add(files.whatsapp(CHAT), format="pager")


def test_a_damaged_byte_is_an_error_and_not_a_misreading(kith):
    content = "2025/3/14 09:00 - 林舟: 明天下午去量房吧\n".encode() * 20

    with pytest.raises(InputError, match="line 21: not valid utf-8"):
        kith.imports.add(content + b"2025/3/14 09:00 - A: \xff\n" + content, me="林舟")


def test_a_folder_is_read_whole_and_what_is_passed_over_is_said(kith, files):
    files.whatsapp(CHAT), files.jsonl("20 09:00 Nora: other")
    files.write("readme.txt", "about this folder"), files.write("photo.jpg", "x")

    result = kith.imports.add(files.folder, me="Nora")

    assert (result.format, result.files_read, result.added) == ("json,whatsapp", 2, 3)
    assert result.warnings == ("1 file(s) were not read as chats: readme.txt",)


@pytest.mark.skipif(sys.platform == "win32", reason="making links needs a privilege")
def test_a_link_out_of_the_folder_is_not_followed(kith, files):
    inside, outside = files.whatsapp(CHAT), files.jsonl("09:00 Nora: outside")
    (inside.parent / "link.jsonl").symlink_to(outside)
    (inside.parent / "folder").symlink_to(outside.parent)

    assert kith.imports.add(inside.parent, me="Nora").added == 2


def test_a_zip_is_read_in_place_whatever_its_names(kith, tmp_path):
    path = tmp_path / "in" / "a.zip"
    path.parent.mkdir()
    path.write_bytes(zipped({"inner.zip": zipped({"../../escape.txt": WHATSAPP})}))

    assert kith.imports.add(path, me="Nora").added == 1
    assert not list(tmp_path.rglob("escape.txt"))


def test_input_past_a_limit_is_refused(kith, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_FREE_BYTES", 1000)
    nested = zipped({"a.zip": zipped({"b.zip": zipped({"c.txt": WHATSAPP})})})
    long_text = "x" * (limits.MESSAGE_CHARS + 1)
    for content, complaint in (
        (zipped({"a.txt": "0" * 2_000_000}), "200 times its size"),
        (nested, "nested more than 2 deep"),
        (f"{WHATSAPP}{long_text}".encode(), "line 1: a message is longer than the limit"),
        (
            f'[{{"sender":"a","timestamp":1,"text":"{long_text}"}}]'.encode(),
            "longer than the limit",
        ),
    ):
        with pytest.raises(InputError, match=complaint):
            kith.imports.add(content, observer=True)


def test_a_preview_tells_what_is_there_and_makes_no_home(tmp_path, files):
    path = files.write(
        "a.txt", "3/4/25, 09:00 - Teo: a\n3/5/25, 09:00 - Teo: b\n3/5/25, 09:01 - Nora: c\n"
    )
    with Kith(tmp_path / "new") as kith:
        preview = kith.imports.preview(path, me="Nora")

    (chat,) = preview.chats
    assert (preview.format, chat.title, chat.messages) == ("whatsapp", "Teo", 3)
    assert [(s.name, s.messages, s.is_me) for s in chat.senders] == [
        ("Teo", 2, False),
        ("Nora", 1, True),
    ]
    assert (preview.first_message_at[:10], preview.last_message_at[:10]) == (
        "2025-04-03",
        "2025-05-03",
    )
    assert "guess" in preview.warnings[0]
    assert not (tmp_path / "new").exists()


def test_watching_takes_each_new_file_and_survives_a_bad_one(kith, files):
    files.write("notes.txt", "not a chat")
    arrivals = kith.imports.watch(files.folder, interval=0.01, me="Nora")
    assert "not a chat export" in next(arrivals).error

    path = files.whatsapp(CHAT)
    assert next(arrivals).result.added == 2
    with path.open("a", encoding="utf-8") as longer:
        longer.write("14/03/2025, 10:00 - Teo: more\n")
    assert next(arrivals).result.added == 1
    assert len(said(kith)) == 3


def test_another_package_can_add_a_format(kith, files, tmp_path, monkeypatch, request):
    site = tmp_path / "site"
    (site / "pager-1.dist-info").mkdir(parents=True)
    (site / "pager-1.dist-info" / "METADATA").write_text("Name: pager\nVersion: 1\n")
    (site / "pager-1.dist-info" / "entry_points.txt").write_text(
        "[kith.sources]\npager = pager:SOURCE\n"
    )
    manual = (request.config.rootpath / "docs" / "sources.md").read_text(encoding="utf-8")
    (site / "pager.py").write_text(manual.split("```python\n")[1].split("```")[0], encoding="utf-8")
    monkeypatch.syspath_prepend(site)
    registry.all_sources.cache_clear()
    request.addfinalizer(registry.all_sources.cache_clear)

    result = kith.imports.add(
        files.write("a.log", "PAGER LOG\n1741944600|Nora|call me\n"), me="Nora"
    )

    assert (result.format, said(kith)) == ("pager", ["Nora: call me"])


def test_a_snapchat_username_is_one_account_in_any_case(kith, files):
    base = {"Created": "2025-01-05 20:00:00 UTC", "Content": "hi", "Media Type": "TEXT"}
    rows = [base | {"From": "Alex"}, base | {"From": "juno"}]

    kith.imports.add(files.write("chat_history.json", {"alex": rows}), me="juno")

    assert len(kith.people.list()) == 2


def test_a_table_of_users_that_was_used_is_not_reported_as_passed_over(kith):
    result = kith.imports.add(SAMPLES / "18-slack", me="U01ADA")

    assert result.warnings == ("1 file(s) were not read as chats: integration_logs.json",)


def pasted(day):
    turns = enumerate(["小满", "豆架", "林舟", "小满"])
    lines = (f"{name}\n2025年3月{day}日 09:0{n}\n{day}号的第{n}句\n\n" for n, name in turns)
    return "".join(lines).encode()


def test_pastes_under_one_name_are_one_conversation_with_the_same_people(kith):
    kith.imports.add(pasted(13), me="林舟")
    for day in (13, 14):
        assert kith.imports.add(pasted(day), conversation_id="种菜会").warnings == ()

    assert [(one.title, one.messages) for one in kith.conversations.list()] == [("种菜会", 8)]
    assert len(kith.people.list()) == 3


def test_the_id_of_a_conversation_is_refused_as_the_name_of_a_paste(kith):
    with pytest.raises(InvalidArgumentError, match="the chat's name"):
        kith.imports.add(pasted(13), me="林舟", conversation_id="conv_1")


def test_a_conversation_id_that_no_chat_takes_is_warned_of(kith):
    rows = b'[{"sender": "Nora", "text": "Ferry at nine?", "timestamp": null}]'

    (warning,) = kith.imports.add(rows, me="Nora", conversation_id="ferry").warnings

    assert "--conversation-id was not used" in warning
