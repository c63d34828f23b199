import json
import re

import pytest
import yaml

from kith import scratch
from kith.errors import KithError
from tests.groups.garden import DAY, GROUP, IDS, ROOM, on, read

ORIGINAL = """---
name: "豆苗"
wxid: "wxid_doujia7"
aliases: ["老豆"]
first_seen: 2025-03-01
last_seen: "2025-03-10"
total_messages: 40
digest_appearances: 2
avg_messages_per_digest: 20.0
# met at the market
mood: sunny
---

角色标签

• 控水派 / 旧物改造

发言风格

先给结论。

再补一句理由。

经典金句

• [2025-03-01] 「衣架也能当爬藤架」
"""
OLDER_DIGEST = """阳台种菜会 群聊精华 · 2025-02-0{day}

📊 消息统计: 共 20 条消息
{name} — 6 条
小满 — 4 条
路人 — 3 条

今天聊了浇水。

群友画像

{name}（控水派代表）
• 第{day}次劝人放下水壶
• 留了电话 13800138000

🍜 黄叶之争

小满发现底叶变黄，{name}认定「第{day}盆黄叶也是水浇多了」。

本简报由 AI 自动生成
"""


def front(path):
    return yaml.safe_load(read(path).split("---\n")[1])


def test_running_twice_changes_nothing_but_the_history(garden):
    garden.add(on(13)).add().digest(13, version="both")
    garden.digest(14, version="both")
    before = {path: read(path) for path in garden.folder.rglob("*.md")}

    garden.digest(14, version="both")
    garden.kith.groups.backfill(ROOM)

    assert {path: read(path) for path in garden.folder.rglob("*.md")} == before
    assert front(garden.profile("豆架")) == {
        "name": "豆架",
        "wxid": "wxid_doujia7",
        "group_nicknames": [],
        "aliases": ["架哥"],
        "tags": [],
        "first_seen": "2025-03-13",
        "last_seen": "2025-03-14",
        "total_messages": 10,
        "digest_appearances": 2,
        "avg_messages_per_digest": 5.0,
    }


def test_a_profile_of_the_originals_is_renamed_carried_on_and_contrasted(garden):
    (garden.folder / "profiles").mkdir(parents=True)
    (garden.folder / "profiles" / "wxid_doujia7-豆苗.md").write_text(ORIGINAL, "utf-8")
    other = garden.folder / "profiles" / "wxid_doujia7-x-别人.md"
    other.write_text(ORIGINAL.replace("doujia7", "doujia7-x"), "utf-8")

    text = garden.add().text()

    path = garden.folder / "profiles" / "wxid_doujia7-豆架.md"
    assert "比平时安静：往常每期约 20 条，这次 5 条" in text
    assert front(path).items() >= {"total_messages": 45, "mood": "sunny"}.items()
    assert (front(path)["group_nicknames"], front(path)["aliases"]) == (["豆苗"], ["老豆", "架哥"])
    for kept in (
        "# met at",
        "• 控水派 / 旧物改造 / ",
        "先给结论。\n\n再补一句理由。",
        "爬藤架」\n• [2025-03-14]",
    ):
        assert kept in read(path)
    assert front(other)["total_messages"] == 40
    assert not path.with_name("wxid_doujia7-豆苗.md").exists()


def test_hand_edits_survive(garden):
    garden.add().digest()
    path, digest, broken = (
        garden.profile("豆架"),
        garden.folder / "2025-03-14.md",
        garden.profile("小满"),
    )
    path.write_text(re.sub(r"• \[2025-03-14\] 「.*", "• 我自己记的", read(path)), "utf-8")
    digest.write_text(read(digest) + "群主附言\n", "utf-8")
    broken.write_text("---\nname: [\n---\n笔记", "utf-8")
    edited = read(path)

    done = garden.digest()

    assert (read(path), read(broken)) == (edited, "---\nname: [\n---\n笔记")
    assert "群主附言" in read(next((garden.folder / "replaced").iterdir()))
    assert len(done.warnings) == 2


@pytest.mark.parametrize("written", [0, 2, 5])
def test_a_run_that_dies_is_finished_by_the_next(garden, monkeypatch, written):
    garden.add(on(13)).add().digest(13)
    replacing, turns = scratch.replacing, iter(range(99))

    def failing(path):
        if next(turns) == written:
            raise OSError(28, "No space left on device")
        return replacing(path)

    with monkeypatch.context() as patch:
        patch.setattr(scratch, "replacing", failing)
        with pytest.raises(KithError, match="No space left"):
            garden.digest(None)

    assert garden.digest(None).digests == ()
    assert [garden.number(name) for name in IDS] == [10, 10, 8, 10, 10, 8]
    assert "共 28 条消息" in read(garden.folder / "2025-03-14.md")


def test_near_identical_names_are_offered_and_their_profiles_merge(garden, kith, files):
    talk = DAY.replace("08:30 小满: 换盆", "08:30 青椒姐: 换盆")
    rows = on(13, talk) + talk.replace("青椒姐", "青椒妞")
    kith.imports.add(files.jsonl(rows, "garden"), me="林舟")
    for day in ("2025-03-13", "2025-03-14"):
        kith.groups.digest("garden", since=day, until=day, out=garden.root)

    (suggestion,) = kith.people.suggest()
    kith.people.merge(*suggestion.person_ids)
    kith.groups.digest("garden", since="2025-03-14")

    (path,) = garden.root.glob("*/profiles/*青椒*")
    assert (suggestion.names, suggestion.strength) == (("青椒姐", "青椒妞"), "hint")
    assert front(path).items() >= {"total_messages": 10, "group_nicknames": ["青椒姐"]}.items()


def test_backfill_needs_only_digests_and_can_be_run_again(garden, files):
    garden.folder.mkdir(parents=True)
    for day, name in enumerate(["豆苗", "豆架", "豆架", "豆架"], 1):
        text = OLDER_DIGEST.format(day=day, name=name)
        (garden.folder / f"2025-02-0{day}.md").write_text(text, "utf-8")
    (garden.folder / "memory.md").write_text("# 群级事实记忆\n", "utf-8")
    listed = [
        {"username": "wxid_doujia7", "group_nickname": "豆架", "contact_display": "豆苗"},
        {"username": "wxid_xiaoman", "display": "小满"},
    ]
    members = files.write("members.json", json.dumps(listed))

    done = garden.kith.groups.backfill(GROUP, out=garden.root, members=members)
    text = read(garden.profile("豆架"))
    garden.kith.groups.backfill(ROOM, out=garden.root)

    assert (done.profiles, done.digests, done.skipped) == ({"normal": 2}, {"normal": 4}, ("路人",))
    assert (garden.number("豆架"), garden.number("豆架", "digest_appearances")) == (24, 4)
    assert "• [2025-02-02] 「第2盆黄叶也是水浇多了」（据 2025-02-02.md）" in text
    assert not re.search("13800138000|豆苗", text)
    assert "黄叶" not in read(garden.profile("小满"))
    assert read(garden.profile("豆架")) == text


def test_backfill_takes_no_tally_of_a_portrait_for_an_event(garden):
    for day in (14, 15, 16):
        garden.add(on(day)).digest(day)
    assert "• 回应了小满" in read(garden.folder / "2025-03-14.md")
    garden.profile("豆架").unlink()

    garden.kith.groups.backfill(GROUP, out=garden.root)

    assert "（据 2025-03-14.md）" in read(garden.profile("豆架"))
    assert not re.search("回应了小满|和往常一样", read(garden.profile("豆架")))


def test_backfill_holds_a_quote_against_the_ledger_where_it_can(garden):
    garden.folder.mkdir(parents=True)
    for day in (2, 3, 4):
        text = OLDER_DIGEST.format(day=day, name="豆架")
        (garden.folder / f"2025-03-1{day}.md").write_text(text, "utf-8")

    garden.add().kith.groups.backfill(GROUP, out=garden.root)

    assert re.findall(r"「第(\d)盆", read(garden.profile("豆架"))) == ["2", "3"]


def test_the_brief_has_the_normal_profile_with_evidence_and_never_the_roast(garden):
    garden.add().digest(version="both")

    brief = garden.kith.brief("豆架")

    (profile,) = brief.group_profiles
    assert (profile.group, bool(profile.tags)) == (GROUP, True)
    assert [(one.sender, one.quote in DAY) for one in profile.quotes] == [("豆架", True)]
    assert "已记录在案" in read(garden.profile("豆架", "profiles-roast"))
    assert "已记录在案" not in repr(brief)
    assert garden.kith.brief("豆架", budget=700).omitted["group_profiles"] == 1
