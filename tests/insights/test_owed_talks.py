"""Whole talks, as people have them. Turns are parted by ` / `, and mine begin with `>`."""

import pytest

from tests.insights.test_obligations import owed, quotes


def left(talk):
    found = owed(*talk.split(" / "))
    return quotes(found.questions), quotes(found.requests), quotes(found.promises)


@pytest.mark.parametrize(
    "text",
    [
        "我这周四之前给您出个方案",
        "这个我来跟进，有消息通知你",
        "I'll loop in our engineer tomorrow",
        "I'll walk you through the plan on Friday",
        "Sending the contract over shortly",
        "Leave it with me",
        "我回公司就发你",
    ],
)
def test_a_promise_needs_no_stock_phrase(text):
    assert left(f">{text}") == ([], [], [text])


@pytest.mark.parametrize(
    "text",
    ["If you sign today I'll ship tomorrow", "I'll see you tomorrow", "I'll work from home today"],
)
def test_an_offer_or_a_plan_of_my_own_is_no_promise(text):
    assert left(f">{text}") == ([], [], [])


@pytest.mark.parametrize(
    "text",
    [
        "给个价",
        "周五的会你准备下材料",
        "赠品一直没给我啊",
        "We'll need a copy of your licence",
        "你把合同再改改",
        "麻烦开发票",
        "我还没收到发票",
        "Could you escalate this?",
        "Please review the attached and advise",
        "Still need the questionnaire though",
    ],
)
def test_a_request_needs_no_stock_phrase(text):
    assert left(f"{text} / >ok") == ([], [text], [])


@pytest.mark.parametrize(
    "text", ["含不含安装", "保修几年", "是现货还是预售", "谁负责对接", "能发顺丰吗"]
)
def test_a_question_needs_no_mark(text):
    assert left(text) == ([text], [], [])
    assert left(f"{text} / >可以") == ([], [], [])


@pytest.mark.parametrize(
    "text", ["过几天再说", "没什么问题", "不用不用", "水果什么的", "yes please"]
)
def test_a_question_word_alone_asks_nothing(text):
    assert left(text) == ([], [], [])


@pytest.mark.parametrize(
    "talk",
    [
        "帮我把测试报告发过来 / >好，今天下班前给你 / 不用了，我在共享盘找到了",
        "can you send me the Q1 numbers / >on it / nvm, Priya already sent them",
        ">I'll book the venue tomorrow / Hold off on the venue",
        ">明天给你送两盒茶叶 / 别送了，太客气",
        "Can you call me? / Actually never mind, sorted it",
        ">我周五把方案给你 / 项目取消了",
        ">I'll send the deck tonight / >Sorry, scratch that, legal said no",
        ">我明天把合同发你 / >发过去了，你看下条款",
        "发我下报价 / >好的晚点发您 / 报价看了，有点贵",
    ],
)
def test_what_is_withdrawn_or_seen_to_be_done_is_not_owed(talk):
    assert left(talk) == ([], [], [])


@pytest.mark.parametrize(
    "later",
    [
        ">要不要寄个样品？ / 不用了",
        "钥匙找到了",
        "no need to rush",
        ">今天发不了",
        ">会议改到周三",
        ">好了，先忙",
    ],
)
def test_such_words_about_something_else_leave_the_promise(later):
    assert left(f">我明天发你报价 / {later}")[2] == ["我明天发你报价"]


@pytest.mark.parametrize(
    ("talk", "day"),
    [
        (">我明天把对账单发你 / 好 / >抱歉对账单今天出不来，改到周四吧", 3),
        (">I'll send the invoice tomorrow / ok / >Sorry, make that Wednesday", 2),
        ("麻烦开下发票 / >好的明天开", 1),
    ],
)
def test_a_day_alone_sets_or_moves_a_promise(talk, day):
    (promise,) = owed(*talk.split(" / ")).promises

    assert promise.quote == talk.rpartition(">")[2]
    assert (promise.due_at - promise.row.at) // 86_400_000 == day


def test_an_answer_that_names_one_question_leaves_the_other():
    assert left("工期多久？ / 保修几年？ / >工期两个月")[0] == ["保修几年？"]
    assert left("工期多久？ / 保修几年？ / >工期两个月，五年")[0] == []


def test_pictures_in_a_row_and_their_caption_are_one_delivery():
    asked = "把案例发我 / 麻烦发下报价"

    assert left(f"{asked} / >[图片] / >[图片] / >这几套是案例")[1] == ["麻烦发下报价"]
