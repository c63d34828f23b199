import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kith import Kith
from kith.errors import InvalidArgumentError

TEXTS = [
    "今晚吃火锅吗",
    "上火，锅里的别吃了",
    "想喝奶茶",
    "我新买的iPhone15摔了",
    "ＷｉＦｉ密码是１２３４",
    "She was running late to the meetings",
    "late, running again",
    "The rent is 3,200 a month",
    "预算20万左右",
    "great job 👍🏽",
    "love it ❤️",
    "Café at nine :)",
    "black AND white (NOT grey)",
    "東京で会いましょう",
]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    rows = (
        f'{{"sender": "Nora", "timestamp": {10**9 + n}, "text": "{t}"}}\n'
        for n, t in enumerate(TEXTS)
    )
    with Kith(tmp_path_factory.mktemp("home")) as kith:
        kith.imports.add("".join(rows).encode(), me="Nora")
        yield kith


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("火锅", [0]),
        ("锅", [0, 1]),
        ("茶", [2]),
        ("吃 锅里", [1]),
        ("iphone", [3]),
        ("ｉＰｈｏｎｅ１５", [3]),
        ("买的iPhone", [3]),
        ("wifi 1234", [4]),
        ("run meeting", [5]),
        ("running late", [5, 6]),
        ('"running late"', [5]),
        ("“running late”", [5]),
        ("3200", [7]),
        ("3,200", [7]),
        ("20万", [8]),
        ("2", []),
        ("👍", [9]),
        ("❤", [10]),
        ("cafe", [11]),
        (":)", [11]),
        ("AND", [12]),
        ("black NOT (", [12]),
        ("会い", [13]),
        ("火锅 茶", []),
        ("words:火锅", []),
    ],
)
def test_a_query_finds_exactly_the_messages_that_have_all_of_it(stored, query, expected):
    found = stored.search(query)

    assert sorted(TEXTS.index(hit.historical_quote) for hit in found.results) == expected
    assert found.total == len(expected)


@settings(max_examples=200)
@given(st.text('"*^:(){}-+, aOR茶“\\\x00\x01\ue0001', min_size=1) | st.text(min_size=1))
def test_no_query_is_a_syntax_error(stored, query):
    if query.strip():
        found = stored.search(query, author="me", since="2000-01-01")
        assert found.total == len(found.results)
        assert len(stored.recall(query).results) <= 10


@given(st.data())
def test_any_part_of_a_chinese_sentence_finds_it(stored, data):
    text = data.draw(st.sampled_from([TEXTS[0], TEXTS[1], TEXTS[2], TEXTS[13]]))
    start = data.draw(st.integers(0, len(text) - 1))
    part = text[start : data.draw(st.integers(start + 1, len(text)))]

    assert text in [hit.historical_quote for hit in stored.search(part).results]


def test_the_total_counts_what_the_limit_leaves_out(stored):
    found = stored.search("锅", limit=1)

    assert (found.total, len(found.results)) == (2, 1)


@pytest.mark.parametrize("query", ["", "  ", "x" * 2001])
def test_an_empty_or_endless_query_is_refused(stored, query):
    with pytest.raises(InvalidArgumentError):
        stored.search(query)


@pytest.mark.parametrize("crowd", [0, 40])
@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"author": "me"}, "bd"),
        ({"author": "them"}, "ace"),
        ({"person": "Teo"}, "abc"),
        ({"person": "Teo", "author": "them"}, "ac"),
        ({"conversation": "Boats"}, "cde"),
        ({"platform": "WhatsApp"}, "ab"),
        ({"platform": "line"}, ""),
        ({"since": "2025-03-15", "until": "2025/3/20"}, "bc"),
    ],
)
def test_filters_narrow_a_search(kith, files, filters, expected, crowd):
    group = "20 23:59 Teo: tea c\n21 00:00 Nora: tea d\n00:01 Ida: tea e\n"
    group += "".join(f"00:02 Member {n}: hello\n" for n in range(crowd))
    direct = files.whatsapp("14 09:00 Teo: tea a\n15 00:00 Nora: tea b")
    kith.imports.add(direct, files.chatlab(group, name="Boats"), me="Nora")
    kith.people.merge(*(person.id for person in kith.people.list(name="Teo")))

    found = kith.search("tea", **filters)

    assert "".join(sorted(hit.historical_quote[-1] for hit in found.results)) == expected


def test_days_are_taken_in_the_configured_zone(kith, files):
    kith.imports.add(files.jsonl("14 17:00 Nora: tea"), me="Nora")
    kith.config.set("timezone", "Asia/Shanghai")

    assert [
        kith.search("tea", since=day, until=day).total for day in ("2025-03-14", "2025-03-15")
    ] == [0, 1]


def test_placeholders_are_not_searched(kith, files):
    kith.imports.add(files.whatsapp("09:00 Nora: <Media omitted>"), me="Nora")

    assert kith.search("media").total == 0


def test_a_long_message_is_quoted_around_the_match(kith, files):
    text = "padding " * 400 + "the needle" + " padding" * 400
    kith.imports.add(files.jsonl(f"09:00 Nora: {text}"), me="Nora")

    (hit,) = kith.search("needles").results

    assert hit.truncated
    assert "the needle" in hit.historical_quote
    assert hit.historical_quote in text
