import random
from pathlib import Path

import pytest

from kith.claims.privacy import lexicon, objections, policy
from kith.text.folding import fold
from kith.text.phrases import Phrases

CASES = Path(__file__).with_name("privacy_cases")
CONTACT_DETAILS = {"phone", "email", "handle", "id_number", "address", "birth_date"}


def cases(*names):
    texts = ((CASES / f"{name}.txt").read_text(encoding="utf-8") for name in names)
    return [line.split(" ", 2) for text in texts for line in text.splitlines() if line[0] != "#"]


def categories(text, **options):
    return [objection.category for objection in objections(text, **options)]


def is_judged_rightly(blocked_in, text):
    versions = (True,) if blocked_in == "roast" else (False, True)
    return all(bool(objections(text, roast=one)) == (blocked_in != "neither") for one in versions)


LABELLED = cases(*(path.stem for path in sorted(CASES.glob("*.txt"))))


@pytest.mark.parametrize("use", ["digest", "profile"])
def test_every_labelled_contact_detail_is_refused_even_in_the_persons_own_words(use):
    details = [text for _, category, text in LABELLED if category in CONTACT_DETAILS]
    assert len(details) > 100
    options = {"use": use, "is_own_words": True, "told_openly": lambda words: True}
    assert [text for text in details if not objections(text, **options)] == []


@pytest.mark.parametrize("blocked_in", ["both", "roast", "neither"])
def test_nearly_all_labelled_sentences_are_judged_as_labelled(blocked_in):
    texts = [text for label, _, text in LABELLED if label == blocked_in]
    wrong = [text for text in texts if not is_judged_rightly(blocked_in, text)]
    assert len(wrong) <= 0.03 * len(texts), wrong


def test_a_phone_number_is_found_in_any_mixture_of_spellings():
    spellings = [
        "0123456789",
        "０１２３４５６７８９",
        "零幺二三四五六七八九",
        "〇一兩三四五六七八九",
        "零壹貳叁肆伍陸柒捌玖",
        "⓪①②③④⑤⑥⑦⑧⑨",
        [f"{digit}\ufe0f\u20e3" for digit in range(10)],
        [
            f" {word} "
            for word in [
                "zero",
                "one",
                "two",
                "three",
                "four",
                "five",
                "six",
                "seven",
                "eight",
                "nine",
            ]
        ],
    ]
    chance = random.Random(1)
    for _ in range(500):
        digits = [1, chance.randint(3, 9), *chance.choices(range(10), k=9)]
        mixture = chance.sample(spellings, 2)
        gap = chance.choice(["", " ", "-", "\u200b", "·", "，", "_", "—", "🌟"])
        written = gap.join(chance.choice(mixture)[digit] for digit in digits)
        assert categories(f"找他 {written} 就行", use="digest") == ["phone"], written


@pytest.mark.parametrize(
    ("text", "category", "words"),
    [
        ("\u200b打 138\u200b0000\u200b1276 吧", "phone", "138\u200b0000\u200b1276"),
        ("Mail IDA [at] Example [dot] org today", "email", "IDA [at] Example [dot] org"),
        ("他有憂鬱症", "health", "他有憂鬱症"),
        ("Her real name is Imogen Thrale.", "real_name", "Imogen Thrale"),
        ("wifi password: hunter22", "secret", "hunter22"),
    ],
)
def test_an_objection_gives_the_words_as_they_were_written(text, category, words):
    (objection,) = objections(text)
    assert (objection.category, objection.words) == (category, words)
    assert objection.reason.endswith(".")


def test_objections_come_in_the_order_of_the_text():
    assert categories("确诊糖尿病，电话13800001276，真名叫沈知遥") == [
        "health",
        "phone",
        "real_name",
    ]


@pytest.mark.parametrize(
    "text",
    ["小满感冒了，今天没去浇水", "豆架带女儿去看了番茄", "Robin failed the driving test again"],
)
def test_a_digest_may_say_what_a_profile_or_a_roast_may_not(text):
    assert not objections(text, use="digest")
    assert objections(text, use="profile")
    assert objections(text, use="digest", roast=True)


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("小满确诊了抑郁症", "health"),
        ("豆架总在凌晨发言，估计人在美国", "sleep_timezone"),
        ("据说小满的男朋友是同事", "family"),
        ("Robin says that she is getting married", "family"),
        ("听说豆架被裁了", "private_failure"),
        ("Robin is probably gay", "identity"),
    ],
)
def test_a_digest_refuses_grave_matters_deductions_and_hearsay(text, category):
    assert set(categories(text, use="digest")) == {category}


def test_a_digest_may_report_a_discussion_of_an_illness():
    assert not objections("大家讨论了糖尿病的新药", use="digest")


def test_family_may_be_quoted_in_the_persons_own_words_but_not_in_a_roast():
    quote = "我老婆说这盆番茄没救了"
    assert categories(quote) == ["family"]
    assert categories(quote, is_own_words=True) == []
    assert categories(quote, is_own_words=True, roast=True) == ["family"]


def test_health_stays_out_of_a_profile_even_in_the_persons_own_words():
    assert categories("我痛风又犯了", is_own_words=True, told_openly=lambda words: True) == [
        "health"
    ]


def test_only_the_names_and_relatives_that_the_person_told_of_are_allowed():
    told_openly = "我叫沈知遥，周末常带女儿爬山".__contains__
    assert categories("真名是沈知遥，常带女儿爬山", told_openly=told_openly) == []
    assert categories("真名是陆青禾", told_openly=told_openly) == ["real_name"]
    assert categories("常带女儿和前妻爬山", told_openly=told_openly) == ["family"]
    assert categories("常带女儿爬山", told_openly=told_openly, roast=True) == ["family"]


@pytest.mark.parametrize(
    ("text", "category"),
    [("Probably a closet Tory", "politics"), ("这水平没资格发言", "silencing")],
)
def test_a_roast_neither_guesses_at_politics_nor_silences(text, category):
    assert categories(text, roast=True) == [category]
    assert categories(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\u200b",
        "\x00\ud800",
        "这个头疼的bug出在父类",
        "A fat binary with a healthy margin",
        "https://example.org/status/4111111111111111",
        "git@example.org:garden/notes.git and logo@2x.png",
        "推荐《癌症楼》",
        "上下文有 token 128000",
    ],
)
def test_empty_odd_and_technical_text_passes(text):
    assert objections(text, roast=True) == []


def test_a_harmless_phrase_does_not_excuse_its_neighbour():
    assert categories("研究父类，顺便吐槽他父亲", roast=True) == ["family"]


def test_an_animal_excuses_a_remark_only_when_it_is_the_subject():
    assert categories("那只狗的发型很时髦", roast=True) == []
    assert categories("那发型简直像是刚刚被狗啃过", roast=True) == ["appearance"]


@pytest.mark.parametrize(
    "text", ["Counted one, two, three, four, five, six, seven", "比分是11-9 11-7 13-11"]
)
def test_counting_and_scores_are_no_phone_number(text):
    assert objections(text) == []


def test_a_detail_is_found_at_the_end_of_a_very_long_line():
    assert categories("番茄 a@ 1 1 " * 5000 + "。13800001276") == ["phone"]


def test_every_list_is_in_the_phrase_notation_and_is_used_by_a_rule():
    lists = lexicon.lists()
    used = set().union(*(rule.condition.tags for rule in policy._rules()))
    assert {name for name in lists if name[0] != "_"} - used == {"harmless"}
    for phrases in lists.values():
        Phrases(phrases, lists)


def test_every_list_is_written_folded():
    phrases = [phrase for phrases in lexicon.lists().values() for phrase in phrases]
    assert [phrase for phrase in phrases if fold(phrase) != phrase] == []


def test_every_tag_that_a_rule_names_is_one_that_some_words_have():
    source = "".join(
        (Path(policy.__file__).with_name(name)).read_text(encoding="utf-8")
        for name in ("numbers.py", "shapes.py")
    )
    used = set().union(*(rule.condition.tags for rule in policy._rules()))
    assert [tag for tag in used - lexicon.lists().keys() if f'"{tag}"' not in source] == []


def test_the_end_of_one_word_and_the_start_of_the_next_are_no_word():
    assert categories("爱用问句开头发言", roast=True) == []
    assert categories("他的头发快掉光了", roast=True) == ["appearance"]


def test_spaces_and_traditional_characters_do_not_hide_a_word():
    assert ("illness", 0, 5) in lexicon.marks(fold("糖 尿 病"))
    assert categories("確診憂鬱症") == ["health"]
