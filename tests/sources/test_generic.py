import json

import pytest

from kith.errors import InputError
from kith.sources import json_document
from tests.sources.support import read, write

ROW = {"sender": "Nora", "text": "你好", "timestamp": "2025-03-14T09:30:00Z"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "content",
    [
        {"messages": [ROW, ROW]},
        {"conversations": [{"messages": []}, {"messages": [ROW, ROW]}]},
        [ROW, ROW],
        f"\n{json.dumps(ROW)}\r\n\n{json.dumps(ROW)}",
        json.dumps({"avatar": "x" * 400_000, "messages": [ROW, ROW]}, indent=1),
    ],
    ids=["object", "conversations", "array", "lines", "late key"],
)
def test_every_shape_is_read(tmp_path, content, encoding):
    result = read(write(tmp_path, "chat.data", content, encoding))

    assert result.texts == [["Nora", "2025-03-14T09:30", "你好"]] * 2


@pytest.mark.parametrize(
    ("timestamp", "basis"),
    [
        (1741944600, "instant"),
        (1741944600.25, "instant"),
        (1741944600000, "instant"),
        ("1741944600", "instant"),
        ("2025-03-14T17:30:00+08:00", "instant"),
        ("2025-03-14 09:30:00 UTC", "instant"),
        ("2025-03-14T09:30Z", "instant"),
        ("Fri, 14 Mar 2025 04:30:00 -0500", "instant"),
        ("2025-03-14T09:30:00", "wall_clock"),
        ("14/3/2025 9:30", "wall_clock"),
        ("14/03/25, 9:30:00 AM", "wall_clock"),
        ("3/14/2025 9:30", "wall_clock"),
        ("2025/3/14 9:30", "wall_clock"),
        ("2025年3月14日 上午9:30", "wall_clock"),
        ("Mar 14, 2025 9:30 AM", "wall_clock"),
        ("March 14, 2025, 9:30 am", "wall_clock"),
    ],
)
def test_every_spelling_of_a_time_is_read(tmp_path, timestamp, basis):
    result = read(write(tmp_path, "a.json", [ROW | {"timestamp": timestamp}]))

    assert (result.texts[0][1], result.readings[0].time.basis) == ("2025-03-14T09:30", basis)


def test_ids_are_strings_and_the_empty_ones_are_absent(tmp_path):
    rows = [ROW | {"id": 2**64 + 1, "sender_id": 0, "reply_to": "", "is_user": True}]
    (reading,) = read(write(tmp_path, "a.json", rows)).readings

    assert (reading.id, reading.sender_id, reading.reply_to) == (str(2**64 + 1), None, None)
    assert not reading.is_me


def test_a_conversation_brings_its_labels(tmp_path):
    labels = {"id": 7, "platform": "sms", "title": "Work", "context": "business"}
    (chat,) = read(write(tmp_path, "a.json", {"messages": [ROW]} | labels)).chats

    assert (chat.id, chat.platform, chat.title, chat.context) == ("7", "sms", "Work", "business")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ([ROW, ROW | {"text": 5}], r"\$\[1\]\.text: expected 'str', got 'int'"),
        ({"messages": [{"sender": "a", "text": "b"}]}, r"\$\.messages\[0\]: .*'timestamp'"),
        ([ROW | {"timestamp": "soon"}], r"\$\[0\]: 'soon' is not a time"),
        ([ROW | {"timestamp": 1e30}], r"\$\[0\]: the number is not a time"),
        ([ROW | {"timestamp": "2025-13-01T00:00:00Z"}], r"\$\[0\]: .*is not a date"),
        (json.dumps(ROW) + "\n\n{oops\n", "line 3: not valid JSON"),
        (
            json.dumps({"messages": [ROW, ROW]}, indent=1)[:-30],
            r"\$\.messages\[1\].*not valid JSON",
        ),
        ('{"a":' + "[" * 5000, "limit of 200 levels"),
    ],
)
def test_a_fault_is_named_with_its_file_and_place(tmp_path, content, complaint):
    with pytest.raises(InputError, match=rf"a\.json.*{complaint}"):
        read(write(tmp_path, "a.json", content))


def test_long_arrays_inside_long_arrays_come_back_whole_from_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(json_document, "_BLOCK_WEIGHT", 600)
    conversations = [
        {"id": f"c{c}", "messages": [ROW | {"text": f"{c}-{m}"} for m in range(c)]}
        for c in range(30)
    ]

    result = read(write(tmp_path, "a.json", {"conversations": conversations}))

    assert [(chat.id, reading.text) for chat, reading in result.pairs] == [
        (f"c{c}", f"{c}-{m}") for c in range(30) for m in range(c)
    ]
