import json

import pytest

from kith.errors import InputError
from tests.sources.support import read, write

STAMP = "[2025-05-01 09:00:12]"
ACI = "EBESExQVFhcYGRobHB0eHw=="
UUID = "10111213-1415-1617-1819-1a1b1c1d1e1f"
DATA = {"date": "2025-05-01T09:00:12.345000", "sender": "Pia", "body": "Yes  ", "quote": ""}
DATA |= {"reactions": [["Me", "👍"]], "attachments": []}
CONTACT = {"aci": ACI, "e164": "12025550100", "profileGivenName": "pia", "systemGivenName": "Pia"}
GROUP = {
    "masterKey": "c2VjcmV0",
    "snapshot": {"title": {"title": "Crew"}, "members": [{"userId": ACI}]},
}
DIRECTORY = [
    {"version": "1", "backupTimeMs": "1779235200137"},
    {"account": {"givenName": "Odo"}},
    {"recipient": {"id": "1", "self": {}}},
    {"recipient": {"id": "2", "contact": CONTACT}},
    {"recipient": {"id": "3", "group": GROUP}},
    {"chat": {"id": "7", "recipientId": "2"}},
    {"chat": {"id": "8", "recipientId": "3"}},
]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def read_body(tmp_path, body):
    (reading,) = read(write(tmp_path, "Pia/chat.md", f"{STAMP} Pia: {body}\n")).readings
    return reading


def item(words=None, **fields):
    message = {"standardMessage": {"text": {"body": words}}} if words else {}
    return {
        "chatItem": {"chatId": "7", "authorId": "2", "dateSent": "1777716000137"} | message | fields
    }


def read_items(tmp_path, *items):
    return read(write(tmp_path, "renamed.txt", lines(*DIRECTORY, *items)))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("chat.md", f"{STAMP} Pia: hi\n", "signal"),
        ("pia.md", f"{STAMP} Pia: hi\n", "signal"),
        ("a.txt", f"{STAMP} Pia: hi\n{STAMP} Me: ho\n", "signal"),
        ("a.txt", f"{STAMP} Pia: hi  \n", "signal"),
        ("a.txt", f"{STAMP} Pia: hi\n(- Odo: 👍 -)\n", "signal"),
        ("a.txt", "[2025-05-01, 09:00] Pia: hi\n", "signal"),
        ("a.txt", f"{STAMP} Pia: hi\n{STAMP} Odo: ho\n", "whatsapp"),
        ("a.txt", f"{STAMP} Me: hi\n\u200e{STAMP} Pia: \u200eimage omitted\n", "whatsapp"),
        ("a.txt", "[2025-05-01, 09:00:12] Me: hi\n", "whatsapp"),
        ("_chat.txt", f"{STAMP} Me: hi\n", "whatsapp"),
    ],
)
def test_markdown_is_told_from_whatsapp(tmp_path, name, text, expected):
    assert read(write(tmp_path, name, text)).formats == {expected}


@pytest.mark.parametrize(
    ("body", "kind", "text"),
    [
        ("Look  \n(- Me: 👍, Odo: ❤️ -)![a.jpg](./media/a.jpg)  ", "text", "Look"),
        ("Look  [a (1).pdf](./media/a%20(1).pdf)  ![b[2].png](./media/b[2].png)  ", "text", "Look"),
        ("  \n(( 🐈 ))", "media", ""),
        ("  [🐈](../exported_stickers/1/2.webp)  ", "media", ""),
        ("(This message was deleted)  ", "notice", "(This message was deleted)"),
        ("Missed voice call  ", "media", "Missed voice call"),
        ("  ", "notice", ""),
        ("see [the map](https://example.com/a)  ", "text", "see [the map](https://example.com/a)"),
        ("> typed\n> too  ", "text", "> typed\n> too"),
        ("(( sighs ))  ", "text", "(( sighs ))"),
        ("time: 9", "text", "time: 9"),
    ],
)
def test_markup_is_not_text(tmp_path, body, kind, text):
    reading = read_body(tmp_path, body)
    assert (reading.sender, reading.kind, reading.text) == ("Pia", kind, text)


@pytest.mark.parametrize("quote", ["\n\n> a\n> \n> b\n\n", "\n>\n> a\n>\n> b\n>\n"])
def test_the_quote_of_a_reply_is_kept_apart(tmp_path, quote):
    reading = read_body(tmp_path, f"{quote}Why?  [plan.pdf](./media/plan.pdf)  ")
    assert (reading.text, reading.parts.quote.text) == ("Why?", "a\n\nb")
    assert reading.parts.attachments == ("plan.pdf",)


def test_the_folder_names_a_partner_who_never_answered(tmp_path):
    result = read(write(tmp_path, "Pia/chat.md", f"{STAMP} Me: hi\n"))
    assert result.readings[0].is_me
    assert [member.name for member in result.chats[0].members] == ["Pia"]


def test_a_moved_file_is_not_named_after_its_new_folder(tmp_path):
    assert read(write(tmp_path, "Downloads/chat.md", f"{STAMP} Pia: hi\n")).chats[0].title == "Pia"


def test_data_beside_the_markdown_is_not_counted_again(tmp_path):
    write(tmp_path, "Pia/chat.md", f"{STAMP} Pia: Yes  \n")
    write(tmp_path, "Pia/data.json", lines(DATA))
    assert len(read(tmp_path).readings) == 1


@pytest.mark.parametrize(
    "dump", [lambda rows: lines(*rows), lambda rows: json.dumps(rows, indent=1)]
)
def test_data_is_read_by_itself(tmp_path, dump):
    photo = DATA | {"body": "  ", "attachments": [{"name": "a.jpg", "path": "media/a.jpg"}]}
    result = read(write(tmp_path, "x.json", dump([DATA | {"quote": "\n\n> Tea?\n\n"}, photo])))
    assert (result.formats, result.kinds) == ({"signal"}, ["text", "media"])
    assert result.texts == [["Pia", "2025-05-01T09:00", "Yes"]]
    assert result.readings[0].parts.quote.text == "Tea?"


def test_an_impossible_date_is_reported_with_its_line(tmp_path):
    with pytest.raises(InputError, match="line 2"):
        read_body(tmp_path, "hi\n[2025-02-31 09:00:00] Me: ho")


def test_people_and_chats_are_known_by_lasting_ids(tmp_path):
    result = read_items(tmp_path, item("hi"), item("ho", chatId="8", authorId="1"))
    assert [(r.sender, r.sender_id, r.is_me) for r in result.readings] == [
        ("Pia", UUID, False),
        ("Odo", "self", True),
    ]
    private, group = result.chats
    assert private.id == UUID
    assert "+12025550100" in private.members[1].other_ids
    assert (group.title, group.is_group, len(group.members)) == ("Crew", True, 2)
    assert "c2VjcmV0" not in group.id


def test_a_reply_to_an_earlier_version_points_at_the_edited_message(tmp_path):
    quote = {"targetSentTimestamp": "1777715000000", "authorId": "2", "text": {"body": "Tae?"}}
    edited, reply = read_items(
        tmp_path,
        item("Tea?", revisions=[item("Tae?", dateSent="1777715000000")["chatItem"]]),
        item(authorId="1", standardMessage={"text": {"body": "Yes"}, "quote": quote}),
    ).readings
    assert (edited.text, edited.edited) == ("Tea?", 1777716000137)
    assert (reply.reply_to, reply.parts.quote.sender) == (edited.id, "Pia")


def test_a_mention_gets_its_name_back(tmp_path):
    text = {"body": "Ask \ufffc now", "bodyRanges": [{"start": 4, "mentionAci": ACI}]}
    (reading,) = read_items(tmp_path, item(standardMessage={"text": text})).readings
    assert (reading.text, reading.parts.mentions) == ("Ask @Pia now", (UUID,))


def test_items_without_words_have_their_kind(tmp_path):
    photo = {"attachments": [{"pointer": {"fileName": "a.jpg"}}]}
    result = read_items(
        tmp_path,
        item(standardMessage=photo),
        item(stickerMessage={}),
        item(updateMessage={}),
        item(remoteDeletedMessage={}),
    )
    assert result.kinds == ["media", "media", "notice", "notice"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"chatId": "9"}, "chat 9"),
        ({"authorId": "9"}, "author 9"),
        ({"dateSent": "x"}, "not a time"),
    ],
)
def test_a_broken_item_is_reported_with_its_line(tmp_path, fields, cause):
    with pytest.raises(InputError, match=f"line 8.*{cause}"):
        read_items(tmp_path, item("hi", **fields))
