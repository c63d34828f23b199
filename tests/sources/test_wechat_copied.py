from datetime import date

import pytest

from kith.errors import InputError
from kith.sources import Quote
from tests.sources.support import read, write

MAC = "{name} 2025/03/14 15:0{n}"
MAC_12_HOURS = "{name} 2025/3/14 3:0{n}\u202fPM"
MAC_CHINESE = "{name}  2025/03/14 下午3:0{n}"
VERSION_4 = "{name}\n2025年03月14日 15:0{n}"
WINDOWS = "{name}:"
CLOCK_ONLY = "{name} 15:0{n}"
DATED = [MAC, MAC_12_HOURS, MAC_CHINESE, VERSION_4]
TALK = [("Ivo 林", "周五吃饭吗"), ("阿远", "好\n几点"), ("Ivo 林", "七点")]


def pasted(tmp_path, header, talk=TALK, gap="\n\n", **options):
    parts = [f"{header.format(name=name, n=n)}\n{body}" for n, (name, body) in enumerate(talk)]
    return read(write(tmp_path, "pasted", gap.join(parts)), **options)


def said(result):
    return [(reading.sender, reading.text) for _, reading in result.pairs]


@pytest.mark.parametrize("gap", ["\n\n", "\n"])
@pytest.mark.parametrize("header", [*DATED, WINDOWS, "{name}：", CLOCK_ONLY])
def test_each_client_gives_the_same_messages(tmp_path, header, gap):
    result = pasted(tmp_path, header, gap=gap)
    assert (result.formats, said(result), result.warnings) == ({"wechat"}, TALK, [])
    times = [f"2025-03-14T15:0{n}" for n in range(3)] if header in DATED else [None] * 3
    assert [time for _, time, _ in result.texts] == times


@pytest.mark.parametrize(("header", "clock"), [(WINDOWS, "00:00"), (CLOCK_ONLY, "15:02")])
def test_given_day_makes_an_approximate_time(tmp_path, header, clock):
    result = pasted(tmp_path, header, day=date(2025, 3, 14))
    assert result.texts[-1][1] == f"2025-03-14T{clock}"
    assert {reading.time.basis for reading in result.readings} == {"approximate"}


@pytest.mark.parametrize("header", [MAC, VERSION_4, WINDOWS])
@pytest.mark.parametrize(
    "body",
    [
        "18:30",
        "几点\n18:30",
        "一\n\n二",
        "要带的:\n雨伞",
        "看这里\n\n注意:\n别迟到",
        "航班 2025/04/01 10:00\n别迟到",
        "记一下\n\n航班 2025/04/01 10:00",
        "记一下\n\n集合 10:00\n北门",
    ],
)
def test_typed_lines_that_look_like_headers_stay_in_their_message(tmp_path, header, body):
    talk = [TALK[0], ("阿远", body), TALK[2]]
    assert said(pasted(tmp_path, header, talk)) == talk


def test_two_people_speaking_once_with_dates_are_a_chat(tmp_path):
    talk = [("Q", "在吗"), ("今天也要加油啊！", "在")]
    assert said(pasted(tmp_path, MAC, talk)) == talk


def test_media_and_quotes_are_not_the_senders_words(tmp_path):
    reply = "「Ivo 林：周五吃饭吗」\n- - - - - - - - - - - - - - -\n好[微笑]"
    talk = [("Ivo 林", "[图片]"), ("阿远", reply), ("老莫", "[文件] 菜单.pdf")]
    picture, answer, file = pasted(tmp_path, WINDOWS, talk).readings
    assert (picture.kind, file.kind, file.parts.attachments) == ("media", "media", ("菜单.pdf",))
    assert (answer.text, answer.parts.quote) == ("好[微笑]", Quote("周五吃饭吗", "Ivo 林"))


def test_code_fence_around_it_is_not_part_of_a_message(tmp_path):
    text = "```text\n林青:\n在吗\n\n阿远:\n在\n\n林青:\n好\n```\n"
    assert said(read(write(tmp_path, "pasted", text)))[-1] == ("林青", "好")


@pytest.mark.parametrize(
    "text",
    [
        "Dear Ivo:\nThank you for the parcel.\n",
        "Groceries:\nmilk\n\nErrands:\nbank\n\nCalls:\ndentist\n",
        "Q:\nWhy?\n\nA:\nBecause.\n\nQ:\nWhen?\n\nA:\nSoon.\n",
        "优点：\n便宜\n\n缺点：\n慢\n\n优点：\n轻\n\n缺点：\n贵\n",
        "spec:\n  size: 1\n---\nspec:\n  size: 2\n",
        "Shop:\n- milk\n\nHome:\n- sweep\n\nShop:\n- eggs\n",
        "Standup 09:30\nWent well.\n\nReview 14:00\nRan late.\n",
        "2025/03/14 09:30\nIt rained.\n\n2025/03/14 21:00\nIt stopped.\n",
        "Meeting 2025/03/14 09:30\nBudget.\n\nMeeting 2025/03/21 09:30\nHiring.\n",
        "We landed on 2025/03/14 09:30\nand slept all day.\n",
        "An essay.\n\nIvo:\nHello\n\nIvo:\nAgain\n",
    ],
)
def test_prose_and_notes_do_not_pass_for_a_chat(tmp_path, text):
    assert "wechat" not in read(write(tmp_path, "notes.txt", text)).formats


def test_impossible_time_is_reported_by_its_line(tmp_path):
    with pytest.raises(InputError, match="line 1: 25:00 is not a time"):
        pasted(tmp_path, "{name} 2025/03/14 25:0{n}")


def test_a_paste_too_short_to_tell_is_read_once_the_format_is_named(kith):
    paste = "林青:\n在吗\n\n阿远:\n在\n".encode()

    with pytest.raises(InputError, match="kith import wechat"):
        kith.imports.add(paste, me="林青")
    kith.imports.add(paste, me="林青", format="wechat")

    assert [(m.sender, m.text) for m in kith.messages.list()] == [("林青", "在吗"), ("阿远", "在")]
