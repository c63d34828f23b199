import json
import re

import pytest

from kith.errors import InvalidArgumentError, NotFoundError
from kith.replies.figures import Known
from kith.replies.quoting import Quotable
from tests.models.mock import MockEndpoint, Reply
from tests.replies.support import talk, texts

CHAT = (
    "房子在杭州，预算20万左右，喜欢原木风 / >好的，我先出个方案 / "
    "周六能来量房吗 / >周六上午可以的 / "
    "我再和老公商量一下 / >好，方案里的柜子可以改"
)


def use(kith, endpoint):
    kith.config.set("model_url", endpoint.url)
    kith.config.set("model_name", "mock")


def shown(endpoint):
    return json.dumps([one["messages"] for one in endpoint.requests], ensure_ascii=False)


def test_candidates_come_from_samples_templates_and_the_intent_as_the_format_orders_them(kith):
    kith.kb.learn("报价多少钱", "看面积")
    kith.kb.add_intent("price", ["多少钱"], ["稍等我算下", "第二条"])
    for content in ("模板一", "看面积", "模板三"):
        kith.kb.add_template("price", content)

    found = kith.replies.generate("新客户", "报价多少钱")

    assert [(c.text, c.source, c.origin, c.confidence) for c in found.candidates] == [
        ("看面积", "kb_generated", "similar_sample", 1),
        ("模板一", "kb_generated", "template", 0.7),
        ("稍等我算下", "intent_matched", "intent_matched", 0.8),
    ]
    assert (found.person_id, found.candidates[0].style_score) == (None, None)


@pytest.mark.parametrize(("message", "first"), [("在吗", "收到"), ("there?", "Got it")])
def test_with_nothing_else_there_are_three_fallbacks_in_their_language(kith, message, first):
    found = kith.replies.generate("Al", message)

    assert [(c.source, c.confidence) for c in found.candidates] == [
        ("fallback", one) for one in (0.5, 0.4, 0.3)
    ]
    assert found.candidates[0].text.startswith(first)


def test_my_past_reply_is_proposed_to_that_person_alone_with_its_evidence(kith):
    talk(kith, CHAT)
    talk(kith, "你好 / >你好", "李哥")

    (one,) = kith.replies.generate("王姐", "周日能来量房吗").candidates

    assert (one.text, one.source, one.evidence[0].message_id) == (
        "周六上午可以的",
        "past_reply",
        "msg_4",
    )
    assert 0 < one.style_score < 1
    assert one.text not in texts(kith.replies.generate("李哥", "周六能来量房吗"))
    stranger = kith.replies.generate("王", "周六能来量房吗")
    assert one.text not in texts(stranger)
    assert "Did you mean: 王姐" in stranger.warnings[0]


def test_without_an_input_their_last_words_are_answered(kith):
    talk(kith, CHAT)

    assert kith.replies.generate("王姐").input_message == "我再和老公商量一下"
    with pytest.raises(InvalidArgumentError, match="--input"):
        kith.replies.generate("Al")
    with pytest.raises(NotFoundError):
        kith.replies.generate("person_99", "hi")


def test_requests_of_one_second_have_ids_of_their_own_even_after_an_erasure(kith):
    made = [kith.replies.generate("Al", "hi").audit_request.id for _ in range(3)]
    kith.erase.reset()
    made.append(kith.replies.generate("Al", "hi").audit_request.id)

    assert len(set(made)) == 4
    assert all(re.fullmatch("req_[0-9]{14}", one) for one in made)


def test_a_model_drafts_from_this_contact_alone_and_invents_no_price(kith):
    talk(kith, CHAT + " / 我电话13800138000")
    talk(kith, "报价多少 / >给你底价八折", "李哥")
    kith.kb.learn("报价", "设计费每平80元")
    kith.config.set("mask", "on")
    drafts = ["20万可以做，设计费80元一平", "全包18万就行"]

    with MockEndpoint(lambda request: {"drafts": drafts}) as endpoint:
        use(kith, endpoint)
        found = kith.replies.generate("王姐", "报价多少，打13900139000")

    assert [one.text for one in found.candidates if one.source == "model"] == drafts[:1]
    assert "18万" in found.warnings[0]
    assert all(part in shown(endpoint) for part in ("原木风", "设计费每平80元", "Usual length"))
    assert not any(part in shown(endpoint) for part in ("底价", "13800138000", "13900139000"))


@pytest.mark.parametrize("reply", [Reply(status=500), Reply("no JSON"), Reply({"drafts": [7]})])
def test_a_models_failure_is_only_a_warning(kith, reply):
    with MockEndpoint(lambda request: reply) as endpoint:
        use(kith, endpoint)
        found = kith.replies.generate("Al", "hello")

    assert {one.source for one in found.candidates} == {"fallback"}
    assert "model" in found.warnings[-1]


def test_no_model_is_asked_about_a_private_person(kith):
    talk(kith, CHAT)
    kith.people.set_private("王姐")

    with MockEndpoint(lambda request: {"drafts": ["好"]}) as endpoint:
        use(kith, endpoint)
        found = kith.replies.generate("王姐", "周六能来量房吗")

    assert (endpoint.requests, texts(found)) == ([], ["周六上午可以的"])


@pytest.mark.parametrize(
    ("draft", "is_grounded"),
    [
        ("二十万够的", True),
        ("200,000 元可以", True),
        ("90平的话，8点见", True),
        ("我看一下，有一点问题，十分感谢，两位一起来", True),
        ("One moment, it is $45", True),
        ("forty-five dollars", True),
        ("see https://example.com/a.", True),
        ("1. 量房\n2. 8:00见", True),
        ("只要90元", False),
        ("打八折", False),
        ("三天就好", False),
        ("十五万", False),
        ("便宜５００", False),
        ("about two hundred", False),
        ("10% off", False),
        ("on 2025-06-07", False),
        ("pay at https://example.com/b", False),
    ],
)
def test_a_figure_needs_one_of_its_kind_in_the_material(draft, is_grounded):
    known = Known(["预算20万，90平，早上8点", "It costs $45: https://example.com/a"])

    assert (not known.lacks(draft)) == is_grounded


@pytest.mark.parametrize(
    ("draft", "is_allowed"),
    [
        ("上次你说「再和老公商量」，有结果了吗", True),
        ("你说过要和老公商量，怎么样了？", True),
        ("上次说的事考虑得怎么样了", True),
        ("最近忙吗？原木风的新案例想发你看看", True),
        ("I said “the plan… by Friday”, and it's ready. What's your view?", True),
        ("你说「预算20万左右」，还是这样吗", False),
        ('你提到"喜欢原木风"', False),
        ("记得‘周六能来量房吗’", False),
        ("你说「我明天就签合同」", False),
        ("你之前说预算20万，还算数吗", False),
        ("房子在杭州预算20万左右对吧", False),
        ("上次你说再商量，还说预算20万左右", False),
        ('你说""房子在杭州""', False),
        ("> 喜欢原木风\n还是这样吗", False),
        ("You mentioned your daughter's wedding", False),
        ("So we really can't stretch past the summer, right?", False),
    ],
)
def test_only_the_two_last_lines_can_be_quoted(draft, is_allowed):
    last = ["我再和老公商量一下", "I'll send the plan over by Friday"]
    earlier = ["房子在杭州，预算20万左右，喜欢原木风", "we really can't stretch past the summer"]

    objection = Quotable(last, [(text, False) for text in (*earlier, *last)]).objection(draft)

    assert (objection is None) == is_allowed, objection


def test_a_silent_contact_gets_drafts_without_a_model_that_quote_the_last_lines(kith):
    talk(kith, CHAT)
    talk(kith, ">Here is the quote for the deck / ok", "Al")

    found = kith.replies.generate("王姐", reengage=True)

    quotes = re.findall("「(.*?)」", "".join(texts(found)))
    assert quotes == ["好，方案里的柜子可以改", "我再和老公商量一下"]
    assert [len(one.evidence) for one in found.candidates] == [1, 1, 0]
    assert (
        "“Here is the quote for the deck”" in texts(kith.replies.generate("Al", reengage=True))[0]
    )


def test_a_draft_that_quotes_an_older_line_is_refused_from_a_model_and_an_agent(kith, agent):
    talk(kith, CHAT)
    good, bad = "和老公商量得怎么样了？", "你说「喜欢原木风」，我找了些案例"

    with MockEndpoint(lambda request: {"drafts": [bad, good]}) as endpoint:
        use(kith, endpoint)
        found = kith.replies.generate("王姐", reengage=True)

    assert (good in texts(found), bad in texts(found)) == (True, False)
    assert "周六能来量房吗" not in shown(endpoint)
    with pytest.raises(InvalidArgumentError, match="喜欢原木风"):
        agent.replies.generate("王姐", reengage=True, drafts=bad)
    assert kith.replies.list().total == 1


def test_a_chaser_of_mine_is_not_quoted_back_to_a_silent_contact(kith):
    talk(kith, "有点贵，我跟老公商量一下 / >王姐，商量得怎么样啦？")

    found = texts(kith.replies.generate("王姐", reengage=True))

    assert "有点贵" in found[0]
    assert not any("商量得怎么样" in text for text in found)


def test_answering_a_message_that_i_have_replied_to_is_pointed_out(kith):
    talk(kith, "周六能来量房吗 / >可以")

    assert any("written to them since" in one for one in kith.replies.generate("王姐").warnings)
