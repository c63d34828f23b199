import pytest

from kith.errors import InputError
from tests.sources.support import read, write

FIRST = "May 07, 2025  5:29:42 PM"
SECOND = "May 07, 2025  5:31:00 PM"
ANSWER = "This message responded to an earlier message."


def read_text(tmp_path, text, name="export.txt"):
    return read(write(tmp_path, name, text))


def read_body(tmp_path, body):
    (reading,) = read_text(tmp_path, f"{FIRST}\nRuth Oyelaran\n{body}\n\n").readings
    return reading


def test_me_is_the_owner_and_a_handle_is_an_account(tmp_path):
    text = f"{FIRST}\nRuth@Example.com\nhi\n\n{SECOND} (Read by them after 2 seconds)\nMe\nho\n\n"
    result = read_text(tmp_path, text)
    assert [(r.sender_id, r.is_me) for r in result.readings] == [
        ("ruth@example.com", False),
        (None, True),
    ]


@pytest.mark.parametrize(
    "added",
    [
        "Reactions:\nLoved by Me\nLaughed by +12025550100\n",
        "Tapbacks:\n    🎉 by Me\n    Sticker from Me: /Users/r/a.heic",
        "Sent with Invisible Ink",
        "~/Library/Messages/Attachments/0a/10/AB-12/Boat trip.HEIC",
        "attachments/3/41.caf\nTranscription: hello there",
        "Attachment missing!",
    ],
)
def test_what_the_exporter_adds_is_not_text(tmp_path, added):
    assert read_body(tmp_path, f"We moved\n{added}").text == "We moved"


@pytest.mark.parametrize(
    "typed",
    [
        "Loved by everyone",
        "Reactions:\nnone so far",
        "Sent with love, Mum",
        "Sticker from the fair fell off",
        "see src/main.py\n/etc/hosts",
        FIRST,
        f"When?\n\n{SECOND}",
        f"When?\n\n{SECOND} it says\nso hurry",
        "    indented",
    ],
)
def test_typed_lines_that_resemble_them_are_kept(tmp_path, typed):
    assert read_body(tmp_path, typed).text == typed


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("Attachment missing!", "media"),
        ("Sticker from Me: attachments/1/2.heic", "media"),
        ("SharePlay Message\nEnded", "media"),
        ("This message was deleted from the conversation!", "notice"),
        ("They unsent this message part 5 seconds after sending!", "notice"),
    ],
)
def test_messages_without_words_have_their_kind(tmp_path, body, kind):
    assert read_body(tmp_path, body).kind == kind


def test_the_last_edit_is_the_text(tmp_path):
    reading = read_body(tmp_path, f"{FIRST} Teusday\nEdited 1 minute, 2 seconds later: Tuesday")
    assert (reading.text, reading.edited) == ("Tuesday", 1)


def test_an_announcement_is_a_notice(tmp_path):
    text = f"{FIRST} You renamed the conversation to Crew\n\n{SECOND}\nMe\nhi\n\n"
    assert read_text(tmp_path, text).kinds == ["notice", "text"]


def test_a_threaded_reply_counts_once_and_stays_out_of_its_parent(tmp_path):
    result = read_text(
        tmp_path,
        f"{FIRST}\nRuth\nattachments/1/2.jpeg\n    {SECOND}\n    Me\n    Nice\n\nWhose?\n\n"
        f"Our new boat\n\n{SECOND}\nMe\nNice\n\nWhose?\n{ANSWER}\n\n",
    )
    assert [(r.sender, r.text) for r in result.readings] == [
        ("Ruth", "Our new boat"),
        ("Me", "Nice\n\nWhose?"),
    ]
    assert result.readings[1].parts.quote.text == "Our new boat"


def test_a_reply_printed_only_under_its_parent_is_kept(tmp_path):
    result = read_text(
        tmp_path, f"{FIRST}\nRuth\nTea?\n    {SECOND}\n    Me\n    Yes\nplease\n\n\n"
    )
    assert [(r.sender, r.text) for r in result.readings] == [
        ("Ruth", "Tea?"),
        ("Me", "Yes\nplease"),
    ]


def test_the_file_name_lists_people_who_never_answered(tmp_path):
    text = f"{FIRST}\nMe\nhi\n\n"
    (single,) = read_text(tmp_path, text, "+12025550100.txt").chats
    (group,) = read_text(tmp_path, text, "+12025550100, r@example.com.txt").chats
    assert (single.id, single.is_group, len(single.members)) == ("+12025550100", False, 1)
    assert (group.id, group.is_group, len(group.members)) == (None, True, 2)


def test_a_log_is_not_claimed(tmp_path):
    assert "imessage" not in read_text(tmp_path, f"{FIRST} org.app.Main run\nINFO: up\n").formats


def test_a_file_cut_after_a_time_is_reported(tmp_path):
    with pytest.raises(InputError, match=r"line 5.*sender is missing"):
        read_text(tmp_path, f"{FIRST}\nMe\nhi\n\n{SECOND}\n")
