import pytest

from kith.errors import InputError
from kith.sources.reading import Member
from tests.sources.support import read, write

NOON = 1741953600  # 2025-03-14 12:00 UTC


def message(number=1, text="hello", sender="Mira", sender_id="user7", **fields):
    row = {"id": number, "type": "message", "date": "2025-03-14T13:00:00", "text": text}
    return row | {"date_unixtime": str(NOON), "from": sender, "from_id": sender_id} | fields


def chat(*messages, **fields):
    return {"name": "Mira", "type": "personal_chat", "id": 7, "messages": list(messages)} | fields


def read_json(folder, document):
    return read(write(folder, "renamed.json", document))


def test_whole_account_has_left_chats_and_marks_the_owner(tmp_path):
    mine = message(2, "mine", "Tom", "user9")
    result = read_json(
        tmp_path,
        {
            "personal_information": {"user_id": 9, "first_name": "Tom", "username": "@tommo"},
            "chats": {
                "list": [{"type": "saved_messages", "id": 9, "messages": [mine]}, chat(message())]
            },
            "left_chats": {"list": [chat(message(), name="Choir", type="private_group")]},
        },
    )
    assert result.formats == {"telegram"}
    assert [(c.id, c.title, c.is_group) for c in result.chats] == [
        ("user9", "Saved Messages", False),
        ("user7", "Mira", False),
        ("chat7", "Choir", True),
    ]
    assert [r.is_me for r in result.readings] == [True, False, False]
    assert "tommo" in result.chats[1].members[1].other_names


def test_silent_other_person_is_a_member(tmp_path):
    result = read_json(tmp_path, chat(message(sender="Tom", sender_id="user9")))
    assert Member("Mira", "user7", other_ids=("7",)) in result.chats[0].members


def test_old_export_has_wall_clock_times_and_the_same_ids(tmp_path):
    old = message(sender_id=7, date_unixtime=None, edited="1970-01-01T01:00:00")
    (reading,) = read_json(tmp_path, chat(old)).readings
    assert (reading.sender_id, reading.time.basis, reading.edited) == ("user7", "wall_clock", 0)


def test_caption_is_text_and_keeps_its_file_mention_reply_and_edit(tmp_path):
    text = ["for ", {"type": "mention_name", "text": "Tom", "user_id": 9}, "!"]
    row = message(2, text, photo="photos/a.jpg", reply_to_message_id=1, edited_unixtime=NOON + 5)
    (reading,) = read_json(tmp_path, chat(row)).readings
    assert (reading.kind, reading.text, reading.reply_to) == ("text", "for Tom!", "1")
    assert (reading.parts.attachments, reading.parts.mentions) == (("a.jpg",), ("user9",))
    assert reading.edited == (NOON + 5) * 1000


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({"forwarded_from": "Daily Owl"}, "forward"),
        ({"forwarded_from": None}, "forward"),
        ({"via_bot": "@wiki"}, "bot"),
        ({"text": "", "poll": {"question": "Lunch?"}}, "media"),
        ({"type": "service", "actor": "Mira", "action": "pin_message"}, "notice"),
    ],
)
def test_what_the_sender_did_not_write_is_not_text(tmp_path, fields, kind):
    assert read_json(tmp_path, chat(message(**fields))).kinds == [kind]


def test_only_the_bots_side_of_a_bot_chat_is_bot(tmp_path):
    document = chat(message(1, "/start", "Tom", "user9"), message(2), type="bot_chat")
    assert read_json(tmp_path, document).kinds == ["text", "bot"]


def test_reply_to_another_chat_links_nothing(tmp_path):
    row = message(reply_to_message_id=4, reply_to_peer_id="channel3")
    assert read_json(tmp_path, chat(row)).readings[0].reply_to is None


def test_rows_that_the_exporter_could_not_write_are_reported(tmp_path):
    result = read_json(tmp_path, chat(message(), {"id": 2, "type": "unsupported"}))
    assert result.kinds == ["text"]
    assert "left some messages out" in result.warnings[0]


def test_chats_too_long_for_memory_are_read_whole(tmp_path):
    long_chat = chat(*(message(number) for number in range(1, 1501)))
    assert len(read_json(tmp_path, {"chats": {"list": [long_chat, long_chat]}}).pairs) == 3000


@pytest.mark.parametrize("fault", [{"text": 5}, {"date_unixtime": None, "date": "soon"}])
def test_bad_row_is_named_by_its_path(tmp_path, fault):
    with pytest.raises(InputError, match=r"\$\.chats\.list\[0\]\.messages\[1\]"):
        read_json(tmp_path, {"chats": {"list": [chat(message(), message(2) | fault)]}})
