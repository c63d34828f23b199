import zipfile

import pytest

from kith.errors import InputError
from tests.sources.support import read, write


@pytest.mark.parametrize(
    "header",
    [
        "14/03/2025, 21:05 - ",
        "3/14/25, 9:05\u202fPM - ",
        "14/03/25, 9:05 pm - ",
        "14/3/2025, 9:05\u2009p.\u00a0m. - ",
        "14.03.25, 9:05 nachm. - ",
        "14.03.25, 9:05 abends - ",
        "14-03-2025 21:05 - ",
        "14/03/25 21.05 - ",
        "14.3.2025 klo 21.05 - ",
        "14. 3. 2025 21:05 - ",
        "2025-03-14, 21 h 05 - ",
        "2025-03-14, 9:05 p.m. - ",
        "2025. 03. 14. 21:05 - ",
        "2025. 3. 14. 오후 9:05 - ",
        "2025/03/14 午後9:05 - ",
        "2025/3/14 晚上9:05 - ",
        "2025年3月14日 21:05 - ",
        "14/03/2025 9:05 da noite - ",
        "14.03.2025 ÖS 9:05 - ",
        "14.03.25 г., 21:05 ч. - ",
        "14/3/2568 21:05 - ",
        "14/3/68, 21:05 - ",
        "١٤\u200f/٣\u200f/٢٠٢٥، ٩:٠٥ م - ",
        "\u200f14.3.2025, 21:05 - ",
        "21:05, 14/03/2025 - ",
        "[14/03/2025, 21:05:09] ",
        "[3/14/25, 9:05:09\u202fPM] ",
        "[14.3.2025, 21.05.09] ",
        "[2025/3/14 下午9:05:09] ",
        "[21:05, 14/03/2025] ",
        "[9:05 PM, 3/14/2025] ",
        "14/03/25, 21:05:09: ",
        "3/14/25, 9:05:09 PM: ",
    ],
)
def test_every_locales_header_is_read(tmp_path, header):
    result = read(write(tmp_path, "a.txt", f"{header}Teo: one: two\nthree\n{header}Nora: 好\n"))

    assert result.formats == {"whatsapp"}
    assert result.texts == [
        ["Teo", "2025-03-14T21:05", "one: two\nthree"],
        ["Nora", "2025-03-14T21:05", "好"],
    ]
    assert result.warnings == []


def only(tmp_path, body, header="14/03/2025, 21:05 - "):
    start = header.lstrip("\u200e")
    return read(write(tmp_path, "a.txt", f"{start}Nora: first\n{header}Teo: {body}\n")).readings[1]


@pytest.mark.parametrize(
    ("body", "kind", "text"),
    [
        ("<Mídia oculta>", "media", None),
        ("<Без медиафайлов>", "media", None),
        ("<Media omitted>\nlook at this", "text", "look at this"),
        ("IMG-20250314-WA0001.jpg (bestand bijgevoegd)\nour boat", "text", "our boat"),
        ("plan.pdf (file attached)\nplan.pdf", "media", None),
        ("location: https://maps.google.com/?q=51.5,-0.1", "media", None),
        ("live location shared", "media", None),
        ("POLL:\nLunch?\nOPTION: yes (1 vote)", "media", None),
        ("Diese Nachricht wurde gelöscht.", "notice", None),
        ("这条消息已被删除", "notice", None),
        ("bis gleich <Diese Nachricht wurde bearbeitet.>", "text", "bis gleich"),
        ("<sigh>", "text", None),
        ("use <div>", "text", None),
        ("see notes.txt (the new one)", "text", None),
        ("I think this message was deleted", "text", None),
        ("\u200ejust text", "text", None),
    ],
)
def test_an_android_body_is_known_by_the_whole_of_it(tmp_path, body, kind, text):
    reading = only(tmp_path, body)

    assert (reading.kind, reading.text) == (kind, text or body)


@pytest.mark.parametrize(
    ("mark", "body", "kind", "text"),
    [
        ("\u200e", "our boat \u200e<attached: 1-PHOTO.jpg>", "text", "our boat"),
        ("\u200e", "our boat \u200eimage omitted", "text", "our boat"),
        ("\u200e", "plan.pdf • \u200e3 pages \u200e<attached: 2-plan.pdf>", "media", None),
        ("\u200e", "\u200eBild weggelassen", "media", None),
        ("", "\u200eLocation: https://maps.google.com/?q=1,2", "media", None),
        ("", "\u200eTeo changed the group's icon", "notice", None),
        ("", "<attached: 1-PHOTO.jpg>", "media", None),
        ("", "a \u200e b", "text", "a \u200e b"),
    ],
)
def test_an_ios_body_is_known_by_its_marks(tmp_path, mark, body, kind, text):
    reading = only(tmp_path, body, f"{mark}[14/03/2025, 21:05:09] ")

    assert reading.kind == kind
    assert text is None or reading.text == text


def test_lines_pasted_from_another_export_stay_inside_the_message(tmp_path):
    pasted = "look:\n[13/03/2025, 08:00:00] Ida: a secret"
    result = read(write(tmp_path, "a.txt", f"14/03/2025, 21:05 - Teo: {pasted}\n"))

    assert result.texts == [["Teo", "2025-03-14T21:05", pasted]]
    assert "line 2" in result.warnings[0]


def test_a_sender_needs_no_space_after_the_colon(tmp_path):
    text = "14/03/2025, 21:05 - Teo:at 10:30\n14/03/2025, 21:06 - Nora:note: fine\n"

    assert [(r.sender, r.text) for r in read(write(tmp_path, "a.txt", text)).readings] == [
        ("Teo", "at 10:30"),
        ("Nora", "note: fine"),
    ]


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-16", "\r\n"), ("gbk", "\r\n"), ("utf-8", "\r")]
)
def test_a_file_saved_again_by_an_editor_reads_the_same(tmp_path, encoding, line_end):
    lines = [
        "我们的聊天",
        "",
        "2025/3/14 21:05 - 王姐: 明天下午去量房吧",
        "2025/3/14 21:06 - 林舟: 好的",
        "",
    ]
    result = read(write(tmp_path, "a.txt", line_end.join(lines), encoding))

    assert [text for _, _, text in result.texts] == ["明天下午去量房吧", "好的"]


def test_a_zip_gives_its_title_and_its_other_texts_are_passed_over(tmp_path):
    path = tmp_path / "WhatsApp Chat - 王姐 (2).zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("_chat.txt", "[14/03/2025, 21:05:09] 林舟: 在吗\n")
        archive.writestr("shopping.txt", "eggs\nmilk\n")
        archive.writestr("__MACOSX/._chat.txt", "[14/03/2025, 21:05:09] X: junk\n")

    (chat,) = read(path).chats

    assert (chat.title, [member.name for member in chat.members]) == ("王姐", ["王姐"])


def test_an_impossible_date_names_its_line(tmp_path):
    path = write(tmp_path, "a.txt", "14/03/2025, 21:05 - Teo: a\n31/02/2025, 21:05 - Teo: b\n")

    with pytest.raises(InputError, match=r"a\.txt, line 2: 31/02/2025 is not a date"):
        read(path)


def test_a_log_file_is_not_a_chat(tmp_path):
    assert not read(write(tmp_path, "a.log", "2025-03-14 21:05:09 - server started\n" * 3)).formats


def test_a_log_with_levels_where_names_would_be_is_not_a_chat(tmp_path):
    log = "[2025-03-14 21:05:09] INFO: started\n[2025-03-14 21:05:10] app.ERROR: stopped\n"

    assert not read(write(tmp_path, "a.log", log)).formats


def test_a_korean_year_of_two_figures_comes_first(tmp_path):
    result = read(write(tmp_path, "a.txt", "25. 3. 14. 오후 9:05 - 민지: 안녕\n"))

    assert result.texts == [["민지", "2025-03-14T21:05", "안녕"]]


def test_an_ios_edit_suffix_is_known_by_its_mark_in_any_language(tmp_path):
    reading = only(tmp_path, "szia \u200e<Az üzenet szerkesztve>", "[14/03/2025, 21:05:09] ")

    assert (reading.text, reading.edited) == ("szia", 1)


@pytest.mark.parametrize(
    ("export", "line", "document"),
    [
        ("_chat.txt", "\u200e[14/03/2025, 21:05:09] Teo: \u200e<attached: {}>", "00000003-a.txt"),
        ("_chat.txt", "[14/03/2025, 21:05:09] Teo: <attached: {}>", "00000003-WhatsApp Chat.txt"),
        ("WhatsApp Chat with Teo.txt", "14/03/2025, 21:05 - Teo: {} (file attached)", "a b.txt"),
    ],
)
def test_a_chat_that_was_sent_as_a_document_is_not_imported(tmp_path, export, line, document):
    write(tmp_path, export, line.format(document))
    write(tmp_path, document, "13/03/2025, 08:00 - Ida: a stranger's words\n")
    write(tmp_path, "renamed.txt", "15/03/2025, 08:00 - Nora: another export\n")

    assert [reading.sender for reading in read(tmp_path).readings] == ["Teo", "Nora"]


def test_a_first_message_that_lost_its_header_is_not_dropped_in_silence(tmp_path):
    result = read(write(tmp_path, "a.txt", "21:04 - Teo: cut\n14/03/2025, 21:05 - Nora: whole\n"))

    assert result.warnings == ["line 1 is above the first message, and was left out"]
