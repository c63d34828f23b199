"""Importing again adds nothing, and nothing real is taken for a repeat."""

import pytest

from tests.support import lines, said

CHAT = """
    14 09:00 Teo: Are you coming to the ferry on Saturday?
    09:01 Nora: yes
    09:01 Nora: ok
    09:01 Nora: ok
    15 18:30 Teo: Bring gloves, it will be freezing
    18:31 Nora: will do
"""
LATER = """
    20 08:00 Teo: Tickets are booked
    08:05 Nora: thanks
"""


def tail(text, count):
    rows = list(filter(None, map(str.strip, text.split("\n"))))
    return "\n".join(rows[-count:]) + "\n"


def test_a_renamed_longer_export_adds_only_what_is_new(kith, files):
    kith.imports.add(files.whatsapp(CHAT), me="Nora")
    result = kith.imports.add(files.whatsapp(CHAT + LATER, name="copy (2).txt"))

    assert (result.added, result.duplicates) == (2, 6)
    assert said(kith) == lines(CHAT + LATER)
    assert len(kith.conversations.list()) == 1


@pytest.mark.parametrize("order", [1, -1])
def test_overlapping_exports_join_in_either_order(kith, files, order):
    for text in [CHAT, tail(CHAT, 2) + LATER][::order]:
        kith.imports.add(files.whatsapp(text), me="Nora")

    assert said(kith) == lines(CHAT + LATER)
    assert len(kith.conversations.list()) == 1


def test_an_export_that_encloses_an_earlier_one_continues_it(kith, files):
    filler = "".join(f"1 10:{minute:02} Teo: line number {minute}\n" for minute in range(20))
    after = filler.replace("1 10:", "25 10:")
    kith.imports.add(files.whatsapp(CHAT), me="Nora")

    assert kith.imports.add(files.whatsapp(filler + CHAT + after)).duplicates == 6
    assert len(kith.conversations.list()) == 1


def test_an_export_that_bridges_two_conversations_makes_them_one(kith, files):
    kith.imports.add(files.whatsapp(CHAT), me="Nora")
    kith.imports.add(files.whatsapp(LATER))
    first, second = kith.conversations.list()
    bridge = tail(CHAT, 2) + "17 12:00 Teo: in between\n20 08:00 Teo: Tickets are booked"

    assert kith.imports.add(files.whatsapp(bridge)).added == 1

    assert [one.id for one in kith.conversations.list()] == [first.id]
    assert kith.conversations.get(second.id).id == first.id
    assert kith.search("tickets", conversation=first.id).total == 1


def test_a_renamed_contact_stays_one_person_under_the_new_name(kith, files):
    kith.imports.add(files.whatsapp(CHAT), me="Nora")
    before = kith.people.get("Teo").id

    result = kith.imports.add(files.whatsapp((CHAT + LATER).replace("Teo:", "Teo Marsh:")))

    assert result.added == 2
    teo = kith.people.get("Teo")
    assert (teo.id, teo.name, teo.other_names, teo.messages) == (before, "Teo Marsh", ("Teo",), 3)
    assert not kith.conversations.list()[0].is_group


def test_i_stay_me_after_changing_my_own_name(kith, files):
    kith.imports.add(files.whatsapp(CHAT), me="Nora")
    kith.imports.add(files.whatsapp((CHAT + LATER).replace("Nora:", "N. Quill:")))

    assert [m.is_me for m in kith.messages.list()][-2:] == [False, True]


def test_a_repeat_on_the_other_side_of_a_cut_within_one_minute_stays(kith, files):
    first = "09:00 Teo: shall we book the morning ferry\n09:01 Nora: ok\n09:01 Teo: and a cabin?\n"
    second = "09:01 Teo: and a cabin?\n09:01 Nora: ok\n09:02 Teo: done"
    kith.imports.add(files.whatsapp(first), me="Nora")
    kith.imports.add(files.whatsapp(second))

    assert said(kith)[1:] == ["Nora: ok", "Teo: and a cabin?", "Nora: ok", "Teo: done"]


def test_two_chats_with_one_file_name_stay_two(kith, files):
    kith.imports.add(files.whatsapp(CHAT), me="Nora")
    kith.imports.add(files.whatsapp("09:01 Nora: ok\n09:02 Ida: see you at the choir"))

    assert [one.title for one in kith.conversations.list()] == ["Ida", "Teo"]
    assert kith.stats().messages == 8


def test_a_greeting_sent_to_everyone_at_once_does_not_join_their_chats(kith, files):
    greeting = "09:00 Nora: 新年快乐，感谢您一年来的支持！\n"
    for name in ("王姐", "李先生", "老周"):
        kith.imports.add(files.whatsapp(f"{greeting}09:01 {name}: 谢谢"), me="Nora")

    assert kith.stats().conversations == 3
    assert kith.stats().messages == 6


def test_a_message_posted_in_a_group_and_to_me_stays_in_both(kith, files):
    post = "09:00 Teo: The ferry is cancelled, pass it on\n"
    direct = f"08:00 Nora: morning\n{post}09:05 Nora: oh no\n09:30 Teo: yes"
    group = f"08:10 Ida: hello all\n{post}09:02 Ida: again?\n09:40 Nora: typical"
    kith.imports.add(files.whatsapp(direct), files.whatsapp(group), me="Nora")

    assert kith.stats().conversations == 2
    assert kith.search("cancelled").total == 2


@pytest.mark.parametrize("conversation", [None, "default", "c1"])
@pytest.mark.parametrize("time", ["09:00", "11:00"])
def test_two_files_that_both_count_from_one_lose_nothing(kith, files, conversation, time):
    kith.imports.add(files.jsonl("09:00 Nora: tea at four", conversation, first_id=1), me="Nora")
    kith.imports.add(files.jsonl(f"{time} Nora: 明天见", conversation, first_id=1))

    assert said(kith) == ["Nora: tea at four", "Nora: 明天见"]


def test_an_export_that_numbers_its_rows_afresh_adds_only_what_is_new(kith, files):
    kith.imports.add(files.jsonl(CHAT, "c1", first_id=1), me="Nora")
    kith.imports.add(files.jsonl(tail(CHAT, 2) + LATER, "c1", first_id=1))

    assert said(kith) == lines(CHAT + LATER)


def test_equal_messages_with_different_ids_are_two(kith, files):
    kith.imports.add(files.jsonl("09:00 Nora: ok", "c1", first_id=7), me="Nora")
    kith.imports.add(files.jsonl("09:00 Nora: ok", "c1", first_id=8))

    assert said(kith) == ["Nora: ok", "Nora: ok"]


def test_equal_messages_in_different_seconds_are_two(kith, files):
    kith.imports.add(files.jsonl("09:00:05 Nora: ok", "c1"), me="Nora")
    kith.imports.add(files.jsonl("09:00:02 Nora: ok", "c1"))

    assert [m.timestamp[17:19] for m in kith.messages.list()] == ["02", "05"]


def test_a_row_listed_twice_under_one_id_is_one_message(kith, files):
    row = {"id": "a", "sender": "Nora", "text": "ok", "timestamp": 1741942800}
    result = kith.imports.add(files.records([row, row]), me="Nora")

    assert (result.added, result.duplicates) == (1, 1)


@pytest.mark.parametrize("order", [1, -1])
def test_one_chat_from_two_formats_does_not_double(kith, files, order):
    in_utc = "01:00:20 Teo: Are you coming on Saturday?\n01:01:45 Nora: I would not miss it"
    on_the_phone = "09:00 Teo: Are you coming on Saturday?\n09:01 Nora: I would not miss it"
    for path in [files.whatsapp(on_the_phone), files.chatlab(in_utc, "whatsapp")][::order]:
        result = kith.imports.add(path, me="Nora", timezone="Asia/Shanghai")

    assert (result.added, result.warnings) == (0, ())
    assert [(m.timestamp[11:19], m.time_basis) for m in kith.messages.list()] == [
        ("01:00:20", "instant"),
        ("01:01:45", "instant"),
    ]
    assert len(kith.people.list()) == 2


def test_the_same_file_read_in_another_zone_adds_nothing(kith, files):
    path = files.whatsapp("09:00 Teo: hi\n09:01 Nora: yo")
    kith.imports.add(path, me="Nora", timezone="Europe/London")

    assert kith.imports.add(path, timezone="Asia/Shanghai").added == 0


def test_an_export_from_a_phone_in_another_zone_is_matched_across_summer_time(kith, files):
    def chat(winter_hour, summer_hour):
        return "".join(
            f"{day} {hour:02}:{minute} {sender}: {words} on day {day}\n"
            for day, hour in ((20, winter_hour), (31, summer_hour))
            for minute, sender, words in ((10, "Teo", "news of the ferry"), (12, "Nora", "noted"))
        )

    kith.imports.add(files.whatsapp(chat(9, 10)), me="Nora")
    result = kith.imports.add(files.whatsapp(chat(17, 17) + "31 18:00 Teo: new"))

    assert (result.added, result.duplicates) == (1, 4)
    assert "8 hours off" in result.warnings[0]


@pytest.mark.parametrize("order", [1, -1])
def test_a_later_edit_is_shown_whichever_export_came_first(kith, files, order):
    edited = CHAT.replace("it will be freezing", "and a hat <This message was edited>")
    for text in [CHAT, edited][::order]:
        kith.imports.add(files.whatsapp(text), me="Nora")

    assert said(kith)[4:] == ["Teo: Bring gloves, and a hat", "Nora: will do"]
    assert (kith.search("hat").total, kith.search("freezing").total) == (1, 0)


def test_an_export_with_media_matches_one_without(kith, files):
    kith.imports.add(files.whatsapp(CHAT + "18:40 Teo: <Media omitted>"), me="Nora")
    with_file = CHAT + "18:40 Teo: IMG-20250315-WA0001.jpg (file attached)"

    assert kith.imports.add(files.whatsapp(with_file)).added == 0


def test_captures_without_dates_join_by_their_messages(kith, files):
    asked, answered = ("21:00", False, "在吗"), ("21:02", True, "在的")
    kith.imports.add(files.chat_records("2025-03-14T22:00:00", asked, answered))
    earlier, later = ("20:00", True, "图纸发您了"), ("09:00", False, "在吗")

    result = kith.imports.add(
        files.chat_records("2025-03-20T10:00:00", earlier, asked, answered, later)
    )

    assert (result.added, result.duplicates) == (2, 2)
    assert [(m.timestamp[5:16], m.text) for m in kith.messages.list()] == [
        ("03-14T20:00", "图纸发您了"),
        ("03-14T21:00", "在吗"),
        ("03-14T21:02", "在的"),
        ("03-20T09:00", "在吗"),
    ]
    assert {m.time_basis for m in kith.messages.list()} == {"approximate"}


def test_messages_without_times_keep_their_order_and_take_an_exports_times(kith, files):
    untimed = [
        {"sender": line.split(": ")[0], "text": line.split(": ")[1], "timestamp": None}
        for line in lines(tail(CHAT, 2) + "23:00 Teo: only on the screen")
    ]
    kith.imports.add(files.records(untimed), me="Nora")
    assert {(m.timestamp, m.time_basis) for m in kith.messages.list()} == {(None, "unknown")}
    assert kith.imports.add(files.records(untimed)).added == 0

    assert kith.imports.add(files.jsonl(CHAT)).added == 4

    assert said(kith) == [*lines(CHAT), "Teo: only on the screen"]
    assert [m.time_basis for m in kith.messages.list()] == ["instant"] * 6 + ["unknown"]


def test_a_reply_is_linked_even_if_its_target_comes_later(kith, files):
    def row(number, **more):
        base = {"id": number, "conversation_id": "c", "sender": "Nora", "text": f"m{number}"}
        return base | {"timestamp": 1741942800 + number * 100} | more

    kith.imports.add(files.records([row(2, reply_to=1)]), me="Nora")
    kith.imports.add(files.records([row(1)]))

    target, reply = kith.messages.list()
    assert reply.reply_to == target.id


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            "10 09:00 王姐: 预算二十万\n14 00:00 Nora: 新年快乐！\n00:01 王姐: 谢谢，新年快乐",
            "00:00 Nora: 新年快乐！\n00:01 李哥: 谢谢，新年快乐\n15 09:00 李哥: 我欠了十万",
        ),
        (
            "09:00 Nora: Are you free on Friday?\n09:01 Ann: Yes, sounds good",
            "09:00 Nora: Are you free on Friday?\n09:01 Bob: Yes, sounds good",
        ),
        (
            "10 09:00 Ann: a private matter\n09:01 Nora: I see\n14 00:00 Ann: Happy new year!",
            "00:00 Ann: Happy new year!\n00:01 Bob: cheers\n00:02 Nora: and you\n00:03 Cy: woo",
        ),
        (
            "10 09:00 Bob: a family matter\n09:01 Nora: I see\n14 00:00 Ann: ok",
            "00:00 Ann: ok\n00:01 Dan: a work matter\n00:02 Nora: sure\n00:03 Cy: woo",
        ),
    ],
    ids=["greeting and thanks", "question and answer", "direct and group", "two groups"],
)
def test_chats_that_share_a_line_or_two_stay_two(kith, files, first, second, together):
    paths = [files.whatsapp(first), files.whatsapp(second)]
    for batch in [paths] if together else [paths[:1], paths[1:]]:
        kith.imports.add(*batch, me="Nora")

    assert kith.stats().conversations == 2
    assert sorted(said(kith)) == sorted(lines(first) + lines(second))


def test_a_short_chat_is_known_under_a_new_name_and_the_user_is_told(kith, files):
    chat = "09:00 Ann: hi\n09:01 Nora: hello\n09:02 Ann: lunch?"
    kith.imports.add(files.whatsapp(chat), me="Nora")

    result = kith.imports.add(files.whatsapp(chat.replace("Ann", "Annie")))

    assert result.added == 0
    assert "'Annie' is taken for 'Ann'" in result.warnings[0]


def test_two_shared_lines_show_a_rename_if_theirs_is_long(kith, files):
    kith.imports.add(files.whatsapp(CHAT), me="Nora")

    result = kith.imports.add(files.whatsapp((tail(CHAT, 2) + LATER).replace("Teo:", "T:")))

    assert (result.added, kith.people.get("Teo").name) == (2, "T")
