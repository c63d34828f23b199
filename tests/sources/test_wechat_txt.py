import pytest

from kith.errors import InputError
from kith.sources import Quote
from tests.sources.support import SAMPLES, read, write


def chat(tmp_path, *bodies):
    text = "".join(f"2024-05-04 10:0{n}:00 林青\n{body}\n\n" for n, body in enumerate(bodies))
    return read(write(tmp_path, "林青.txt", text))


def test_sample_has_its_notice_and_its_quote_apart():
    result = read(SAMPLES / "36-wechat-memotrace-txt")
    assert result.kinds == ["text", "media", "notice", "text", "media"]
    assert (result.readings[2].sender, result.readings[2].text) == ("", "你撤回了一条消息")
    assert result.readings[3].parts.quote == Quote("店下周三开业", "表哥 阿峰")


@pytest.mark.parametrize(
    "body",
    [
        "一\n\n二",
        "[微笑]",
        "[图片]看到了吗",
        "引用:鲁迅:我没说过",
        "    x = 1\n    y = 2",
        "安排\n2024-06-01 09:00:00 开会\n别迟到",
        "你说过\n2024-01-01 09:00:00 林青\n一定来",
    ],
)
def test_typed_text_stays_whole(tmp_path, body):
    assert [text for *_, text in chat(tmp_path, body, "好").texts] == [body, "好"]


@pytest.mark.parametrize(
    "body",
    [
        "[文件]",
        "            [链接]:title:新店\n            url:https://example.com\n            ",
        "    新店开业\n    https://example.com",
        "[链接]\n    新店开业",
        "【分享链接】\n标题：新店",
    ],
)
def test_placeholders_and_cards_are_media(tmp_path, body):
    assert chat(tmp_path, body, "好").kinds == ["media", "text"]


@pytest.mark.parametrize("quote", ["引用:阿远:一\n二", "引用:未知", "引用：阿远: 一"])
def test_quote_is_not_part_of_the_words(tmp_path, quote):
    assert chat(tmp_path, f"好\n{quote}").texts[0][2] == "好"


def test_name_that_starts_like_a_time_of_day_is_a_name(tmp_path):
    result = read(write(tmp_path, "a.txt", "2024-05-04 10:00:00 PM 小王\n好\n"))
    assert result.texts == [["PM 小王", "2024-05-04T10:00", "好"]]


def test_line_kept_in_a_message_though_like_a_header_is_pointed_out(tmp_path):
    assert "first line 3" in chat(tmp_path, "安排\n2024-06-01 09:00:00 开会", "好").warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "2024-05-04 10:00:00 started\n2024-05-04 10:00:01 stopped\n",
        "2024-05-04 10:00:00 ERROR failed\nTraceback\n\n2024-05-04 10:00:01 ERROR failed\nAgain\n",
        "One\nTwo\nThree\nFour\n\n2024-05-04 10:00:00 Arrived\nIt rained.\n",
    ],
)
def test_logs_and_notes_are_not_taken_for_it(tmp_path, text):
    assert "wechat" not in read(write(tmp_path, "a.txt", text)).formats


def test_impossible_date_is_reported_by_its_line(tmp_path):
    text = "2024-05-04 10:00:00 林青\n好\n\n2024-13-04 10:00:00 林青\n好\n"
    with pytest.raises(InputError, match="line 4"):
        read(write(tmp_path, "a.txt", text))
