import pytest
from hypothesis import given
from hypothesis import strategies as st

from kith.text.slips import alike, is_part, key

LONG = "这套房子朝南采光很好，离地铁站走路大概八分钟，总价320万，业主诚心出售"


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("好的，明天见！", "好的,明天见"),
        ("预算１５万", "预算 15 万"),
        ("See you\nat the door", "see youat the door."),
        ("太好了[捂脸][Facepalm]", "太好了"),
        ("谢谢👍🏻❤️", "谢谢"),
        ("？", "?"),
        ("？[捂脸]", "?"),
        ("一共1,500元", "一共15OO元"),
        ("I'll call", "l'll call"),
        (LONG, LONG.replace("采", "釆").replace("诚", "城")),
        (LONG, LONG.replace("概", "")),
    ],
)
def test_two_readings_of_one_message_are_alike(a, b):
    assert alike(a, b)
    assert alike(b, a)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("预算15万", "预算18万"),
        ("预算1.5万", "预算15万"),
        ("好的", "好吧"),
        ("？", "！"),
        ("？", ""),
        ("👍", "🙏"),
        ("[捂脸]", "[微笑]"),
        ("[图片]", "[语音]"),
        ("[甲方]同意", "[乙方]同意"),
        ("see you on Monday", "see you on Sunday"),
        ("I can come to the viewing after work", "I can't come to the viewing after work"),
        (LONG, LONG.replace("320", "820")),
        (LONG, LONG.replace("320", "3200")),
        (LONG, LONG.replace("320", "3.20")),
        (LONG, LONG.replace("八", "六")),
        (LONG, LONG.replace("很好", "不好")),
        (LONG, LONG[:20]),
        ("那就约在明天到店里当面聊聊吧", "那就约在后天到店里当面聊聊吧"),
    ],
)
def test_different_messages_are_not_alike(a, b):
    assert not alike(a, b)
    assert not alike(b, a)


@pytest.mark.parametrize("part", [LONG[:12], LONG[9:], LONG[3:25].replace("铁", "佚"), LONG])
def test_what_shows_of_a_cut_bubble_is_part_of_it(part):
    assert is_part(part, LONG)


@pytest.mark.parametrize("part", ["", "朝北", LONG[12:].replace("320", "350"), LONG + LONG])
def test_other_words_are_not_part_of_a_bubble(part):
    assert not is_part(part, LONG)


def test_texts_too_long_for_a_bubble_must_be_equal():
    assert alike("长" * 100_000, "长 " * 100_000)
    assert not alike("长" * 100_000 + "甲", "长" * 100_000 + "乙")


@given(st.text(max_size=40), st.text(max_size=40))
def test_any_text_is_itself_however_it_is_spaced(text, other):
    assert alike(text, f" {text}\n")
    assert alike(text, other) or key(text) != key(other)
