import re
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kith.insights import sentiment
from kith.insights.intents import intent
from kith.insights.keywords import Keywords
from kith.insights.requirements import requirements
from kith.text.alternatives import longest_of
from kith.text.folding import fold

FRIDAY = datetime(2025, 3, 14, 10)
MOODS = {
    "positive": "非常满意|不错|👍|[强]|[ThumbsUp]|没有不满意|没有问题|一点也不贵"
    "|虽然有点贵，但是很喜欢|我很滿意|特别喜欢"
    "|not bad at all|I can't wait|no complaints, works perfectly",
    "negative": "不满意|不是很满意|一点都不好|不怎么喜欢|[捂脸]|😡"
    "|好看，但是质量很差|怎么还没发货|你凭什么"
    "|I'm not very happy|I don't like it|nice but way too expensive|never been so disappointed",
    "neutral": "你好|收到|好|他好像出差了|差不多十点到|你满意吗|贵不贵"
    "|如果有问题随时联系|明天不上班|不好意思，刚看到"
    "|美国的客户|Good morning|I would like a quote|Let me know if there are any issues|Is it good?",
}


@pytest.mark.parametrize(
    ("mood", "text"), [(mood, text) for mood, texts in MOODS.items() for text in texts.split("|")]
)
def test_sentiment_follows_negation_contrast_and_emoji(mood, text):
    assert sentiment.mood_of(sentiment.score(fold(text))) == mood


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("什么时候开会", "schedule"),
        ("明天为什么不行", "question"),
        ("開會討論一下", "meeting"),
        ("大约5公里", "general"),
        ("this book", "general"),
        ("Hi there", "greeting"),
        ("OK的", "confirm"),
        ("Could you resend it", "request"),
        ("有现货吗", "question"),
        ("在吗？", "greeting"),
    ],
)
def test_the_intent_with_most_whole_keywords_wins_and_a_tie_goes_to_the_earlier(text, expected):
    assert intent(fold(text)) == expected


def required(text):
    found = requirements(text, fold(text), FRIDAY, is_dated=True)
    return [(one.type, one.content, one.value) for one in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("明天下午3点 到", [("schedule", "明天下午3点", "2025-03-15T15:00:00")]),
        ("月底前要", [("deadline", "月底前", "2025-03-31")]),
        ("周一之前给我", [("deadline", "之前给我", "2025-03-17")]),
        ("预算 5000 元，要 10 个", [("budget", "5000元", 5000), ("quantity", "10个", 10)]),
        ("两万五左右", [("budget", "两万五", 25000)]),
        ("预算3000", [("budget", "3000", 3000)]),
        ("单价12块5", [("budget", "12块5", 12.5)]),
        ("九块九包邮", [("budget", "九块九", 9.9)]),
        ("10块3个", [("budget", "10块", 10), ("quantity", "3个", 3)]),
        ("about $1.2m", [("budget", "$1.2m", 1_200_000)]),
        ("fifteen hundred dollars", [("budget", "fifteen hundred dollars", 1500)]),
        ("two hundred and fifty units", [("quantity", "two hundred and fifty units", 250)]),
        ("a dozen chairs", [("quantity", "a dozen chairs", 12)]),
        ("thanks a million", []),
        ("a week from Monday", [("schedule", "a week from Monday", "2025-03-24")]),
        ("quarter to four", [("schedule", "quarter to four", "2025-03-14T15:45:00")]),
        ("1万个", [("quantity", "1万个", 10000)]),
        ("around $3,500.", [("budget", "$3,500", 3500)]),
        ("we need 200 branded mugs", [("quantity", "200 branded mugs", 200)]),
        (
            "two boxes by Monday",
            [("deadline", "by Monday", "2025-03-17"), ("quantity", "two boxes", 2)],
        ),
        (
            "Meet next Friday 3pm?",
            [
                ("schedule", "next Friday 3pm", "2025-03-21T15:00:00"),
                ("meeting", "Meet next Friday 3pm", "2025-03-21T15:00:00"),
            ],
        ),
    ],
)
def test_requirements_carry_their_values(text, expected):
    assert required(text) == expected


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("明晚7点到9点都在", "2025-03-15T19:00:00", "2025-03-15T21:00:00"),
        ("下午两三点", "2025-03-14T14:00:00", "2025-03-14T15:00:00"),
        ("11-1pm on Thursday", "2025-03-20T11:00:00", "2025-03-20T13:00:00"),
        ("下下周二到周四", "2025-03-25", "2025-03-27"),
        ("4月20号到25号", "2025-04-20", "2025-04-25"),
        ("between $5k and $8k", 5000, 8000),
    ],
)
def test_the_end_of_a_span_is_counted_from_its_start(text, first, last):
    (found,) = requirements(text, fold(text), FRIDAY, is_dated=True)

    assert (found.value, found.value_to) == (first, last)


def test_a_range_has_both_its_ends():
    (found,) = requirements("$5,000-$8,000", "$5,000-$8,000", FRIDAY, is_dated=True)

    assert (found.value, found.value_to, found.unit) == (5000, 8000, "USD")


@pytest.mark.parametrize(
    "text",
    [
        *(
            "之前说过了",
            "工期3个月",
            "大约3万公里",
            "电话13800138000",
            "千万别迟到",
            "一块去吧",
            "今天天气不错",
        ),
        *("简约风格", "I ran 5k today", "Nice to meet you", "it came yesterday"),
    ],
)
def test_what_only_looks_like_a_requirement_is_none(text):
    assert required(text) == []


def keywords(*texts, names=()):
    found = Keywords()
    found.add(texts, list(map(fold, texts)))
    return [one.word for one in found.best(names)]


def test_keywords_are_words_of_the_subject_and_not_clauses_or_small_talk():
    found = keywords("好的谢谢[微笑]", "橱柜的报价是多少", "橱柜报价明天给您", "橱柜用实木", "好的")

    assert found[:2] == ["橱柜", "报价"]
    assert not {"好的", "谢谢", "微笑", "明天"} & set(found)


def test_keywords_keep_their_characters_join_plurals_and_leave_out_names():
    assert keywords("報價單呢", "請給我報價單")[0] == "報價單"
    assert keywords("Sam, the invoice", "Two invoices, Sam", names=["Sam Lee"]) == ["invoice"]
    assert "product launch" in keywords("the product launch", "a product launch party")


WORDS = st.text("ab好不棒(", min_size=1, max_size=3)


@given(st.sets(WORDS, max_size=50), st.text("ab好不棒( ", max_size=6))
def test_the_pattern_of_many_words_finds_the_longest_whole_one(words, text):
    fitting = [
        word
        for word in words
        if text.startswith(word) and not (word[-1] in "ab" and text[len(word) :][:1] in ("a", "b"))
    ]

    found = re.match(longest_of(words), text)

    assert (found and found[0]) == max(fitting, key=len, default=None)
