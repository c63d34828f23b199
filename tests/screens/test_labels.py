from datetime import UTC, datetime

import pytest

from kith.screens.labels import Label, resolve, times_under

FRIDAY = datetime(2024, 3, 8, 20, 0)


def written(time):
    return time and f"{datetime.fromtimestamp(time.ms / 1000, UTC):%Y-%m-%d %H:%M}"


@pytest.mark.parametrize(
    ("label", "meant"),
    [
        ("14:30", "2024-03-08 14:30"),
        ("下午2：30", "2024-03-08 14:30"),
        ("凌晨12:05", "2024-03-08 00:05"),
        ("昨天 晚上9:05", "2024-03-07 21:05"),
        ("昨天14:30", "2024-03-07 14:30"),
        ("星期三 中午12:10", "2024-03-06 12:10"),
        ("周五 09:00", "2024-03-01 09:00"),
        ("3月5日 上午8:00", "2024-03-05 08:00"),
        ("3月5日 星期二 08:00", "2024-03-05 08:00"),
        ("12月30日 10:00", "2023-12-30 10:00"),
        ("2022年3月5日14:30", "2022-03-05 14:30"),
        ("2022/3/514:30", "2022-03-05 14:30"),
        ("23/3/5 14:30", "2023-03-05 14:30"),
        ("Yesterday 2:30 PM", "2024-03-07 14:30"),
        ("Wednesday 12:30AM", "2024-03-06 00:30"),
        ("Sat 14:30", "2024-03-02 14:30"),
        ("Mar 5, 2022 2:30 PM", "2022-03-05 14:30"),
        ("5 March 2022 at 14:30", "2022-03-05 14:30"),
        ("3/25/22 2:30 PM", "2022-03-25 14:30"),
        ("03-05 14:30", "2024-03-05 14:30"),
    ],
)
def test_a_label_is_read_against_the_time_of_taking(label, meant):
    time = resolve(Label(label, FRIDAY))
    assert (written(time), time.basis, time.precision) == (meant, "wall_clock", "minute")


@pytest.mark.parametrize(
    ("label", "day"),
    [("昨天", "03-07"), ("星期三", "03-06"), ("3月5日", "03-05"), ("2024.2.15", "02-15")],
)
def test_a_label_without_a_clock_gives_a_day(label, day):
    time = resolve(Label(label, FRIDAY))
    assert (written(time), time.precision) == (f"2024-{day} 00:00", "day")


def test_a_date_that_reads_two_ways_is_approximate():
    time = resolve(Label("3/5/22 14:30", FRIDAY))
    assert (written(time), time.basis) == ("2022-03-05 14:30", "approximate")


def test_without_a_time_of_taking_only_a_full_date_resolves():
    labels = ["14:30", "昨天 14:30", "周三 14:30", "3月5日 14:30", "2024年3月5日 14:30"]
    assert [written(resolve(Label(text, None))) for text in labels] == [None] * 4 + [
        "2024-03-05 14:30"
    ]


@pytest.mark.parametrize("label", ["", "25:61", "2月30日 10:00", "明天 10:00", "好的", "9" * 500])
def test_other_words_are_no_time(label):
    assert resolve(Label(label, FRIDAY)) is None


def test_a_label_that_goes_against_the_order_on_screen_dates_nothing():
    texts = ["09:00", "19:10", None, "10:20", "11:00", None]
    times = times_under([text and Label(text, FRIDAY) for text in texts])
    clocks = [time and written(time)[-5:] for time in times]
    assert clocks == ["09:00", None, None, "10:20", "11:00", "11:00"]
