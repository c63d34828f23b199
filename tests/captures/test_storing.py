"""What a capture stores, and what a later one may change."""

import random
from dataclasses import replace

import pytest

from kith.screens.screen import Title
from tests.captures.support import TALK, chat, misread, stored
from tests.screens.scrolls import Said, Scroll, talk

BUDGET = "我们家预算大概15万左右"


def budget(kith):
    fact = kith.contacts.card("李先生").facts.get("budget")
    return fact and fact.value["max"]


def test_every_screen_is_stored_whatever_the_order_of_the_images(kith, capture):
    scroll = Scroll(talk(60))
    shots = scroll.shots()
    random.Random(1).shuffle(shots)
    report = capture(*shots)

    mine = sum(one.is_me for one in scroll.said)
    assert [(one.is_me, one.text) for one in kith.messages.list()] == [
        (one.is_me, one.text) for one in scroll.said
    ]
    assert (report.read.me, report.read.them) == (mine, 60 - mine)
    assert (report.stored, report.gaps, report.screens) == (report.read, 0, len(shots))


@pytest.mark.parametrize("seed", range(6))
def test_overlapping_captures_in_any_order_give_the_chat_once(kith, capture, seed):
    scroll = Scroll(talk(70, seed))
    shots = scroll.shots(step=300)
    third = len(shots) // 3
    parts = [shots[: third + 1], shots[third : 2 * third + 1], shots[2 * third :]]
    for part in [parts[1], *random.Random(seed).sample(parts, 3)]:
        capture(*part)

    assert [one.text for one in kith.messages.list()] == scroll.texts
    assert capture(*shots).added == 0


def test_a_fact_from_a_screen_says_so_and_our_price_is_not_their_budget(kith, capture):
    capture(chat().screen(0))
    fact = kith.contacts.card("李先生").facts["budget"]

    assert fact.value == {"min": 150_000, "max": 150_000}
    assert fact.reliability.source == "screen"


def test_a_later_capture_mends_a_slip_and_the_fact_follows(kith, capture):
    screen = chat().screen(0)
    capture(misread(screen, BUDGET, text="我们家预算大概75万左右"))
    assert budget(kith) == 750_000

    report = capture(screen)
    assert (stored(kith), report.added, report.healed) == (TALK, 0, 1)
    assert budget(kith) == 150_000


@pytest.mark.parametrize("shown", [slice(0, 6), slice(5, 8)])
def test_a_slip_in_the_first_or_last_bubble_does_not_double_it(kith, capture, shown):
    part = " / ".join(TALK.split(" / ")[shown])
    capture(chat(part.replace("15万", "75万")).screen(0))
    capture(chat().screen(0))

    assert stored(kith) == TALK


@pytest.mark.parametrize("step", [1, -1])
def test_several_slips_in_a_row_at_an_end_double_nothing(kith, capture, step):
    turns = [*TALK.split(" / ")[:4], ">我们全包报价是18万", BUDGET, ">好的 我明天出一版方案"]
    dialogue = " / ".join(turns[::step])
    capture(chat(dialogue.replace("18万", "13万").replace("15万", "1S万")).screen(0))
    capture(chat(dialogue).screen(0))

    assert stored(kith) == dialogue


def test_a_shrunken_screenshot_is_reported_and_spoils_no_better_reading(kith, capture):
    screen = chat().screen(0)
    capture(screen)
    slipped = misread(screen, BUDGET, text="我们家预算大概75万左右")
    report = capture(replace(slipped, has_small_text=True))

    assert (stored(kith), budget(kith)) == (TALK, 150_000)
    assert "too small" in report.cause


def test_a_later_capture_mends_a_wrong_speaker(kith, capture):
    screen = chat().screen(0)
    capture(misread(screen, BUDGET, is_me=True))
    assert budget(kith) is None

    capture(screen)
    assert (stored(kith), budget(kith)) == (TALK, 150_000)


def test_a_cut_bubble_is_replaced_by_its_whole_form_and_never_the_reverse(kith, capture):
    long = "我家在杭州滨江区靠近地铁口的小区里，想把整套房子重新装修一遍，预算二十万左右"
    scroll = chat(f"{TALK} / {long} / >收到 我记下了")
    cut = scroll.screen(0, height=scroll.boxes[8].top + 36)
    capture(cut)
    assert stored(kith) == f"{TALK} / {long[:14]}"

    capture(scroll.screen(100))
    capture(cut)
    assert stored(kith) == f"{TALK} / {long} / >收到 我记下了"


def test_a_stray_letter_goes_when_a_later_capture_covers_its_place(kith, capture):
    capture(chat(TALK.replace("杭州", "杭州 / Z")).screen(0))
    capture(chat().screen(0))

    assert stored(kith) == TALK


def test_their_words_never_become_fewer_through_a_shallower_capture(kith, capture):
    capture(chat().screen(0))
    capture(chat(TALK.replace(f" / {BUDGET}", "")).screen(0))
    capture(chat(" / ".join(TALK.split(" / ")[-3:])).screen(0))
    capture(replace(chat().screen(0), bubbles=()))

    assert (stored(kith), budget(kith)) == (TALK, 150_000)


def test_a_failed_capture_changes_nothing_that_is_stored(kith, capture):
    screen = chat().screen(0)
    capture(screen)
    slipped = misread(screen, BUDGET, text="我们家预算大概75万左右")
    unknown = replace(chat("明天几点到店里").screen(0), title=Title(state="unreadable"))
    report = capture(slipped, unknown)

    assert (report.outcome, stored(kith)) == ("failed", TALK)


def test_an_export_takes_the_place_of_what_was_read_and_no_capture_changes_it(kith, capture, files):
    screen = chat().screen(0)
    slipped = misread(screen, BUDGET, text="我们家预算大概75万左右")
    capture(slipped)
    rows = [(f"09:0{minute}", one.is_me, one.text) for minute, one in enumerate(chat().said)]
    kith.imports.add(files.chat_records("2025-03-15 10:00:00", *rows, contact="李先生"))
    capture(slipped)

    assert (stored(kith), len(kith.conversations.list())) == (TALK, 1)
    assert kith.contacts.card("李先生").facts["budget"].reliability.source == "typed"


def test_after_a_gap_a_bare_number_answers_no_question(kith, capture):
    before = chat("你好 想了解一下全屋装修 / >您家面积多大").screen(0)
    after = chat("120 / >好的 我明天出一版方案").screen(0)
    report = capture(replace(before, shows_beginning=True), after)

    assert (report.gaps, report.added) == (1, 4)
    assert "area" not in kith.contacts.card("李先生").facts


def test_labels_are_dated_by_when_the_image_was_taken(kith, capture):
    scroll = Scroll([Said("在吗", label="昨天 14:30"), Said("在的", True, label="09:05")])
    capture(scroll.screen(0), taken="2025-02-10 10:00")

    assert [one.timestamp[:16] for one in kith.messages.list()] == [
        "2025-02-09T14:30",
        "2025-02-10T09:05",
    ]


def test_a_customer_who_only_talks_does_not_look_silent(kith, capture):
    capture(Scroll([Said("您好 在吗", True), Said("[语音]", kind="media")]).screen(0))

    assert [(one.sender, one.kind) for one in kith.messages.list()][1] == ("李先生", "media")
    assert kith.contacts.funnel().with_messages == 1


def test_a_groups_members_keep_their_ids_from_one_capture_to_the_next(kith, capture):
    said = [
        Said("周六去爬山有人吗", sender="阿青"),
        Said("我去 几点集合", sender="老吴"),
        Said("算我一个 我来开车", True),
        Said("八点半在地铁口见", sender="阿 青"),
    ]
    capture(Scroll(said[:3], "周末山友", members=12).screen(0), group="周末山友")
    capture(Scroll(said, "周末山友", members=13).screen(0), group="周末山友")
    messages = list(kith.messages.list())

    assert [one.sender for one in messages if not one.is_me] == ["阿青", "老吴", "阿青"]
    assert messages[0].person_id == messages[3].person_id


def test_a_capture_is_undone_like_an_import(kith, capture):
    capture(chat(" / ".join(TALK.split(" / ")[:5])).screen(0))
    kith.imports.undo(capture(chat().screen(0)).import_id)

    assert stored(kith) == " / ".join(TALK.split(" / ")[:5])
