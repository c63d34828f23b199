"""The log, the funnel, and what waits for the user."""

from dataclasses import replace

import pytest

from kith.errors import InvalidArgumentError, NotFoundError
from kith.screens.screen import Box, Discard, Title
from tests.captures.support import TALK, chat, holds, misread, stored

BUDGET = "我们家预算大概15万左右"
WANG = ">王女士您好 图纸发您邮箱了 / 看到了 厨房想再改一下布局 / 阳台那边也想封起来做书房"
OTHER = "请问你们接不接办公室的活 / >接的 您在哪个区 / 我们公司在城西银泰附近"


def doubtful():
    return misread(chat().screen(0), BUDGET, doubt="green, but on their side")


def test_another_chats_title_on_any_screen_stores_nothing(kith, capture):
    theirs = chat(WANG, "王女士").screen(0)
    titled = replace(theirs, title=replace(theirs.title, box=Box(150, 10, 250, 50)))
    report = capture(chat().screen(0), titled)

    assert (report.outcome, report.title, report.added) == ("wrong_contact", "王女士", 0)
    assert (stored(kith), kith.people.list()) == ("", [])
    assert kith.captures.picture(report.id).startswith(b"\x89PNG")


def test_a_title_that_the_user_vouches_for_is_known_from_then_on(kith, capture):
    screen = chat(title="A滨江-李总").screen(0)
    assert capture(screen, title="A滨江-李总").added == 8
    assert capture(screen).duplicates == 8
    assert [one.title for one in kith.conversations.list()] == ["李先生"]


def test_the_funnel_tells_failed_from_empty_and_a_failure_hides_no_history(kith, capture):
    nothing = replace(chat().screen(0), bubbles=(), shows_beginning=True)
    unreadable = replace(chat().screen(0), title=Title(state="unreadable"))
    capture(nothing)
    capture(unreadable, contact="王女士")
    capture(chat(title="张师傅").screen(0), contact="张师傅")
    capture(unreadable, contact="张师傅")

    assert [one.outcome for one in kith.captures.log()] == ["failed", "stopped", "failed", "empty"]
    assert {card.person: card.state for card in kith.contacts.cards()} == {
        "李先生": "empty",
        "王女士": "reading_failed",
        "张师傅": "has_facts",
    }


def test_discards_are_logged_with_their_reasons(kith, capture):
    ball = Discard(text="译", reason="avatar or floating ball", box=Box(0, 200, 40, 240))
    report = capture(replace(chat().screen(0), discards=(ball,)))

    assert [(one.text, one.reason) for one in kith.captures.get(report.id).discarded] == [
        ("译", "avatar or floating ball")
    ]


@pytest.mark.parametrize(("speaker", "mark"), [("them", ""), ("me", ">")])
def test_a_doubtful_message_is_held_until_it_is_settled_into_its_place(
    kith, capture, speaker, mark
):
    (held,) = capture(doubtful()).held
    assert BUDGET not in stored(kith)
    assert kith.captures.picture(held.id).startswith(b"\x89PNG")

    assert kith.captures.settle_message(held.id, speaker).added == 1
    assert stored(kith) == TALK.replace(BUDGET, mark + BUDGET)
    assert ("budget" in kith.contacts.card("李先生").facts) == (speaker == "them")
    assert (capture(doubtful()).held, kith.captures.log(only_held=True)) == ((), [])
    assert stored(kith) == TALK.replace(BUDGET, mark + BUDGET)


def test_a_message_is_held_once_and_a_clear_reading_settles_it(kith, capture):
    capture(doubtful())
    capture(doubtful())
    assert len(kith.captures.log(only_held=True)) == 1

    capture(chat().screen(0))
    assert (stored(kith), kith.captures.log(only_held=True)) == (TALK, [])


def test_what_is_held_can_be_discarded_and_is_settled_only_in_its_own_way(kith, capture):
    (held,) = capture(doubtful()).held
    with pytest.raises(InvalidArgumentError, match="is a message"):
        kith.captures.settle_chat(held.id)

    kith.captures.discard(held.id)
    with pytest.raises(NotFoundError):
        kith.captures.settle_message(held.id, "them")
    assert BUDGET not in stored(kith)


def test_following_files_a_known_title_and_holds_a_new_one(kith, capture, follow):
    capture(chat(" / ".join(TALK.split(" / ")[:4])).screen(0))
    known, new = follow(chat(), chat(WANG, "王女士"))
    assert (known.added, new.outcome, stored(kith)) == (4, "held", TALK)

    assert [one.added for one in kith.captures.accept_new_titles()] == [3]
    assert stored(kith, person="王女士") == WANG


def test_a_renamed_chat_is_held_and_then_known_by_its_new_title(kith, capture, follow):
    capture(chat().screen(0))
    renamed = chat(f"{TALK} / 方案什么时候能出来", "李总 滨江")
    (report,) = follow(renamed, accept_new=True)
    assert (report.outcome, "those of 李先生" in report.cause) == ("held", True)

    assert kith.captures.settle_chat(report.held[0].id, contact="李先生").added == 1
    assert [(one.outcome, one.duplicates) for one in follow(renamed)] == [("stopped", 9)]
    assert len(kith.conversations.list()) == 1


def test_two_chats_of_one_title_are_not_mixed(kith, follow):
    first, second = follow(chat(), chat(OTHER), accept_new=True)
    assert (first.added, second.outcome) == (8, "held")

    settled = kith.captures.settle_chat(second.held[0].id, new=True)
    assert stored(kith, conversation=settled.conversation_id) == OTHER
    continued, unknown = follow(chat(f"{OTHER} / 明天能来看吗"), chat("在吗"))
    assert (continued.conversation_id, continued.added) == (settled.conversation_id, 1)
    assert (unknown.outcome, unknown.cause) == ("held", "several chats have this title")


def test_erasing_a_person_reaches_what_is_held_and_no_capture_brings_them_back(
    kith, capture, follow
):
    notice = Discard(text="李先生撤回了一条消息", reason="notice", box=Box(0, 200, 40, 240))
    capture(replace(doubtful(), discards=(notice,)))
    follow(chat(), chat(OTHER))
    assert all(holds(kith, words) for words in (BUDGET, "撤回了", "城西银泰"))

    kith.erase.person("李先生")
    assert (capture(chat().screen(0)).added, follow(chat())[0].held) == (0, ())
    assert not any(holds(kith, words) for words in (BUDGET, "撤回了", "城西银泰", "李先生"))


def test_an_erased_message_stays_out_when_it_is_read_again(kith, capture):
    capture(chat().screen(0))
    kith.erase.message(next(one.id for one in kith.messages.list() if one.text == BUDGET))

    assert capture(chat().screen(0)).withheld == 1
    assert capture(doubtful()).held == ()
    assert not holds(kith, BUDGET)
