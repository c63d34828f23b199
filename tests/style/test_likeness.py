"""Telling the user's way of writing from other people's."""

import math
import os
import subprocess
import sys
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kith.style.likeness import Likeness
from kith.style.likeness_features import describe
from kith.style.likeness_models import CharacterModel


class Chats(NamedTuple):
    mine: Sequence[str]
    others: Sequence[str]
    mine_unseen: Sequence[str]
    strangers: Sequence[str]
    formal: str


ENGLISH = Chats(
    mine=[
        "lol ok see u there",
        "yeah idk maybe tmrw",
        "u coming or what",
        "omw, gimme 5",
        "haha yeah that was so good",
        "nah im good thx",
        "wanna get food later",
        "ok cool lmk",
        "ugh my train is late again",
        "did u see that lol",
        "im so tired tbh",
        "yeah gonna head out soon",
    ],
    others=[
        "Are you free on Thursday?",
        "I left the keys with Maria.",
        "That sounds lovely!",
        "We are running ten minutes late.",
        "Could you bring the ladder back?",
        "Happy birthday! Have a great day.",
        "The meeting has moved to Friday.",
        "Call me when you land.",
        "Thanks, I will have a look.",
        "Is the shop still open?",
        "I think it is going to rain.",
        "Good luck with the interview!",
    ],
    mine_unseen=["yeah im gonna be late lol", "ok lmk if u wanna go", "haha nah idk"],
    strangers=["The parcel has arrived.", "Could we talk on Monday?", "I will call you back!"],
    formal="Thank you for reaching out. I would be delighted to join you for dinner; "
    "please let me know which time suits you best.",
)
CHINESE = Chats(
    mine=[
        "哈哈哈 好呀",
        "我快到啦 等我下",
        "吃饭了没呀",
        "好困 不想动",
        "行吧 明天再说",
        "哈哈 笑死我啦",
        "你到哪啦",
        "好呀好呀 走起",
        "我也不知道诶",
        "等下 我看看哈",
        "晚上吃啥呀",
        "嗯嗯 明天见啦",
    ],
    others=[
        "会议改到周五了。",
        "钥匙放在门卫那里。",
        "请把文件发给我，谢谢。",
        "你周四有时间吗？",
        "路上堵车，晚十分钟。",
        "生日快乐！",
        "收到，马上处理。",
        "到家以后给我打电话。",
        "明天有雨，记得带伞。",
        "这家店几点关门？",
        "报告已经交上去了。",
        "祝你面试顺利！",
    ],
    mine_unseen=["哈哈 我到啦", "好呀 明天吃啥", "等我下哈 好困"],
    strangers=["快递已经到了，请查收。", "周一方便通话吗？", "收到，谢谢！"],
    formal="感谢您的来信。关于您提出的问题，建议从以下两个方面着手：首先，明确目标；其次，制定计划。",
)
MIXED = Chats(
    mine=[*ENGLISH.mine, *CHINESE.mine],
    others=[*ENGLISH.others, *CHINESE.others],
    mine_unseen=["哈哈 ok see u tmrw", "lol 我快到啦", "yeah 好呀 lmk"],
    strangers=["The meeting 改到周一了。", "请查收 Report，谢谢。"],
    formal=ENGLISH.formal + CHINESE.formal,
)
in_each_language = pytest.mark.parametrize(
    "chats", [ENGLISH, CHINESE, MIXED], ids=["english", "chinese", "mixed"]
)


def joined_in_pairs(texts: Sequence[str]) -> list[str]:
    return [f"{one} {other}" for one, other in product(texts, texts)]


@in_each_language
def test_even_odds_part_my_unseen_messages_from_strangers(chats: Chats) -> None:
    likeness = Likeness(chats.mine, chats.others)
    assert min(map(likeness.log_odds, chats.mine_unseen)) > 0
    assert max(map(likeness.log_odds, [*chats.strangers, chats.formal])) < 0


@in_each_language
@pytest.mark.parametrize("others", [0, 1, 3])
def test_a_formal_paragraph_is_unlike_me_with_little_to_compare(chats: Chats, others: int) -> None:
    likeness = Likeness(chats.mine, chats.others[:others])
    assert min(map(likeness.log_odds, chats.mine_unseen)) > 0 > likeness.log_odds(chats.formal)


@in_each_language
def test_a_formal_paragraph_is_unlike_me_when_my_contact_is_casual_too(chats: Chats) -> None:
    likeness = Likeness(chats.mine[2:], chats.mine[:2])
    assert likeness.log_odds(chats.formal) < min(0, *map(likeness.log_odds, chats.mine_unseen))


@in_each_language
def test_the_larger_side_does_not_claim_everything(chats: Chats) -> None:
    for likeness in (
        Likeness(joined_in_pairs(chats.mine), chats.others),
        Likeness(chats.mine, joined_in_pairs(chats.others)),
    ):
        assert sum(map(likeness.log_odds, chats.mine_unseen)) > 0
        assert sum(map(likeness.log_odds, chats.strangers)) < 0


@in_each_language
def test_long_drafts_are_not_certain(chats: Chats) -> None:
    likeness = Likeness(chats.mine, chats.others)
    assert 0 < likeness.log_odds(" ".join(chats.mine) * 20) < 5
    assert -5 < likeness.log_odds(chats.formal * 20) < 0


def test_only_the_start_of_a_huge_text_is_read() -> None:
    huge = "yeah ok lol " * 100_000
    whole = Likeness([*ENGLISH.mine, huge], ENGLISH.others)
    start = Likeness([*ENGLISH.mine, huge[:1_000]], ENGLISH.others)
    assert whole.log_odds(huge) == start.log_odds(huge[:1_000])


def test_order_and_repeats_make_no_difference() -> None:
    plain = Likeness(MIXED.mine, MIXED.others)
    rearranged = Likeness([*MIXED.mine[::-1], MIXED.mine[0]], sorted(MIXED.others))
    assert plain.log_odds("ok 明天 then") == rearranged.log_odds("ok 明天 then")


def test_string_hashing_makes_no_difference() -> None:
    program = (
        "from kith.style.likeness import Likeness\n"
        f"print(Likeness({MIXED.mine!a}, {MIXED.others!a}).log_odds('ok see you then'))"
    )
    printed = {
        subprocess.check_output(
            [sys.executable, "-c", program], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    }
    assert len(printed) == 1


def test_with_nothing_of_mine_the_odds_are_even() -> None:
    assert Likeness(["  "], ENGLISH.others).log_odds("hello") == 0


def test_leaving_a_message_out_equals_never_learning_it() -> None:
    first, *rest = map(describe, ENGLISH.mine)
    model = CharacterModel([first, *rest])
    before = model.log_probability(first)
    assert model.log_probability_if_unseen(first) == CharacterModel(rest).log_probability(first)
    assert model.log_probability(first) == before


any_text = st.text(max_size=12) | st.sampled_from(["", " ", "ok", "\x02\x03", "\ud800", "👍"])


@given(st.lists(any_text, min_size=1, max_size=4), st.lists(any_text, max_size=4), any_text)
def test_the_odds_are_always_finite(mine: list[str], others: list[str], draft: str) -> None:
    assert math.isfinite(Likeness(mine, others).log_odds(draft))
