import json

import pytest

from kith.errors import InputError
from kith.sources import Quote
from tests.sources.support import SAMPLES, read, write

SWITCH = {"msgid": "s", "action": "switch", "time": 1762135380137, "user": "MoLan"}


def message(msgid="1", text="下周交货", **more):
    return {
        "msgid": msgid,
        "action": "send",
        "from": "MoLan",
        "tolist": ["wmQx81"],
        "roomid": "",
        "msgtime": 1762135200137,
        "msgtype": "text",
        "text": {"content": text},
    } | more


def archive(tmp_path, *rows):
    return read(write(tmp_path, "renamed.log", "".join(json.dumps(row) + "\n" for row in rows)))


def test_sample_is_one_chat_in_which_a_repeated_id_counts_once():
    result = read(SAMPLES / "38-wecom")
    [chat] = result.chats
    assert (chat.id, chat.is_group, len(chat.members)) == ("TangYue|wmAbCdEAAAx1y2z3", False, 2)
    assert result.kinds == ["text", "text", "media", "notice", "text"]
    assert result.readings[3].reply_to == result.readings[2].id


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("document", [message(), [SWITCH, message()]])
def test_one_object_or_an_array_is_read(tmp_path, document, indent):
    result = read(write(tmp_path, "a.json", json.dumps(document, indent=indent)))
    assert (result.formats, result.texts) == (
        {"wecom"},
        [["MoLan", "2025-11-03T02:00", "下周交货"]],
    )


@pytest.mark.parametrize("tolist", ["wmQx81", '["wmQx81"]', "[wmQx81]", "wmQx81,"])
def test_times_and_recipients_may_be_strings(tmp_path, tolist):
    result = archive(
        tmp_path, SWITCH, message(), message("2", tolist=tolist, msgtime="1762135200137")
    )
    assert len(result.chats) == 1
    assert result.readings[0].time == result.readings[1].time


def test_room_is_one_chat_whoever_is_in_it(tmp_path):
    rows = message(roomid="wr1"), message("2", roomid="wr1", tolist="wmQx81,HeJing")
    [chat] = archive(tmp_path, *rows).chats
    assert (chat.id, chat.is_group) == ("wr1", True)
    assert {member.id for member in chat.members} == {"MoLan", "wmQx81", "HeJing"}


@pytest.mark.parametrize(
    ("text", "words", "quoted"),
    [
        ("这是一条引用/回复消息：\n“何静：\n几号”\n------\n五号", "五号", "几号"),
        (
            'This is a quote/reply:\n"何静: \n几号"\n------\n五号\n------\n六号',
            "五号\n------\n六号",
            "几号",
        ),
        (
            "这是一条引用/回复消息：\n“何静:\n一\n------\n二”\n------\n五号",
            "五号",
            "一\n------\n二",
        ),
        ("「何静：几号」\n- - - - - - - - - - - - - - -\n五号", "五号", "几号"),
    ],
)
def test_reply_is_parted_from_its_quote(tmp_path, text, words, quoted):
    [reading] = archive(tmp_path, message(text=text)).readings
    assert (reading.text, reading.parts.quote) == (words, Quote(quoted, "何静"))


def test_line_of_dashes_alone_is_typed_text(tmp_path):
    assert archive(tmp_path, message(text="一\n------\n二\n")).texts[0][2] == "一\n------\n二\n"


def test_mixed_message_keeps_all_its_texts(tmp_path):
    items = [
        {"type": "text", "content": json.dumps({"content": "看图\n"})},
        {"type": "image", "content": "{}"},
        {"type": "text", "content": {"content": "要蓝色\n"}},
    ]
    result = archive(
        tmp_path,
        message(msgtype="mixed", mixed={"item": items}),
        message("2", msgtype="mixed", mixed={"item": items[1:2]}),
    )
    assert (result.kinds, result.readings[0].text) == (["text", "media"], "看图\n要蓝色")


def test_files_forwards_and_robots_are_nobodys_words(tmp_path):
    result = archive(
        tmp_path,
        message(msgtype="file", file={"filename": "报价.xlsx"}),
        message("2", msgtype="chatrecord", chatrecord={"title": "群聊的记录", "item": []}),
        message("3", msgtype="external_redpacket", redpacket={}),
        message("4", **{"from": "wbjc7bDwAAJVylUKpSA3Z5U11tDO4AAA"}),
        message("5", **{"from": "wbzhang"}),
    )
    assert result.kinds == ["media", "forward", "media", "bot", "text"]
    assert result.readings[0].parts.attachments == ("报价.xlsx",)


@pytest.mark.parametrize(
    "fault",
    [
        {"from": None},
        {"msgtime": "soon"},
        {"msgtype": ""},
        {"tolist": []},
        {"text": {}},
        {"msgtype": "mixed", "mixed": {"item": [{"type": "text", "content": "{"}]}},
    ],
)
def test_faulty_row_is_reported_by_its_line(tmp_path, fault):
    with pytest.raises(InputError, match="line 2"):
        archive(tmp_path, message(), message("2") | fault)
