import pytest

from kith.text import numerals, places
from kith.text.folding import fold
from kith.text.markdown import inline
from kith.text.phrases import Phrases


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("１５Ｗ", 150_000, 150_000),
        ("16万8", 168_000, 168_000),
        ("一百二", 120, 120),
        ("一百零五", 105, 105),
        ("一二零", 120, 120),
        ("一百一十七点六", 117.6, 117.6),
        ("两万五", 25_000, 25_000),
        ("貳拾萬", 200_000, 200_000),
        ("十几万", 100_000, 200_000),
        ("十五六万", 150_000, 160_000),
        ("九万十万", 90_000, 100_000),
        ("80到100万", 800_000, 1_000_000),
        ("8000-1万", 8_000, 10_000),
        ("20多万", 200_000, 300_000),
        ("两万一平", 20_000, 20_000),
        ("$1.5 million", 1_500_000, 1_500_000),
        ("20,000", 20_000, 20_000),
    ],
)
def test_amounts_are_read_as_people_type_them(text, low, high):
    assert [(one.low, one.high) for one in numerals.amounts(fold(text))] == [(low, high)]


@pytest.mark.parametrize(
    ("text", "cities"),
    [
        ("河南省洛阳市洛龙区", [{"洛阳"}]),
        ("昆山花桥", [{"苏州"}]),
        ("我在廣州", [{"广州"}]),
        ("深圳西乡", [{"深圳"}]),
        ("北京朝阳", [{"北京"}]),
        ("东莞", [{"东莞"}]),
        ("鼓楼区", [{"南京", "福州", "开封", "徐州"}]),
        ("朝南通透 大理石台面 晚上海底捞 中山路 浙江", []),
    ],
)
def test_a_place_is_known_by_its_city(text, cities):
    assert [one.cities for one in places.find(fold(text))] == cities


def test_folding_keeps_every_character_in_its_place():
    text = "預算ＡＢ㎡ İ ﬁ 𠮷"

    assert len(fold(text)) == len(text)
    assert fold(text).startswith("预算ab")


def test_a_phrase_stays_within_its_clause_and_outside_latin_words():
    phrases = Phrases(["(拿|领)…{key}", "in", "i like *"], {"key": ["钥匙"]})

    assert phrases.search("刚拿到了钥匙")[0] == "拿到了钥匙"
    assert not phrases.search("拿快递\n钥匙")
    assert not phrases.search("intern")
    assert [m["wanted"] for m in phrases.captures("i like tea\nok") if m.groupdict()] == ["tea"]


@pytest.mark.parametrize("phrase", ["(a", "a)", "<a)", "{nothing}", "(a)?", "* and *", "{loop}"])
def test_a_malformed_phrase_is_refused(phrase):
    with pytest.raises(ValueError, match="'"):
        Phrases([phrase], {"loop": ["{loop}"]}).check()


def test_markdown_shows_what_people_wrote_as_text():
    shown = inline("# a|b\n![x](http://e.example) <img> `c`")

    assert shown == r"\# a\|b \!\[x\](http\://e.example) \<img\> \`c\`"
