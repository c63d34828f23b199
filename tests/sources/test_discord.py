import pytest

from kith.errors import InputError
from tests.sources.support import read, write

PIA = {"id": "11", "name": "pia_r", "nickname": "Pia", "isBot": False}


def message(content="hello", **fields):
    row = {"id": "1", "type": "Default", "timestamp": "2025-03-09T01:30:00.5-08:00"}
    return row | {"author": PIA, "content": content} | fields


def read_export(folder, *messages, **fields):
    channel = {"id": "20", "type": "GuildTextChat", "name": "general"}
    document = {"guild": {"id": "10", "name": "Moths"}, "channel": channel, "messages": messages}
    return read(write(folder, "renamed.json", document | fields))


def test_offset_may_change_within_a_file(tmp_path):
    later = message(id="2", timestamp="2025-03-09T03:30:00.1234567-07:00")
    times = [time for _, time, _ in read_export(tmp_path, message(), later).texts]
    assert times == ["2025-03-09T09:30", "2025-03-09T10:30"]


def test_reply_keeps_its_link_mentions_files_and_edit(tmp_path):
    row = message(
        type="Reply",
        reference={"messageId": "9007199254740993", "channelId": "20"},
        mentions=[PIA],
        attachments=[{"fileName": "wing.png"}],
        timestampEdited="2025-03-09T10:00:00Z",
    )
    (reading,) = read_export(tmp_path, row).readings
    assert (reading.kind, reading.reply_to) == ("text", "9007199254740993")
    assert (reading.parts.mentions, reading.parts.attachments) == (("11",), ("wing.png",))
    assert reading.edited == 1741514400000


def test_forwarded_words_are_never_the_senders(tmp_path):
    forward = {
        "forwardedMessage": {"content": "theirs"},
        "reference": {"type": "Forward", "messageId": "5"},
    }
    bare, commented = read_export(tmp_path, message("", **forward), message(**forward)).readings
    assert (bare.kind, bare.text, bare.reply_to) == ("forward", "theirs", None)
    assert (commented.text, commented.parts.quote.text) == ("hello", "theirs")


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({"type": "ThreadCreated"}, "notice"),
        ({"type": "46"}, "notice"),
        ({"type": 19}, "text"),
        ({"type": "20"}, "bot"),
        ({"author": PIA | {"isBot": True}}, "bot"),
        ({"content": "", "stickers": [{"name": "wave"}]}, "media"),
    ],
)
def test_kind_follows_the_type_and_the_author(tmp_path, fields, kind):
    assert read_export(tmp_path, message(**fields)).kinds == [kind]


def test_direct_chat_lists_the_silent_person_and_usernames(tmp_path):
    channel = {"id": "21", "type": "DirectTextChat", "name": "Olek"}
    (chat,) = read_export(tmp_path, message(), channel=channel).chats
    assert (chat.id, chat.title, chat.is_group) == ("21", "Olek", False)
    assert [(m.name, m.other_names) for m in chat.members] == [("Pia", ("pia_r",)), ("Olek", ())]


def test_wrong_count_is_reported(tmp_path):
    assert "says 3" in read_export(tmp_path, message(), messageCount=3).warnings[0]


@pytest.mark.parametrize("field", ["author", "timestamp"])
def test_bad_row_is_named_by_its_path(tmp_path, field):
    with pytest.raises(InputError, match=rf"\$\.messages\[1\]\.{field}"):
        read_export(tmp_path, message(), message(**{field: "?"}))
