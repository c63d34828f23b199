import zipfile
from datetime import date, datetime, time

import openpyxl
import pytest

from kith.errors import InputError, InvalidArgumentError
from kith.sources import ReadOptions, walk
from kith.sources.formats import spreadsheet
from tests.sources.support import Result, read, write

HEADER = "时间,发送人,内容\n"
FIRST = "2025-03-14 09:30,林青,周五一起吃饭吗\n"
SECOND = '2025-03-15 18:00,Odile Marsh,"好的，我来订位子\n""007"""\n'
CLEAN = HEADER + FIRST + SECOND
TEXTS = [
    ["林青", "2025-03-14T09:30", "周五一起吃饭吗"],
    ["Odile Marsh", "2025-03-15T18:00", '好的，我来订位子\n"007"'],
]


def table(tmp_path, text, encoding="utf-8", **options):
    return read(write(tmp_path, "chat.csv", text, encoding), **options)


def mapped(tmp_path, content, /, **columns):
    result = Result()
    with walk.files_of(write(tmp_path, "chat.csv", content)) as [file]:
        result.pairs += spreadsheet.SOURCES[0].read(file, ReadOptions(columns=columns))
    return result


def explained(path):
    assert not read(path).formats
    with walk.files_of(path) as [file]:
        return spreadsheet.explain(file)


def workbook(tmp_path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_encodings_give_the_same_messages(tmp_path, encoding):
    result = table(tmp_path, CLEAN, encoding)
    [chat] = result.chats
    assert (result.formats, result.texts) == ({"spreadsheet"}, TEXTS)
    assert (chat.platform, chat.address_book_names, chat.known_by_title) == (
        "spreadsheet",
        True,
        False,
    )


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", "\r\n"),
        HEADER.replace("\n", "\r") + FIRST.replace("\n", "\r") + SECOND,
        "sep=|\n" + CLEAN.replace(",", "|"),
        '"三月" 聊天记录,,\n\n' + CLEAN,
        HEADER + "\n,,\n" + FIRST + "  \n" + SECOND + ",,\n",
        " TIME ,Sender Name,Message (text)\n" + FIRST + SECOND,
        CLEAN + "合计,,2\n",
        CLEAN + ",Total: 2 messages,\n",
        HEADER + FIRST + "\ufeff" + HEADER + SECOND,
        HEADER + SECOND + FIRST,
    ],
)
def test_ways_of_saving_give_the_same_messages(tmp_path, text):
    result = table(tmp_path, text)
    assert (result.texts, result.kinds) == (TEXTS, ["text", "text"])


def test_message_that_says_total_is_no_totals_row(tmp_path):
    assert len(table(tmp_path, HEADER + "2025-03-14 09:30,13800000000,合计\n").texts) == 1


@pytest.mark.parametrize(
    "written",
    [
        "2025/3/14 9:30",
        "2025年3月14日 上午9点30分",
        "14.03.2025 09:30",
        "3/14/25 9:30 AM",
        "14 Mar 2025 09:30",
        "45730.3958333333",
        '"45730,3958333333"',
        "202503140930",
        "20250314093000",
        "1741944600",
        "2025-03-14T17:30:00+08:00",
    ],
)
def test_spellings_of_a_time(tmp_path, written):
    assert table(tmp_path, f"{HEADER}{written},林青,好\n").texts[0][1] == "2025-03-14T09:30"


@pytest.mark.parametrize(
    "cells",
    [
        "2025-03-14,9:30 AM",
        "45730,0.3958333333",
        "2025-03-14 00:00:00,09:30:00",
        "20250314,09.30",
        "2025-03-14,2025-03-14 09:30",
        "2025-03-14 09:30,",
    ],
)
def test_date_and_time_in_two_columns(tmp_path, cells):
    assert (
        table(tmp_path, f"Date,Time,From,Text\n{cells},Ivo,hi\n").texts[0][1] == "2025-03-14T09:30"
    )


def test_zone_in_the_heading_makes_instants(tmp_path):
    result = table(tmp_path, "Time (UTC+8),From,Text\n2025-03-14 09:30,Ivo,hi\n")
    assert (result.texts[0][1], result.readings[0].time.basis) == ("2025-03-14T01:30", "instant")


def test_times_of_day_alone_need_the_day(tmp_path):
    text = HEADER + "09:30,林青,好\n"
    undated = table(tmp_path, text)
    assert undated.readings[0].time is None
    assert "no date" in undated.warnings[0]
    assert table(tmp_path, text, day=date(2025, 3, 14)).texts[0][1] == "2025-03-14T09:30"


def test_ambiguous_dates_stop_until_the_order_is_given(tmp_path):
    text = HEADER + "1/1/2025 09:30,林青,一\n3/4/2025 09:30,林青,二\n"
    with pytest.raises(InputError, match=r"row 3: '3/4/2025 09:30'.*--no-month-first"):
        table(tmp_path, text)
    assert table(tmp_path, text, date_order="mdy").texts[1][1] == "2025-03-04T09:30"
    assert table(tmp_path, text + "13/4/2025 09:30,林青,三\n").texts[1][1] == "2025-04-03T09:30"


def test_dates_that_may_start_with_the_year_stop(tmp_path):
    with pytest.raises(InputError, match="--date-order ymd"):
        table(tmp_path, HEADER + "25/03/08,林青,一\n25/03/09,林青,二\n")


def test_newest_first_keeps_the_order_within_a_minute(tmp_path):
    rows = "2025-03-14 09:31,林青,三\n2025-03-14 09:30,林青,二\n2025-03-14 09:30,林青,一\n"
    assert [text for *_, text in table(tmp_path, HEADER + rows).texts] == ["一", "二", "三"]


def test_optional_columns(tmp_path):
    result = table(
        tmp_path,
        "platform,chat,id,sender,sender_id,is_me,type,reply_to,text,time\n"
        "微信,读书会,1.0,林青,u1,否,文本,,[图片],2025-03-14 09:30\n"
        "微信,读书会,2,阿远,u2,TRUE,image,1,a.jpg,2025-03-14 09:31\n"
        "微信,家,3,,,,系统消息,,有人加入,2025-03-14 09:32\n"
        ",家,4,林青,u1,0,,,[图片],2025-03-14 09:33\n",
    )
    assert [(c.platform, c.id, c.title, c.known_by_title) for c in result.chats] == [
        ("wechat", None, "读书会", True),
        ("wechat", None, "家", True),
        ("spreadsheet", None, "家", True),
    ]
    first, second, *_ = result.readings
    assert (result.kinds, result.warnings) == (["text", "media", "notice", "media"], [])
    assert (second.reply_to, second.sender_id, second.is_me) == (first.id, "u2", True)


def test_name_on_sent_and_received_rows_is_the_other_person(tmp_path):
    result = table(
        tmp_path,
        "date,name,type,body\n2025-03-14,Ivo,Sent,a\n2025-03-15,Ivo,Received,b\n2025-03-16,Mo,Sent,c\n",
    )
    assert [(r.sender, r.is_me) for r in result.readings] == [
        ("Me", True),
        ("Ivo", False),
        ("Me", True),
    ]
    assert [chat.members[0].name for chat in result.chats] == ["Ivo", "Mo"]


def test_rows_without_a_sender_are_nobodys_words(tmp_path):
    result = table(tmp_path, CLEAN + "2025-03-16 09:00,,谁说的\n由某工具导出,,\n")
    assert (result.texts, result.kinds[2:]) == (TEXTS, ["notice"])
    assert [warning[:21] for warning in result.warnings] == [
        "1 row(s), first row 4",
        "1 row(s), first row 5",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time,sender,text,Content\n", r"row 1: .*'text' and 'Content'.*--columns text="),
        (HEADER + FIRST + "12,林青,好\n", "row 3: '12' is not a time"),
        (HEADER + FIRST + "1.74194E+12,林青,好\n", "row 3: .* is not a time"),
        (HEADER + '2025-03-14,林青,"好\n' + FIRST, "row 2: a quotation mark is not closed"),
        (HEADER + "2025-03-14,林青,好,的\n", "row 2: 4 cells under 3 headings"),
        ("time,sender,text,direction\n2025-03-14,Ivo,hi,1\n", "row 2: '1' does not say"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        table(tmp_path, text)


def test_given_columns_win_over_known_headings(tmp_path):
    text = "三月\n哪天,谁,Said ,内容\n2025-03-14 09:30,林青,好,不是这个\n"
    result = mapped(tmp_path, text, sender="谁", text="said", time="哪天")
    assert result.texts == [["林青", "2025-03-14T09:30", "好"]]


def test_given_columns_are_checked(tmp_path):
    with pytest.raises(InputError, match=r"no column is headed '正文'.*'时间', '发送人', '内容'"):
        mapped(tmp_path, CLEAN, text="正文")
    with pytest.raises(InvalidArgumentError, match="no field 'words'"):
        mapped(tmp_path, CLEAN, words="内容")


def test_missing_column_is_explained_with_the_headings(tmp_path):
    error = str(
        explained(write(tmp_path, "a.CSV", "三月;;\n时间;发送人;所言\n2025-03-14;林青;好\n"))
    )
    assert "row 2" in error
    assert "--columns text=HEADING" in error
    assert "'时间', '发送人', '所言'" in error
    assert explained(write(tmp_path, "a.txt", "Just a note, no more.")) is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "no row of headings"), (b"\xd0\xcf\x11\xe0" + bytes(99), "old .xls")],
)
def test_file_that_is_no_table_is_explained(tmp_path, content, cause):
    (tmp_path / "a.xlsx").write_bytes(content)
    assert cause in str(explained(tmp_path / "a.xlsx"))


def test_damaged_workbook_is_explained(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types")
    assert "not a workbook that can be read" in str(explained(tmp_path / "a.xlsx"))


def test_unrelated_tables_beside_a_chat_are_skipped(tmp_path):
    write(tmp_path, "orders.csv", "name,date,amount\nIvo,2025-03-14,3\n")
    workbook(tmp_path, Stock=[["item", "count"], ["tea", 3]])
    write(tmp_path, "README.md", "Each row has an id,\nsender, text, time\nand more.\nEnjoy!\n")
    write(tmp_path, "chat.dat", CLEAN)
    assert read(tmp_path).texts == TEXTS


def test_each_sheet_of_messages_is_read_with_its_real_cells(tmp_path):
    path = workbook(
        tmp_path,
        林青=[
            ["三月"],
            [],
            ["时间", "发送人", "内容"],
            [datetime(2025, 3, 14, 9, 30), "林青", 520],
        ],
        Members=[["name", "city"], ["Ivo", "Split"]],
        Ivo=[["Date", "Time", "From", "Text"], [date(2025, 3, 15), time(18), "Ivo", 2.5]],
        Mo=[["Date", "From", "Text"], [45732, "Mo", "a_x000D_\nb"], [date(2025, 3, 17), "Mo", "c"]],
    )
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.write(path, "renamed")
    for result in read(path), read(tmp_path / "all.zip"):
        assert result.texts == [
            ["林青", "2025-03-14T09:30", "520"],
            ["Ivo", "2025-03-15T18:00", "2.5"],
            ["Mo", "2025-03-16T00:00", "a\nb"],
            ["Mo", "2025-03-17T00:00", "c"],
        ]
        assert [chat.title for chat in result.chats] == ["林青", "Ivo", "Mo"]
        assert result.readings[-1].time.precision == "day"
        assert "'Members'" in result.warnings[0]


def test_fault_in_a_workbook_names_the_sheet_and_the_row(tmp_path):
    path = workbook(tmp_path, March=[["time", "from", "text"], [], ["soon", "Ivo", "hi"]])
    with pytest.raises(InputError, match="sheet 'March', row 3"):
        read(path)
