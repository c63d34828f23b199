import csv
import io
from datetime import timedelta
from itertools import pairwise

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kith import Kith
from kith.errors import InvalidArgumentError, NotFoundError
from kith.types import LiveMessage
from tests.contacts.support import START, cases, records, store, talk, values, yuan

LABELLED = cases("renovation")


def test_a_fact_has_their_words_our_question_and_its_history(kith):
    talk(kith, "预算20万 / >是毛坯吧 / 对 / 预算加到25万 / 想要北欧 / 北欧不要了")
    card = kith.contacts.card("王姐")
    budget, kind = card.facts["budget"], card.facts["house_type"]

    assert (budget.value, budget.origin, budget.display) == (yuan(250_000), "rule", "25万")
    assert [(one.sender, one.quote) for one in budget.evidence] == [("王姐", "预算加到25万")]
    assert [(one.value, one.status) for one in budget.history] == [(yuan(200_000), "replaced")]
    trust = budget.reliability
    assert (trust.basis, trust.source, trust.age_days, trust.contradicted) == (
        "stated",
        "typed",
        9,
        True,
    )
    assert (kind.reliability.basis, kind.reliability.level) == ("confirmed", "medium")
    assert [one.quote for one in (*kind.in_answer_to, *kind.evidence)] == ["是毛坯吧", "对"]
    assert "style" in card.unknown
    assert card.withdrawn["style"].history[0].value == ["北欧"]


def test_an_older_statement_that_arrives_later_only_fills_a_gap(kith):
    talk(kith, "预算25万")
    assert values(kith.contacts.card("王姐")) == {"budget": yuan(250_000)}

    talk(kith, "预算20万 120平", start=START - timedelta(days=400))

    assert values(kith.contacts.card("王姐")) == {"budget": yuan(250_000), "area": 120}


def test_an_answer_keeps_its_question_across_the_years_that_are_read_apart(kith):
    year_end = START.replace(year=2024, month=12, day=16)
    talk(
        kith,
        ">全包16万8 / >多大 / 120 / >预算呢 / 那就16万8吧",
        start=year_end,
        step=timedelta(days=1),
    )

    assert values(kith.contacts.card("王姐")) == {"area": 120}


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from(LABELLED), min_size=1, max_size=3), st.randoms(use_true_random=False)
)
def test_any_order_and_batching_gives_the_same_card_and_every_quote_is_in_its_message(
    tmp_path_factory, chosen, rng
):
    rows = records([turn for case in chosen for turn in case["turns"]], step=timedelta(days=3))
    shuffled = rng.sample(rows, len(rows))
    cuts = sorted({0, len(rows), *(rng.randrange(len(rows)) for _ in range(3))})

    def card_of(batches):
        with Kith(tmp_path_factory.mktemp("home")) as kith:
            for batch in batches:
                store(kith, batch)
                cards = kith.contacts.cards(schema="renovation")
            facts = cards[0].facts if cards else {}
            for evidence in (one for fact in facts.values() for one in fact.evidence):
                message = kith.messages.get(evidence.message_id)
                assert evidence.quote in message.text
                assert not message.is_me
            return {
                name: (
                    fact.value,
                    [e.timestamp for e in fact.evidence],
                    [h.value for h in fact.history],
                )
                for name, fact in facts.items()
            }

    assert card_of(shuffled[a:b] for a, b in pairwise(cuts)) == card_of([rows])


def test_a_value_that_is_set_holds_until_it_is_lifted(kith):
    talk(kith, "预算20万")
    fact = kith.contacts.set("王姐", "预算", "25-30w").facts["budget"]
    assert (fact.value, fact.origin, fact.contrary) == (yuan(250_000, 300_000), "user", ())

    kith.messages.add("王姐", "预算降到15万了")
    fact = kith.contacts.card("王姐").facts["budget"]
    assert fact.value == yuan(250_000, 300_000)
    assert [one.evidence[0].quote for one in fact.contrary] == ["预算降到15万了"]

    card = kith.contacts.unset("王姐", "budget")
    assert (card.facts, card.withdrawn["budget"].by) == ({}, "user")
    assert values(kith.contacts.lift("王姐", "budget")) == {"budget": yuan(150_000)}
    with pytest.raises(NotFoundError, match="neither set nor cleared"):
        kith.contacts.lift("王姐", "budget")


@pytest.mark.parametrize(
    ("field", "typed", "value"),
    [
        ("city", "昆山", "苏州"),
        ("area", "118.5㎡", 118.5),
        ("budget", "200000", yuan(200_000)),
        ("budget", "不超过20万", yuan(None, 200_000)),
        ("budget", "大概20万以内吧", yuan(None, 200_000)),
        ("budget", "¥200,000", yuan(200_000)),
        ("budget", "≥20万", yuan(200_000, None)),
        ("layout", "三房两厅", {"rooms": 3, "halls": 2}),
        ("house_type", "毛坯", "毛坯房"),
        ("style", "原木，奶油风", ["原木", "奶油"]),
    ],
)
def test_a_value_is_set_as_one_would_write_it(kith, field, typed, value):
    talk(kith, "你好")

    assert values(kith.contacts.set("王姐", field, typed)) == {field: value}


@pytest.mark.parametrize(
    ("field", "typed", "cause"),
    [
        ("city", "鼓楼区", "南京"),
        ("area", "-5", "a number"),
        ("style", "赛博", "one of 现代简约"),
        ("style", "不要北欧", "one of"),
        ("budget", "20万 杭州", "an amount"),
    ],
)
def test_a_value_that_the_field_cannot_have_is_refused(kith, field, typed, cause):
    talk(kith, "你好")

    with pytest.raises(InvalidArgumentError, match=cause):
        kith.contacts.set("王姐", field, typed)


def test_an_agent_cannot_override_the_user_or_reach_a_private_contact(kith, agent):
    talk(kith, "你好")
    kith.contacts.set("王姐", "area", "90")

    assert agent.contacts.set("王姐", "city", "杭州").facts["city"].origin == "agent"
    with pytest.raises(InvalidArgumentError, match="only they"):
        agent.contacts.unset("王姐", "area")
    kith.people.set_private("王姐")
    assert agent.contacts.cards() == []
    with pytest.raises(NotFoundError):
        agent.contacts.judge("王姐", "no")


@pytest.fixture
def customers(kith):
    talk(kith, "房子在余杭 预算15到25万 三室两厅 想要北欧", "王姐")
    talk(kith, "房子在杭州 预算不超过10万", "李先生")
    talk(kith, "房子在宁波 预算30万 / >是毛坯吧 / 对", "=1+1")
    talk(kith, "你好", "赵总")


@pytest.mark.parametrize(
    ("options", "people"),
    [
        ({"where": ["city=杭州", "budget>20万"]}, ["王姐"]),
        ({"where": ["城市＝杭州市,宁波"], "sort": "-budget"}, ["=1+1", "王姐", "李先生"]),
        ({"where": ["budget<12"]}, ["李先生"]),
        ({"where": ["budget=20万", "style=北欧", "layout=三室"]}, ["王姐"]),
        ({"where": ["!city"]}, ["赵总"]),
        ({"where": ["house_type"], "reliability": "high"}, []),
        ({"where": ["state=no_facts"]}, ["赵总"]),
        ({"sort": "budget"}, ["李先生", "王姐", "=1+1", "赵总"]),
    ],
)
def test_cards_are_chosen_and_ordered_by_their_fields(kith, customers, options, people):
    assert [card.person for card in kith.contacts.cards(**options)] == people


@pytest.mark.parametrize(
    "condition",
    [
        "colour=red",
        "budget>",
        "city>杭州",
        "budget>lots",
        "budget>20万 and city=杭州",
        "city=杭州,area>90",
    ],
)
def test_a_faulty_condition_is_an_error_and_no_empty_list(kith, customers, condition):
    with pytest.raises((InvalidArgumentError, NotFoundError)):
        kith.contacts.cards(where=[condition])


def test_an_open_range_lies_just_beyond_the_sum_that_it_names(kith):
    talk(kith, "预算20万以上", "王姐")
    talk(kith, "预算20万以内", "李先生")
    found = {
        condition: [card.person for card in kith.contacts.cards(where=[condition])]
        for condition in ("budget>20万", "budget<20万", "budget>21万")
    }

    assert found == {"budget>20万": ["王姐"], "budget<20万": ["李先生"], "budget>21万": []}


@pytest.mark.parametrize("days", [1, 115, 300, 700])
def test_our_price_is_not_their_budget_however_long_ago_we_named_it(kith, days):
    talk(kith, ">我们报价18万 / 嗯", start=START - timedelta(days=days))
    talk(kith, ">预算多少 / 18万")
    assert values(kith.contacts.card("王姐")) == {}

    talk(kith, "我家预算就是18万", start=START + timedelta(days=1))
    assert values(kith.contacts.card("王姐")) == {"budget": yuan(180_000)}


def test_nor_when_we_named_it_on_another_channel(kith):
    talk(kith, ">我们报价18万 / 嗯", "王女士", start=START - timedelta(days=1))
    talk(kith, ">预算多少 / 18万")
    kith.people.merge("王姐", "王女士")

    assert values(kith.contacts.card("王姐")) == {}


def test_decisions_outlive_an_undo_and_a_second_import(kith):
    first = talk(kith, "房子在杭州")
    kith.contacts.set("王姐", "area", "120")
    kith.contacts.judge("王姐", "later")
    kith.imports.undo(first.import_id)
    talk(kith, "房子在杭州")
    card = kith.contacts.card("王姐")

    assert (values(card), card.verdict.verdict) == ({"city": "杭州", "area": 120}, "later")


def test_after_a_split_a_verdict_is_on_the_person_whose_words_it_cites(kith):
    talk(kith, "房子在杭州")
    talk(kith, "已经找别家了", "李总")
    account = kith.people.get("李总").accounts[0].id
    kith.people.merge("王姐", "李总")
    kith.contacts.judge("王姐", "no", evidence=[kith.search("别家").results[0].id])
    kith.people.split("王姐", accounts=[account])

    verdicts = {
        card.person: card.verdict and card.verdict.verdict for card in kith.contacts.cards()
    }
    assert verdicts == {"王姐": None, "李总": "no"}


def test_no_cell_of_a_table_can_run_as_a_formula(kith, customers, tmp_path):
    talk(kith, "-2+3\x07 我家120平", "@SUM(A1)")
    cards = kith.contacts.cards()
    for name in ("a.csv", "a.xlsx"):
        kith.contacts.write_table(cards, tmp_path / name)
    rows = list(csv.reader(io.StringIO((tmp_path / "a.csv").read_text("utf-8-sig"))))
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active for cell in row]

    assert {"'=1+1", "'@SUM(A1)", "'-2+3 我家120平"} <= {cell for row in rows for cell in row}
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))]
    assert {"=1+1", 300_000, 120} <= {cell.value for cell in cells}
    assert "f" not in {cell.data_type for cell in cells}
    assert str(tmp_path / "a.csv") in kith.erase.person("赵总").unreached_files


def test_the_funnel_counts_each_step_from_one_snapshot(kith, customers):
    talk(kith, ">在吗", "沉默")
    kith.messages.add("小陈", LiveMessage(text="[语音]", kind="media"))
    kith.contacts.judge("王姐", "follow")
    funnel = kith.contacts.funnel()

    assert (funnel.contacts, funnel.with_own_words, funnel.with_a_fact) == (5, 4, 3)
    assert (funnel.by_field["budget"], funnel.by_field["style"]) == (3, 1)
    assert (funnel.by_state["no_words"], funnel.by_state["no_facts"]) == (1, 1)
    assert funnel.by_verdict == {"follow": 1, "later": 0, "no": 0, "none": 4}
    assert (funnel.taken_at, funnel.filter) == ("2025-03-24T09:00:00+00:00", "all contacts")
    assert kith.contacts.funnel(where=["city=杭州"]).contacts == 2


def test_verdicts_keep_their_history_and_lose_what_is_erased(kith):
    talk(kith, "预算三十万，暗号是紫藤 / 好")
    talk(kith, "你好", "李先生")
    kith.contacts.judge("王姐", "以后", reasons=["还没交房"], author="小周")
    found = kith.contacts.judge("王姐", "follow", reasons="她说紫藤", evidence=["msg_1"]).verdicts

    assert [(one.verdict, one.author) for one in found] == [("later", "小周"), ("follow", "me")]
    assert found[1].evidence[0].quote.startswith("预算三十万")
    with pytest.raises(InvalidArgumentError, match="not of your talk"):
        kith.contacts.judge("李先生", "no", evidence=["msg_1"])

    kith.erase.message("msg_1")
    assert [one.reasons for one in kith.contacts.verdicts("王姐").verdicts] == [("还没交房",), ()]
    assert kith.contacts.card("王姐").facts == {}
    assert not [path for path in kith.home.iterdir() if "紫藤".encode() in path.read_bytes()]


def test_one_customer_on_two_channels_has_one_card_once_merged(kith, files):
    talk(kith, "房子在杭州 预算20万")
    kith.imports.add(files.whatsapp("20 09:00 Wang: 预算改成25万\n09:01 林舟: 好"), me="林舟")
    kith.contacts.set("Wang", "area", "90")
    kith.people.merge("王姐", "Wang")

    (card,) = kith.contacts.cards()
    assert values(card) == {"city": "杭州", "area": 90, "budget": yuan(250_000)}


def test_the_brief_has_the_facts_and_the_notes(kith):
    talk(kith, "房子在杭州 预算20万")
    kith.messages.add_note("王姐", "电话里说预算30万")
    brief = kith.brief("王姐")

    assert {name: fact.display for name, fact in brief.facts.items()} == {
        "city": "杭州",
        "budget": "20万",
    }
    assert [one.quote for one in brief.notes] == ["电话里说预算30万"]
    assert brief.my_last_words == ()
