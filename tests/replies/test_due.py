import pytest

from kith.errors import NotFoundError
from tests.replies.support import approved, talk


def due(kith, **options):
    return {one.person: one for one in kith.replies.due(**options).results}


def test_questions_come_before_promises_and_those_before_silence(kith):
    talk(kith, "想了解下 / >方案发你了，你看看怎么样？", "静", days_ago=8)
    talk(kith, "好的 / >我明天把报价发你", "诺", days_ago=3)
    talk(kith, ">你好 / 厨房能改成开放式吗？", "问", days_ago=2)
    talk(kith, "周六有空吗 / >有空 / 好的谢谢", "完", days_ago=1)
    talk(kith, "在吗？", "旧", days_ago=400)

    found = kith.replies.due()

    assert [(one.person, one.action) for one in found.results] == [
        ("问", "answer"),
        ("诺", "keep_promise"),
        ("静", "chase"),
    ]
    assert found.omitted == {"nothing_owed": 1, "dormant": 1}
    assert found.results[0].reasons[0].evidence[0].quote == "厨房能改成开放式吗？"
    assert "overdue" in found.results[1].reasons[0].text
    assert all(one.proposed_verdict.evidence for one in found.results)
    assert kith.contacts.verdicts("问").verdicts == ()
    assert kith.replies.due() == found
    talk(kith, ">可以改，要加一道移门", "问", days_ago=1)
    assert "问" not in due(kith)


def test_a_request_that_i_promised_to_meet_is_due_when_the_promise_is(kith):
    talk(kith, "麻烦发一下报价 / >好的，周五之前给您", days_ago=0)

    assert due(kith) == {}
    assert [one.kind for one in due(kith, on="2025-03-28")["王姐"].reasons][:1] == ["promise"]


def test_a_promise_is_due_on_its_day(kith):
    talk(kith, "Thanks / >I'll send the contract on Friday", "Al", days_ago=0)

    assert due(kith) == due(kith, on="2025-03-27") == {}
    assert due(kith, on="2025-03-28")["Al"].action == "keep_promise"


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("不好意思，已经找了别家了", "no"),
        ("不需要了，谢谢", "no"),
        ("Sorry, we went with someone else", "no"),
        ("年后再说吧", "later"),
        ("The project is on hold", "later"),
        ("我没找别家了，就你们", "follow"),
        ("吊顶不需要了，其他照旧", "follow"),
        ("再不回我就找别家了", "follow"),
        ("If it slips we are going with another firm", "follow"),
    ],
)
def test_their_last_words_decide_the_proposed_verdict(kith, words, verdict):
    talk(kith, f">考虑得怎么样 / {words} / >好的", days_ago=8)

    (one,) = due(kith).values()

    assert (one.proposed_verdict.verdict, one.action == "chase") == (verdict, verdict == "follow")
    assert one.proposed_verdict.evidence[0].quote == words


def test_the_stage_ranks_silent_customers(kith):
    for name, words in (
        ("早", "还没交房"),
        ("正", "刚拿到钥匙"),
        ("晚", "已经开工了"),
        ("完", "已经装完入住了"),
    ):
        talk(kith, f"{words} / >需要我出个方案吗？", name)

    found = due(kith, schema="renovation")

    assert list(found) == ["正", "晚", "早", "完"]
    assert [one.proposed_verdict.verdict for one in found.values()] == [
        "follow",
        "follow",
        "later",
        "no",
    ]


def test_a_verdict_of_no_holds_until_they_write_again(kith, clock):
    talk(kith, "能便宜点吗？")
    kith.contacts.judge("王姐", "no")
    assert kith.replies.due().omitted == {"verdict_no": 1}

    talk(kith, "还是找你们吧，什么时候能来？", days_ago=-1)
    clock.advance(days=2)
    assert due(kith)["王姐"].action == "answer"


def test_a_reply_that_went_out_answers_them_and_one_that_waits_is_named(kith, run):
    talk(kith, "能便宜点吗？")
    key = approved(kith)
    assert (due(kith)["王姐"].request_id, due(kith)["王姐"].request_state) == (key, "approved")
    assert "能便宜点吗？" in run("contact", "due", "--on", "2025-03-24").stdout

    kith.replies.send(key, mark_sent=True)

    assert due(kith) == {}


def test_two_questions_in_one_message_are_one_reason(kith):
    talk(kith, ">你好 / 厨房能改成开放式吗？燃气那边能通过吗？", days_ago=1)

    assert [one.kind for one in due(kith)["王姐"].reasons] == ["question"]


def test_a_slip_in_the_name_of_one_to_reengage_is_answered_with_the_near_name(kith):
    talk(kith, "See you / >Bye", "Maya Okafor")

    with pytest.raises(NotFoundError, match="Did you mean: Maya Okafor"):
        kith.replies.generate("Maya", reengage=True)
