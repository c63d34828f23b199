import pytest

from kith.errors import InputError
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


@pytest.mark.parametrize("key", ["sender", "from_nickname"])
def test_the_only_one_who_spoke_in_a_bare_array_is_not_taken_for_me(tmp_path, key):
    rows = [{key: "小满", "local_id": 1, "timestamp": 1741944600, "content": "早"}]

    (reading,) = read(write(tmp_path, "a.json", rows)).readings

    assert (reading.sender, reading.is_me) == ("小满", False)


def test_a_bare_array_with_one_name_and_one_blank_is_a_private_chat(tmp_path):
    base = {"timestamp": 1741944600, "type": "文本", "content": "早"}
    rows = [base | {"sender": "", "local_id": 1}, base | {"sender": "林舟", "local_id": 2}]

    readings = read(write(tmp_path, "a.json", rows)).readings

    assert [(r.sender, r.is_me) for r in readings] == [("对方", False), ("林舟", True)]


def test_missing_and_empty_fields_are_tolerated(tmp_path):
    base = {"sender_username": "wxid_man", "sender_group_nickname": "小满", "timestamp": 1741944600}
    rows = [
        base | {"type": "图片"},
        base | {"type": "", "content": "早"},
        base | {"type": "text", "content": "好", "timestamp": None},
        base | {"type": 10000, "content": "小满加入了群聊"},
    ]
    readings = [reading for _, reading in read(write(tmp_path, "a.json", rows)).pairs]

    assert [reading.kind for reading in readings] == ["media", "text", "text", "notice"]
    assert (readings[2].sender, readings[2].time) == ("小满", None)


def test_the_default_yaml_is_refused_with_the_way_out(kith, tmp_path):
    yaml = "chat: 小满\nmessages:\n- content: 早\n  local_id: 1\n  timestamp: 1741944600\n"

    with pytest.raises(InputError, match="again with --json"):
        kith.imports.add(write(tmp_path, "history.yaml", yaml))
