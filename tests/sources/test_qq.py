import json

import pytest

from kith.errors import InputError
from tests.sources.support import read, write

BANNER = "消息记录（此消息记录为文本格式，不支持重新导入）\n\n"
RULE = "=" * 64
ME = {"uid": "u_me", "uin": "30001", "name": "石榴"}
FRIEND = {"uid": "u_friend", "uin": "30002", "name": "青竹", "nickname": "竹子"}
INFO = {"name": "陶艺班", "type": "group", "selfUid": "u_me", "selfUin": "30001"}


def section(folder, title, messages):
    return f"{RULE}\n消息分组:{folder}\n{RULE}\n消息对象:{title}\n{RULE}\n\n{messages}\n\n"


def read_group(tmp_path, messages):
    return read(write(tmp_path, "a.txt", BANNER + section("我的群聊", "陶艺班", messages)))


def element(kind, **data):
    return {"type": kind, "data": data}


def row(*elements, text="", **fields):
    content = {"text": text, "elements": list(elements)}
    return {"id": "1", "timestamp": 1748743200000, "sender": FRIEND, "content": content} | fields


def old_row(text, content=None, **fields):
    return {
        "messageId": "9",
        "timestamp": "2024-02-03T04:05:06.000Z",
        "sender": FRIEND,
        "content": {"text": text} | (content or {}),
    } | fields


def read_rows(tmp_path, *rows, info=INFO):
    return read(write(tmp_path, "a.json", {"metadata": {}, "chatInfo": info, "messages": rows}))


def write_chunk(folder, name, *words):
    lines = [json.dumps(row(element("text", text=word), id=word)) for word in words]
    return write(folder, name, "\n".join(lines) + "\n")


def write_manifest(folder, *chunks):
    return write(folder, "manifest.json", {"chatInfo": INFO, "chunked": {"chunks": chunks}})


def test_each_section_of_a_text_file_is_its_own_chat(tmp_path):
    group = section("我的群聊", "陶艺班", f"2022-01-02 9:00:00 青竹(30002)\n开窑了\n{RULE}\n下一段")
    friend = section("同学", "青竹", "2022-01-03 9:00:00 石榴\n在吗")
    result = read(write(tmp_path, "全部.txt", BANNER + group + friend))
    assert [text for _, _, text in result.texts] == [f"开窑了\n{RULE}\n下一段", "在吗"]
    assert [(chat.title, chat.is_group) for chat in result.chats] == [
        ("陶艺班", True),
        ("青竹", None),
    ]
    assert [member.name for member in result.chats[1].members] == ["青竹"]


@pytest.mark.parametrize(
    ("who", "name", "account"),
    [
        ("【群主】青竹(30002)", "青竹", "30002"),
        ("青竹(40004)(30002)", "青竹(40004)", "30002"),
        ("青竹<Zhu@Example.com>", "青竹", "zhu@example.com"),
        ("三班(2019)", "三班(2019)", None),
        ("(30002)", "30002", "30002"),
        ("路人(80000000)", "路人", None),
        ("Amy(30002)", "Amy", "30002"),
    ],
)
def test_only_the_last_bracket_is_the_account(tmp_path, who, name, account):
    (reading,) = read_group(tmp_path, f"2022-01-02 9:00:00 {who}\n好").readings
    assert (reading.sender, reading.sender_id) == (name, account)


@pytest.mark.parametrize(
    ("clock", "expected"),
    [("12:05:00 AM", "00:05"), ("1:05:00 PM", "13:05"), ("下午 1:05:00", "13:05")],
)
def test_twelve_hour_clocks_are_read(tmp_path, clock, expected):
    result = read_group(tmp_path, f"2022-01-02 {clock} 青竹(30002)\n好")
    assert result.texts == [["青竹", f"2022-01-02T{expected}", "好"]]


@pytest.mark.parametrize(
    "body",
    [
        "时间：\n2022-01-09 07:30:00 集合",
        "时间：\n\n2022-01-09 07:30:00 集合",
        "2022-01-09 07:30:00",
    ],
)
def test_a_typed_time_does_not_start_a_message(tmp_path, body):
    result = read_group(tmp_path, f"2022-01-02 9:00:00 青竹(30002)\n{body}")
    assert result.texts == [["青竹", "2022-01-02T09:00", body]]


@pytest.mark.parametrize(
    ("who", "body", "kind", "text"),
    [
        ("(1000000)", "青竹加入本群。", "notice", "青竹加入本群。"),
        ("系统消息", "你们已是好友", "notice", "你们已是好友"),
        ("青竹(30002)", "青竹撤回了一条消息", "notice", "青竹撤回了一条消息"),
        ("青竹(30002)", "她又撤回了一条消息", "text", "她又撤回了一条消息"),
        ("青竹(30002)", "[图片][表情]", "media", "[图片][表情]"),
        ("青竹(30002)", "[图片]我做的碗", "text", "我做的碗"),
        ("青竹(30002)", "", "media", ""),
    ],
)
def test_only_typed_words_are_text(tmp_path, who, body, kind, text):
    (reading,) = read_group(tmp_path, f"2022-01-02 9:00:00 {who}\n{body}").readings
    assert (reading.kind, reading.text) == (kind, text)


def test_text_without_a_banner_is_claimed_only_by_its_accounts(tmp_path):
    assert read(write(tmp_path, "a", "2022-01-02 9:00:00 青竹(30002)\n好\n")).formats == {"qq"}
    assert "qq" not in read(write(tmp_path, "b", "2022-01-02 09:00:00 青竹\n好\n")).formats


def test_an_impossible_date_is_reported_with_its_line(tmp_path):
    with pytest.raises(InputError, match="line 9"):
        read_group(tmp_path, "2022-13-45 9:00:00 青竹(30002)\n好")


def test_the_number_is_the_account_and_the_uid_is_kept(tmp_path):
    words = element("text", text="好")
    result = read_rows(tmp_path, row(words), row(words, sender={"uid": "u_me", "name": "石榴"}))
    assert [(r.sender_id, r.is_me) for r in result.readings] == [("30002", False), ("30001", True)]
    friend = result.chats[0].members[1]
    assert (friend.other_ids, friend.other_names) == (("u_friend",), ("竹子",))


def test_elements_give_words_reply_mentions_and_files(tmp_path):
    (reading,) = read_rows(
        tmp_path,
        row(
            element("reply", referencedMessageId="7", senderName="石榴", content="几点"),
            element("at", uid="u_me", name="石榴"),
            element("text", text=" 八点[图片]"),
            element("image", filename="碗.jpg"),
        ),
    ).readings
    assert (reading.text, reading.reply_to) == ("@石榴 八点[图片]", "7")
    assert reading.parts.quote.text == "几点"
    assert (reading.parts.mentions, reading.parts.attachments) == (("30001",), ("碗.jpg",))


def test_a_reply_may_have_no_target(tmp_path):
    reply = element("reply", referencedMessageId=None, messageId="55")
    (reading,) = read_rows(tmp_path, row(reply, element("text", text="对"))).readings
    assert (reading.text, reading.reply_to) == ("对", None)


def test_recalled_words_are_not_kept(tmp_path):
    (reading,) = read_rows(tmp_path, row(element("text", text="说错了"), recalled=True)).readings
    assert (reading.kind, reading.text) == ("notice", "")


@pytest.mark.parametrize(
    "label", ["[回复消息]", "[回复 石榴: 看[图片]]\n", "[回复 石榴: 看…]\n", ""]
)
def test_an_older_reply_loses_its_label(tmp_path, label):
    reply = {"messageId": "7", "senderName": "石榴", "content": "看[图片]"}
    (reading,) = read_rows(tmp_path, old_row(f"{label}好看", {"reply": reply})).readings
    assert (reading.text, reading.id, reading.reply_to) == ("好看", "9", "7")


def test_older_rows_have_their_kinds(tmp_path):
    result = read_rows(
        tmp_path,
        old_row("[图片: a[1].jpg]", {"resources": [{"fileName": "a[1].jpg"}]}),
        old_row("[语音 3秒]"),
        old_row("入群", isSystemMessage=True),
        old_row("说错了", isRecalled=True),
        old_row("入群", sender={"uid": "0", "name": "0"}),
        old_row("[合并转发: 聊天记录]"),
        old_row("很久以前", sender={"uid": "u_old", "uin": "0", "name": "老周"}),
    )
    assert result.kinds == ["media", "media", "notice", "notice", "notice", "forward", "text"]
    assert result.texts == [["老周", "2024-02-03T04:05", "很久以前"]]


def test_a_private_chat_lists_a_silent_partner(tmp_path):
    info = INFO | {"name": "青竹", "type": "private"}
    mine = row(element("text", text="在吗"), sender=ME)
    assert [m.name for m in read_rows(tmp_path, mine, info=info).chats[0].members] == [
        "石榴",
        "青竹",
    ]
    chat = read_rows(tmp_path, mine, info=info | {"peerUin": "30002"}).chats[0]
    assert chat.id == "private:30001:30002"


@pytest.mark.parametrize(
    "entry", [{"relativePath": "chunks/1.jsonl"}, {"file": "chunks\\1.jsonl"}, {"file": "1.jsonl"}]
)
def test_chunks_are_read_once_through_their_manifest(tmp_path, entry):
    write_manifest(tmp_path, entry)
    write_chunk(tmp_path, "chunks/1.jsonl", "一", "二")
    result = read(tmp_path)
    assert [reading.text for reading in result.readings] == ["一", "二"]
    assert [chat.title for chat in result.chats] == ["陶艺班"]


@pytest.mark.parametrize("words", [["一"], ["一", "二"]])
def test_a_lone_chunk_is_read(tmp_path, words):
    result = read(write_chunk(tmp_path, "renamed.txt", *words))
    assert (result.formats, [reading.text for reading in result.readings]) == ({"qq"}, words)


def test_a_chunk_that_the_manifest_omits_is_still_read(tmp_path):
    write_manifest(tmp_path, {"relativePath": "chunks/1.jsonl"})
    write_chunk(tmp_path, "chunks/1.jsonl", "一")
    write_chunk(tmp_path, "chunks/2.jsonl", "二")
    assert len(read(tmp_path).readings) == 2


def test_a_missing_chunk_is_reported(tmp_path):
    with pytest.raises(InputError, match=r"chunks\[0\].*1\.jsonl' is missing"):
        read(write_manifest(tmp_path, {"relativePath": "chunks/1.jsonl"}))


def test_a_fault_in_a_chunk_names_the_chunk(tmp_path):
    write_manifest(tmp_path, {"relativePath": "chunks/1.jsonl"})
    write(tmp_path, "chunks/1.jsonl", json.dumps(row()) + "\n" + json.dumps(row(timestamp="soon")))
    with pytest.raises(InputError, match=r"1\.jsonl, line 2"):
        read(tmp_path)


def test_a_malformed_element_is_reported_with_its_path(tmp_path):
    with pytest.raises(InputError, match=r"\$\.messages\[0\]\.content\.elements\[0\]\.data"):
        read_rows(tmp_path, row(element("text", text=[])))
