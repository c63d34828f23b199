import json
import re

from tests.groups.garden import DAY, ROOM, everything_in, on, read

EVERY_FORM = {"version": "both", "html": True, "parts": 500}
HIS = "豆架|架哥|doujia|十盆黄叶|手指插进|人工授粉"


def stored(kith):
    return b"".join(path.read_bytes() for path in kith.home.glob("kith.sqlite3*")).decode(
        errors="ignore"
    )


def test_erasing_a_person_reaches_every_file_in_every_root(garden, tmp_path):
    correction = "\n21:00 豆架: 简报写错了，换苗会不是周六是周日，群公告里写着"
    garden.add(on(13)).add(DAY + correction).digest(13, **EVERY_FORM)
    garden.digest(14, **EVERY_FORM)
    garden.digest(14, out=tmp_path / "second")
    edited = garden.folder / "2025-03-13.md"
    edited.write_text(read(edited) + "群主附言\n", "utf-8")
    (garden.folder / "2025-02-01.md").write_text(
        "标题\n\n架哥说「旧话」。\n\n小满来了。\n", "utf-8"
    )

    erased = garden.kith.erase.person("豆架")

    assert not re.search(f"{HIS}|换苗会", garden.everything() + everything_in(tmp_path / "second"))
    assert not re.search("doujia|十盆黄叶", stored(garden.kith))
    assert erased.unreached_files == ()
    assert "群主附言" in read(edited)
    assert re.findall(r"^(\d)\. ", read(edited), re.M) == list("12345")
    assert read(garden.folder / "2025-02-01.md") == "标题\n\n小满来了。\n"
    assert "共 23 条消息" in read(garden.folder / "2025-03-14.html")
    assert json.loads(read(garden.folder / "history.json"))["last_digest"]["message_count"] == 23
    assert garden.number("小满") == 10


def test_a_later_digest_does_not_name_an_erased_person(garden):
    garden.add(DAY + "\n20:35 Momo: 豆架的草莓授粉办法真管用").kith.erase.person("豆架")

    assert "豆架" not in garden.text()


def test_erasing_a_message_takes_its_words_its_title_and_its_count(garden):
    garden.add().digest(**EVERY_FORM)
    (message,) = (one for one in garden.kith.messages.list() if "终于结果" in one.text)

    garden.kith.erase.message(message.id)

    assert "终于结果" not in garden.everything()
    assert garden.number("Momo") == 4
    assert "十盆黄叶" in read(garden.folder / "2025-03-14.part1.txt")


def test_erasing_the_group_removes_its_folder(garden):
    garden.add().digest(**EVERY_FORM)

    garden.kith.erase.conversation(ROOM)

    assert list(garden.root.iterdir()) == []
    assert "阳台" not in stored(garden.kith)


def test_a_file_that_cannot_be_changed_is_named(garden):
    garden.add().digest()
    path = garden.folder / "2025-02-01.md"
    path.write_bytes("豆架说过".encode("gbk"))

    assert garden.kith.erase.person("豆架").unreached_files == (str(path),)
    assert "豆架" not in read(garden.folder / "2025-03-14.md")


def test_a_member_can_opt_out_of_the_roast_or_of_everything(garden):
    groups = garden.add().kith.groups
    garden.digest(**EVERY_FORM)

    groups.exclude("豆架", roast_only=True)
    roast = [
        read(path)
        for path in garden.folder.rglob("*.*")
        if "roast" in str(path.relative_to(garden.root))
    ]
    assert not re.search(HIS, "".join(roast))
    assert "豆架: 5 条" in garden.text()

    groups.exclude("豆架")
    assert not re.search(HIS, garden.everything())
    assert "共 28 条消息" in garden.text(version="both")
    assert not re.search("豆架|十盆黄叶", garden.everything())
    assert [one.left_out_of for one in groups.excluded()] == ["everything"]

    groups.include("豆架")
    assert "豆架: 5 条" in garden.text()
    assert garden.number("豆架") == 5


def test_two_groups_of_one_title_have_a_folder_each_and_are_erased_apart(garden, kith, files):
    other = "09:00 甲: 周末去爬山吗\n09:01 乙: 爬山算我一个\n09:02 林舟: 好"
    for talk in (DAY, other):
        kith.imports.add(files.whatsapp(talk, "WhatsApp Chat with Club.txt"), me="林舟")
    first, second = sorted(one.id for one in kith.conversations.list())
    for group in (first, second):
        kith.groups.digest(group, since="2025-03-14", out=garden.root)

    kith.erase.conversation(first)

    assert len(list(garden.root.iterdir())) == 1
    assert ("爬山" in garden.everything(), "番茄" in garden.everything()) == (True, False)
