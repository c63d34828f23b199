import pytest

from kith.errors import InputError
from tests.sources.support import minute, read


def test_dates_are_counted_back_from_the_capture(files):
    rows = [
        ("23:50", False, "在吗"),
        ("", False, "[图片]"),
        ("00:10", True, "在"),
        ("08:00", False, "早"),
    ]
    result = read(files.chat_records("2026-04-18T07:30:00.123456+08:00", *rows))

    assert [(r.sender, r.is_me, r.kind, minute(r.time)) for _, r in result.pairs] == [
        ("王姐", False, "text", "2026-04-16T23:50"),
        ("王姐", False, "media", None),
        ("我", True, "text", "2026-04-17T00:10"),
        ("王姐", False, "text", "2026-04-17T08:00"),
    ]


@pytest.mark.parametrize(
    ("row", "place"), [(("25:61", True, "a"), "time"), (("09:00", "perhaps", "a"), "is_from_me")]
)
def test_a_bad_row_is_named_by_its_path(files, row, place):
    with pytest.raises(InputError, match=rf"\$\.messages\[0\]\.{place}"):
        read(files.chat_records("2026-04-18T09:30:00", row))


@pytest.mark.parametrize(
    "captured",
    ["2026-04-18", "2026-04-18T09:30:00+0800", "2026-04-18 09:30 +08:00", "20260418_093000"],
)
def test_any_spelling_of_the_capture_gives_the_same_day(files, captured):
    result = read(files.chat_records(captured, ("09:00", True, "早")))

    assert result.texts == [["我", "2026-04-18T09:00", "早"]]


def test_the_time_of_capture_is_needed_only_to_date_messages(files):
    assert read(files.chat_records("", ("", True, "早"))).texts == [["我", None, "早"]]
    with pytest.raises(InputError, match="--date"):
        read(files.chat_records("", ("09:00", True, "早")))
