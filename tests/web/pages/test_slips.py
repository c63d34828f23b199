"""What a salesperson is told after a slip, and what the page keeps."""

import re

import pytest

from tests.web.pages.clerk import MARKUP, Clerk, words
from tests.web.support import serving

FACTS = "/people/王姐/facts"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("shop")) as site:
        kith = site.kith()
        kith.config.set("contact_schema", "renovation")
        kith.messages.add("王姐", f"我家在杭州，预算25万，周六能来量房吗？{MARKUP}")
        for name in ("李先生", "Leo"):
            kith.people.rename(kith.messages.add(name, "你好").person_id, "老李")
        site.token_for("amy")
        yield site


def in_chinese(site, seat=None):
    clerk = Clerk(site, seat)
    clerk.client.headers["accept-language"] = "zh-CN"
    return clerk


@pytest.fixture(scope="module")
def clerk(shop):
    return in_chinese(shop)


def alert(answer):
    assert MARKUP not in answer.text
    return re.search('role="alert">([^<]*)', answer.text)[1]


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("/search?q=预算&person=王杰", "是不是：王姐？"),
        ("/search?q=预算&person=欧阳锋", "没有叫“欧阳锋”的联系人"),
        (f"/search?q=预算&person={MARKUP}", "没有叫"),
        ("/search?q=预算&person=老李", "2 位联系人都叫“老李”"),
        ("/search?q=预算&since=2025-03-02&until=2025-03-01", "结束日期早于"),
        ("/people?field=budget&value=预算", "预算区间不能填“预算”"),
        ("/people?field=city&sign=>&value=预算", "城市不能比大小"),
        ("/people?value=预算", "请选择要按哪个信息项"),
    ],
)
def test_a_refused_search_or_filter_is_explained_in_its_form(clerk, address, said):
    answer = clerk.get(address)

    assert answer.status_code == 422 and said in alert(answer)
    assert 'value="预算"' in answer.text


def test_a_refused_filter_leaves_the_earlier_ones_in_force(clerk):
    answer = clerk.get("/people?where=city=杭州&field=budget&sign=<&value=很多")

    assert re.findall('name="where" value="([^"]*)"', answer.text) == ["city=杭州"]
    assert re.findall('"([^"]*)" selected', answer.text) == ["budget", "&lt;"]
    assert "王姐" in words(answer) and "老李" not in words(answer)


def test_a_day_that_is_none_shows_today(clerk):
    answer = clerk.get("/?on=20251-01-01")

    assert "日期不对" in alert(answer) and "周六能来量房吗" in words(answer)


@pytest.mark.parametrize(
    ("address", "fields", "said"),
    [
        (FACTS, {"field": "city", "value": "很多"}, "请填一个城市"),
        (FACTS, {"field": "area", "value": "1"}, "10 到 20,000 之间"),
        (FACTS, {"field": "layout", "value": "很多"}, "几室几厅"),
        (FACTS, {"field": "scope", "value": "很多"}, "可以填：全屋"),
        (FACTS, {"field": "work", "value": "很多"}, "没有“work”这个信息项"),
        ("/people/王姐/notes", {"text": " "}, "请先填写"),
        ("/people/王姐/name", {"name": " "}, "名字要有"),
        ("/people/王姐/merge", {"other": "王姐"}, "已经合并"),
        ("/people/person_99/verdict", {"verdict": "no"}, "已被抹除"),
        ("/replies/req_1/decision", {"decision": "reject"}, "已被抹除"),
        ("/replies", {"contact": "王杰"}, "没有叫“王杰”的联系人。你要找的是不是：王姐？"),
        ("/replies", {"contact": "欧阳锋"}, "还没有“欧阳锋”说过的话"),
        ("/team/handovers", {"person": "王", "giver": "owner", "receiver": "amy"}, "没有这位"),
        ("/team/handovers", {"person": "老李", "giver": "owner", "receiver": "amy"}, "同名"),
        ("/team/handovers", {"person": "王姐", "giver": "amy", "receiver": "amy"}, "同一个坐席"),
        ("/import/text", {"text": "装修多少钱"}, "看不出这是聊天记录"),
    ],
)
def test_a_refused_form_is_explained_in_chinese(clerk, address, fields, said):
    assert said in alert(clerk.post(address, **fields))


def test_a_table_without_messages_is_told_which_headings_will_do(clerk):
    assert "“时间”“发送人”“内容”" in alert(clerk.upload(("a.csv", "姓名,电话\n甲,138\n")))
    table = "时间,发送人,内容\n2025-03-14 09:00,王姐,你好\n".encode("gb18030")
    assert "有没有乱码" in words(clerk.upload(("a.csv", table)))


def test_work_that_fails_at_once_is_refused_beside_its_form(shop):
    clerk = in_chinese(shop)
    clerk.client.headers["x-kith-form"] = "1"

    assert "王姐" in clerk.post("/replies", contact="王杰").json()["problem"]


def test_a_stale_tab_cannot_send_a_reply_other_than_the_one_it_shows(shop, clerk):
    request = shop.kith().replies.generate("孙小美", "在吗").audit_request.id

    def approve(text):
        shown = clerk.post(f"/replies/{request}/decision", decision="approve", text=text)
        return re.search(r'name="steps" value="(\d+)"', shown.text)[1]

    stale, fresh = approve("在的"), approve("不在")
    refused = clerk.post(f"/replies/{request}/send", how="mark_sent", steps=stale)
    assert "有了变动" in alert(refused) and shop.kith().replies.get(request).state == "approved"

    clerk.post(f"/replies/{request}/send", how="mark_sent", steps=fresh)
    assert "已经发出" in alert(clerk.post(f"/replies/{request}/decision", decision="reject"))


def test_the_receivers_card_shows_what_was_handed_over(shop, clerk):
    clerk.post("/team/handovers", person="王姐", giver="owner", receiver="amy")
    card = words(in_chinese(shop, "amy").get("/people/王姐"))

    summary = shop.kith("amy").contacts.received("王姐").summary.text
    assert " ".join(summary.split()) in card and "当时还没回复" in card
    assert "hand-over pack" not in card
    assert "交接时的情况" not in words(clerk.get("/people/王姐"))


def test_someone_handed_over_keeps_the_clock_of_their_words_and_can_be_answered(shop, tmp_path):
    amy, file = in_chinese(shop, "amy"), tmp_path / "chat.csv"
    shop.kith("amy").config.set("timezone", "Asia/Shanghai")
    file.write_text(
        "时间,发送人,内容\n2025-03-14 17:04,赵总,预算120万\n2025-03-14 17:05,小周,好的\n", "utf-8"
    )
    shop.kith().imports.add(file, me="小周")
    shop.team.hand_over("赵总", giver="owner", receiver="amy", by="owner")

    card = amy.get("/people/赵总")
    assert "由 owner 交接 · 2025-03-14 17:04" in words(card)
    assert 'value="赵总"' in amy.get(re.search(r'"(/replies\?to=\w+)"', card.text)[1]).text
