import json
from dataclasses import asdict

import pytest

DIRECT = """
    1 09:00 王姐: 你好，家里准备装修
    09:01 林舟: 预算大概多少
    09:02 王姐: 20万左右吧
    09:03 王姐: 我妈跟我们一起住
    10 09:00 林舟: 报价发您了
    09:05 王姐: 好的谢谢[微笑]
    09:06 王姐: 厨房能改成开放式吗？
"""
GROUP = """
    5 10:00 老周: 我的预算是50万
    10:01 林舟: 欢迎大家
    10:02 王姐: 周末有人去看房吗？
    10:03 王姐: @林舟 验房清单有吗
"""
SECTIONS = ("about", "awaiting_my_answer", "their_last_words", "my_last_words", "first_words")


@pytest.fixture(autouse=True)
def _chats(kith, files):
    kith.imports.add(files.whatsapp(DIRECT), files.whatsapp(GROUP), me="林舟")


def quotes(evidence):
    return [one.quote for one in evidence]


def test_it_tells_how_long_and_how_much_we_have_talked(kith):
    brief = kith.brief("王姐")

    history = brief.history
    assert (brief.person, brief.accounts, brief.omitted) == ("王姐", ("whatsapp:王姐",), {})
    assert (history.days, history.their_messages, history.my_messages) == (10, 5, 2)
    assert (history.groups, history.their_messages_in_groups) == (1, 2)
    assert quotes(brief.my_last_words) == ["预算大概多少", "报价发您了"]
    assert quotes(brief.their_last_words)[-1] == "厨房能改成开放式吗？"


def test_what_awaits_me_is_what_was_put_to_me_and_is_more_than_thanks(kith, files):
    assert quotes(kith.brief("王姐").awaiting_my_answer) == [
        "@林舟 验房清单有吗",
        "厨房能改成开放式吗？",
    ]

    kith.imports.add(files.whatsapp("25 09:00 林舟: 可以改"), observer=True)
    kith.imports.add(files.whatsapp(DIRECT + "26 09:00 林舟: 可以改的"))

    assert quotes(kith.brief("王姐").awaiting_my_answer) == ["@林舟 验房清单有吗"]


def test_about_gives_their_own_words_only_including_a_bare_answer(kith):
    assert quotes(kith.brief("王姐", about="预算").about) == ["20万左右吧"]


def test_every_line_quotes_a_message_verbatim(kith):
    brief = kith.brief("王姐", about="装修")

    for section in SECTIONS:
        assert getattr(brief, section)
        for evidence in getattr(brief, section):
            message = kith.messages.get(evidence.message_id)
            assert (evidence.quote, evidence.sender) == (message.text, message.sender)
            assert message.is_me == (section == "my_last_words")


@pytest.mark.parametrize("budget", [950, 1200, 2000])
def test_it_keeps_within_the_budget_and_says_what_it_left_out(kith, budget):
    whole, cut = kith.brief("王姐"), kith.brief("王姐", budget=budget)

    assert len(json.dumps(asdict(cut), ensure_ascii=False)) <= budget
    assert quotes(cut.awaiting_my_answer)[-1] == "厨房能改成开放式吗？"
    assert cut.omitted
    for section in SECTIONS:
        shown = len(getattr(cut, section))
        assert shown + cut.omitted.get(section, 0) == len(getattr(whole, section))


def test_requests_and_promises_are_shown_until_they_are_delivered(kith, files, run):
    talk = "20 09:00 王姐: 你好。麻烦发一下合同\n09:01 林舟: 好的，我周五前发您"
    kith.imports.add(files.whatsapp(talk), me="林舟")

    brief = kith.brief("王姐")

    (promise,) = brief.my_promises
    assert quotes(brief.open_requests) == ["麻烦发一下合同"]
    assert (promise.sender, promise.due_at) == ("林舟", "2025-03-21T23:59:00+00:00")
    assert "Overdue since 2025-03-21\n" in run("brief", "王姐").stdout

    kith.imports.add(files.whatsapp(f"{talk}\n21 10:00 林舟: 合同发您了"), me="林舟")

    assert kith.brief("王姐").my_promises == kith.brief("王姐").open_requests == ()
