from tests.sources.support import SAMPLES, read, write


def test_a_private_chat_marks_me_and_keeps_a_quote_beside_the_words():
    asked, answered = read(SAMPLES / "33-wechat-wxcli").readings[:2]

    assert (asked.sender_id, asked.is_me, answered.is_me) == ("wxid_mama01", False, True)
    assert (answered.parts.quote.sender, answered.parts.quote.text) == ("妈妈", "中秋回家吗")


def test_a_bare_array_of_a_group_has_ids_and_nobody_for_an_unknown_sender(tmp_path):
    base = {"timestamp": 1741944600, "type": "文本", "local_id": 1}
    rows = [
        base | {"sender": "小满", "sender_username": "wxid_man", "content": "早"},
        base | {"sender": "", "content": "谁说的"},
    ]
    result = read(write(tmp_path, "a.json", rows))

    assert result.chats[0].is_group
    assert [(r.sender, r.sender_id, r.is_me) for r in result.readings] == [
        ("小满", "wxid_man", False),
        ("", None, False),
    ]


def test_the_shape_of_digest_tools_is_known_by_the_prefix_of_its_content(tmp_path):
    contents = ["[捂脸]好", "[图片]", "[系统] 小满加入了群聊", "[合并聊天记录] 昨天"]
    rows = [
        {"id": n, "from_wxid": "w", "from_nickname": "豆架", "timestamp": 1741944600 + n}
        | {"content": content, "chat_type": "group", "quote_id": n - 1}
        for n, content in enumerate(contents, 1)
    ]
    result = read(write(tmp_path, "a.json", rows))

    assert result.kinds == ["text", "media", "notice", "forward"]
    assert result.readings[1].reply_to == "1"
