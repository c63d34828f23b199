import random
import subprocess
import sys
from dataclasses import replace
from datetime import datetime

import pytest

from kith.errors import InputError, InvalidArgumentError
from kith.screens.capture import Shot
from kith.screens.joining import Joiner, join
from kith.screens.limits import Limits
from kith.screens.screen import Box, Discard, Title
from kith.sources.reading import Parts, Quote
from kith.text.slips import alike
from tests.screens.scrolls import GAP, HEIGHT, Said, Scroll, sentence, talk, texts

TAKEN = datetime(2024, 3, 8, 20, 0)


def shuffled(shots, seed=0):
    return random.Random(seed).sample(shots, len(shots))


def altered(shot, change):
    bubbles = tuple(filter(None, map(change, shot.screen.bubbles)))
    return replace(shot, screen=replace(shot.screen, bubbles=bubbles))


@pytest.mark.parametrize("seed", range(12))
def test_shuffled_screens_give_each_message_once_and_in_order(seed):
    chat = Scroll(talk(120, seed))
    capture = join(shuffled(chat.shots(step=300 + 12 * seed), seed), ["李先生"])
    assert texts(capture) == chat.texts
    assert [m.reading.is_me for m in capture.messages] == [one.is_me for one in chat.said]
    assert capture.gaps == 0
    assert all(m.reading.from_screen and not m.reading.partial for m in capture.messages)


@pytest.mark.parametrize("seed", range(4))
def test_slips_in_the_text_and_the_boxes_neither_lose_nor_double(seed):
    rng = random.Random(seed)

    def slip(bubble):
        text = bubble.text
        if len(text) > 10 and rng.random() < 0.4:
            at = rng.randrange(len(text))
            text = f"{text[:at]}口{text[at + 1 :]}"
        box = Box(*(edge + rng.randint(-1, 1) for edge in bubble.box))
        return replace(bubble, text=text, box=box)

    chat = Scroll(talk(100, seed))
    read = texts(join(shuffled([altered(shot, slip) for shot in chat.shots(350)])))
    assert len(read) == len(chat.texts)
    assert all(map(alike, read, chat.texts))


@pytest.mark.parametrize("cut", range(380, 520, 20))
def test_two_real_answers_stay_two_wherever_the_screens_meet(cut):
    before, after = (Scroll(talk(30, seed)).texts for seed in (1, 2))
    lines = [text for text in before + after if 4 < len(text) < 14]
    chat = Scroll([*lines[:9], "好的", "好的", *lines[9:16]])
    assert texts(join([chat.shot(cut), chat.shot(0)])) == chat.texts


def test_one_stock_answer_does_not_join_screens_that_may_be_far_apart():
    chat = Scroll(["瓷砖到货了吗", "好的", "中间漏掉的一句", "好的", "发票开好了"])
    first = chat.shot(0, height=chat.boxes[1].bottom + 4)
    capture = join([first, chat.shot(chat.boxes[3].top - 4)])
    assert texts(capture) == ["瓷砖到货了吗", "好的", "好的", "发票开好了"]
    assert capture.gaps == 1


@pytest.mark.parametrize("rivals", [0, 1])
def test_one_picture_joins_screens_that_share_much_height_unless_another_end_fits(rivals):
    def ending_in_a_picture(first, last):
        chat = Scroll([first, Said("图" * 70, kind="media"), last])
        picture = chat.boxes[1]
        return chat, [chat.shot(picture.top - 6), chat.shot(0, height=picture.bottom + 14)]

    chat, shots = ending_in_a_picture("先看看效果", "就选这个吧")
    shots += ending_in_a_picture("另一天的事", "别的话")[1][:rivals]
    capture = join(shots)
    assert (capture.gaps, texts(capture) == chat.texts) == (2 * rivals, not rivals)


def test_a_sticker_that_one_screen_took_for_a_picture_is_one_message():
    chat = Scroll(["先看看效果", Said("[表情]", kind="media"), "好的", "就选这个吧"])
    upper = chat.shot(0, height=chat.boxes[2].bottom + 4)
    lower = altered(
        chat.shot(chat.boxes[1].top - 4),
        lambda bubble: replace(bubble, text="[图片]") if bubble.kind == "media" else bubble,
    )
    capture = join([lower, upper])
    assert (len(capture.messages), capture.gaps) == (4, 0)


def test_a_live_source_needs_only_a_hint_in_the_direction_that_it_scrolled():
    chat = Scroll(["瓷砖到货了吗", "好的", "发票开好了"])
    upper = chat.shot(0, height=chat.boxes[1].bottom + 4)
    lower = chat.shot(chat.boxes[1].top - 4)
    assert texts(join([lower, upper], order="upward")) == chat.texts
    assert join([lower, upper], order="downward").gaps == 1


def test_messages_that_differ_only_in_a_figure_are_not_taken_for_each_other():
    chat = Scroll([f"第{number}号订单已经发货请查收" for number in range(10, 70)])
    assert texts(join(shuffled(chat.shots()))) == chat.texts
    assert join([chat.shot(0), chat.shot(54 * 20)]).gaps == 1


def test_a_message_sent_again_and_again_keeps_each_of_its_places():
    again = Said("本周活动全场八折欢迎到店咨询", is_me=True)
    chat = Scroll([one for said in talk(40, 3) for one in (said, again)])
    assert texts(join(shuffled(chat.shots(380)))) == chat.texts


def test_a_cut_bubble_is_partial_until_a_screen_shows_it_whole():
    chat = Scroll(["先看一下图纸", sentence(random.Random(1), 30), "就这些"])
    cut = chat.shot(0, height=chat.boxes[1].top + 60)
    assert [m.reading.partial for m in join([cut]).messages] == [False, True]
    capture = join([cut, chat.shot(chat.boxes[1].top - 5)])
    assert texts(capture) == chat.texts
    assert (capture.messages[1].screen, capture.messages[1].reading.partial) == (1, False)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("order", ["any", "upward"])
def test_a_bubble_taller_than_the_screen_is_pieced_together(seed, order):
    chat = Scroll([*talk(6, seed), Said(sentence(random.Random(seed), 600)), *talk(6, seed + 9)])
    shots = chat.shots(250 + 40 * seed)
    capture = join(shuffled(shots, seed) if order == "any" else shots[::-1], order=order)
    assert texts(capture) == chat.texts
    assert not any(message.reading.partial for message in capture.messages)


def test_a_cut_bubble_is_not_found_in_the_middle_of_another_message():
    middle = "周末一起去看看厨房的瓷砖好吗"
    other = Scroll([sentence(random.Random(1), 7) + middle + "再说吧", "可以考虑"])
    chat = Scroll(["先问一下", middle + sentence(random.Random(2), 9)])
    assert join([chat.shot(0, height=chat.boxes[1].top + 35), other.shot(GAP - 2)]).gaps == 1


def test_a_voice_message_cut_off_from_its_transcript_is_replaced_by_it():
    voice = Scroll(["先问一下价格", Said("[语音]", kind="media")])
    words = Scroll(["先问一下价格", "三万左右吧具体的还要看你选什么材料", "知道了"])
    upper = voice.shot(0, height=voice.boxes[1].bottom + 5)
    lower = altered(words.shot(10), lambda b: replace(b, transcribed="三万" in b.text))
    assert texts(join([upper, lower])) == words.texts


def test_a_misread_half_line_at_the_edge_is_left_out_of_a_pieced_bubble():
    def garble(bubble):
        text = "乚亠丷" * bubble.cut_above + bubble.text + "宀冖亠" * bubble.cut_below
        return replace(bubble, text=text)

    chat = Scroll(["开头的一句", sentence(random.Random(2), 500), "结尾的一句"])
    assert texts(join(shuffled([altered(shot, garble) for shot in chat.shots()]))) == chat.texts


@pytest.mark.parametrize("said", [talk(30), ["好的"], [Said("[图片]", kind="media")]])
def test_a_repeated_screen_adds_nothing(said):
    shots = Scroll(said).shots()
    assert texts(join(shots + shots)) == texts(join(shots))


def test_a_bubble_that_one_screen_missed_is_taken_from_the_other():
    chat = Scroll([f"{word}那边已经确认过了" for word in "甲乙丙丁戊己庚辛壬癸子丑寅卯"])
    lacking = altered(chat.shot(0), lambda bubble: None if "庚" in bubble.text else bubble)
    assert texts(join([lacking, chat.shot(chat.height - HEIGHT)])) == chat.texts


def test_screens_of_different_sizes_join_by_their_words():
    chat = Scroll(talk(40, 5))
    shots = chat.shots(300)
    for at in range(0, len(shots), 2):
        grown = altered(shots[at], lambda b: replace(b, box=Box(*(2 * edge for edge in b.box))))
        pane = Box(*(2 * edge for edge in grown.screen.pane))
        shots[at] = Shot(replace(grown.screen, pane=pane))
    assert texts(join(shuffled(shots))) == chat.texts


@pytest.mark.parametrize("taken", [TAKEN, None])
def test_stretches_with_a_gap_between_are_ordered_by_their_labels(taken):
    early = Scroll([Said("先问个价格", label="昨天 21:00")]).shot(taken=taken)
    late = Scroll([Said("今天来签约", label="09:00")]).shot(taken=taken)
    capture = join([late, early])
    assert (texts(capture), capture.gaps) == (["先问个价格", "今天来签约"], 1)


def test_stretches_without_labels_are_ordered_as_the_source_says():
    shots = [Scroll([text]).shot() for text in ("先给的一张", "后给的图片")]
    assert texts(join(shots)) == ["先给的一张", "后给的图片"]
    assert texts(join(shots, order="upward")) == ["后给的图片", "先给的一张"]


def test_a_label_dates_the_messages_below_it_on_later_screens_too():
    said = talk(40)
    said[3] = replace(said[3], label="昨天 下午2:30")
    times = [m.reading.time for m in join(shuffled(Scroll(said).shots(taken=TAKEN))).messages]
    assert times[:3] == [None] * 3
    assert [time.basis for time in times[3:]] == ["wall_clock"] + ["approximate"] * 36
    assert {time.ms for time in times[3:]} == {1_709_821_800_000}


def test_quotes_transcriptions_doubts_and_places_reach_the_capture():
    quote = Quote("多少钱", "我")
    shot = altered(
        Scroll(["三万左右"]).shot(),
        lambda bubble: replace(bubble, quote=quote, transcribed=True, doubt="green on the left"),
    )
    (message,) = join([shot], ["老李", "李先生"]).messages
    assert message.reading.parts == Parts(quote=quote, transcribed=True)
    assert (message.reading.sender, message.doubt) == ("老李", "green on the left")
    assert (message.screen, message.box) == (0, shot.screen.bubbles[0].box)


def test_screens_that_disagree_on_a_speaker_hold_the_message():
    shot = Scroll(["瓷砖到货了吗", "报价是三万", "发票开好了"]).shot()
    flipped = altered(shot, lambda bubble: replace(bubble, is_me="报价" in bubble.text))
    assert [bool(m.doubt) for m in join([shot, flipped]).messages] == [False, True, False]


def test_a_group_message_whose_name_was_cut_off_is_held_until_a_screen_shows_it():
    chat = Scroll([Said("几点集合呢", sender="小周"), Said("九点在门口", sender="阿敏")], "登山", 8)
    cut = chat.shot(GAP - 2)
    assert [bool(message.doubt) for message in join([cut]).messages] == [True, False]
    capture = join([cut, chat.shot(0)], ["登山"])
    assert capture.is_group
    assert [(m.reading.sender, m.doubt) for m in capture.messages] == [("小周", ""), ("阿敏", "")]


def test_a_discard_is_recorded_once():
    discard = Discard(text="A", reason="avatar", box=Box(0, 0, 9, 9))
    shot = Scroll(["你好"]).shot(discards=(discard,))
    assert [(d.screen, d.discard) for d in join([shot, shot]).discards] == [(0, discard)]


@pytest.mark.parametrize("names", [["李先生"], []])
def test_one_screen_of_another_chat_refuses_the_whole_capture(names):
    stray = replace(Scroll(["在吗"], "李女士").shot(), name="b.png", title_png=b"crop")
    capture = join([*Scroll(talk(20)).shots()[:2], stray], names)
    assert (capture.outcome, capture.stretches, capture.discards) == ("wrong_contact", (), ())
    assert capture.cause == 'the title of b.png is "李女士", not "李先生"'
    assert (capture.title_check.screen, capture.title_check.png) == (2, b"crop")


@pytest.mark.parametrize("state", ["unreadable", "blank"])
def test_a_title_that_says_nothing_is_trusted_only_beside_one_that_does(state):
    chat = Scroll(talk(30))
    unsure = chat.shot(0, title=Title(state=state))
    alone = join([unsure], ["李先生"])
    assert (alone.outcome, alone.stretches, alone.title_check.verdict) == ("failed", (), state)
    assert texts(join([unsure, *chat.shots()[1:]], ["李先生"])) == chat.texts


def test_an_image_cropped_below_the_title_is_taken_on_the_users_word():
    assert texts(join([Scroll(["你好"]).shot(title=Title(state="absent"))], ["李先生"])) == ["你好"]


def test_the_outcome_says_how_the_capture_ended():
    chat = Scroll(["你好"])
    assert join([chat.shot()]).outcome == "stopped"
    assert join([chat.shot(shows_beginning=True)]).outcome == "complete"
    assert join([Scroll([]).shot()]).outcome == "empty"
    assert join([]).outcome == "failed"


@pytest.mark.parametrize("said", [[], ["你好"]])
def test_a_failure_never_becomes_empty_or_complete(said):
    joiner = Joiner()
    joiner.add(Scroll(said).shot(shows_beginning=True))
    joiner.fail("the cable came out")
    capture = joiner.finish("complete")
    assert (capture.outcome, capture.cause, texts(capture)) == (
        "failed",
        "the cable came out",
        said,
    )


def test_limits_refuse_too_many_images_and_senseless_values():
    Limits(screens=3).admit(3)
    with pytest.raises(InputError, match="4 images"):
        Limits(screens=3).admit(4)
    with pytest.raises(InvalidArgumentError, match="idle seconds"):
        Limits(idle_seconds=float("nan"))


def test_joining_needs_no_imaging_library():
    code = "import sys, kith.screens.joining; sys.exit(bool({'PIL', 'numpy'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
