import json
from dataclasses import asdict

import pytest

from kith import Kith
from kith.errors import InvalidArgumentError
from kith.sources.assistant_files import violations

CAPTURED = "2026-04-18T23:00:00"
LUNCH = (
    ("09:05", False, "在吗"),
    ("09:06", False, "后天几点开会"),
    ("12:30", True, "订 3 份盒饭，大概 90 元"),
    ("22:10", False, "收到"),
)
KITCHEN = """
    10 09:00 王姐: 厨房预算20万，电话13800138000
    09:05 王姐: 麻烦发一下报价
    09:10 林舟: 好的，我周五前发您
    12 20:00 王姐: 太慢了，很不满意
    20:01 王姐: 橱柜是什么板材？
"""
GROUP = "11 10:00 老周: 团购瓷砖\n10:01 王姐: 瓷砖我要30箱\n10:02 林舟: 我明天发您清单"


def test_the_assistants_example_comes_out_exactly(run, files):
    found = run.json("insights", files.chat_records(CAPTURED, *LUNCH))

    quarter = dict.fromkeys(("greeting", "schedule", "general", "confirm"), 25.0)
    assert found["intents"]["percentages"] == quarter
    assert found["frequency"] == {
        "time_distribution": {"morning": 2, "afternoon": 1, "evening": 0, "night": 1},
        "contact_frequency": {"王姐": 4},
        "total_messages": 4,
    }
    assert list(found["interaction_pattern"].values()) == [3, 1.3, 2]
    assert [(one["type"], one["content"], one["value"]) for one in found["requirements"]] == [
        ("schedule", "后天几点开会", "2026-04-20"),
        ("meeting", "开会", "2026-04-20"),
        ("budget", "90元", 90),
        ("quantity", "3份", 3),
    ]
    assert found["insights"][1:] == ["沟通高峰时段在上午", "识别到4个需求项，主要类型为schedule"]
    assert violations(found, "analysis") == []
    assert not run.home.exists()


@pytest.mark.parametrize("mode", ["keywords", "intents", "sentiment", "requirements"])
def test_a_mode_gives_its_one_field_and_may_replace_an_earlier_result(run, files, tmp_path, mode):
    chat, out = files.chat_records(CAPTURED, *LUNCH), tmp_path / "analysis_result.json"
    out.write_text('{"status": "success", "total_messages": 0}')

    printed = run.json("insights", "--input", chat, "--mode", mode, "--output", out)

    assert printed.pop("file_saved") == str(out)
    assert (list(printed), json.loads(out.read_text("utf-8"))) == (["status", mode], printed)
    assert run.json("validate", out)["kind"] == "analysis"


def test_the_output_never_replaces_another_kind_of_file(run, files):
    chat = files.chat_records(CAPTURED, *LUNCH)

    assert "--force" in run.error("insights", chat, "--output", chat)


@pytest.mark.parametrize("rows", [(), (("09:00", False, "[图片]"), ("", True, "[语音]"))])
def test_a_chat_without_words_gives_a_valid_empty_result(run, files, rows):
    chat = files.chat_records(CAPTURED, *rows)

    found = run.json("insights", chat)

    assert (found["total_messages"], violations(found, "analysis")) == (len(rows), [])
    assert found["keywords"] == found["requirements"] == found["insights"] == []
    assert run("insights", chat).returncode == 0


def test_messages_without_times_count_days_from_the_capture_and_say_so(kith, files):
    found = kith.insights.analyse_file(files.chat_records(CAPTURED, ("", False, "明天能发货吗")))

    (schedule,) = found.requirements
    assert (schedule.value, schedule.approximate) == ("2026-04-19", True)
    assert (sum(found.frequency.time_distribution.values()), len(found.open_requests)) == (0, 1)


def test_a_file_and_its_import_are_analysed_alike(kith, files):
    chat = files.whatsapp(KITCHEN + "13 09:00 林舟: <Media omitted>")
    unstored = kith.insights.analyse_file(chat, me="林舟")
    assert kith.stats().messages == 0

    kith.imports.add(chat, me="林舟")
    stored = kith.insights.analyse("王姐")

    for part in ("keywords", "frequency", "sentiment", "participants", "findings", "timeline"):
        assert getattr(unstored, part) == getattr(stored, part)


def test_hours_and_tomorrow_are_those_of_the_configured_zone(kith, files):
    kith.imports.add(
        files.jsonl("14 17:00 Dana: Can we talk tomorrow 3pm?\n17:05 Sam: Yes"), me="Sam"
    )
    kith.config.set("timezone", "Asia/Shanghai")

    found = kith.insights.analyse()

    assert (found.frequency.time_distribution["night"], found.timeline) == (2, {"2025-03-15": 2})
    assert found.requirements[0].value == "2025-03-16T15:00:00"
    assert found.insights[1] == "The busiest time is the night"


def test_a_person_is_our_chat_and_their_words_in_groups_within_the_days(kith, files):
    kith.imports.add(files.whatsapp(KITCHEN), files.whatsapp(GROUP), me="林舟", date_order="dmy")

    found = kith.insights.analyse(person="王姐", until="2025-03-11")

    assert found.frequency.contact_frequency == {"王姐": 4}
    assert [one.quote for one in found.my_promises] == ["好的，我周五前发您"]
    assert found.requirements[-1].evidence.quote == "瓷砖我要30箱"


def test_a_limit_keeps_the_latest_and_counts_the_rest(kith, files):
    kith.imports.add(files.whatsapp(KITCHEN), me="林舟", date_order="dmy")

    found = kith.insights.analyse(limit=1)

    assert ([one.type for one in found.requirements], found.omitted["requirements"]) == (
        ["deadline"],
        1,
    )


def test_an_agent_sees_no_private_chat_no_masked_number_and_no_file(kith, files):
    chat = files.whatsapp(KITCHEN)
    kith.imports.add(
        chat, files.whatsapp("14 09:00 阿哲: 秘密基地\n09:01 林舟: 嗯"), me="林舟", date_order="dmy"
    )
    kith.people.set_private("阿哲", True)
    kith.config.set("mask", "true")

    with Kith(kith.home, for_agent=True) as agent:
        shown = json.dumps(asdict(agent.insights.analyse()), ensure_ascii=False)
        with pytest.raises(InvalidArgumentError):
            agent.insights.analyse_file(chat)

    assert "厨房" in shown
    assert not any(secret in shown for secret in ("阿哲", "基地", "13800138000"))


def test_the_report_tells_what_is_owed_in_the_chats_language(run, files):
    done = run("insights", files.whatsapp(KITCHEN), "--me", "林舟", "--date-order", "dmy")

    for expected in (
        "我周五前发您  → 已过期：2025-03-14",
        "橱柜是什么板材？",
        "很不满意",
        "金额 200,000 CNY",
    ):
        assert expected in done.stdout


def test_a_missing_file_and_an_unknown_chat_are_told_apart(run):
    assert "no such file" in run.error("insights", "chat_records.json")
    assert "no conversation called" in run.error("insights", "王姐")


def test_validate_lists_every_violation_and_fails(run, files):
    chat = files.chat_records(CAPTURED, ("9点", False, ""), ("09:00", "yes", "在吗"))

    done = run("validate", chat, "--json")

    paths = [one["path"] for one in json.loads(done.stdout)["violations"]]
    assert paths == ["$.messages[0].content", "$.messages[0].time", "$.messages[1].is_from_me"]
    assert (done.returncode, done.stderr.count("Error: ")) == (1, 1)
    assert "line 1, column 2" in run.error("validate", files.write("broken.json", "{,"))
