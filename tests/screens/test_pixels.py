"""Reading: the words, and what is kept apart from them."""

import pytest

from kith.screens import pixels
from kith.sources.reading import Quote
from tests.screens.render import Conversation, Look, Message, Scroll, any_shot, conversation
from tests.screens.render.scoring import Score

PHONE = Look(scale=1.5)
LONG = "我们的预算大概是300万，最好离地铁站近一点，我和家里人商量后答复你"


def read(*messages, look=PHONE, **chat):
    return pixels.read(Scroll(Conversation("李先生", messages, **chat), look).shot().image)


def texts(screen):
    return [bubble.text for bubble in screen.bubbles]


def discarded(screen, reason):
    return [discard.text for discard in screen.discards if discard.reason == reason]


@pytest.mark.parametrize("seed", range(8))
def test_a_screen_of_any_look_is_read_as_it_was_drawn(seed):
    shot = any_shot(seed)
    score = Score().add(shot, pixels.read(shot.image))
    assert (score.right_speakers, score.invented) == (score.bubbles, 0), score.faults
    assert score.wrong_characters <= 0.01 * score.characters, score.faults


def test_a_lone_character_is_a_message():
    said = ["1", "？", "一", "。。。", "好"]
    assert texts(read(*(Message(index % 2 == 0, text) for index, text in enumerate(said)))) == said


def test_wrapped_lines_are_joined_and_typed_breaks_and_spaces_are_kept():
    said = [
        LONG,
        "Could you send me the address, and please bring your passport",
        "清单如下\n\n苹果\n香蕉",
        "好的 明天见 我先走了",
    ]
    assert texts(read(*(Message(False, text) for text in said))) == said


def test_text_outside_bubbles_is_discarded_with_its_reason():
    screen = read(
        Message(False, "在吗", time_label="昨天 14:30"),
        Message(True, "限时特价", "sticker", notice="你撤回了一条消息"),
        look=Look(scale=1.5, lettered_avatars=True, draft="还没发出去的话"),
        beginning="你已添加了李先生，现在可以开始聊天了。",
    )
    assert texts(screen) == ["在吗", "[表情]"]
    assert screen.bubbles[0].time_label.replace(" ", "") == "昨天14:30"
    assert screen.shows_beginning
    assert "你撤回了一条消息" in discarded(screen, "notice")
    assert "李" in discarded(screen, "avatar or floating ball")
    assert discarded(screen, "text in a sticker") == ["限时特价"]
    assert "还没发出去的话" in discarded(screen, "input box")
    assert "9:41" in discarded(screen, "status bar")


@pytest.mark.parametrize("is_me", [True, False])
def test_media_have_a_speaker_and_a_label(is_me):
    sent = [
        Message(is_me, '12"', "voice"),
        Message(is_me, "已拒绝", "call"),
        Message(is_me, "", "picture"),
        Message(is_me, "报价单.pdf|236.5 KB", "file"),
        Message(is_me, "恭喜发财，大吉大利||微信红包", "red_packet"),
    ]
    screen = read(*sent, Message(is_me, "已拒绝"))
    assert texts(screen) == [*(message.text for message in sent), "已拒绝"]
    assert [bubble.kind for bubble in screen.bubbles] == ["media"] * 5 + ["text"]
    assert {(bubble.is_me, bubble.doubt) for bubble in screen.bubbles} == {(is_me, "")}


def test_my_transcript_is_my_words_although_it_is_not_green():
    (bubble,) = read(Message(True, LONG, "transcribed")).bubbles
    assert (bubble.is_me, bubble.text, bubble.transcribed, bubble.doubt) == (True, LONG, True, "")


def test_a_group_gives_names_quotes_and_its_size():
    quote = Quote("周末一起去爬山吧", "阿峰")
    screen = read(
        Message(False, "我也去", sender="王小雨", quote=quote), Message(True, "好的"), members=23
    )
    assert [(b.sender, b.text, b.quote) for b in screen.bubbles] == [
        ("王小雨", "我也去", quote),
        ("", "好的", None),
    ]
    assert (screen.title.text, screen.title.members) == ("李先生", 23)


def test_half_a_line_is_never_read():
    messages = (Message(False, LONG), *[Message(True, "", "picture")] * 5)
    scroll = Scroll(Conversation("李先生", messages), PHONE)
    lengths = set()
    for offset in range(30, 100, 9):
        shot = scroll.shot(offset)
        first = pixels.read(shot.image).bubbles[0]
        assert first.cut_above
        assert LONG.endswith(first.text)
        lengths.add(len(first.text))
    assert len(lengths) == 3


@pytest.mark.parametrize(
    ("look", "state"),
    [
        (Look(scale=1.5, title="blank"), "blank"),
        (Look(scale=1.5, title="blank", device="android", theme="dark"), "blank"),
        (Look(scale=1.5, title="covered"), "blank"),
        (Look(scale=1.5, title="smeared"), "unreadable"),
        (Look(scale=1.5, cropped=True), "absent"),
    ],
)
def test_a_title_that_gives_no_name_says_why(look, state):
    title = read(Message(True, "好的", time_label="14:30"), look=look).title
    assert (title.state, title.text) == (state, "")
    assert (title.box is None) == (state == "absent")


@pytest.mark.parametrize("look", [PHONE, Look(device="desktop4", scale=1, window=True)])
def test_an_empty_chat_is_a_screen_without_bubbles(look):
    screen = read(look=look, beginning="你已添加了李先生，现在可以开始聊天了。")
    assert (screen.bubbles, screen.title.text, screen.shows_beginning) == ((), "李先生", True)


def test_a_long_screenshot_is_read_to_its_end():
    chat = conversation(3, 36, kinds=["text"])
    shot = Scroll(chat, Look(theme="wallpaper", scale=1.25)).long()
    screen = pixels.read(shot.image)
    score = Score().add(shot, screen)
    assert (score.right_speakers, score.invented) == (36, 0)
    assert score.wrong_characters <= 0.01 * score.characters
    assert [bool(b.time_label) for b in screen.bubbles] == [
        bool(m.time_label) for m in chat.messages
    ]


@pytest.mark.parametrize(("scale", "is_small"), [(1, False), (0.7, True)])
def test_text_smaller_than_any_display_shows_it_is_noticed(scale, is_small):
    chat = Conversation("李先生", (Message(False, "这套房子还在吗"), Message(True, "还在的")))
    image = Scroll(chat, Look(device="desktop3", scale=scale)).shot().image
    assert pixels.read(image).has_small_text == is_small
