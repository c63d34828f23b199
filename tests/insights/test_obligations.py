from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from kith.insights.obligations import open_in
from kith.sources import wechat_text
from kith.store.rows import Row

MONDAY = int(datetime(2025, 3, 10, 9, tzinfo=UTC).timestamp() * 1000)


def owed(*lines, zone=UTC, hours_apart=0.1):
    """A line that begins with > is mine."""
    rows = []
    for number, line in enumerate(lines):
        text, at = line.removeprefix(">"), MONDAY + int(number * hours_apart * 3_600_000)
        kind = "media" if wechat_text.is_placeholder(text) or "[文件]" in text else "text"
        times = (at, number, at, "instant", "second")
        rest = (None, None, 0, None, False, False)
        rows.append(Row(number + 1, 1, int(line[0] == ">"), *times, kind, text, *rest))
    return open_in(rows, {1}, zone)


def quotes(items):
    return [one.quote for one in items]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "我周五前发您",
            "好的，明天给您报价",
            "回头把合同寄给你",
            "我问一下师傅再回复您",
            "效果图做好了就发您",
        ),
        *("明天发您，可以吗？", "我帮您申请一下折扣", "稍后给您回电话", "下周三之前出方案"),
        *(
            "I'll send the quote by Friday",
            "Let me check and get back to you",
            "Will call you later",
        ),
        *(
            "I will have the report ready by Monday",
            "You'll have it tomorrow",
            "I can send it over tonight",
            "We’ll get that to you Monday",
        ),
    ],
)
def test_a_promise_is_open_until_kept(text):
    assert quotes(owed(f">{text}").promises) == [text]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "我想想",
            "我看看",
            "你明天发我吧",
            "昨天发您了",
            "明天可能发不了",
            "要不要明天发您？",
            "我明天出差",
        ),
        *(
            "明天沙发到货",
            "今天发现一家好店",
            "今天已经发给你了",
            "明天我打算休息",
            "今天天气不错",
            "我今天发烧",
        ),
        *("I'll think about it", "I won't send it", "Maybe I'll call", "I sent it yesterday"),
        *("Will you send it?", "I'll be on holiday", "Let me know what you think"),
    ],
)
def test_musing_asking_and_telling_promise_nothing(text):
    assert owed(f">{text}").promises == []


def test_a_promise_is_due_at_the_end_of_its_day_in_the_users_zone():
    (promise,) = owed(">我周五前发您", zone=ZoneInfo("Asia/Shanghai")).promises

    assert promise.due_at == datetime(2025, 3, 14, 15, 59, tzinfo=UTC).timestamp() * 1000


@pytest.mark.parametrize(
    "later",
    [
        ">[文件] 王姐家v2.pdf",
        ">报价单发您了，请查收",
        ">报价是12万8",
        ">发您邮箱了",
        "报价收到了",
        "不用发了",
    ],
)
def test_delivery_settles_the_promise_and_the_request_behind_it(later):
    found = owed("麻烦发一下报价", ">好的，我周五前发您", later)

    assert (found.requests, found.promises) == ([], [])


@pytest.mark.parametrize(
    "later",
    [
        ">[动画表情]",
        ">周末愉快",
        ">合同发您了",
        ">报价还没做好",
        "收到",
        "好的谢谢",
        "报价还没收到",
        ">太好了",
    ],
)
def test_other_talk_settles_neither(later):
    found = owed("麻烦发一下报价", ">好的，我周五前发您", later)

    assert (quotes(found.requests), len(found.promises)) == (["麻烦发一下报价"], 1)


def test_of_two_promises_only_the_one_delivered_is_kept():
    found = owed(">I'll send the contract today. I'll email the photos too.", ">Here are the pics")

    assert quotes(found.promises) == ["I'll send the contract today."]


def test_half_of_what_was_promised_leaves_it_open():
    assert len(owed(">明天把报价和合同发您", ">报价发您了").promises) == 1
    assert owed(">明天把报价和合同发您", ">报价发您了", ">合同也发您了").promises == []


def test_a_promise_made_again_is_owed_once_on_the_later_terms():
    found = owed(">明天发您报价", "好", ">抱歉，周五一定发")

    assert quotes(found.promises) == ["抱歉，周五一定发"]


def test_a_question_is_open_until_i_answer():
    assert quotes(owed("你好。工期要多久", "Is tiling included?").questions) == [
        "工期要多久",
        "Is tiling included?",
    ]
    assert owed("工期要多久", ">两个月").questions == []


@pytest.mark.parametrize("reply", [">稍等", ">我问一下师傅", ">在的", ">[动画表情]"])
def test_putting_off_is_no_answer(reply):
    assert quotes(owed("在吗", "工期要多久", reply).questions)[-1:] == ["工期要多久"]


def test_the_answer_keeps_a_promise_to_find_out():
    asked = ("Is oak in stock?", ">Let me check and get back to you", "thanks")
    found = owed(*asked, ">Yes, we have oak")

    assert (len(owed(*asked).promises), found.promises, found.questions) == (1, [], [])


@pytest.mark.parametrize(
    "text", ["我还在考虑呢", "多少都行", "真的吗？", "好的呢", "https://a.example/?q=1"]
)
def test_some_things_only_look_like_questions(text):
    assert owed(text).questions == []


@pytest.mark.parametrize(
    "text",
    [
        "能发个案例看看吗？",
        "把合同发我",
        "帮我算一下总价",
        "Could you send the invoice?",
        "pls share the deck",
    ],
)
def test_agreeing_does_not_meet_a_request(text):
    found = owed(text, ">ok")

    assert (quotes(found.requests), found.questions) == ([text], [])


@pytest.mark.parametrize(
    "text", ["不用发我了", "朋友发我的", "我明天发给你", "Let me know if you need more"]
)
def test_some_things_only_look_like_requests(text):
    assert owed(text).requests == []


def test_a_visit_is_taken_as_made_once_the_talk_goes_on_after_it():
    assert len(owed(">明天上午我过去量房", "好的").promises) == 1
    assert owed(">明天上午我过去量房", "辛苦了", hours_apart=40).promises == []


def test_two_things_promised_for_two_days_are_two_promises():
    talk = ("今天看了样板间，麻烦发一下报价和效果图", ">我周五前把报价发您，效果图下周三给您")
    found = owed(*talk, ">报价发您了")

    assert len(owed(*talk).promises) == 2
    assert (quotes(found.promises), found.requests[0].due_at) == (["效果图下周三给您"], None)
    assert owed(*talk, ">报价发您了", ">[图片]").requests == []


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ("把地址发我", ">文三路88号"),
        ("Can you send me the door code?", ">It's 4471"),
        ("帮我算一下总价", ">大概12万"),
    ],
)
def test_what_can_be_written_in_the_answer_is_met_by_it(asked, answer):
    assert len(owed(asked, ">好的").requests) == 1
    assert owed(asked, ">好的", answer).requests == []


def test_a_bare_day_in_answer_to_when_is_a_promise():
    found = owed("方案什么时候能好？", ">大概周五")

    assert (found.questions, quotes(found.promises)) == ([], ["大概周五"])
    assert owed("你什么时候回来？", ">周五").promises == []
