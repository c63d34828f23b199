import pytest

from kith.errors import InputError
from kith.sources import Quote
from tests.sources.support import SAMPLES, read, write

PRIVATE = {"wxid": "wxid_lin", "displayName": "林青", "nickname": "青青", "type": "私聊"}
GROUP = {"wxid": "77@chatroom", "displayName": "读书会", "type": "群聊"}


def row(content, type="文本消息", **more):
    sender = {"isSend": 0, "senderUsername": "wxid_lin", "senderDisplayName": "林青"}
    return (
        {"localId": 1, "createTime": 1757476800, "type": type, "content": content} | sender | more
    )


def export(tmp_path, *rows, session=PRIVATE):
    return read(write(tmp_path, "renamed.txt", {"session": session, "messages": rows}))


def test_sample_keeps_the_room_the_owner_and_what_a_reply_answers():
    result = read(SAMPLES / "34-wechat-weflow")
    notice, said, reply, image, _ = result.readings
    assert (result.chats[0].id, result.chats[0].is_group) == ("4400001@chatroom", True)
    assert (notice.kind, notice.sender, notice.sender_id) == ("notice", "", None)
    assert (reply.text, reply.is_me, reply.reply_to) == ("一定到", True, said.id)
    assert reply.parts.quote == Quote("我十月八号结婚", "白露")
    assert (image.kind, image.parts.attachments) == ("media", ("4.jpg",))


def test_echotrace_lists_the_other_person_even_if_only_i_spoke(tmp_path):
    result = export(
        tmp_path, row("在吗", isSend=1, senderUsername="wxid_me", senderDisplayName="阿远")
    )
    [member] = result.chats[0].members
    assert result.formats == {"wechat"}
    assert (member.name, member.id, member.other_names) == ("林青", "wxid_lin", ("青青",))
    assert result.readings[0].id is None


@pytest.mark.parametrize(
    ("content", "fields", "words", "quote"),
    [
        ("好[引用 林青：九点：北门]", {}, "好", Quote("九点：北门", "林青")),
        ("好[引用 林青：行[引用 我：走吗]]", {}, "好", Quote("行[引用 我：走吗]", "林青")),
        ("好", {"quotedSender": "林青", "quotedContent": "走"}, "好", Quote("走", "林青")),
        (
            "写[引用 甲：乙]吧[引用 林青：怎么写]",
            {"quotedSender": "林青", "quotedContent": "怎么写"},
            "写[引用 甲：乙]吧",
            Quote("怎么写", "林青"),
        ),
    ],
)
def test_reply_is_parted_from_its_quote(tmp_path, content, fields, words, quote):
    [reading] = export(tmp_path, row(content, "引用消息", **fields)).readings
    assert (reading.text, reading.parts.quote) == (words, quote)


def test_typed_text_stays_whole_whatever_it_looks_like(tmp_path):
    texts = ["[图片]", "写[引用 甲：乙]", "@林青\u2005来吗"]
    result = export(tmp_path, *(row(text, localType=49) for text in texts))
    assert [text for *_, text in result.texts] == texts
    assert result.readings[2].parts.mentions == ("林青",)


def test_transcripts_forwards_and_unknown_types_are_nobodys_words(tmp_path):
    result = export(
        tmp_path,
        row("明天见", "语音消息"),
        row("甲: 你好", "聊天记录"),
        row(None, "新奇消息"),
        row("群公告", senderUsername="77@chatroom"),
        session=GROUP,
    )
    assert result.kinds == ["media", "forward", "media", "notice"]
    assert "新奇消息" in result.warnings[0]


def test_my_row_never_takes_the_other_persons_id(tmp_path):
    [reading] = export(tmp_path, row("到了", isSend=1)).readings
    assert (reading.sender, reading.sender_id, reading.is_me) == ("我", None, True)


@pytest.mark.parametrize(
    "fault",
    [{"createTime": None}, {"content": 5}, {"senderUsername": "", "senderDisplayName": None}],
)
def test_faulty_row_is_reported_by_its_path(tmp_path, fault):
    with pytest.raises(InputError, match=r"\$\.messages\[1\]"):
        export(tmp_path, row("一"), row("二") | fault, session=GROUP)
