import gc
from dataclasses import replace

import pytest

from kith.screens.desktop.visits import Visits
from kith.screens.limits import DEFAULT, Limits
from kith.screens.screen import Title
from kith.screens.strips import Strip
from tests.screens.scrolls import Scroll, talk, texts

LI, WANG = Scroll(talk(6, 1), "李先生"), Scroll(talk(6, 2), "王女士")
BRIEF, LONG = 0.2, 1.0


def followed(*frames, limits=DEFAULT):
    visits = Visits(limits)
    ended = [
        visits.see(*frame) if isinstance(frame, tuple) else visits.see(frame, LONG)
        for frame in frames
    ]
    return [*filter(None, ended), visits.finish("stopped", "", "")]


def filed(captures):
    return [(capture.title, texts(capture)) for capture in captures]


def test_each_visit_is_one_capture_however_it_is_scrolled():
    long = Scroll(talk(50, 3), "张师傅")
    captures = followed(LI.shot(), *long.shots(250)[::-1], *long.shots(300), LI.shot())
    assert filed(captures) == [("李先生", LI.texts), ("张师傅", long.texts), ("李先生", LI.texts)]


@pytest.mark.parametrize("shown", [BRIEF, LONG])
def test_a_pane_that_lags_behind_its_title_is_not_filed_under_it(shown):
    captures = followed(LI.shot(), (LI.shot(title=WANG.title), shown), WANG.shot())
    assert filed(captures) == [("李先生", LI.texts), ("王女士", WANG.texts)]


def test_a_title_that_lags_behind_its_pane_does_not_keep_it():
    captures = followed(LI.shot(), (WANG.shot(title=LI.title), BRIEF), WANG.shot())
    assert filed(captures) == [("李先生", LI.texts), ("王女士", WANG.texts)]


def test_a_chat_left_before_its_pane_was_drawn_has_failed():
    blank = Scroll([], "张师傅").shot()
    captures = followed(LI.shot(), LI.shot(title=WANG.title), (blank, BRIEF))
    assert [(c.outcome, texts(c)) for c in captures[1:]] == [("failed", []), ("failed", [])]


def test_two_chats_with_one_title_are_two_captures_and_say_so():
    first, second = Scroll(["报价发你了", "好的"]), Scroll(["好的", "周末来看房"])
    captures = followed(
        first.shot(), second.shot(), (second.shot(title=WANG.title), BRIEF), WANG.shot()
    )
    assert filed(captures) == [
        ("李先生", first.texts),
        ("李先生", second.texts),
        ("王女士", WANG.texts),
    ]
    assert [capture.repeats_title for capture in captures] == [False, True, False]


def test_a_message_sent_to_everyone_does_not_join_their_chats():
    first = Scroll(["本周全场八折欢迎到店"])
    second = Scroll(["本周全场八折欢迎到店", "几点开门"], "王女士")
    assert filed(followed(first.shot(), second.shot())) == [
        ("李先生", first.texts),
        ("王女士", second.texts),
    ]


@pytest.mark.parametrize(
    "title", [Title(state="read", text="对方正在输入…"), Title(state="unreadable")]
)
def test_a_title_without_a_name_continues_only_the_chat_that_it_overlaps(title):
    captures = followed(LI.shot(), LI.shot(title=title), LI.shot(), WANG.shot(title=title))
    assert filed(captures) == [("李先生", LI.texts), ("", WANG.texts)]


def test_a_measured_scroll_joins_screens_whose_words_cannot():
    same = Scroll(["好的"] * 30)
    tops = [1034, 700, 400, 90, 0]
    shots = [
        replace(same.shot(top), moved=top - before)
        for before, top in zip([0, *tops], tops, strict=False)
    ]
    assert filed(followed(*shots)) == [("李先生", same.texts)]


def test_the_limit_on_screens_ends_one_visit_and_not_the_rest():
    long = Scroll(talk(50, 3))
    captures = followed(*long.shots(250), WANG.shot(), limits=Limits(screens=2))
    assert [(c.outcome, c.screens) for c in captures] == [("limit", 2), ("stopped", 1)]


def test_hundreds_of_visits_leave_nothing_behind():
    visits = Visits(DEFAULT)
    ended = sum(
        visits.see(Scroll(talk(5, number), f"客户{number}").shot(), LONG) is not None
        for number in range(300)
    )
    gc.collect()
    assert ended == 299
    assert sum(type(thing) is Strip for thing in gc.get_objects()) <= 2
