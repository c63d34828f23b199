"""What the rules choose to tell, and what they pass over."""

import re
from collections import Counter

import pytest

from tests.groups.garden import DAY
from tests.support import script

IDS = {name: f"wxid_{name.lower()}" for name in ("Ines", "Teo", "Pam", "Raj")}


def english(garden, text, **options):
    return garden.add(text, ids=IDS).text(**options)


@pytest.mark.parametrize("version", ["normal", "roast"])
def test_the_question_before_a_grave_matter_and_the_sympathy_after_it_are_left_out(garden, version):
    english(
        garden,
        """
        14 11:30 Ines: Has anyone heard from Graham? Three weeks without a visit
        11:31 Teo: He's in hospital, they found something on his lung
        11:32 Pam: That's awful. Should we send a card?
        11:33 Ines: A card and flowers, poor Graham
        15:00 Raj: Is the kiln safe for glass fusing?
        """,
        version=version,
    )

    assert not re.search("Graham|awful|flowers|lung", garden.everything())


def test_a_setback_takes_the_talk_after_it_but_not_a_question_before_it(garden):
    later = """
        22:00 小满: @bot 辣椒苗多久浇一次
        22:01 豆架: 今天被领导叫去谈话了，估计这轮裁员有我
        22:02 老韭菜: 豆架别瞎想，补偿金记得谈
    """
    text = garden.add(DAY + later).text()

    assert "辣椒苗多久浇一次" in text
    assert not re.search("裁员|补偿金", garden.everything())


def test_a_title_keeps_its_negation_and_its_emoji_goes_by_whole_words(garden):
    text = english(
        garden,
        """
        14 10:00 Ines: no food near the indicator panel
        10:01 Teo: the indicator panel survived my soup
        10:02 Pam: food ruins the panel switches
        15:00 Raj: does the indicator light mean charging?
        15:01 Teo: the light blinks while charging
        """,
    )

    assert " No food near the indicator panel\n" in text
    assert "🐾" not in text


def test_a_question_is_open_once_and_a_counter_proposal_never(garden):
    text = english(
        garden,
        """
        14 10:00 Ines: anyone know how to mount gmailfs at boot?
        12:00 Pam: What about standard and concession tiers?
        14:00 Ines: does anyone have gmailfs working with fuse?
        """,
    )

    assert text.count("Question: ") == 1
    assert "Question: 「What about" not in text


def test_a_question_that_was_taken_up_is_not_teased_as_ignored(garden):
    text = english(
        garden,
        """
        14 10:00 Ines: Did anyone clean the lens after class?
        10:01 Pam: Anyone coming to the repair cafe?
        10:02 Raj: Anyone want spare plywood?
        10:03 Teo: Reminder, the lens gets cleaned on Fridays
        12:00 Ines: bandsaw blade snapped
        14:00 Ines: new blades ordered
        """,
        version="roast",
    )

    assert "Ines (" in text
    assert "silence" not in text


def test_the_roast_does_not_tell_everyone_the_same_joke(garden):
    text = garden.add().text(version="roast")

    jokes = re.findall("^• (?!呈堂)(.*)", text[text.index("群友画像") :], re.MULTILINE)
    assert len(jokes) > 5
    assert max(Counter(re.sub(r"\d+|「.*」", "", one) for one in jokes).values()) <= 2


def test_an_article_in_pasted_text_is_shared_and_not_said(garden, kith):
    pasted = "".join(f"{who}\n{at:%Y年%m月%d日 %H:%M}\n{text}\n\n" for at, who, text in script(DAY))
    kith.imports.add(pasted.encode(), me="林舟")

    done = kith.groups.digest("conv_1", since="2025-03-14", out=garden.root)

    assert "Momo 分享了《阳台堆肥不招虫的五个办法》" in done.digests[0].text
    assert "[链接]" not in garden.everything()


@pytest.mark.parametrize(
    ("question", "is_open"),
    [
        ("有人一起团购赣南脐橙吗？10斤装45元", False),
        ("Anyone up for the pottery market on Saturday?", False),
        ("请问地库的充电桩什么时候通电？", True),
    ],
)
def test_plus_one_settles_an_invitation_but_not_a_question(garden, question, is_open):
    text = english(
        garden, f"14 10:30 Ines: {question}\n10:31 Teo: +1\n10:31 Pam: +1", language="zh"
    )

    assert ("仍未解决" in text) == is_open
