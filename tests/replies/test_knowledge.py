import json

import pytest

from kith.errors import InputError, InvalidArgumentError
from kith.sources import assistant_files
from tests.replies.support import read, talk, texts, written

SAMPLES = [
    {"input": "你们的营业时间是几点到几点", "output": "每天9点到18点", "tags": ["faq"]},
    {"input": "装修报价怎么算", "output": "按面积算，量房后给明细"},
    {"input": "明天下午开会可以吗", "output": "可以，几点？", "intent": "meeting"},
    {"input": "How much does shipping cost?", "output": "It's free over 50."},
    {"input": "Can I return an order?", "output": "Yes, within 30 days."},
]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("请问营业时间？", 0),
        ("你們的營業時間", 0),
        ("报价是怎么算的呀", 1),
        ("量房", 1),
        ("后天下午能开会吗", 2),
        ("what are the SHIPPING costs", 3),
        ("returning my orders", 4),
        ("我的猫生病了", None),
        ("你是谁", None),
        ("can you do it", None),
        ("？？", None),
    ],
)
def test_a_query_finds_the_sample_on_its_subject_and_no_other(kith, query, first):
    kith.kb.add(SAMPLES)

    found = [one.input for one in kith.kb.query(query).results]

    assert found[:1] == ([] if first is None else [SAMPLES[first]["input"]])


@pytest.mark.parametrize(
    ("asked", "query"), [("能开发票吗", "发票怎么开"), ("有发票吗", "我要开发票")]
)
def test_a_word_is_found_inside_a_longer_one(kith, asked, query):
    kith.kb.learn(asked, "可以")

    assert kith.kb.query(query).count == 1


def test_the_very_question_scores_one_however_long_its_answer(kith):
    kith.kb.learn("在吗", "在的，" + "有什么可以帮您，瓷砖地板橱柜门窗都可以问我。" * 3)

    assert kith.kb.query("在吗？").results[0].similarity == 1


def test_the_intent_is_the_first_whose_pattern_is_a_word_of_the_message(kith):
    kith.kb.add_intent("greeting", ["hi", "你好"])
    kith.kb.add_intent("price", ["Price", "多少钱"])
    intents = {
        "HI!": "greeting",
        "this is high": "general",
        "prices?": "price",
        "你好多少钱": "greeting",
    }

    assert {m: kith.replies.generate("Al", m).intent for m in intents} == intents


def test_the_scripts_flags_work_on_a_file_and_keep_what_is_unknown(run, tmp_path):
    file = written(
        tmp_path / "kb.json",
        {
            "samples": [{"input": "在吗", "output": "在", "mood": [1.5]}],
            "intents": {},
            "owner": "林",
        },
    )

    def act(action, *flags):
        done = run("kb", "--action", action, *flags, "--kb_file", file)
        found = json.loads(done.stdout)
        assert (done.returncode, found["status"], found["action"]) == (0, "success", action)
        return found

    act("add", "--samples", written(tmp_path / "samples.json", SAMPLES))
    act(
        "add_intent",
        "--intent",
        "price",
        "--patterns",
        "报价，多少钱",
        "--responses",
        "稍等，我算下,好",
    )
    act("add_template", "--template_type", "price", "--content", "方便给下面积吗")
    act("learn", "--input", "这个多少钱", "--response", "看尺寸")
    found = act("query", "--text", "报价怎么算", "--top_k", "1")
    assert (found["count"], found["results"][0]["output"]) == (1, SAMPLES[1]["output"])
    stats = act("stats")["stats"]
    assert [stats[f"total_{key}"] for key in ("samples", "intents", "templates")] == [7, 1, 1]

    document = read(file)
    assert (document["owner"], document["samples"][0]["mood"]) == ("林", [1.5])
    assert document["samples"][-1]["intent"] == "price"
    assert document["intents"]["price"] == {
        "patterns": ["报价", "多少钱"],
        "responses": ["稍等，我算下", "好"],
    }
    assert assistant_files.violations(document, "knowledge_base") == []
    assert '\n  "owner": "林"' in file.read_text(encoding="utf-8")
    assert run.json("kb", "stats")["stats"]["total_samples"] == 0


def test_a_failure_is_one_error_line_and_with_action_a_json_object_too(run, tmp_path):
    broken = tmp_path / "kb.json"
    broken.write_text('{"samples": [', encoding="utf-8")
    flags = "--input", "a", "--response", "b", "--kb_file", broken

    assert "line 1" in run.error("kb", "learn", *flags)
    for arguments in (("learn", *flags), ("query",), ("dance",)):
        done = run("kb", "--action", *arguments)
        found = json.loads(done.stdout)
        assert (done.returncode, found["status"]) == (1, "error")
        assert done.stderr == f"Error: {found['error']}\n"
    assert broken.read_text(encoding="utf-8") == '{"samples": ['


def test_an_import_and_an_export_lose_nothing_and_double_nothing(kith, tmp_path):
    document = {
        "samples": [{"input": "好的", "output": "嗯", "intent": "confirm", "x": {"y": None}}],
        "intents": {"price": {"patterns": ["钱"], "weight": 2}},
        "templates": {"price": [{"content": "看尺寸", "by": "林"}]},
        "created_at": "2024-01-01T08:00:00.123456+08:00",
        "version": 3,
    }
    file = written(tmp_path / "in.json", document)

    assert [kith.kb.import_file(file).count for _ in range(2)] == [1, 0]
    kith.kb.export(tmp_path / "out.json")

    assert read(tmp_path / "out.json") == document | {"updated_at": "2025-03-24T09:00:00"}


@pytest.mark.parametrize(
    ("document", "place"),
    [
        ({"samples": [{"input": "a"}, {"output": "b"}]}, r"\$\.samples\[1\]"),
        ({"intents": {"x": {"patterns": []}}}, r"\$\.intents\.x\.patterns"),
        ([{"input": "a"}], "kb add"),
        ({"messages": []}, "no knowledge base"),
        ({"samples": [], "x": json.loads("[" * 300 + "]" * 300)}, "nested"),
    ],
)
def test_a_faulty_file_is_refused_whole_with_the_place(kith, tmp_path, document, place):
    with pytest.raises(InputError, match=place):
        kith.kb.import_file(written(tmp_path / "in.json", document))

    assert kith.kb.stats().stats.total_samples == 0


def test_what_i_told_one_person_is_learned_for_them_until_i_share_it(kith, tmp_path):
    talk(kith, "报价能不能再便宜点 / >给你内部价，别告诉别人")
    talk(kith, "你好 / >你好", "李哥")

    assert [kith.kb.learn_from_history().count for _ in range(2)] == [2, 0]
    (sample,) = kith.kb.query("报价便宜点").results
    assert (sample.contact, sample.shared, sample.origin) == ("王姐", False, "history")
    kith.kb.export(tmp_path / "kb.json")
    for other in ("李哥", "王"):
        assert not kith.kb.query("报价便宜点", contact=other).results
        found = kith.replies.generate(other, "报价便宜点", knowledge_base=tmp_path / "kb.json")
        assert sample.output not in texts(found)

    kith.kb.share(sample.id)
    assert sample.output in texts(kith.replies.generate("李哥", "报价便宜点"))


def test_a_sample_follows_its_person_through_a_rename_and_not_to_a_namesake(kith):
    first = talk(kith, "你好 / >你好")
    kith.kb.learn("地址发我", "云溪苑3栋", contact="王姐")
    kith.people.rename("王姐", "王女士")
    assert "云溪苑3栋" in texts(kith.replies.generate("王女士", "地址发我"))

    talk(kith, "我是另一个人 / >哦", "赵", days_ago=5)
    kith.imports.undo(first.import_id)
    kith.people.rename("赵", "王姐")
    assert "云溪苑3栋" not in texts(kith.replies.generate("王姐", "地址发我"))


def test_an_agent_reads_what_is_shared_and_changes_nothing(kith, agent, tmp_path):
    kith.kb.learn("电话多少", "打13800138000")
    kith.kb.learn("你的电话呢", "私人号不给", contact="王姐")
    kith.config.set("mask", "on")

    assert [one.output for one in agent.kb.query("电话").results] == ["打[phone]"]
    for act in (
        lambda: agent.kb.learn("a", "b"),
        lambda: agent.kb.share("sample_2"),
        lambda: agent.kb.export(tmp_path / "kb.json"),
        lambda: agent.kb.stats(file=tmp_path / "kb.json"),
    ):
        with pytest.raises(InvalidArgumentError, match="only the user"):
            act()


def test_the_commands_list_share_and_remove(kith, run):
    run.json("kb", "learn", "--input", "在吗", "--response", "在", "--contact", "Al")
    run.json("kb", "add_intent", "--intent", "a", "--patterns", "x", "--responses", '["Hi, you"]')
    run.json("kb", "add-template", "--template-type", "a", "--content", "y")
    run.json("kb", "share", "sample_1")

    shown = run("kb", "list").stdout
    assert all(part in shown for part in ("sample_1", "anyone", "Hi, you", "Template for a: y"))
    assert "sample_9" in run.error("kb", "remove", "sample_1", "sample_9")
    run.json("kb", "remove", "sample_1", "--intent", "a", "--template_type", "a")
    assert run("kb", "stats").stdout == "0 samples (0 shared), 0 intents, 0 templates.\n"
