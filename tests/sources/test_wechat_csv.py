import pytest

from kith.errors import InputError
from kith.sources import Quote
from tests.sources.support import SAMPLES, read, write

EARLIEST = "localId,TalkerId,Type,SubType,IsSender,CreateTime,Status,StrContent,StrTime"
OLDER = EARLIEST + ",Remark,NickName,Sender"
NEWER = "消息ID,类型,发送人,时间,内容,备注,昵称,更多信息"
WECLONE = "id,MsgSvrID,type_name,is_sender,talker,room_name,msg,src,CreateTime"


def table(tmp_path, *lines, name="林青.csv", encoding="utf-8-sig"):
    return read(write(tmp_path, name, "\r\n".join(lines) + "\r\n", encoding))


def older(text, names="林青,青青,wxid_lin", *, mine=0, type="1,0", talker=7):
    return f"1,{talker},{type},{mine},1709254800,,{text},2024-03-01 09:00:00,{names}".rstrip(",")


def signatures(result):
    return [(r.sender, r.sender_id, r.is_me) for r in result.readings]


def test_sample_is_one_private_chat_with_the_owner_marked():
    result = read(SAMPLES / "35-wechat-memotrace-csv")
    [chat] = result.chats
    assert (chat.id, chat.title, chat.is_group) == ("wxid_zhou", "房东周姐", False)
    assert result.kinds == ["text", "media", "media", "notice", "text"]
    assert [r.text for r in result.readings[1:]] == ["", "", "你撤回了一条消息", "007"]
    assert signatures(result)[-1] == ("顾南", "wxid_gunan", True)


def test_group_where_one_person_spoke_is_not_taken_for_the_chat_with_them(tmp_path):
    result = table(tmp_path, OLDER, older("有人吗", ",青青,wxid_lin"), name="读书会_utf8.csv")
    assert (result.chats[0].id, result.chats[0].title) == (None, "读书会")
    assert signatures(result) == [("青青", "wxid_lin", False)]


@pytest.mark.parametrize(("written", "kept"), [("wxid_lin", None), ("wxid_me", "wxid_me")])
def test_contacts_names_on_my_rows_are_not_mine(tmp_path, written, kept):
    result = table(tmp_path, OLDER, older("在吗"), older("在", f"林青,青青,{written}", mine=1))
    assert signatures(result) == [("林青", "wxid_lin", False), ("我", kept, True)]


def test_contacts_names_are_not_mine_even_if_the_contact_never_answered(tmp_path):
    result = table(tmp_path, OLDER, older("在吗", mine=1))
    assert signatures(result) == [("我", None, True)]
    assert [member.name for member in result.chats[0].members] == ["林青"]


def test_earliest_files_name_the_other_person_after_the_file(tmp_path):
    result = table(tmp_path, EARLIEST, older("在吗", ""), older("在", "", mine=1))
    assert signatures(result) == [("林青", None, False), ("我", None, True)]
    assert "names no senders" in result.warnings[0]


def test_each_talker_is_a_chat_but_not_its_id(tmp_path):
    result = table(tmp_path, OLDER, older("一"), older("二", "老莫,,wxid_mo", talker=8))
    assert [(chat.id, chat.members[0].name) for chat in result.chats] == [
        (None, "林青"),
        (None, "老莫"),
    ]


def test_reply_gives_its_words_where_the_file_has_them(tmp_path):
    xml = (
        "<msg><appmsg><title>好 &amp; 行</title><refermsg><displayname>阿远</displayname>"
        "<content>走吗</content></refermsg></appmsg></msg>"
    )
    result = table(tmp_path, OLDER, *(older(t, type="49,57") for t in (xml, "可以", "", "<msg><")))
    assert result.kinds == ["text", "text", "media", "media"]
    assert [text for *_, text in result.texts] == ["好 & 行", "可以"]
    assert result.readings[0].parts.quote == Quote("走吗", "阿远")
    assert "words of replies" in result.warnings[0]


def test_newer_columns_have_local_times_and_no_owner(tmp_path):
    result = table(
        tmp_path,
        NEWER,
        "8100000000000000001,文本,林青,2025-03-14 09:30:00, 007 ,林青,青青,more",
        '82,引用消息,阿远,2025-03-14 09:31:00,"好\n引用：林青: 007",阿远,阿远,more',
        "8100000000000000003,图片,林青,2025-03-14 09:32:00,【图片】,林青,青青,more",
        "0,系统消息,林青,2025-03-14 09:33:00,你撤回了一条消息,林青,青青,more",
    )
    assert result.formats == {"wechat"}
    assert result.texts == [
        ["林青", "2025-03-14T09:30", " 007 "],
        ["阿远", "2025-03-14T09:31", "好"],
    ]
    assert result.kinds[2:] == ["media", "notice"]
    assert result.readings[1].parts.quote == Quote("007", "林青")
    assert [r.id for r in result.readings[2:]] == ["8100000000000000003", None]
    assert not any(r.is_me for r in result.readings)
    assert result.chats[0].members[0].other_names == ("青青",)


def test_round_trip_through_excel_loses_only_the_rounded_ids(tmp_path):
    result = table(
        tmp_path,
        NEWER.replace(",", "\t"),
        "8.1E+18\t文本\t林青\t2025/3/14 9:30\t周五一起吃饭\t林青\t青青\tmore",
        "8100000000000000000\t文本\t阿远\t2025/3/14 9:30\t#NAME?\t阿远\t阿远\tmore",
        encoding="utf-16",
    )
    assert result.texts == [["林青", "2025-03-14T09:30", "周五一起吃饭"]]
    assert [r.id for r in result.readings] == [None, None]
    assert "Excel error" in result.warnings[0]


def test_weclone_with_ids_names_the_room(tmp_path):
    result = table(
        tmp_path,
        WECLONE,
        "1,11,文本,0,wxid_lin,77@chatroom,来了,,2025-03-14 09:30:00",
        '2,12,引用回复,1,我,77@chatroom,"好\n\n[引用](2025-03-14 09:30:00)林青:来了"'
        ",,2025-03-14 09:31:00",
        r"3,13,图片,0,wxid_lin,77@chatroom,图片,File\a.jpg,2025-03-14 09:32:00",
    )
    assert (result.chats[0].id, result.chats[0].is_group) == ("77@chatroom", True)
    assert signatures(result)[:2] == [("wxid_lin", "wxid_lin", False), ("我", None, True)]
    assert (result.readings[1].text, result.readings[1].parts.quote) == (
        "好",
        Quote("来了", "林青"),
    )
    assert result.readings[2].parts.attachments == ("a.jpg",)


def test_weclone_with_names_and_english_types(tmp_path):
    result = table(
        tmp_path,
        WECLONE,
        "1,11,text,0,林青,,来了,,2025-03-14T01:30:00.000Z",
        "2,12,sticker,1,阿远,,<msg><emoji/></msg>,,2025-03-14T01:31:00.000Z",
    )
    assert result.texts == [["林青", "2025-03-14T01:30", "来了"]]
    assert signatures(result)[1] == ("阿远", None, True)


def test_weclone_talker_that_is_the_chat_is_not_me(tmp_path):
    result = table(tmp_path, WECLONE, "1,11,文本,1,wxid_lin,wxid_lin,在吗,,1709254800")
    assert signatures(result) == [("我", None, True)]
    assert [member.id for member in result.chats[0].members] == ["wxid_lin"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (older("二", mine="也许"), "1 or 0"),
        (older("二", type="文,0"), "not a code"),
        (older("二", type="10.000,0"), "not a code"),
        (older('"二'), "quotation mark"),
        (older("二,三"), "13 cells under 12 headings"),
        ("1,7,1,0,0,,,二,,林青,青青,wxid_lin", "date is missing"),
    ],
)
def test_faulty_row_is_reported_by_its_number(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"row 3: .*{cause}"):
        table(tmp_path, OLDER, older("一"), line, older("四"))


def test_an_id_in_the_newer_sender_column_is_not_shown_as_the_name(tmp_path):
    table = (
        "消息ID,类型,发送人,时间,内容,备注,昵称,更多信息\n"
        "1,文本,wxid_qing,2025-03-14 21:05:00,好,阿青,青,more\n"
    )
    (reading,) = read(write(tmp_path, "a.csv", table)).readings

    assert (reading.sender, reading.sender_id) == ("阿青", "wxid_qing")
