import pytest

from kith.errors import InputError
from tests.sources.support import read, write

TITLE = "[LINE] Chat history with Ines Park\nSaved on: 03/20/2025, 10:00 AM\n\n"


def read_text(tmp_path, text, **options):
    return read(write(tmp_path, "export.txt", text), **options)


def read_day(tmp_path, rows):
    return read_text(tmp_path, f"{TITLE}2025/03/14(金)\n{rows}\n")


@pytest.mark.parametrize(
    ("line", "title", "is_group"),
    [
        ("[LINE] Chat history with Ines Park", "Ines Park", False),
        ("[LINE] Chat history in Choir", "Choir", True),
        ("[LINE] 森田とのトーク履歴", "森田", False),
        ("[LINE] 山岳部のトーク履歴", "山岳部", True),
        ("[LINE] 與阿森的聊天記錄", "阿森", False),
        ("合唱团的聊天记录", "合唱团", True),
    ],
)
def test_the_title_line_names_the_chat(tmp_path, line, title, is_group):
    (chat,) = read_text(tmp_path, f"{line}\n保存\n\n2025/03/14(金)\n9:00\tOla\thi\n").chats
    assert (chat.title, chat.is_group) == (title, is_group)
    assert [member.name for member in chat.members] == ([] if is_group else [title])


@pytest.mark.parametrize(
    ("date", "expected"),
    [
        ("2025/03/14(金)", "2025-03-14"),
        ("2025/4/8週二", "2025-04-08"),
        ("2025/04/08（二）", "2025-04-08"),
        ("2025.03.14 Friday", "2025-03-14"),
        ("2025/03/14", "2025-03-14"),
        ("Tue, 03/04/2025", "2025-03-04"),
        ("Thu, 03/04/2025", "2025-04-03"),
    ],
)
def test_dates_are_read_and_the_weekday_settles_their_order(tmp_path, date, expected):
    result = read_text(tmp_path, f"{TITLE}{date}\n9:00\tOla\thi\n")
    assert (result.texts, result.warnings) == ([["Ola", f"{expected}T09:00", "hi"]], [])


def test_an_order_that_no_weekday_settles_is_a_stated_guess(tmp_path):
    text = f"{TITLE}01/06/2025\n9:00\tOla\thi\n"
    assert "--month-first" in read_text(tmp_path, text).warnings[0]
    assert read_text(tmp_path, text, date_order="mdy").texts[0][1] == "2025-01-06T09:00"


@pytest.mark.parametrize(
    ("clock", "expected"),
    [("3:05pm", "15:05"), ("12:18 AM", "00:18"), ("午後0:30", "12:30"), ("午前 7:00", "07:00")],
)
def test_clocks_are_read(tmp_path, clock, expected):
    assert read_day(tmp_path, f"{clock}\tOla\thi").texts[0][1] == f"2025-03-14T{expected}"


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ('"a\n\n2025/05/01(木)\n10:00\tBo\tb\nc"', "a\n\n2025/05/01(木)\n10:00\tBo\tb\nc"),
        ('"say ""yes""\nor ""no"""', 'say "yes"\nor "no"'),
        ('"say "yes"\nplease"', 'say "yes"\nplease'),
        ('"Hamlet"', '"Hamlet"'),
        ('"Hamlet" is on', '"Hamlet" is on'),
        ('"never closed', '"never closed'),
        ("due on\n2025/05/01", "due on\n2025/05/01"),
        ("a\tb", "a\tb"),
    ],
)
def test_quotes_wrap_a_text_of_several_lines(tmp_path, written, text):
    result = read_day(tmp_path, f'9:00\tOla\t{written}\n9:01\tBo\t"x\ny"')
    assert result.texts == [["Ola", "2025-03-14T09:00", text], ["Bo", "2025-03-14T09:01", "x\ny"]]


@pytest.mark.parametrize(
    ("columns", "kind"),
    [
        ("\tOla joined the group.", "notice"),
        ("Ola unsent a message.", "notice"),
        ("Ola\t\u2068Ola\u2069 joined the group.", "notice"),
        ("阿森\t阿森已收回訊息", "notice"),
        ("Ola\tMy mum joined the group.", "text"),
        ("Ola\t[Voice message]", "media"),
        ("Ola\t[スタンプ]", "media"),
        ("Ola\t☎ Call time 1:23", "media"),
        ("Ola\t[Photo] of what?", "text"),
    ],
)
def test_only_typed_words_are_text(tmp_path, columns, kind):
    assert read_day(tmp_path, f"9:00\t{columns}").kinds == [kind]


def test_desktop_names_are_worked_out_and_shown(tmp_path):
    result = read_text(
        tmp_path,
        "2025.03.14 Friday\n09:00 Ines Park I am here\n09:01 Ola I see\n09:02 Ola I wave\n"
        "09:03 Ines Park Stickers\n09:04 Bo Lind [Photo]\n09:05 Bo Lind joined the group.\n"
        "2025.03.15 Saturday\n10:00 Bo Lind two\nlines\n",
    )
    assert [(sender, text) for sender, _, text in result.texts] == [
        ("Ines Park", "I am here"),
        ("Ola", "I see"),
        ("Ola", "I wave"),
        ("Bo Lind", "two\nlines"),
    ]
    assert result.warnings[0].endswith("Ines Park, Ola, Bo Lind")


def test_a_diary_is_not_claimed(tmp_path):
    assert "line" not in read_text(tmp_path, "2025/03/14\n09:00 dentist at noon\n").formats


def test_a_message_without_a_date_is_reported(tmp_path):
    with pytest.raises(InputError, match=r"line 4.*before any date"):
        read_text(tmp_path, f"{TITLE}9:00\tOla\thi\n")


def test_an_impossible_time_is_reported(tmp_path):
    with pytest.raises(InputError, match=r"line 5.*not a time of day"):
        read_day(tmp_path, "25:61\tOla\thi")
