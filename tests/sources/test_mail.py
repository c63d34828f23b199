import base64

import pytest

from kith.errors import InputError
from kith.sources import limits
from tests.sources.support import minute, read, write

SEPARATOR = "From ada@example.com Mon Mar 10 07:00:00 2025\n"
ATTRIBUTION = "On Mon, Mar 10, 2025 at 4:30 AM Ben Ito <ben@example.org> wrote:"


def letter(body="Hello", **headers):
    fields = {
        "From": "Ada Quill <Ada@Example.com>",
        "To": "ben@example.org",
        "Date": "Mon, 10 Mar 2025 09:30:00 +0100",
        "Subject": "Keys",
    } | {name.replace("_", "-"): value for name, value in headers.items()}
    return "".join(f"{k}: {v}\n" for k, v in fields.items() if v is not None) + f"\n{body}\n"


def multipart(subtype, *parts):
    body = "".join(f"--b\n{part}\n" for part in parts) + "--b--"
    return {"body": body, "Content_Type": f'multipart/{subtype}; boundary="b"'}


def read_one(tmp_path, body="Hello", encoding="utf-8", **headers):
    (reading,) = read(write(tmp_path, "a.eml", letter(body, **headers), encoding)).readings
    return reading


def read_box(tmp_path, *letters, separator=SEPARATOR):
    return read(write(tmp_path, "Inbox", "\n".join(separator + text for text in letters)))


@pytest.mark.parametrize(
    "separator",
    [
        SEPARATOR,
        "From - Mon Mar  3 07:00:00 2025\r\n",
        "From 17@xxx Mon Mar 10 07:00:00 +0000 2025\n",
    ],
)
def test_only_a_dated_line_before_a_header_starts_a_message(tmp_path, separator):
    body = f"a\n\nFrom here on\nNote: b\n\n{SEPARATOR}is a separator\n>From me"
    result = read_box(tmp_path, letter(body), letter("two"), separator=separator)
    assert [r.text for r in result.readings] == [body.replace(">", ""), "two"]


def test_a_chat_is_the_set_of_correspondents(tmp_path):
    answer = letter(From="Ben Ito <BEN@example.org>", To="ada@example.com", Bcc="x@example.net")
    result = read_box(tmp_path, letter(), answer, letter(Cc='"Roe, Cy" <cy@example.net>'))
    pair, trio = result.chats
    assert (pair.is_group, trio.is_group) == (False, True)
    assert pair.id == read_box(tmp_path, answer).chats[0].id != trio.id
    assert "example" not in pair.id
    assert [member.name for member in trio.members] == ["Ada Quill", "Ben Ito", "Roe, Cy"]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("ada@example.com", "ada@example.com"),
        ("ada@example.com (Ada Quill)", "Ada Quill"),
        ("Quill, Ada <ada@example.com>", "Quill, Ada"),
        ("=?utf-8?Q?Quill=2C?=\n =?utf-8?Q?_Ad=C3=A1?= <ada@example.com>", "Quill, Adá"),
        ('"=?GB2312?B?zfWGtA==?=" <ada@example.com>', "王喆"),
        ("Adá Quill <ada@example.com>", "Adá Quill"),
    ],
)
def test_the_address_is_the_account_and_the_name_its_label(tmp_path, written, name):
    reading = read_one(tmp_path, From=written)
    assert (reading.sender, reading.sender_id) == (name, "ada@example.com")


def test_replies_are_linked_by_their_ids(tmp_path):
    reading = read_one(tmp_path, Message_ID="<c@x>", References="<a@x>\n <b@x>")
    assert (reading.id, reading.reply_to) == ("c@x", "b@x")


@pytest.mark.parametrize(
    ("date", "expected", "basis"),
    [
        ("10 Mar 2025 09:30:00 -0000", "09:30", "instant"),
        ("Mon, 10 Mar 2025 09:30:00 +0800 (CST)", "01:30", "instant"),
        ("Mon, 10 Mar 2025 09:30:00", "09:30", "wall_clock"),
        ("2025-03-10T09:30:00+02:00", "07:30", "instant"),
        ("some day", "07:00", "wall_clock"),
        (None, "07:00", "wall_clock"),
    ],
)
def test_the_date_header_gives_the_time_or_else_the_separator(tmp_path, date, expected, basis):
    (reading,) = read_box(tmp_path, letter(Date=date)).readings
    assert (minute(reading.time), reading.time.basis) == (f"2025-03-10T{expected}", basis)


def test_raw_bytes_are_read_in_the_successor_of_their_label(tmp_path):
    reading = read_one(
        tmp_path,
        "李堃到了",
        "gbk",
        From="王喆 <w@example.com>",
        Content_Type="text/plain; charset=gb2312",
    )
    assert (reading.sender, reading.text) == ("王喆", "李堃到了")


@pytest.mark.parametrize("charset", ["us-ascii", "no-such-charset", "hex"])
def test_text_with_a_useless_label_is_still_read(tmp_path, charset):
    text = "Grüße aus Köln, schöne Größe"
    assert read_one(tmp_path, text, Content_Type=f"text/plain; charset={charset}").text == text


@pytest.mark.parametrize(
    "history",
    [
        f"{ATTRIBUTION}\n> Where?\n> {ATTRIBUTION}\n>> Earlier",
        f"> {ATTRIBUTION}\n> \n> Where?",
        "On Mon, Mar 10, 2025 at 4:30 AM Ben Ito <ben@example.org>\nwrote:\n\n> Where?",
        "> On Mar 10, 2025, at 4:30 AM, Ben Ito\n> <ben@example.org> wrote:\n>\n> Where?",
        "On Monday, Ben wrote:\n> Where?",
        f"{ATTRIBUTION}\nWhere?",
        "在 2025年3月10日 09:00，本 写道：\nWhere?",
        "-----Original Message-----\nFrom: Ben\nSent: Monday\n\nWhere?",
        "------------------&nbsp;原始邮件&nbsp;------------------\n发件人: 本\n\nWhere?",
        "________________________________\nFrom: Ben Ito\nSent: Monday\nTo: Ada\n\nWhere?",
        "发件人： 本\n发送时间： 2025-03-10 09:00\n\nWhere?",
        "> Where?",
    ],
)
def test_quoted_history_is_kept_apart(tmp_path, history):
    reading = read_one(tmp_path, f"On 5 May 2025 at the door.\n{history}")
    assert (reading.text, reading.parts.quote.text) == ("On 5 May 2025 at the door.", "Where?")


@pytest.mark.parametrize(
    "typed",
    [
        "On the card she wrote:\nbe well",
        "From: Oslo\nTo: Rome\nDate: 5 May",
        "a\n--\nb",
        "a\n\n\nb",
    ],
)
def test_typed_lines_that_resemble_history_are_kept(tmp_path, typed):
    assert read_one(tmp_path, typed).text == typed


def test_answers_between_quotes_are_kept(tmp_path):
    body = f"{ATTRIBUTION}\n> Where?\n\nAt home.\n\n> When?\n\nAt six."
    assert read_one(tmp_path, body).text == "At home.\n\nAt six."


@pytest.mark.parametrize(
    ("ending", "signature"), [("-- \nAda, potter", "Ada, potter"), ("Sent from my iPhone",) * 2]
)
def test_subject_and_signature_are_parts(tmp_path, ending, signature):
    reading = read_one(tmp_path, f"Hello\n\n{ending}\n\n{ATTRIBUTION}\n> Where?")
    assert reading.text == "Hello"
    assert (reading.parts.subject, reading.parts.signature) == ("Keys", signature)


def test_forwarded_words_are_not_the_senders(tmp_path):
    forwarded = "---------- Forwarded message ---------\nFrom: Cy <cy@example.net>\n\nI am 40"
    bare, noted = read_one(tmp_path, forwarded), read_one(tmp_path, f"See this\n\n{forwarded}")
    assert (bare.kind, bare.text, bare.parts.forwarded_from) == (
        "forward",
        "I am 40",
        "cy@example.net",
    )
    assert (noted.kind, noted.text, noted.parts.quote.text) == ("text", "See this", "I am 40")


def test_flowed_lines_are_joined(tmp_path):
    body = "one long \nline\n next\n-- \nAda"
    reading = read_one(tmp_path, body, Content_Type="text/plain; format=flowed")
    assert (reading.text, reading.parts.signature) == ("one long line\nnext", "Ada")


def test_html_is_read_where_there_is_no_plain_text(tmp_path):
    html = (
        "<style>p{}</style><div>Tr&egrave;s <b>bien</b>,\n yes</div><div><br></div>"
        '<div>a<br>b</div><script>x()</script><div class="gmail_signature">Ada</div>'
        "<div>On Mon, Mar 10, 2025 Ben wrote:</div><blockquote><p>Where?</p></blockquote>"
    )
    parts = multipart(
        "alternative", "Content-Type: text/plain\n\n", f"Content-Type: text/html\n\n{html}"
    )
    reading = read_one(tmp_path, **parts)
    assert reading.text == "Très bien, yes\n\na\nb"
    assert (reading.parts.signature, reading.parts.quote.text) == ("Ada", "Where?")


def test_attached_files_and_messages_are_named_but_not_read(tmp_path):
    notes = base64.b64encode(b"not typed here").decode()
    parts = multipart(
        "mixed",
        "Content-Type: text/plain\nContent-Transfer-Encoding: base64\n"
        f"Content-Disposition: attachment; filename*=utf-8''caf%C3%A9.txt\n\n{notes}",
        f"Content-Type: message/rfc822\n\n{letter('inner words')}",
    )
    reading = read_one(tmp_path, **parts)
    assert (reading.kind, reading.text) == ("media", "")
    assert reading.parts.attachments == ("café.txt", "message/rfc822")


@pytest.mark.parametrize(
    ("headers", "kind"),
    [
        ({"Auto_Submitted": "auto-replied"}, "bot"),
        ({"From": "no-reply@example.com"}, "bot"),
        ({"List_Unsubscribe": "<mailto:u@example.com>"}, "bot"),
        ({"Precedence": "bulk", "List_Post": "<mailto:l@example.com>"}, "text"),
        ({"Auto_Submitted": "no"}, "text"),
    ],
)
def test_mail_from_machines_is_not_text(tmp_path, headers, kind):
    assert read_one(tmp_path, **headers).kind == kind


def test_odd_messages_are_counted_and_the_rest_is_read(tmp_path):
    odd = [letter(From=None), letter(X_Gmail_Labels="Spam,Unread"), letter(To="(" * 5000)]
    result = read_box(tmp_path, *odd, letter("kept"))
    assert result.readings[-1].text == "kept"
    assert result.warnings[:2] == [
        "1 message(s) left out for want of a sender, the first at line 1",
        "1 message(s) left out as spam, the first at line 8",
    ]


def test_a_message_past_the_limit_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 500)
    with pytest.raises(InputError, match=r"line 9.*larger than the limit"):
        read_box(tmp_path, letter(), letter("long\n" * 200))


def test_a_chat_pasted_into_a_mail_stays_a_mail(tmp_path):
    path = write(tmp_path, "a.txt", letter("[2025-05-01 09:00:12] Me: hi"))
    assert read(path).formats == {"email"}


def test_a_saved_web_page_is_not_claimed(tmp_path):
    assert "email" not in read(write(tmp_path, "a", letter(From="<Saved by Blink>"))).formats
