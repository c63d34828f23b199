from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kith.text.folding import fold
from kith.text.moments import moments

FRIDAY = datetime(2025, 3, 14, 10, 0)


def read(text, said=FRIDAY, **options):
    return moments(fold(text), said, **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("明天下午3点", "03-15 15:00"),
        ("後天早上九點半", "03-16 09:30"),
        ("下周一下午两点一刻", "03-17 14:15"),
        ("今晚8点", "03-14 20:00"),
        ("晚上12点", "03-15 00:00"),
        ("中午一点", "03-14 13:00"),
        ("3点见", "03-14 15:00"),
        ("9点", "03-14 21:00"),
        ("3月20号 14:30", "03-20 14:30"),
        ("明天周六上午10点", "03-15 10:00"),
        ("半小时后", "03-14 10:30"),
        ("一个半小时后", "03-14 11:30"),
        ("今天下班前", "03-14 18:00"),
        ("next Friday 3pm", "03-21 15:00"),
        ("3:30 p.m. tomorrow", "03-15 15:30"),
        ("at 4 on Tuesday", "03-18 16:00"),
        ("Friday, March 28 at noon", "03-28 12:00"),
        ("Friday 9am", "03-21 09:00"),
        ("tomorrow morning at 7", "03-15 07:00"),
        ("in 2 hours", "03-14 12:00"),
        ("by EOD Monday", "03-17 18:00"),
    ],
)
def test_a_clock_time_is_counted_from_when_it_was_said(text, expected):
    (found,) = read(text)

    assert (f"{found.first:%m-%d %H:%M}", found.unit) == (expected, "minute")


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("下周三", "2025-03-19", None),
        ("下下个礼拜天", "2025-03-30", None),
        ("这周一", "2025-03-10", None),
        ("周二", "2025-03-18", None),
        ("下周一起吃饭", "2025-03-17", "2025-03-23"),
        ("看一下周末有没有空", "2025-03-15", "2025-03-16"),
        ("月底前", "2025-03-31", None),
        ("下个月初", "2025-04-01", "2025-04-10"),
        ("下月15号", "2025-04-15", None),
        ("5号", "2025-04-05", None),
        ("1月5日", "2025-01-05", None),
        ("明年三月", "2026-03-01", "2026-03-31"),
        ("年底", "2025-12-01", "2025-12-31"),
        ("国庆前", "2025-10-01", None),
        ("3个工作日内", "2025-03-19", None),
        ("两周后", "2025-03-28", None),
        ("三天前", "2025-03-11", None),
        ("2025-04-02", "2025-04-02", None),
        ("the day after tomorrow", "2025-03-16", None),
        ("Wednesday next week", "2025-03-19", None),
        ("last Friday", "2025-03-07", None),
        ("by the end of the month", "2025-03-31", None),
        ("mid-April", "2025-04-11", "2025-04-20"),
        ("2nd of May", "2025-05-02", None),
        ("by 3/20", "2025-03-20", None),
        ("a couple of weeks ago", "2025-02-28", None),
    ],
)
def test_days_are_counted_from_when_they_were_said(text, first, last):
    (found,) = read(text)

    assert (str(found.first.date()), str(found.last.date())) == (first, last or first)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "便宜一点",
            "有三点建议",
            "3号楼",
            "然后天气变了",
            "每周三",
            "这周边很安静",
            "2月30日",
            "3点5万",
        ),
        *(
            "I sat in the sun",
            "good morning",
            "it may be 2 may not",
            "priced at 5 dollars",
            "by 3/4",
        ),
    ],
)
def test_what_only_looks_like_a_time_is_none(text):
    assert read(text) == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("我周五前发您", "周五前"),
        ("最晚下周三给", "最晚下周三"),
        ("need it by Monday.", "by Monday"),
    ],
)
def test_a_deadline_includes_the_word_that_makes_it_one(text, words):
    (found,) = read(text)

    assert (text[found.start : found.end], found.is_deadline) == (words, True)


def test_a_date_without_a_year_is_in_the_coming_one():
    assert read("1月5日", datetime(2025, 12, 20))[0].first == datetime(2026, 1, 5)


def test_looking_back_a_bare_day_is_the_latest():
    found = read("周二或者20号或者6月1日", ahead=False)

    assert [str(one.first.date()) for one in found] == ["2025-03-11", "2025-02-20", "2024-06-01"]


PIECES = [
    "下",
    "上",
    "周",
    "月",
    "年",
    "底",
    "3",
    "31",
    "0",
    "十",
    "两",
    "半",
    "点",
    "号",
    "前",
    "后",
    "天",
    ":",
    "/",
    "晚上",
    "个",
    "next",
    "in",
    "may",
    "week",
    "at",
    "pm",
]


@given(st.lists(st.sampled_from([*PIECES, " "]), max_size=12), st.datetimes(), st.booleans())
def test_any_text_gives_times_that_lie_within_it(parts, said, ahead):
    text = "".join(parts)

    for one in read(text, said, ahead=ahead):
        assert 0 <= one.start < one.end <= len(text)
        assert one.first <= one.last
