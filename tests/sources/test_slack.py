import pytest

from kith.errors import InputError
from kith.sources.reading import Quote
from tests.sources.support import read, write

USERS = [
    {"id": "U1", "name": "noor.h", "real_name": "Noor Hale", "profile": {"display_name": "noor"}},
    {"id": "U2", "name": "jo", "profile": {"display_name": "", "real_name": "Jo Park"}},
    {"id": "U3", "name": "deploy", "real_name": "Deploy", "is_bot": True},
]
DAY = "2025-03-14.json"


def message(text="hello", **fields):
    return {"type": "message", "user": "U1", "text": text, "ts": "1741953600.000100"} | fields


def read_day(folder, *messages):
    write(folder, "users.json", USERS)
    write(folder, "channels.json", [{"id": "C1", "name": "tea", "members": ["U1", "U2"]}])
    write(folder, f"tea/{DAY}", messages)
    return read(folder)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("<@U2> and <@U8|old> and <@U9>", "@Jo Park and @old and @U9"),
        ("<#C1> <#C1|> <#C7|cake> <!here>", "#tea #tea #cake @here"),
        ("<!subteam^S1|@cooks>", "@cooks"),
        ("<https://example.com/?a=1&amp;b=2|this>", "https://example.com/?a=1&b=2"),
        ("<mailto:jo@example.com|jo@example.com>", "jo@example.com"),
        ("&lt;@U2&gt; &amp;lt; &copy;", "<@U2> &lt; &copy;"),
    ],
)
def test_markup_becomes_what_a_reader_saw(tmp_path, written, shown):
    assert read_day(tmp_path, message(written)).readings[0].text == shown


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({"subtype": "thread_broadcast"}, "text"),
        ({"subtype": "file_share", "files": [{"name": "a.pdf"}]}, "text"),
        ({"text": "", "files": [{"mode": "tombstone"}]}, "media"),
        ({"subtype": "channel_topic"}, "notice"),
        ({"bot_id": "B1"}, "bot"),
        ({"user": "U3"}, "bot"),
        ({"user": "USLACKBOT"}, "bot"),
    ],
)
def test_kind_follows_the_subtype_and_the_sender(tmp_path, fields, kind):
    assert read_day(tmp_path, message(**fields)).kinds == [kind]


def test_old_upload_keeps_only_its_comment(tmp_path):
    text = "<@U1|noor> uploaded a file: <https://example.com/f|plan> and commented: look"
    assert read_day(tmp_path, message(text, subtype="file_share")).readings[0].text == "look"


def test_thread_reply_points_at_its_parent_by_the_exact_ts(tmp_path):
    ts = message()["ts"]
    reply = message("<@U1>", ts="1741953700.000000", thread_ts=ts, edited={"ts": "1741953800.0"})
    parent, child = read_day(tmp_path, message(thread_ts=ts), reply).readings
    assert (parent.id, parent.reply_to, child.reply_to) == (ts, None, ts)
    assert (child.edited, child.parts.mentions) == (1741953800000, ("U1",))


def test_shared_message_is_a_quote_or_a_forward(tmp_path):
    shared = [{"is_share": True, "text": "theirs", "author_name": "Jo"}]
    result = read_day(tmp_path, message(attachments=shared), message("", attachments=shared))
    assert result.kinds == ["text", "forward"]
    assert result.readings[0].parts.quote == Quote("theirs", "Jo")


def test_direct_and_private_chats_are_found_in_their_tables(tmp_path):
    write(tmp_path, "dms.json", [{"id": "D1", "members": ["U1", "U2"]}])
    write(tmp_path, "groups.json", [{"id": "G1", "name": "hush"}])
    write(tmp_path, "mpims.json", [{"id": "G2", "name": "mpdm-noor--jo-1"}])
    for folder in ("D1", "hush", "mpdm-noor--jo-1"):
        write(tmp_path, f"{folder}/{DAY}", [message()])
    chats = read_day(tmp_path).chats
    assert [(c.id, c.is_group) for c in chats] == [("D1", False), ("G1", True), ("G2", True)]
    assert [member.name for member in chats[0].members] == ["noor", "Jo Park"]


def test_day_without_its_export_is_read_with_warnings(tmp_path):
    guest = message(user="U5", user_profile={"real_name": "Gus"})
    result = read(write(tmp_path, f"tea/{DAY}", [message(), guest, message(user="U5")]))
    assert [sender for sender, _, _ in result.texts] == ["U1", "Gus", "Gus"]
    assert (result.chats[0].title, result.chats[0].known_by_title) == ("tea", True)
    assert len(result.warnings) == 2


@pytest.mark.parametrize("fault", [{"ts": "noon"}, {"ts": "NaN"}, {"user": None}, {"text": []}])
def test_bad_row_is_named_by_its_path(tmp_path, fault):
    with pytest.raises(InputError, match=rf"{DAY}, \$\[1\]"):
        read_day(tmp_path, message(), message() | fault)


def test_fault_in_a_table_names_the_table(tmp_path):
    write(tmp_path, "dms.json", [{"members": []}])
    write(tmp_path, f"D1/{DAY}", [message()])
    with pytest.raises(InputError, match=r"dms\.json, \$\[0\]"):
        read(tmp_path)
