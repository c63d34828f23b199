import random
from dataclasses import replace

import pytest

from kith.screens import pixels
from kith.screens.android import Phone, read_chat
from kith.screens.limits import Limits
from kith.sources.reading import Quote
from kith.text.slips import alike
from tests.screens.android.apps import OpenChat
from tests.screens.render import Conversation, Message, conversation
from tests.screens.scrolls import sentence, texts

CHAT = conversation(3, 24, kinds=["text"])


def no_ocr(image):
    raise AssertionError("the views hold the words")


def read(adb, reader=no_ocr, names=None, **more):
    return read_chat(Phone(port=adb.port), reader, names or [adb.app.scroll.chat.title], **more)


def said(chat):
    return [message.text for message in chat.messages]


@pytest.mark.parametrize(("group", "theme", "coast"), [(False, "light", 1.1), (True, "dark", 2)])
def test_the_open_chat_is_read_to_its_top_from_its_views(serve, group, theme, coast):
    chat = conversation(5, 30, kinds=["text"], group=group)
    capture = read(serve(OpenChat(chat, theme=theme, coast=coast)))
    assert (capture.outcome, capture.gaps, capture.is_group) == ("complete", 0, group)
    assert texts(capture) == said(chat)
    senders = ["我" if m.is_me else m.sender or chat.title for m in chat.messages]
    assert [(m.reading.sender, m.doubt) for m in capture.messages] == [(s, "") for s in senders]
    assert all(message.reading.time for message in capture.messages)


def test_media_quotes_and_a_message_that_looks_like_a_time_are_told_apart(serve):
    messages = (
        Message(False, '5"', "voice", time_label="昨天 14:30"),
        Message(True, kind="picture"),
        Message(True, "通话时长 00:12", "call"),
        Message(False, "14:30"),
        Message(True, "可以[捂脸]", quote=Quote("14:30", "李先生")),
    )
    capture = read(serve(OpenChat(Conversation("李先生", messages))))
    assert texts(capture) == ["[语音]", "[图片]", "[通话]", "14:30", "可以[捂脸]"]
    assert capture.messages[0].reading.time.ms == 1_709_821_800_000
    assert capture.messages[-1].reading.parts.quote == Quote("14:30", "李先生")


def test_a_bubble_taller_than_the_screen_is_one_whole_message(serve, monkeypatch):
    monkeypatch.setattr("tests.screens.render.rows._TALLEST_ROW", 2500)
    tall = Message(False, sentence(random.Random(1), 600))
    chat = replace(CHAT, messages=(*CHAT.messages[:3], tall, *CHAT.messages[3:5]))
    capture = read(serve(OpenChat(chat)))
    assert (capture.outcome, texts(capture)) == ("complete", said(chat))
    assert not any(message.reading.partial for message in capture.messages)


def test_a_bubble_whose_colour_goes_against_its_side_is_held(serve):
    messages = Message(False, "预算十五万", miscoloured=True), Message(False, "你看行吗")
    capture = read(serve(OpenChat(Conversation("李先生", messages))))
    assert [bool(message.doubt) for message in capture.messages] == [True, False]


@pytest.mark.parametrize("fault", ["hides_words", "never_idle"])
def test_without_words_in_the_views_the_pixels_are_read(serve, fault):
    words = [
        f"第{number}批瓷砖已经送到了" for number in range(20, 34 if fault == "hides_words" else 23)
    ]
    chat = Conversation(
        "李先生", tuple(Message(at % 3 == 0, text) for at, text in enumerate(words))
    )
    adb = serve(OpenChat(chat, hides_words=fault == "hides_words"))
    adb.never_idle = fault == "never_idle"
    capture = read(adb, pixels.read)
    assert (capture.outcome, len(capture.messages)) == ("complete", len(words))
    assert all(map(alike, texts(capture), words))


def test_a_limit_stops_the_scrolling_and_keeps_the_newest(serve):
    adb = serve(OpenChat(CHAT))
    capture = read(adb, limits=Limits(screens=2))
    assert (capture.outcome, adb.swipes) == ("limit", 1)
    assert texts(capture) == said(CHAT)[-len(capture.messages) :]


def test_another_chat_is_neither_kept_nor_scrolled(serve):
    adb = serve(OpenChat(CHAT))
    capture = read(adb, names=["别人"])
    assert (capture.outcome, capture.messages, adb.swipes) == ("wrong_contact", (), 0)
    assert capture.title_check.png.startswith(b"\x89PNG")


def test_the_title_is_checked_on_every_screen(serve):
    adb = serve(OpenChat(CHAT))
    capture = read(adb, progress=lambda *counts: setattr(adb.app, "title", "别人"))
    assert (capture.outcome, capture.title_check.screen) == ("wrong_contact", 1)


def test_another_app_is_neither_read_nor_swiped(serve):
    adb = serve(OpenChat(CHAT))
    adb.app.package = "com.example.bank"
    capture = read(adb)
    assert (capture.outcome, len(adb.commands)) == ("failed", 1)


@pytest.mark.parametrize("command", [5, 6, 7, 8])
def test_a_phone_unplugged_midway_fails_and_keeps_what_was_read(serve, command):
    adb = serve(OpenChat(CHAT))
    adb.unplugged_at = command
    capture = read(adb)
    assert (capture.outcome, texts(capture)[-1]) == ("failed", said(CHAT)[-1])
    assert "stopped answering" in capture.cause


@pytest.mark.parametrize("fault", ["refuses input", "ignores input", "loads for ever"])
def test_a_list_that_will_not_move_is_not_taken_for_its_top(serve, fault):
    adb = serve(OpenChat(CHAT, coast=0))
    adb.refuses_input = fault == "refuses input"
    if fault == "loads for ever":
        adb.app.offset, adb.app.is_loading = 0, True
    capture = read(adb)
    assert (capture.outcome, capture.screens) == ("failed", 1)


def test_ctrl_c_keeps_what_was_read(serve):
    def interrupt(*counts):
        raise KeyboardInterrupt

    capture = read(serve(OpenChat(CHAT)), progress=interrupt)
    assert (capture.outcome, texts(capture)[-1]) == ("stopped", said(CHAT)[-1])


def test_a_chat_with_no_messages_is_empty(serve):
    assert read(serve(OpenChat(Conversation("李先生", ())))).outcome == "empty"
